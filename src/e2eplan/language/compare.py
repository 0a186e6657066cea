"""Says how two values differ, path by path."""

import difflib
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import takewhile, zip_longest
from typing import Any

from e2eplan.base.source import Plain, as_text, plain_data, unquoted

_INVISIBLE = re.compile(r"[\x7f-\xa0\xad\u1680\u180e\u2000-\u200c\u200e\u200f\u2028-\u202f\u205f-\u2069\u3000\ufeff]")
_JOINERS = dict.fromkeys((0x200D, 0xFE0E, 0xFE0F))  # parts of emoji, which would be unreadable if they were escaped
_DIFF_LINES = 300  # matching lines up takes quadratic time or worse
_RUN_LINES = 10

Change = tuple[str, int, int, int, int]  # one of difflib's opcodes


def shortened(text: str, most: int) -> str:
    """The ellipsis also tells the redactor that a secret may have been cut there."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def show(value: Any, width: int = 300) -> str:
    if isinstance(value, bytes):
        return f"{len(value):,} bytes"
    text = json.dumps(plain_data(_beginning(value, width)), ensure_ascii=False, default=str)
    return shortened(_escaped(text), width)


def _beginning(value: Any, width: int) -> Any:
    """Enough of a value to fill `width`, as a wait shows a whole log or journal on each try."""
    room = width

    def cut(part: Any) -> Any:
        nonlocal room
        room -= 1
        if isinstance(part, dict):
            return {key: cut(part[key]) for key in takewhile(lambda _: room >= 0, part)}
        if isinstance(part, list):
            return [cut(item) for item in takewhile(lambda _: room >= 0, part)]
        return part[:width] if isinstance(part, str) and len(part) > width else part

    return cut(value)


def _escaped(text: str) -> str:
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def revealed(line: str) -> str:
    """A line that differs, with the white space written out that could not be seen."""
    body = line.rstrip(" ")
    return _escaped(body).replace("\t", "\\t").replace("\r", "\\r") + "␣" * (len(line) - len(body))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_number(value: Any, *, textual: bool) -> float | None:
    """`textual` takes text such as `12px` too."""
    if textual and isinstance(value, str):
        value = plain_data(unquoted(value.strip().removesuffix("px")))
    return value if is_number(value) and not (isinstance(value, float) and math.isnan(value)) else None


def differences(
    expected: Any, actual: Any, *, loose: bool = False, textual: bool = False, tolerance: float = 0, path: str = ""
) -> Iterator[str]:
    """One line for each difference. `loose` lets mappings have more keys; `textual` reads scalars as typed."""
    if textual and isinstance(actual, str) and isinstance(expected, Plain | int | float):
        expected = as_text(expected)
    elif isinstance(expected, Plain):
        expected = expected.value
    lead = f"{path}   " if path else ""

    def inside(wanted: Any, got: Any, step: str) -> Iterator[str]:
        return differences(wanted, got, loose=loose, textual=textual, tolerance=tolerance, path=step.lstrip("."))

    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, wanted in expected.items():
            if key in actual:
                yield from inside(wanted, actual[key], f"{path}.{key}")
            else:
                yield f"{f'{path}.{key}'.lstrip('.')}   expected {show(wanted)}, but there is no such key"
        for key in () if loose else (key for key in actual if key not in expected):
            yield f"{f'{path}.{key}'.lstrip('.')}   not expected, got {show(actual[key])}"
    elif isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        if len(expected) != len(actual):
            yield f"{lead}expected {len(expected)} items, got {len(actual)}: {show(actual)}"
        for index, (wanted, got) in enumerate(zip(expected, actual, strict=False)):
            yield from inside(wanted, got, f"{path}[{index}]")
    elif is_number(expected) and is_number(actual):
        if expected != actual and not abs(expected - actual) <= tolerance:
            yield f"{lead}expected {show(expected)}{f' ± {tolerance:g}' if tolerance else ''}, got {show(actual)}"
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        if isinstance(expected, str) and isinstance(actual, str) and "\n" in expected.strip():
            yield f"{lead}the text differs:"
            yield from text_diff(expected, actual)
        else:
            where = _unseen_difference(expected, actual)
            yield f"{lead}expected {show(expected)}, got {show(actual)}" + (f"; {where}" if where else "")


def _unseen_difference(expected: Any, actual: Any) -> str:
    """Where two texts part, if they look the same as they are shown or but for their line ends."""
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return ""
    if expected.replace("\r\n", "\n") == actual.replace("\r\n", "\n"):
        return "only the line ends differ, and `matches` with `\\r?\\n` takes both kinds"
    if len({unicodedata.normalize("NFC", show(text)).translate(_JOINERS) for text in (expected, actual)}) > 1:
        return ""
    index = _common(expected, actual)
    ours, theirs = (json.dumps(text[index]) if index < len(text) else "the end" for text in (expected, actual))
    return f"at character {index + 1:,}, expected {ours}, got {theirs}"


def _common(one: Iterable[str], other: Iterable[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip_longest(one, other)))


def first_hunks(old: list[str], new: list[str], context: int) -> tuple[list[list[Change]], bool]:
    """The changes in a few hundred lines from the first difference on, and whether later lines were left out."""
    start = max(_common(old, new) - context, 0)
    old, new = old[start:], new[start:]
    if (same_end := _common(reversed(old), reversed(new)) - 2 * context) > 0:
        old, new = old[:-same_end], new[:-same_end]
    hunks = list(difflib.SequenceMatcher(None, old[:_DIFF_LINES], new[:_DIFF_LINES]).get_grouped_opcodes(context))
    is_cut = max(len(old), len(new)) > _DIFF_LINES
    if is_cut and len(hunks) > 1 and hunks[-1][-1][0] != "equal":
        hunks.pop()  # it may only come from the cut
    moved = [[(kind, start + a, start + b, start + c, start + d) for kind, a, b, c, d in hunk] for hunk in hunks]
    return moved, is_cut


def text_diff(expected: str, actual: str) -> Iterator[str]:
    """A unified diff of the first changes. Lazy, as mostly it only matters that there is one."""
    if expected == actual:
        return
    yield from ("--- expected", "+++ actual")
    old, new = expected.split("\n"), actual.split("\n")
    hunks, is_cut = first_hunks(old, new, context=2)
    for hunk in hunks:
        (_, old_from, _, new_from, _), (_, _, old_to, _, new_to) = hunk[0], hunk[-1]
        yield f"@@ -{old_from + 1},{old_to - old_from} +{new_from + 1},{new_to - new_from} @@"
        for change, old_from, old_to, new_from, new_to in hunk:
            if change == "equal":
                yield from (shortened(f" {line}", 300) for line in old[old_from:old_to])
            else:
                yield from _replaced(old[old_from:old_to], new[new_from:new_to])
    if is_cut:
        yield "… later lines are not shown"


def _replaced(old: list[str], new: list[str]) -> Iterator[str]:
    """Takes turns in a long run of lines, as a failure shows only the start of a diff."""
    for start in range(0, max(len(old), len(new)), _RUN_LINES):
        ours, theirs = old[start : start + _RUN_LINES], new[start : start + _RUN_LINES]
        for sign, lines in (("-", ours), ("+", theirs)):
            yield from (sign + revealed(shortened(line, 299)) for line in lines)
        for one, other in zip(ours, theirs, strict=False):
            if one != other and (where := _unseen_difference(one, other)):
                yield f"? {where}"
