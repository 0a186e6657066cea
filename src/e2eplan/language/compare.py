"""Says how two values differ, path by path."""

import difflib
import json
from collections.abc import Iterator
from typing import Any

from e2eplan.base.source import Plain, as_text, plain_data


def shortened(text: str, most: int) -> str:
    """The ellipsis also tells the redactor that a secret may have been cut there."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def show(value: Any, width: int = 300) -> str:
    if isinstance(value, bytes):
        return f"{len(value):,} bytes"
    if isinstance(value, str) and len(value) > width:  # a wait shows a whole log on each try
        value = value[:width]
    return shortened(json.dumps(plain_data(value), ensure_ascii=False, default=str), width)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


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
    elif isinstance(expected, list) and isinstance(actual, list):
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
            yield f"{lead}expected {show(expected)}, got {show(actual)}"


def text_diff(expected: str, actual: str) -> Iterator[str]:
    """A unified diff. A generator, as a waiting loop mostly asks only whether there is one."""
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "expected", "actual", lineterm="", n=2)
    return (shortened(line, 300) for line in lines)
