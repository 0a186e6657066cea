"""Keeps expressions and picks from building more than a plan can need, or computing without end."""

import re
import time
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, ValuesView
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Failure

_WIDTHS = re.compile(r"%(?:\([^%]*?\))?[-+ #0]*(\*|\d*)(?:\.(\*|\d*))?")
_CONTAINERS = (list, tuple, KeysView, ValuesView, ItemsView)
_STEPS_A_CHARACTER = 100  # work that is quadratic counts as size, at this rate
_VALUES_IN_ALL = 10


def size_of(value: Any) -> int:
    """Characters and items. What is there twice counts twice, as it does once it is written out."""
    size, todo = 0, [value]
    while todo:
        item = todo.pop()
        if isinstance(item, str | bytes | range):
            size += len(item) or 1
        elif isinstance(item, int):
            size += 1 if (bits := item.bit_length()) <= 64 else _STEPS_A_CHARACTER * bits
        else:
            size += 1
            todo += [*item, *item.values()] if isinstance(item, dict) else item if isinstance(item, _CONTAINERS) else ()
    return size


class ComparisonLimit:
    """Ends a comparison, during which nothing else can run. It counts work, not the clock, which load would stretch."""

    def __init__(self, seconds_left: float = 0) -> None:
        self._end = time.thread_time() + max(seconds_left, 0) + limits.COMPARISON_SECONDS

    def check(self) -> None:
        if time.thread_time() > self._end:
            raise Failure(
                "the comparison did not finish within the step's time limit", ["`pick` less, or raise `within`"]
            )


class Budget:
    """For one expression, pick or templated value. A result may pass the limit only if what it is made from does."""

    def __init__(self) -> None:
        self._room = limits.EXPRESSION_RESULT
        self._spent = 0
        self._deadline = time.thread_time() + limits.EXPRESSION_SECONDS  # not the clock, which load would stretch

    def check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise OverflowError(f"it takes more than {limits.EXPRESSION_SECONDS:g}s")

    def allow(self, size: int, inputs: Iterable[Any]) -> None:
        if size > self._room:
            self._room = max([self._room, *(size_of(one) + limits.EXPRESSION_CHARACTERS for one in inputs)])
        if size > self._room or self._spent > _VALUES_IN_ALL * self._room:
            raise OverflowError(f"the result is too large: more than {limits.EXPRESSION_RESULT:,} characters or items")

    def spend(self, result: Any, inputs: Iterable[Any]) -> Any:
        """`result`, read out if it is lazy. Raises OverflowError."""
        self.check_time()
        if isinstance(result, Iterator):
            size, lazy, result = 0, result, []
            for item in lazy:
                self.allow(size := size + size_of(item), inputs)
                result.append(item)
        else:
            size = size_of(result)
        self._spent += size
        self.allow(size, inputs)
        return result


def _repeated(left: Any, right: Any) -> int:
    items, times = (right, left) if isinstance(left, int) else (left, right)
    return size_of(items) * times if isinstance(items, str | list | tuple) and isinstance(times, int) else 0


def _formatted(text: Any, values: Any) -> int:
    if not isinstance(text, str):
        return 0
    given = values.values() if isinstance(values, dict) else values if isinstance(values, tuple) else [values]
    widest = max((abs(value) for value in given if isinstance(value, int)), default=0)
    widths = (width for found in _WIDTHS.finditer(text) for width in found.groups() if width)
    named = text.count("%(") * max(map(size_of, given), default=0)
    return named + sum(widest if width == "*" else int(width) for width in widths)


def _replaced(s: Any, old: Any, new: Any, count: int | None = None) -> int:
    places = str(s).count(str(old))
    return len(str(s)) + (places if count is None or count < 0 else min(places, count)) * (
        len(str(new)) - len(str(old))
    )


def _stripped(value: Any, chars: Any = None) -> int:
    return len(str(value)) * len(chars or "") // _STEPS_A_CHARACTER**2


# The size of the result, for what can build far more than it is given in one call. Parameters have Jinja's names.
FORESEEN: dict[str, Callable[..., int]] = {
    "*": _repeated,
    "**": lambda base, power: _STEPS_A_CHARACTER * base.bit_length() * power,
    "%": _formatted,
    "format": lambda value, /, *listed, **named: _formatted(str(value), named or listed),
    "replace": _replaced,
    "join": lambda value, d="", attribute=None: len(value) * len(str(d)),
    "tojson": lambda value, indent=0: size_of(value) * (len(indent) if isinstance(indent, str) else indent),
    "round": lambda value, precision=0, method=None: 4 * _STEPS_A_CHARACTER * abs(precision),
    "sum": lambda items, attribute=None, start=0: (
        len(items) ** 2 // _STEPS_A_CHARACTER * isinstance(start, list | tuple)
    ),
    **dict.fromkeys(("trim", "strip", "lstrip", "rstrip"), _stripped),
}
