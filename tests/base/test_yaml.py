from pathlib import Path

import yaml
from hypothesis import given
from hypothesis import strategies as st

from e2eplan.base.source import Map, Seq, SourceFile, as_text, plain_data
from e2eplan.base.yaml_file import load_yaml

words = st.text("abxy你é🙂", min_size=1, max_size=5)
trees = st.recursive(
    words,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(words, inner, min_size=1, max_size=3),
    max_leaves=10,
)


def load(text):
    return load_yaml(SourceFile(Path("plan.yaml"), text))


def placed(value):
    """Every key and scalar, with where it is said to be."""
    if isinstance(value, Map):
        yield from value.key_at.items()
    if isinstance(value, Map | Seq):
        for key, item in value.items() if isinstance(value, Map) else enumerate(value):
            yield from [(item, value.value_at[key])] if isinstance(item, str) else placed(item)


@given(
    st.dictionaries(words, trees, min_size=1, max_size=3),
    st.sampled_from([True, False, None]),
    st.integers(2, 6),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", "  # 注释🙂\n"]),
)
def test_each_position_points_at_its_own_text(tree, flow, indent, line_end):
    text = yaml.safe_dump(tree, default_flow_style=flow, indent=indent, width=30, allow_unicode=True)
    loaded = load(text.replace("\n", line_end))
    assert loaded == tree
    for word, at in placed(loaded):
        assert at.text[at.column - 1 :][: at.length] == word


@given(st.from_regex(r"[-+]?[0-9]{1,4}(\.[0-9]{0,3})?([eE][-+]?[0-9]{1,2})?", fullmatch=True))
def test_a_number_has_its_value_and_is_still_the_text_as_typed(typed):
    number = plain_data(load(f"a: {typed}")["a"])
    assert number == float(typed)
    assert as_text(number) == typed
    assert plain_data(load(f"a: '{typed}'")["a"]) == typed


@given(
    st.sampled_from(["no", "No", "yes", "on", "OFF", "y", "n"])
    | st.from_regex(r"[0-9]{1,2}:[0-5][0-9]|[0-9]_[0-9]{3}|0b[01]{1,4}|20[0-9]{2}-01-1[0-9]", fullmatch=True)
)
def test_what_only_yaml_1_1_converts_stays_text(typed):
    assert plain_data(load(f"a: {typed}")) == {"a": typed}


@given(st.text(), st.sampled_from(['"', "'", "|"]))
def test_quoted_text_comes_back_as_it_was(text, style):
    assert plain_data(load(yaml.safe_dump([text], default_style=style))) == [text]
