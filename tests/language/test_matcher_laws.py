import json
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st

from e2eplan.base.errors import NotYet
from e2eplan.base.source import SourceFile
from e2eplan.base.spec import resolve
from e2eplan.base.yaml_file import load_yaml
from e2eplan.language.expressions import Scope
from e2eplan.language.judge import Judge
from e2eplan.language.matchers import Matchers
from e2eplan.language.picks import Missing

texts = st.text("ab1 .你", max_size=4) | st.sampled_from(["true", "null", "1", "1.0"])
numbers = st.integers(-3, 3) | st.sampled_from([0.5, -2.25, 10**20])
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
simple = st.one_of(
    st.builds(dict, equals=values),
    st.builds(dict, one_of=st.lists(values, min_size=1, max_size=3)),
    st.builds(dict, exists=st.booleans()),
)
fussy = st.one_of(
    *(st.fixed_dictionaries({name: numbers}) for name in ("gt", "gte", "lt", "lte")),
    st.builds(dict, contains=texts.filter(bool)),
    st.builds(dict, length=st.integers(0, 3)),
    st.builds(dict, matches=st.sampled_from(["a", "^b", "."])),
)


def holds(matchers, subject):
    """The matchers take the way that a plan's do: through YAML."""
    raw = load_yaml(SourceFile(Path("plan.yaml"), json.dumps(matchers, ensure_ascii=False)))
    try:
        Judge().demand(resolve(Matchers, raw, raw.at, Scope({})), subject)
    except NotYet:
        return False
    return True


@given(values, values)
def test_equals_holds_for_the_same_json_and_no_other(one, other):
    assert holds({"equals": one}, one)
    assert holds({"equals": one}, other) == (json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True))


@given(st.dictionaries(texts, values, min_size=1, max_size=3), values)
def test_only_like_overlooks_one_more_key(mapping, more):
    larger = mapping | {"more": more}
    assert holds({"like": mapping}, larger)
    assert not holds({"equals": mapping}, larger)
    assert not holds({"like": larger}, mapping)


@given(simple, values)
def test_not_is_the_opposite(matchers, subject):
    assert holds({"not": matchers}, subject) != holds(matchers, subject)


@given(fussy, values)
def test_a_matcher_and_its_negation_never_both_hold(matchers, subject):
    assert not (holds(matchers, subject) and holds({"not": matchers}, subject))


@given(simple | fussy)
def test_a_missing_subject_fails_all_but_exists(matchers):
    assume("exists" not in matchers)
    assert not any(
        holds(each, Missing("nothing is there")) for each in (matchers, {"not": matchers}, {"every": matchers})
    )


@given(simple | fussy, st.lists(values, max_size=3))
def test_some_and_every_follow_their_items(matchers, items):
    each = [holds(matchers, item) for item in items]
    assert holds({"some": matchers}, items) == any(each)
    assert holds({"every": matchers}, items) == (bool(items) and all(each))


@given(simple, fussy, values)
def test_matchers_side_by_side_must_all_hold(one, other, subject):
    assert holds(one | other, subject) == (holds(one, subject) and holds(other, subject))


@given(numbers, numbers, st.integers(0, 3))
def test_numbers_compare_as_numbers(wanted, got, tolerance):
    answers = [holds({name: wanted}, got) for name in ("gt", "gte", "lt", "lte")]
    assert answers == [got > wanted, got >= wanted, got < wanted, got <= wanted]
    assert holds({"near": wanted, "tolerance": tolerance}, got) == (abs(wanted - got) <= tolerance)


@given(texts, st.lists(texts.filter(bool), min_size=1, max_size=3))
def test_contains_wants_all_and_its_negation_none(text, parts):
    assert holds({"contains": parts}, text) == all(part in text for part in parts)
    assert holds({"not": {"contains": parts}}, text) == (not any(part in text for part in parts))
