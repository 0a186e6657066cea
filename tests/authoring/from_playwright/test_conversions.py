"""The conversions that need no app."""

import re
from datetime import datetime

import pytest

from e2eplan.authoring.from_playwright.actions import Actions
from e2eplan.authoring.from_playwright.dependence import lines_behind
from e2eplan.authoring.from_playwright.journal import Entry, SourceLine, Unconvertible
from e2eplan.authoring.from_playwright.locators import Targets
from e2eplan.authoring.from_playwright.places import Places
from e2eplan.authoring.from_playwright.times import with_any_time

TARGETS = Targets("data-testid")


def entry(*chain, **fields):
    links = [{"method": method, "args": args} for method, *args in chain]
    return Entry(kind="call", start=1, end=2, began=0, ended=0, path=[], chain=links or None, **fields)


@pytest.mark.parametrize(
    ("chain", "target"),
    [
        ([("locator", '[data-testid="a"]')], "a"),
        ([("getByText", "1 + 1")], {"text": {"matches": r"(?i)1\s+\+\s+1"}}),
        ([("getByText", {"$pattern": [r"(?<n>a)\/", "gi"]})], {"text": {"matches": "(?i)(a)/"}}),
        ([("locator", "li >> nth=1 >> ..")], {"parent": {"css": "li", "nth": 1}}),
        ([("locator", "//a[1]")], {"css": ":root >> //a[1]"}),
        (
            [("locator", "li"), ("first",), ("filter", {"hasText": "a"})],
            {"css": ":scope", "in": {"css": "li", "nth": 0}, "has_text": "a"},
        ),
        ([("frameLocator", "#f"), ("getByTestId", "a")], {"testid": "a", "frame": {"css": "#f"}}),
    ],
)
def test_a_locator_becomes_a_target(chain, target):
    assert TARGETS.one(entry(*chain)) == target


def test_an_option_that_no_target_has_is_not_dropped():
    with pytest.raises(Unconvertible, match="includeHidden"):
        TARGETS.one(entry(("getByRole", "button", {"includeHidden": True})))


def test_whole_text_names_one_element_but_never_what_is_counted():
    found = entry(("getByText", "Save"), facts={"links": [{"count": 1, "whole": True}]})
    assert TARGETS.one(found) == {"text": "Save"}
    assert TARGETS.every(found) == {"text": {"matches": "(?i)Save"}}


def test_halves_of_gestures_are_joined(tmp_path):
    actions = Actions(TARGETS, tmp_path)
    calls = [("Keyboard", "down", "Shift"), ("Mouse", "move", 1, 2), ("Mouse", "down"), ("Mouse", "move", 11, 2)]
    calls += [("Mouse", "up"), ("Keyboard", "up", "Shift"), ("Keyboard", "press", "a")]
    steps = [actions.step(entry(on=on, method=method, args=args)) for on, method, *args in calls]
    assert [step for step in steps if step][1:] == [
        {"drag": {"css": "html", "offset": [1, 2]}, "modifiers": ["Shift"], "by": [10, 0]},
        {"press": "a"},
    ]


def test_a_path_in_code_stays_a_string():
    step = Places({"/t/x": "temp"}).put_into({"eval": 'open("/t/x/a", "/t/xy")'})
    assert step == {"eval": 'open(${{ (temp ~ "/a") | tojson }}, "/t/xy")'}


def test_a_value_is_followed_through_names_and_not_through_neighbours(tmp_path):
    (file := tmp_path / "a.ts").write_text(
        "const text = await row\n  .textContent();\nconst other = await x.count();\n"
        "const words = text.split(' ');\nexpect(words.length).toBe(2);\n"
    )
    assert {line for _, line in lines_behind([SourceLine(file=file, line=5)])} == {1, 2, 4, 5}


def test_a_pinned_text_may_hold_another_time_unless_the_time_is_what_is_asserted():
    read = entry().model_copy(update={"began": 1_799_000_000_000})
    pattern = with_any_time({"text": "a", "equals": "at 1799000000123, id 1234567890123"}, read, None)["matches"]
    assert re.search(pattern, "at 1799999999999, id 1234567890123")
    assert not re.search(pattern, "at 1799999999999, id 1234567890124")
    with pytest.raises(Unconvertible, match="time"):
        with_any_time({"text": "a", "equals": "1799000000123"}, read, entry(value=True))


def test_a_time_may_end_a_sentence_or_be_in_no_calendar():
    read = entry().model_copy(update={"began": 1000 * datetime(2027, 1, 4, 10).timestamp()})
    pattern = with_any_time({"equals": "Saved at 2027-01-04T10:00:05."}, read, None)["matches"]
    assert re.search(pattern, "Saved at 2028-02-05T11:30:00.")
    never = {"equals": "0000-00-00T00:00:00Z"}
    assert with_any_time(never, read, None) == never
