"""Each matcher, where it holds and where it fails. A row is the value, the matchers, and what a failure says."""

import pytest

pytestmark = pytest.mark.fast

ROWS = [
    ("{'a': [1, 2.0]}", "equals: {a: [1.0, 2]}", None),
    ("{'a': [{'b': '仅自己'}]}", "equals: {a: [{b: owner}]}", 'a[0].b   expected "owner", got "仅自己"'),
    ("{'a': 1, 'b': 2}", "equals: {a: 1}", "b   not expected, got 2"),
    ("'1'", "equals: 1", 'expected 1, got "1"'),
    ("1", "equals: true", "expected true, got 1"),
    ("none", "equals: null", None),
    ("'a\\nb'", 'equals: "a\\nc"', "+b"),
    ("'error 404'", "contains: [error, 404]", None),
    ("'error 404'", "contains: [error, 500]", "expected it to contain 500"),
    ("[{'a': 1, 'b': 2}]", "contains: {a: 1}", None),
    ("['ab']", "contains: a", 'expected it to contain "a"'),
    ("{'a': 1}", "contains: a", None),
    ("'abc'", "matches: b.$", None),
    ("'abc'", "matches: ^b", "expected a match for /^b/"),
    ("[{'a': 1, 'b': 2}]", "like: [{a: 1}]", None),
    ("[{'a': 1}, {'a': 1}]", "like: [{a: 1}]", "expected 1 items, got 2"),
    ("{'a': 1}", "like: {b: null}", "there is no such key"),
    ("2", "one_of: [1, 2]", None),
    ("3", "one_of: [1, 2]", "expected one of [1, 2], got 3"),
    ("'ab'", "length: 2", None),
    ("[1]", "length: {gte: 1}", None),
    ("[1]", "length: 2", "length: expected 2, got 1"),
    ("2", "gt: 1, gte: 2, lt: 3, lte: 2", None),
    ("2", "gt: 2", "expected more than 2"),
    ("2", "gte: 3", "expected at least 3"),
    ("2", "lt: 2", "expected less than 2"),
    ("2", "lte: 1", "expected at most 1"),
    ("10.5", "near: 10, tolerance: 0.5", None),
    ("{'x': 13, 'y': 0}", "near: {x: 10}, tolerance: 2", "x   expected 10 ± 2, got 13"),
    ("{'a': 0}", "pick: a, exists: true", None),
    ("{'a': 0}", "pick: b, exists: false", None),
    ("{'a': none}", "pick: a, exists: true", "it is null"),
    ("{'a': 0}", "pick: a, exists: false", "expected nothing, got 0"),
    ("{'a': 1}", "schema: {required: [a]}", None),
    ("{'a1': 1}", "schema: {patternProperties: {^a: {type: number}}, additionalProperties: false}", None),
    ("{'a1': 1}", "schema: {patternProperties: {^a: {type: string}}}", "$.a1   1 is not of type 'string'"),
    ("{'b': 1}", "schema: {patternProperties: {^a: {}}, unevaluatedProperties: false}", "'b' was unexpected"),
    ("{'a': 1}", "schema: {properties: {a: {type: string}}}", "$.a   1 is not of type 'string'"),
    ("'calm'", "not: {contains: [error, fail], equals: x}", None),
    ("'an error'", "not: {contains: [error, fail]}", 'expected it not to contain "error"'),
    ("1", "not: {equals: 1}", "expected not 1"),
    ("[1, 5]", "some: {gt: 4}", None),
    ("[1, 2]", "some: {gt: 4}", "none of the 2 items fits"),
    ("[]", "not: {some: {equals: 1}}", None),
    ("[{'n': 1}, {'n': 2}]", "every: {pick: n, gt: 0}", None),
    ("[1, 0]", "every: {gt: 0}", "[1] expected more than 0, got 0"),
    ("[]", "every: {gt: 0}", "the list is empty"),
    ("'text'", "same_as: kept.txt", None),
    ("'other'", "same_as: kept.txt", "+other"),
    # What is missing, misspelt or of the wrong kind satisfies nothing, not even `not`.
    ("[{'name': 1}]", "pick: '[].nmae', equals: []", "did you mean `name`"),
    ("[{'name': 1}]", "pick: '[?nmae == `2`]', length: 0", "did you mean `name`"),
    ("[{'a': 1}, {'b': 1}]", "pick: '[].a', equals: [1]", None),
    ("[]", "pick: '[0].a', equals: null", "found nothing"),
    ("[]", "pick: '[0]', not: {equals: 1}", "found nothing"),
    ("{'a': none}", "pick: a.b, not: {equals: 1}", "found nothing"),
    ("[{'a': none}]", "pick: '[0].a', equals: null", None),
    ("none", "not: {contains: x}", "`contains` needs text"),
    ("'5'", "not: {gt: 1}", "`gt` needs a number"),
    ("[{'text': 'boom'}]", "not: {contains: boom}", "`pick` one field"),
    ("[{'text': 'boom'}]", "not: {some: {pick: txet, equals: boom}}", "did you mean `text`"),
    ("[1]", "not: {same_as: kept.txt}", "kept.txt is not valid JSON"),
    ("'3 errors' | int", "equals: 0", "is not just a number"),
    ("'12.5px' | float", "lt: 1", "is not just a number"),
    ("['' | int, 'Q1' | int, '3 errors' | int(0), ' 1.5' | int]", "equals: [0, 0, 0, 1]", None),
    # An escape hides nothing.
    ("['你好']", "pick: to_string(@), not: {contains: 你好}", "not to contain"),
    ("['<b>'] | tojson", "not: {matches: <b>}", "expected not"),
    ("['<b>'] | tojson", "contains: u003cb, not: {contains: <i>}", None),
    ("['a\\\\nb']", 'pick: to_string(@), not: {contains: "a\\nb"}', "not to contain"),
    # Limits.
    ("'a' * 40 ~ '!'", "matches: '^(a|aa)+$(?<!!)\\1'", "took more than 1s"),
    ("'a' * 10**9", "length: 1", "too large"),
    ("9 ** (9 ** 9)", "gt: 1", "too large"),
    ("''.__class__", "exists: true", "unsafe"),
]


def test_each_matcher_holds_and_fails(project):
    lines = ["cases:"]
    for index, (value, matchers, says) in enumerate(ROWS):
        lines += [
            f"  - id: failed-{index}  # says: {says}" if says else f"  - id: passed-{index}",
            "    what: A matcher judges a value.",
            "    why: Claims rest on it.",
            "    how: []",
            "    oracle:",
            "      - that: It holds.",
            f'        expect: [{{expr: "{value}", {matchers}, within: 0ms}}]',
        ]
    project.write("kept.txt", "text")
    project.check_plan(project.write("plan.yaml", "\n".join(lines)))
