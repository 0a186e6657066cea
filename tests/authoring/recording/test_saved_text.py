"""What an agent gives is what the saved plan says."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e2eplan.authoring.recording.portable import portable
from e2eplan.authoring.recording.yaml_edits import edited
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.source import plain_data

TEXTS = st.text(st.sampled_from("a1 .:#-'\"\\\n\r\t\x85\u2028{[|>!&*~你😀<"), max_size=8) | st.sampled_from(
    ["null", "1.10"]
)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TEXTS.filter(lambda key: key != "<<"), inner, max_size=3)
    ),
    max_leaves=8,
)


def with_case(plan, case):
    says = read_value(plan)
    return edited(Path("plan.yaml"), plan, says | {"cases": [*(says["cases"] or ()), case]})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(DATA, st.sampled_from(["cases:\n- a", "cases:\r\n    - |\r\n      # a\r\n\r\ntags: b\r\n", "cases:\n"]))
def test_any_value_reads_back(data, plan):
    text = with_case(plan, read_value({"with": data}))

    assert plain_data(read_value(text))["cases"][-1] == {"with": data}


@pytest.mark.parametrize(
    ("plan", "saved"),
    [
        ("cases: []", "cases:\n  - id: b"),
        ("cases:\n- id: a # Mine.\n# The end.\n", "cases:\n- id: a # Mine.\n\n- id: b\n# The end.\n"),
        ("title: 你好😀\ncases: [ ]  # none yet\ntags: a\n", "title: 你好😀\ncases:  # none yet\n  - id: b\ntags: a\n"),
        ("cases: [{id: 你}, {id: '#'}]\r\n", "cases: [{id: 你}, {id: '#'}, {id: b}]\r\n"),
        (
            "cases: [\n  # Mine.\n  {id: a,\n    how: []},\n]\ntags: a\n",
            "cases: [\n  # Mine.\n  {id: a,\n    how: []}, {id: b},\n]\ntags: a\n",
        ),
        ('{"cases": [\n  "a"\n]}\n', '{"cases": [\n  "a", {id: b}\n]}\n'),
    ],
)
def test_a_case_is_added_in_the_style_of_the_others(plan, saved):
    assert with_case(plan, {"id": "b"}) == saved


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("file:///s/1/home/a", "file://${{ home }}/a"),
        ("Bearer-sesame-42x", "Bearer-${{ secrets.KEY }}x"),
        ("/s/1/homework 140001", "/s/1/homework 140001"),
        ("http://127.0.0.1:40001/a", '${{ fixtures["my-api"].url }}/a'),
        ("localhost:40001", 'localhost:${{ fixtures["my-api"].port }}'),
        ("${{ '40001' }} 40001", """${{ '40001' }} ${{ fixtures["my-api"].port }}"""),
    ],
)
def test_only_whole_values_become_expressions(typed, saved):
    names = {"home": "/s/1/home", "fixtures": {"my-api": {"url": "http://127.0.0.1:40001", "port": 40001}}}

    names["secrets"] = {"KEY": "sesame-42"}
    assert portable([{"with": typed}], names) == [{"with": saved}]
