"""Other values of the same shape, for a name that `e2e prove` could not save."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from e2eplan.base.source import as_text

_NAMED_VALUES = 12
_FAR = 10**9

Change = Callable[[Any], Any]


def changes(named: list[Any]) -> Iterator[Change]:
    """Each changes equal values equally, so that a value which is compared with itself still agrees.

    `named` are the values that the claim names. A negative can fail only on one of those.
    """
    yield partial(_each_leaf, _near)
    yield _least
    yield partial(_each_leaf, lambda leaf: leaf * 100 if isinstance(leaf, str) else _moved(leaf, _FAR))
    for value in named[:_NAMED_VALUES]:
        yield partial(_with, value)


def _each_leaf(change: Change, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _each_leaf(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_leaf(change, item) for item in value] or [change("a")]
    return change(value)


def _moved(leaf: Any, by: int) -> Any:
    if isinstance(leaf, bool):
        return not leaf
    return leaf + by * (1 if abs(by) == 1 else 1 + abs(leaf)) if isinstance(leaf, int | float) else "a"


def _near(leaf: Any) -> Any:
    if isinstance(leaf, str):
        return re.sub(r"[^\W_]", lambda found: _next(found[0]), leaf) + "a" * (not re.search(r"[^\W_]", leaf))
    return _moved(leaf, 1)


def _next(character: str) -> str:
    return {"9": "0", "z": "a", "Z": "A"}.get(character, chr(ord(character) + 1) if character.isascii() else "a")


def _least(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _least(item) for key, item in value.items()}
    return type(value)() if isinstance(value, str | list) else None if value is None else _moved(value, -_FAR)


def _with(named: Any, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with(named, item) for key, item in value.items()} | (named if isinstance(named, dict) else {})
    if isinstance(value, list):
        return [*(_with(named, item) for item in value), named]
    if isinstance(value, str) and not isinstance(named, dict | list):
        return as_text(named)
    return named if value is None or type(value) is type(named) else value
