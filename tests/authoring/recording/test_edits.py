"""A change to a plan leaves the rest of its text as it was typed."""

from pathlib import Path

import pytest

from e2eplan.authoring.recording.yaml_edits import edited
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.errors import UsageError
from e2eplan.base.source import Plain, plain_data

PLAN = """\
# About the plan.
title:   Odd spacing

cases:
# The first.
- id: a
  What: 'One'
  How:
    - click: add   # why this one
    # Then:
    - {fill: note, with: 007}

    - verify: x
  oracle: [It holds.]

- id: b
  how:
  - Click it.
  - |
    Wait
    a while.
  oracle: It is done.
# The end."""


def changed(change, text=PLAN):
    wanted = read_value(text.removeprefix("\ufeff"))
    change(wanted)
    result = edited(Path("plan.yaml"), text, wanted)
    assert plain_data(read_value(result.removeprefix("\ufeff"))) == plain_data(wanted)
    return result


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (
            lambda plan: plan["cases"][0]["How"][1].update(fill="name"),
            "{fill: note, with: 007}",
            "{fill: name, with: 007}",
        ),
        (
            lambda plan: plan["cases"][0]["How"].insert(0, plan["cases"][0]["How"].pop(1)),
            "    - click: add   # why this one\n    # Then:\n    - {fill: note, with: 007}\n",
            "    # Then:\n    - {fill: note, with: 007}\n    - click: add   # why this one\n",
        ),
        (
            lambda plan: plan["cases"][0]["How"][0].update(click="#2"),
            "    - click: add   # why this one\n",
            "    - click: '#2'   # why this one\n",
        ),
        (lambda plan: plan["cases"][0]["How"][1].update({"with": Plain("7")}), "with: 007", "with: 7"),
        (lambda plan: plan["cases"][0]["How"][1].pop("fill"), "{fill: note, with", "{with"),
        (lambda plan: plan["cases"][0]["How"].pop(1), "    - {fill: note, with: 007}\n", ""),
        (lambda plan: plan["cases"][0]["How"].append({"press": "a"}), "x\n  oracle", "x\n    - press: a\n  oracle"),
        (lambda plan: plan["cases"][0].update(What="Two: 2"), "What: 'One'", "What: 'Two: 2'"),
        (lambda plan: plan["cases"][0].update(id="c"), "- id: a", "- id: c"),
        (lambda plan: plan["cases"][0].update(tags=["t"]), "holds.]\n", "holds.]\n  tags: [t]\n"),
        (lambda plan: plan.update(secrets=["PIN"]), "\ncases:", "\nsecrets: [PIN]\ncases:"),
        (
            lambda plan: plan["cases"][1].update(how=[{"click": "add"}]),
            "  - Click it.\n  - |\n    Wait\n    a while.\n",
            "  # Click it.\n  # Wait\n  # a while.\n  - click: add\n",
        ),
    ],
)
@pytest.mark.parametrize(
    "saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_only_what_changed_is_written_again(change, old, new, saved_as):
    assert changed(change, saved_as(PLAN)) == saved_as(PLAN.replace(old, new))


def test_a_change_that_an_anchor_would_spread_is_refused():
    text = "cases:\n  - id: a\n    how: &steps\n      - click: add\n  - id: b\n    how: *steps\n"
    wanted = plain_data(read_value(text))
    wanted["cases"][0]["how"] = [{"click": "other"}]
    with pytest.raises(UsageError, match="an anchor ties this part to another"):
        edited(Path("plan.yaml"), text, wanted)
