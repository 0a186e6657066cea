"""Values read from YAML that remember where they stood and how they were typed."""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

SILENCE = re.compile(r"#\s*e2e:\s*ignore\[([^\]]*)\][\s:-]*(.*)")


class SourceFile:
    def __init__(self, path: Path, text: str = "") -> None:
        self.path = path
        self.text = text

    @cached_property
    def lines(self) -> list[str]:
        # The breaks that the YAML parser counts.
        return re.split("\r\n|[\n\r\x85\u2028\u2029]", self.text)


class Position(NamedTuple):
    source: SourceFile
    line: int = 1
    column: int = 1
    length: int = 1

    @property
    def folder(self) -> Path:
        return self.source.path.parent

    @property
    def text(self) -> str:
        lines = self.source.lines
        return lines[self.line - 1] if self.line <= len(lines) else ""

    def silences(self, rule: str) -> bool:
        """By a comment on its line, or alone on the line above."""
        above = self._replace(line=max(1, self.line - 1)).text
        comments = (SILENCE.search(self.text), SILENCE.match(above.lstrip()))
        return any(comment and rule in rules_in(comment) for comment in comments)

    def __str__(self) -> str:
        return f"{shown_path(self.source.path)}:{self.line}:{self.column}"


def rules_in(comment: re.Match[str]) -> set[str]:
    return {name.strip() for name in comment[1].split(",")}


def shown_path(path: Path) -> str:
    """A path as a person would type it from the current folder, with `/` on every system."""
    return path_within(Path(os.path.abspath(path)), Path.cwd())


def path_within(path: Path, folder: Path) -> str:
    """From that folder, unless it lies outside."""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def relative_path(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


class Map(dict[str, Any]):
    __slots__ = ("at", "expanded", "key_at", "value_at")

    def __init__(self, at: Position, *, expanded: bool = False) -> None:
        self.at = at
        self.expanded = expanded  # if so, None in it is an expression's result, not a value left empty
        self.key_at: dict[str, Position] = {}
        self.value_at: dict[str, Position] = {}

    def put(self, key: str, value: Any, key_at: Position, value_at: Position) -> None:
        self[key], self.key_at[key], self.value_at[key] = value, key_at, value_at


class Seq(list[Any]):
    __slots__ = ("at", "value_at")

    def __init__(self, at: Position) -> None:
        self.at = at
        self.value_at: list[Position] = []


class Template(str):
    """Text that holds `${{`. Only the loader makes these, so a value is never expanded twice."""

    at: Position


class _AsTyped:
    text: str

    @classmethod
    def of(cls, number: float, text: str) -> Self:
        typed = cls(number)  # type: ignore[call-arg]
        typed.text = text
        return typed

    def __str__(self) -> str:
        return self.text


class TypedInt(_AsTyped, int):
    """A number such as `0123`, which is still `0123` where it is used as text."""


class TypedFloat(_AsTyped, float):
    """A number such as `1.10`, which is still `1.10` where it is used as text."""


_WORDS = {
    **dict.fromkeys(["null", "Null", "NULL", "~"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_NUMBER = re.compile(
    r"(?P<int>[-+]?[0-9]{1,400})|(?P<based>0o[0-7]{1,400}|0x[0-9a-fA-F]{1,400})"
    r"|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
)


class Plain(str):
    """An unquoted scalar that YAML 1.2 reads as a number, a boolean or null. As a string it is the text as typed."""

    @property
    def value(self) -> Any:
        text = str(self)
        if (match := _NUMBER.fullmatch(text)) is None:
            return _WORDS[text]
        if match["int"] or match["based"]:
            whole = int(text, 0 if match["based"] else 10)
            return whole if str(whole) == text else TypedInt.of(whole, text)
        return float(text) if str(float(text)) == text else TypedFloat.of(float(text), text)


def unquoted(text: str) -> str:
    return Plain(text) if text in _WORDS or _NUMBER.fullmatch(text) else text


def plain_data(value: Any) -> Any:
    """The same value in ordinary lists, dicts, numbers and strings."""
    if isinstance(value, str):
        return value.value if isinstance(value, Plain) else str(value)
    if isinstance(value, dict):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain_data(item) for item in value]
    return value


def values_in(value: Any) -> Iterator[Any]:
    """The value itself and all that it holds at any depth, the innermost first."""
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from values_in(item)
    yield value


def as_text(value: Any) -> str:
    """A value as it reads inside text: `true` and `null`, not Python's spelling."""
    if value is None or isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
