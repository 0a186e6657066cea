"""Negatives that hold by mistake. A row is the value, the matchers, the outcome, and what is said."""

import json

from harness import case_text

POSTS = "[{'method': 'POST', 'status': 500}]"
USERS = "[{'name': 'Ada', 'tags': ['a']}, {'name': 'Bob', 'tags': []}]"
FORM = "{'json': none, 'body': 'user=ada&password=x'}"
MISTAKE = "held only by a mistake"
ROWS = [
    # Only the type keeps the two apart, so the claim is false.
    ("[500]", "not: {contains: '500'}", "failed", '"500" is text, but it is compared with a number: 500'),
    ("'5'", "not: {equals: 5}", "failed", "5 is a number, but it is compared with text"),
    ("true", "not: {one_of: ['true', x]}", "failed", MISTAKE),
    ("['POST']", "not: {equals: POST}", "failed", "compared with a list"),
    (POSTS, "not: {some: {like: {status: '500'}}}", "failed", MISTAKE),
    (POSTS, "every: {not: {like: {status: '500'}}}", "failed", MISTAKE),
    (POSTS, "pick: \"[?status == '500']\", length: 0", "failed", MISTAKE),
    (POSTS, "pick: \"contains([].status, '500')\", equals: false", "failed", MISTAKE),
    (POSTS + " | selectattr('status', 'eq', '500') | list", "length: 0", "failed", MISTAKE),
    ("500 != '500'", "equals: true", "failed", MISTAKE),
    ("'500' not in [500]", "equals: true", "failed", MISTAKE),
    ("[]", "length: {not: {equals: '0'}}", "failed", MISTAKE),
    (POSTS, "pick: \"[?method == 'GET']\", exists: true", "failed", "yields []"),
    (POSTS, "pick: '[0].status == `200`', exists: true", "failed", "yields false"),
    ("{'a': 1}", "schema: \"${{ {'requried': ['b']} }}\"", "failed", "did you mean `required`"),
    ("{'a': 1}", "not: {schema: {properties: {a: {const: '1'}}}}", "failed", MISTAKE),
    ("500", "schema: {not: {enum: ['500']}}", "failed", MISTAKE),
    (POSTS, "schema: {required: [id]}", "failed", "`required` judges only the type `object`"),
    ("none", "schema: {title: a, required: [id]}", "failed", "the value is null"),
    ("[]", "not: {every: {gt: 0}}", "failed", "the list is empty"),
    ("'nan' | float", "not: {gt: 0}", "failed", "needs a number"),
    ("'abc'", "not: {contains: [[abc]]}", "failed", "only a list can contain"),
    (USERS, "pick: \"[*].tags[?@ == 'z']\", length: {gte: 1}", "failed", "the filter matches nothing"),
    (USERS, "pick: \"[*].tags[?@ == 'z']\", not: {equals: []}", "failed", "the filter matches nothing"),
    (USERS, "pick: \"[?name == 'z']\", not: {equals: null}", "failed", "yields []"),
    (FORM, "pick: json.password, exists: false", "failed", "a form with the field `password`"),
    # There is a sign that the plan means something else.
    (POSTS, "not: {some: {like: {metod: POST}}}", "failed", "did you mean `method`?"),
    (POSTS, "not: {contains: {metod: POST}}", "failed", "[absent-key]"),
    (POSTS, "not: {some: {contains: metod}}", "failed", "[absent-key]"),
    (POSTS, "not: {some: {schema: {required: [metod]}}}", "failed", "[absent-key]"),
    (POSTS, "every: {schema: {properties: {metod: {const: GET}}}}", "failed", "[absent-key]"),
    (POSTS, "every: {pick: metod, exists: false}", "failed", "[absent-key]"),
    (POSTS, "pick: \"[?metod == 'POST'] | [0]\", exists: false", "failed", "[absent-key]"),
    (POSTS + " | selectattr('metod', 'defined') | list", "length: 0", "failed", "[absent-key]"),
    ("{'width': 1}", "not: {near: {widht: 1}, tolerance: 1}", "failed", "`widht`"),
    ("{'auth': {'token': 'x'}}", "pick: token, exists: false", "failed", "there is `auth.token`"),
    ("{'userName': 'x'}", "pick: user_name, exists: false", "failed", "did you mean `userName`?"),
    ("{'state': {'is': 'failed'}}", "not: {like: {state: failed}}", "failed", "[wrong-type]"),
    ("'ERROR 12'", r"not: {contains: 'ERROR \d+'}", "refused", "use `matches`"),
    ("'it failed'", "not: {contains: 'error|failed'}", "failed", "use `matches`"),
    (POSTS, "not: {some: {equals: {method: POST}}}", "failed", "[near-miss]"),
    ("[200]", "not: {contains: '500'}", "failed", "[wrong-type]"),
    ("[{'tags': [2, 3]}]", "pick: '[?tags > `1`]', length: 0", "failed", "[wrong-type]"),
    ("[1]", "pick: '[]', exists: true", "refused", "[always-holds]"),
    ("1", "schema: {type: number, nullable: true}", "warned", "[ignored-keyword]"),
    ("'a'", "schema: {type: string, format: uuid}", "warned", "does not check a `format`"),
    ("{'tags': []}", "schema: {properties: {tags: {minLength: 1}}}", "failed", "[wrong-type]"),
    ("['an error.']", "not: {contains: error}", "failed", "no item equals"),
    ("'metod' in " + POSTS + "[0]", "equals: false", "failed", "[absent-key]"),
    ("{'auth': {'header': 'Bearer abc'}}", "not: {contains: abc}", "failed", 'found further in: "Bearer abc"'),
    ("'ok\\n'", "not: {equals: ok}", "failed", "only by white space"),
    ("'An Error'", "not: {matches: /error/i}", "failed", "`(?i)error` is found"),
    ("{'a': 1}", "pick: '[0]', exists: false", "failed", "needs a list"),
    ("{'a': {'b': 1}}", "pick: 'a[].b', exists: false", "failed", "needs a list"),
    ("{'a': 1}", "pick: '[?a]', exists: false", "failed", "needs a list"),
    ("1 == 2", "exists: true", "failed", "did you mean `equals: true`"),
    ("'abc'", "contains: [a, '']", "failed", "[always-holds]"),
    ("'abc'", "matches: 'saved|'", "refused", "[always-holds]"),
    ("[]", "length: {gte: 0}", "refused", "[always-holds]"),
    ("1", "schema: true", "refused", "[always-holds]"),
    (USERS, "not: {like: [{name: Ada}]}", "failed", "only by having more items"),
    (FORM, "not: {like: {json: {password: x}}}", "failed", "a form with the field `password`"),
    ("'ok\\nERROR x'", "not: {matches: ^ERROR}", "failed", "`(?m)`"),
    ("'Ada'", 'not: {matches: "\\bAda"}', "refused", "as a backspace"),
    ("'Ada'", "save: who, not: {contains: '{{ who }}'}", "refused", "an expression is `${{ who }}`"),
    ("1", "equals: 1, if: platform != 'windows'", "refused", "[unlikely-value]"),
    # Nothing is amiss.
    ("{'ok': true}", "pick: error, exists: false", "passed", ""),
    ("[{'ok': true}]", "not: {some: {like: {error: true}}}", "passed", ""),
    ("{'tab1': 1, 'b.txt': 1, 'data': 1, 'uid': 1}", "not: {contains: [tab2, a.txt, date, id]}", "passed", ""),
    ("[{'on': 'open', 'args': [1]}]", "not: {some: {like: {on: delete, args: [a.txt]}}}", "passed", ""),
    ("{'rows': 2}", "not: {equals: loading}", "passed", ""),
    ("['Note 2']", "not: {some: {equals: Note}}", "passed", ""),
    ("'a | b'", r"not: {contains: ['| c |', 'C:\docs', '*.*']}", "passed", ""),
    (USERS, "pick: \"[*].tags[?@ == 'a']\", length: {gte: 1}", "passed", ""),
    (USERS, "pick: \"[*].tags[?@ == 'z']\", every: {length: 0}", "passed", ""),
    (USERS, "not: {like: [{name: Eve}]}", "passed", ""),
    (FORM, "pick: json.token, exists: false", "passed", ""),
    ("'a\\n\\nb\\n'", "not: {matches: '^\\s*$', contains: '{{ title }}'}", "passed", ""),
    ("1", "equals: 1, if: \"platform in ['linux', 'darwin', 'win32']\"", "passed", ""),
    ("{'on': false}", "pick: 'on', exists: true", "passed", ""),
    ("'12'", "matches: '^[0-9]*$', not: {matches: /tmp/}", "passed", ""),
    ("' '", "not: {equals: ''}", "passed", ""),
    ("['a.txt.bak', 'old/a.txt', 'data.txt']", "not: {contains: a.txt}", "passed", ""),
    ("{'a': none, 'b': [1, 'x']}", "schema: {properties: {a: {minimum: 1}, b: {items: {minimum: 1}}}}", "passed", ""),
    ("[1, 0]", "not: {every: {gt: 0}}", "passed", ""),
    (POSTS, "not: {some: {like: {method: GET, status: 200}}}", "passed", ""),
    ("[{'a': 1}, {'error': 'x'}]", "not: {some: {like: {error: y}}}", "passed", ""),
    ("[{'a': none}]", "not: {some: {like: {a: {b: 1}}}}", "passed", ""),
    ("{'name': 'x'}", "not: {contains: password}", "passed", ""),
    ("{'a': 1}", "not: {equals: \"${{ {'a': 1, 'gone': 2} }}\"}", "passed", ""),
    ("5", "not: {one_of: ['', 0, null]}", "passed", ""),
    ("5", "equals: 5, not: {equals: '5'}", "passed", ""),
    ("[{'id': 1}]", "pick: \"[?id == '1' || id == `1`]\", length: 1", "passed", ""),
    ("[1, true, {'a': [1]}, {'a': [true]}]", "schema: {uniqueItems: true, x-own: 1}", "passed", ""),
    ("[{'a': [1]}, {'a': [1.0]}]", "schema: {uniqueItems: true}", "failed", "non-unique"),
]


def _plan(rows):
    probes = {index: f"{{expr: {json.dumps(row[0])}, {row[1]}, within: 0ms}}" for index, row in rows}
    return "cases:\n" + "".join(case_text(f"row-{index}", expect=probe) for index, probe in probes.items())


def test_a_negative_that_holds_by_mistake_fails(project):
    rows = [(index, row) for index, row in enumerate(ROWS) if row[2] != "refused"]
    result = project.run_plan(_plan(rows))
    wrong = []
    for index, (value, matchers, outcome, says) in rows:
        case = result.case(f"row-{index}")
        said = "\n".join([case["reason"] or "", *(case.get("failure") or {}).get("details", ()), *case["warnings"]])
        got = "warned" if case["verdict"] == "passed" and case["warnings"] else case["verdict"]
        wrong += [f"{value}, {matchers}: {got}: {said}"] * (got != outcome or says not in said)
    assert not wrong, "\n".join(wrong)


def test_a_mistake_that_shows_in_the_plan_is_refused_before_the_run(project):
    rows = [(index, row) for index, row in enumerate(ROWS) if row[2] == "refused"]
    result = project.run_plan(_plan(rows))
    assert result.status == 2, result
    problems = [line for line in str(result).splitlines() if line.startswith("plans/plan.yaml:")]
    assert [row for (_, row), problem in zip(rows, problems, strict=True) if row[3] not in problem] == []


def test_a_key_that_an_earlier_try_saw_is_not_absent(project):
    watch = "{sometime: {file: a.json, pick: lock, exists: false}, do: [{write: a.json, with: {free: 1}}]}"
    result = project.run_plan("cases:\n" + case_text("a", f"{{write: a.json, with: {{lock: 1}}}}, {watch}"), "--strict")
    assert result.status == 0, result
