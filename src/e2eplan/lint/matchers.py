"""Finds the matchers that would hold, or never hold, whatever the app does."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.shapes import Never, shape_of_field
from e2eplan.base.source import Map, Position, Template, plain_data
from e2eplan.language.expressions import is_literal
from e2eplan.language.matchers import MATCHERS, Matcher, Matchers
from e2eplan.language.picks import outcome_of
from e2eplan.lint.picks import follow_pick, item_shape, never_among
from e2eplan.steps.core.step import Yields

_NEVER_NULL = ("projection", "flatten")  # a run takes a filter that finds nothing, or `false`, for a miss


def written_matchers(kind: type[Matchers], raw: Map) -> Iterator[tuple[type[Matcher], Map]]:
    """Each matcher at any depth, with the mapping in which it stands."""
    for key in kind.matchers_in(raw):
        yield MATCHERS[key], raw
        if MATCHERS[key].nests and isinstance(raw[key], Map):
            yield from written_matchers(Matchers, raw[key])


def idle_matchers(kind: type[Yields], raw: Map) -> Iterator[Problem]:
    """What can be told of a step without knowing its value's shape."""
    if (
        kind.matchers_in(raw) == ["exists"]
        and plain_data(raw["exists"]) is True
        and (what := _always_there(kind, raw.get("pick")))
    ):
        message = f"{what} always exists, so this asserts nothing of its content"
        yield Problem(raw.key_at["exists"], "always-holds", message)
    for matcher, owner in written_matchers(kind, raw):
        yield from matcher.lint_problems(owner)


def _always_there(kind: type[Yields], pick: Any) -> str | None:
    if pick is None:
        return f"what `{kind.verb}` yields" if kind.always_exists else None
    with suppress(ValueError):  # reported as a bad pick
        if is_literal(pick) and outcome_of(str(pick)) in _NEVER_NULL:
            return "an empty list exists too: what this pick yields"
    return None


def misfits(kind: type[Matchers], raw: Map, shape: Any) -> Iterator[Problem]:
    """Holds a pick and its matchers to the shape of the value, as `follow_pick` describes it."""
    if "pick" in raw:
        mistakes, shape = follow_pick(raw["pick"], shape) if is_literal(raw["pick"]) else ([], None)
        yield from (_problem(raw.value_at["pick"], message) for message in mistakes)
    if shape is None:
        return
    for name in kind.matchers_in(raw):
        matcher, wanted = MATCHERS[name], raw[name]
        if matcher.nests and isinstance(wanted, Map):
            yield from misfits(Matchers, wanted, item_shape(shape) if matcher.nests == "items" else shape)
        for message in _mistakes(matcher, wanted, shape):
            if not (isinstance(message, Never) and message.meant and message.meant in str(wanted)):
                yield _problem(raw.key_at[name], message)


def _problem(at: Position, mistake: str | Never) -> Problem:
    return Problem(at, "unknown-field", mistake) if isinstance(mistake, str) else Problem(at, mistake.rule, mistake.why)


def _mistakes(matcher: type[Matcher], wanted: Any, shape: Any) -> Iterator[str | Never]:
    if matcher.takes and not callable(shape) and not isinstance(shape, matcher.takes):
        yield f"`{matcher.key}` does not apply to {_described(shape)}; `pick` a part of it"
    else:
        yield from (message for value in matcher.compared(wanted, shape) for message in _unlike(value, shape))


def _unlike(wanted: Any, shape: Any) -> Iterator[str | Never]:
    if shape is None or isinstance(wanted, Template) or plain_data(wanted) is None:
        return
    if callable(shape):
        yield from never_among(shape, [wanted], "")
    elif isinstance(wanted, dict) and isinstance(shape, dict):
        for key, item in wanted.items():
            if key in shape:
                yield from _unlike(item, shape_of_field(shape, key))
            elif is_literal(key):
                yield unknown("field", key, shape)
    elif isinstance(wanted, list) and isinstance(shape, list):
        yield from (message for item in wanted for message in _unlike(item, item_shape(shape)))
    else:
        what = "a mapping" if isinstance(wanted, dict) else "a list" if isinstance(wanted, list) else f"`{wanted}`"
        yield f"{what} is compared with {_described(shape)}; `pick` a part of it"


def _described(shape: Any) -> str:
    return "a list" if isinstance(shape, list) else f"a mapping of {', '.join(shape)}"
