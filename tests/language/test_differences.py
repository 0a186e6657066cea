"""What a failure says of two values that differ, however long they are and however alike they look."""

import random

import pytest

from e2eplan.fixtures.model.cassettes.request_diff import diff
from e2eplan.language.compare import differences, text_diff
from e2eplan.report.side_by_side import side_by_side

LONG = "x" * 400
ALIKE = [
    ("a b", "a\xa0b", 'got "a\\u00a0b"'),
    ("ab", "a\u200bb", 'got "a\\u200bb"'),
    ("hi\n", "hi\r\n", 'got "hi\\r\\n"'),
    ("\xe9", "e\u0301", 'at character 1, expected "\\u00e9", got "e"'),
    (LONG, LONG + " ", 'at character 401, expected the end, got " "'),
    ("a\nb\nc", "a\nb  \nc", "+b␣␣"),
    ("a\nb", "a\r\nb", "+a\\r"),
    ("a\n    b", "a\n\tb", "+\\tb"),
    (f"a\n{LONG}1", f"a\n{LONG}2", '? at character 401, expected "1", got "2"'),
]


@pytest.mark.parametrize(("expected", "actual", "says"), ALIKE, ids=range(len(ALIKE)))
def test_a_difference_that_cannot_be_seen_is_written_out(expected, actual, says):
    assert says in "\n".join(differences(expected, actual))


def test_the_report_and_a_cassette_write_it_out_too():
    assert ("b", "b␣", True) in side_by_side("a\nb", "a\nb ")
    assert diff(["user: a b"], ["user: a\xa0b"])[2:] == ["- user: a b", "+ user: a\\u00a0b"]


def test_a_diff_of_long_texts_shows_their_first_changes():
    old, new = ([line for n in range(20_000) for line in ("{", f"id: {n}", f"v: {v}", "}")] for v in (1, 2))
    lines = list(text_diff("\n".join(["same"] * 1000 + old), "\n".join(["same"] * 1000 + new)))
    assert lines[2].startswith("@@ -1001,") and lines[3:7] == [" {", " id: 0", "-v: 1", "+v: 2"]
    assert len(lines) < 700 and lines[-1] == "… later lines are not shown"
    assert diff(old, new)[2:5] == ["  id: 0", "- v: 1", "+ v: 2"]


def test_a_diff_shows_both_sides_early_when_every_line_differs():
    assert "+b" in list(text_diff("a\n" * 100, "b\n" * 100))[:20]


def test_a_diff_has_a_change_whenever_the_texts_differ():
    chance = random.Random(1)
    for _ in range(500):
        one, other = ("\n".join(chance.choices("ab", k=chance.randint(0, 8))) for _ in range(2))
        changes = [line for line in list(text_diff(one, other))[2:] if line[0] in "+-"]
        assert bool(changes) == (one != other)
