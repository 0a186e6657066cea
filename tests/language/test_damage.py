"""Takes claims that pass, and damages them. None of the results may pass without a word.

A fact is that some row has a value under a key. Each form states it, and each denial says that a form does not hold.
A denial of a fact is false, and must not become true because its key is misspelt or its value has another type.
"""

import json
import random
from dataclasses import dataclass, replace

import pytest

SEED = 1
VALUES = {"status": [200, 404, 500], "method": ["GET", "POST"], "done": [True, False], "code": ["7", "42"]}


@dataclass(frozen=True)
class Fact:
    key: str
    value: object

    @property
    def literal(self):
        return json.dumps(self.value)


def _of_a_row(matchers):
    return lambda fact: {"expr": "rows", "some": matchers(fact)}


def _of_the_first(matchers):
    return lambda fact: {"expr": "rows[0]", **matchers(fact)}


def _of_the_column(matchers):
    return lambda fact: {"expr": "rows", "pick": f"[].{fact.key}", **matchers(fact)}


def _yes(expression):
    return lambda fact: {"expr": expression.format(key=fact.key, value=fact.literal), "equals": True}


def _picked(pick, **matchers):
    return lambda fact: {"expr": "rows", "pick": pick.format(key=fact.key, value=fact.literal), **matchers}


def _object(fact, schema):
    return {"schema": {"required": [fact.key], "properties": {fact.key: schema}}}


ROW_MATCHERS = {
    "like": lambda fact: {"like": {fact.key: fact.value}},
    "contains": lambda fact: {"contains": {fact.key: fact.value}},
    "equals": lambda fact: {"pick": fact.key, "equals": fact.value},
    "one_of": lambda fact: {"pick": fact.key, "one_of": [None, fact.value]},
    "const": lambda fact: _object(fact, {"const": fact.value}),
    "enum": lambda fact: _object(fact, {"enum": [fact.value]}),
}
FORMS = {
    **{f"some-{name}": _of_a_row(matchers) for name, matchers in ROW_MATCHERS.items()},
    **{f"first-{name}": _of_the_first(matchers) for name, matchers in ROW_MATCHERS.items()},
    "item": lambda fact: {"expr": "rows", "contains": {fact.key: fact.value}},
    "nested": lambda fact: {"expr": "{'all': rows[:1]}", "like": {"all": [{fact.key: fact.value}]}},
    "column": _of_the_column(lambda fact: {"contains": [fact.value]}),
    "column-schema": _of_the_column(lambda fact: {"schema": {"contains": {"const": fact.value}}}),
    "filter": _picked("[?{key} == `{value}`]", length={"gte": 1}),
    "filter-first": _picked("[?{key} == `{value}`] | [0]", exists=True),
    "function": _picked("contains([].{key}, `{value}`)", equals=True),
    "compared": _yes("rows[0].{key} == {value}"),
    "defaulted": _yes("rows[0].{key} | default(none) == {value}"),
    "among": _yes("{value} in rows | map(attribute='{key}') | list"),
    "has-key": _yes("'{key}' in rows[0] and rows[0].{key} == {value}"),
    "selected": _yes("rows | selectattr('{key}', 'eq', {value}) | list | length > 0"),
}


def _not(probe):
    reading = {key: probe[key] for key in ("expr", "pick") if key in probe}
    return reading | {"not": {key: value for key, value in probe.items() if key not in reading}}


def _not_with_the_pick(probe):
    return {"expr": probe["expr"], "not": {key: value for key, value in probe.items() if key != "expr"}}


def _every_not(probe):
    return {"expr": "rows", "every": {"not": probe["some"]}} if "some" in probe else _not(probe)


def _fail_if(probe):
    return {"expr": "1", "equals": 1, "fail_if": probe}


DENIALS = [_not, _not_with_the_pick, _every_not, _fail_if]


def misspelt(word, chance):
    at = chance.randrange(1, len(word) - 1)
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return chance.choice(sorted({word[:at] + word[at + 1 :], swapped, word.title(), word + "s"} - {word}))


def retyped(value, chance):
    other = json.loads(value) if isinstance(value, str) and value.isdigit() else json.dumps(value)
    return chance.choice([[value], {"is": value}, *([other] * 2 if type(other) is not type(value) else ())])


def with_a_word_misspelt(probe, chance):
    """Any key, be it a matcher, a keyword of a schema or a key of the data."""
    text = json.dumps(probe)
    word = chance.choice([word for word in text.split('"')[1::2] if f'"{word}":' in text and word.isidentifier()])
    return json.loads(text.replace(f'"{word}":', f'"{misspelt(word, chance)}":', 1))


def trials(chance):
    """The rows, a probe, and whether it is sound."""
    for form in FORMS.values():
        for denial in [None, *DENIALS]:
            rows = [{key: chance.choice(values) for key, values in VALUES.items()} for _ in range(chance.randint(1, 3))]
            fact = Fact(*chance.choice(list(rows[0].items())))
            stated = denial or dict
            yield rows, stated(form(fact)), denial is None
            yield rows, stated(form(replace(fact, key=misspelt(fact.key, chance)))), False
            yield rows, stated(form(replace(fact, value=retyped(fact.value, chance)))), False
            if denial:
                yield rows, with_a_word_misspelt(denial(form(fact)), chance), False


def _plan(cases):
    return "cases:\n" + "".join(f"  - {json.dumps(case)}\n" for case in cases)


@pytest.mark.slow(seconds=10)
def test_a_damaged_claim_never_passes_in_silence(project):
    cases, sound = [], set()
    for number, (rows, probe, is_sound) in enumerate(trials(random.Random(SEED))):
        how = [{"expr": json.dumps(rows), "save": "rows"}]
        oracle = [{"that": "It holds.", "within": "0ms", "expect": [probe]}]
        cases.append({"id": f"trial-{number}", "what": "w", "why": "y", "how": how, "oracle": oracle})
        sound |= {f"trial-{number}"} if is_sound else set()
    found = json.loads(project.e2e("lint", project.write("plans/plan.yaml", _plan(cases)), "--json").stdout)
    refused = {problem["line"] for problem in found if problem["level"] == "error"}
    runnable = [case for line, case in enumerate(cases, 2) if line not in refused]
    assert len(runnable) > len(cases) / 2
    result = project.run_plan(_plan(runnable))
    silent = {case["id"] for case in result.run["cases"] if case["verdict"] == "passed" and not case["warnings"]}
    wrong = [case for case in cases if case["id"] in silent ^ sound]
    assert not wrong, "\n".join(f"{case['how'][0]['expr']}: {case['oracle'][0]['expect']}" for case in wrong)
