import json
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from e2eplan.base.errors import Failure
from e2eplan.base.source import SourceFile
from e2eplan.base.yaml_file import load_yaml
from e2eplan.language.expressions import Scope

PIECES = ["$", "{", "}", "{{", "}}", "{%", "%}", "{#", "'", '"', "\\", " ", "\n", "x", "1.10", "你"]
awkward = st.lists(st.sampled_from([*PIECES, "${{", "${{ x }}"]), max_size=8).map("".join)
literal = st.lists(st.sampled_from(PIECES), max_size=8).map("".join).filter(lambda text: "${{" not in text)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | awkward,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward, inner, max_size=3),
    max_leaves=6,
)


def expand(written, **names):
    return Scope(names).expand(load_yaml(SourceFile(Path("plan.yaml"), json.dumps(written, ensure_ascii=False))))


@given(literal)
def test_nothing_else_in_text_is_special(text):
    assert expand(text) == text


@given(values)
def test_an_expression_alone_keeps_its_value_and_type(value):
    assert json.dumps(expand({"a": ["${{ x }}"]}, x=value)) == json.dumps({"a": [value]})


@given(literal, awkward, literal)
def test_a_value_is_filled_in_once_and_as_it_is(before, value, after):
    once = expand(f"{before}${{{{ x }}}}-${{{{x}}}}{after}", x=value)
    assert once == f"{before}{value}-{value}{after}"
    assert Scope({"x": "again"}).expand(once) == once


@given(awkward)
def test_braces_in_an_expressions_own_text_and_mappings_do_not_end_it(text):
    quoted = json.dumps(text, ensure_ascii=False)
    assert expand("<${{ {'a': {'b': " + quoted + "}}.a.b }}>") == f"<{text}>"


@given(st.sampled_from(["items", "keys", "values", "get", "copy", "__class__"]), values)
def test_a_field_is_a_key_and_never_a_method(key, value):
    assert expand(f"${{{{ x.{key} }}}}", x={key: value}) == value


@given(awkward)
def test_any_text_expands_or_fails_in_words(text):
    with suppress(Failure):
        assert expand(f"<{text}", x=1).startswith("<")
