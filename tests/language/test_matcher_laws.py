import json
from pathlib import Path

import jmespath
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from e2eplan.base.readings import Gap, Reading, decoded, gathered, history, reading_of
from e2eplan.base.source import SourceFile
from e2eplan.base.spec import resolve
from e2eplan.base.yaml_file import load_yaml
from e2eplan.language.expressions import Scope
from e2eplan.language.judge import judged
from e2eplan.language.judgements import Judging, Missing
from e2eplan.language.matchers import Matchers
from e2eplan.language.picks import apply_pick
from e2eplan.language.slips import Slips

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


def answer(matchers, subject):
    """The matchers take the way that a plan's do: through YAML."""
    raw = load_yaml(SourceFile(Path("plan.yaml"), json.dumps(matchers, ensure_ascii=False)))
    return judged(resolve(Matchers, raw, raw.at, Scope({})), reading_of(subject), Judging())[1].answer


def holds(matchers, subject):
    return answer(matchers, subject) == "holds"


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


LOST = (Gap("a part is lost"),)
OPPOSITE = {"holds": "fails", "fails": "holds", "cannot tell": "cannot tell"}
readings = st.recursive(
    st.builds(Reading, values, st.sampled_from([(), LOST])),
    lambda inner: (st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3)).map(gathered),
    max_leaves=4,
)
searches = st.builds(dict, contains=texts.filter(bool)) | st.builds(dict, matches=st.sampled_from(["a", "b1"]))
of_text = searches | st.builds(dict, length=st.integers(0, 3) | st.builds(dict, gte=st.integers(1, 3)))


@given(simple | fussy | st.builds(dict, some=simple | fussy), readings)
def test_not_swaps_holds_and_fails_and_nothing_else(matchers, subject):
    assert answer({"not": matchers}, subject) == OPPOSITE[answer(matchers, subject)]
    assert answer({"not": {"not": matchers}}, subject) == answer(matchers, subject)


@given(simple, values)
def test_a_whole_reading_can_always_tell(matchers, subject):
    assert answer(matchers, subject) != "cannot tell"


@given(searches, texts)
def test_what_is_found_in_a_part_holds_and_what_is_not_cannot_be_told(matchers, text):
    assert answer(matchers, Reading(text, LOST)) == ("holds" if holds(matchers, text) else "cannot tell")


@given(of_text, texts, texts)
def test_no_answer_about_a_part_of_a_text_is_wrong_about_the_whole(matchers, read, lost):
    assert answer(matchers, Reading(read, LOST)) in ("cannot tell", answer(matchers, read + lost))


@given(
    st.one_of(*(st.fixed_dictionaries({name: simple}) for name in ("some", "every")), simple, fussy),
    st.sampled_from([None, "[0]", "[-1]", "[1:]", "[?@ == `1`]", "length(@)", "[].a", "contains(@, `1`)", "!@"]),
    st.lists(st.tuples(values, st.booleans()), max_size=4),
)
def test_no_answer_about_a_part_of_a_history_is_wrong_about_the_whole(matchers, pick, entries):
    assume(not (pick and "exists" in matchers))
    matchers = matchers | ({"pick": pick} if pick else {})
    part = history("log", [entry for entry, is_kept in entries if is_kept], "some are lost")
    if (told := answer(matchers, part)) != "cannot tell":
        assert holds(matchers, [entry for entry, _ in entries]) == (told == "holds")


@given(simple, st.lists(readings, min_size=1, max_size=3))
def test_one_sure_item_decides_some_and_every(matchers, items):
    each = {answer(matchers, item) for item in items}
    for name, order in (("some", ("holds", "cannot tell", "fails")), ("every", ("fails", "cannot tell", "holds"))):
        assert answer({name: matchers}, gathered(items)) == next(it for it in order if it in each)


@given(simple | fussy, values, readings)
def test_a_gap_in_one_field_does_not_spoil_another(matchers, value, other):
    rows = gathered([{"a": value, "b": other}], depth=2)
    for pick in ("[0].a", "[*].[a, b] | [0][0]", "[*].{c: a, d: b} | [-1].c", "reverse(@)[0].a"):
        assert answer(matchers | {"pick": pick}, rows) == answer(matchers, value)


@given(
    st.sampled_from(
        ["[].a", "[*].*", "[][]", "[?a].b", "[?a == b]", "[?!a || b].[a]", "[::-1]", "[*].a && [0]", "[*].{a: b}"]
    ),
    st.lists(st.fixed_dictionaries({"a": readings, "b": readings}).map(gathered), max_size=3).map(gathered),
)
def test_a_pick_yields_what_jmespath_does_whatever_the_gaps(pick, rows):
    picked = apply_pick(pick, rows, Slips(), strict=False).value
    assert (None if isinstance(picked, Missing) else picked) == jmespath.search(pick, rows.value)


@pytest.mark.parametrize(
    "made",
    [
        *("it.body ~ ''", "it.body[1:]", "it.body.split()", "it.body.split()[0]", "it['body'] | default('')"),
        *("it | string", "it | dictsort | first", "'%s' % it.body", "{'a': it}.a.body", "it.body if it.path else ''"),
    ],
)
def test_no_expression_drops_a_gap(made):
    scope = Scope({"it": gathered({"path": "/", "body": Reading("a b", LOST)})})
    assert answer({"not": {"contains": "x"}}, scope.read(made)) == "cannot tell"
    assert answer({"not": {"contains": "x"}}, scope.read("it.path ~ it['path']")) == "holds"


@given(st.text(st.characters(min_codepoint=32, codec="utf-8")), st.sampled_from([b"\xff", b"\xe9 ", b"\xc0\x80"]))
def test_only_bytes_that_do_not_decode_are_a_gap(text, bad):
    assert not decoded(f"{text}\ufffd.".encode(), "it").gaps
    assert decoded(text.encode() + bad + b".", "it").gaps
