"""An expected and an actual value as two columns of lines, with the lines that differ marked."""

import difflib
from itertools import zip_longest
from typing import Any

from e2eplan.language.compare import revealed, shortened
from e2eplan.report.text import as_json

_LINES = 300
_LINE_CHARACTERS = 2000

Row = tuple[str | None, str | None, bool]  # expected, actual, whether they differ


def side_by_side(expected: Any, actual: Any) -> list[Row]:
    as_lines = isinstance(expected, str) and isinstance(actual, str) and "\n" in expected + actual
    left, right = ((value if as_lines else as_json(value, indent=2)).split("\n") for value in (expected, actual))
    rows: list[Row] = []
    if max(len(left), len(right)) > _LINES:  # start near the first difference
        first = next((index for index, (a, b) in enumerate(zip_longest(left, right)) if a != b), 0)
        if (skipped := first - 10) > 0:
            rows.append((note := f"… {skipped:,} equal lines", note, False))
            left, right = left[skipped:], right[skipped:]
    matcher = difflib.SequenceMatcher(None, left[:_LINES], right[:_LINES])
    for change, left_from, left_to, right_from, right_to in matcher.get_opcodes():
        for a, b in zip_longest(left[left_from:left_to], right[right_from:right_to]):
            rows.append(_row(_cut(a), _cut(b), change != "equal"))
    if max(len(left), len(right)) > _LINES:
        rows.append((_rest(left), _rest(right), False))
    return rows


def _row(left: str | None, right: str | None, differ: bool) -> Row:
    return (left and revealed(left), right and revealed(right), True) if differ else (left, right, False)


def _cut(line: str | None) -> str | None:
    return line and shortened(line, _LINE_CHARACTERS)


def _rest(lines: list[str]) -> str | None:
    return f"… {len(lines) - _LINES:,} more lines" if len(lines) > _LINES else None
