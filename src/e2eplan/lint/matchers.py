"""Finds the matchers that would hold, or never hold, whatever the app does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.shapes import Never, shape_of_field
from e2eplan.base.source import Map, Position, Template, plain_data
from e2eplan.language.expressions import is_literal
from e2eplan.language.matchers import MATCHERS
from e2eplan.language.patterns import search
from e2eplan.language.picks import outcome_of
from e2eplan.language.schema_keywords import ignored_keywords
from e2eplan.lint.picks import follow_pick, item_shape, never_among
from e2eplan.steps.core.step import Yields, as_list

_NESTED = ("not", "some", "every")
_FOR_SCALARS = ("matches", "gt", "gte", "lt", "lte")
_NEVER_NULL = ("projection", "filter_projection", "flatten", "comparator")
_ANCHOR = re.compile(r"[$^]|\\[AbBZ]|\(\?(?!:)")  # with none, what is found in empty text is found in all


def idle_matchers(kind: type[Yields], raw: Map) -> Iterator[Problem]:
    """What can be told of a step without knowing its value's shape."""
    given = raw.keys() & MATCHERS
    if given == {"exists"} and plain_data(raw["exists"]) is True and (what := _always_there(kind, raw.get("pick"))):
        message = f"{what} always exists, so this asserts nothing of its content"
        yield Problem(raw.key_at["exists"], "always-holds", message)
    yield from _idle_at_any_depth(raw)


def _always_there(kind: type[Yields], pick: Any) -> str | None:
    if pick is None:
        return f"what `{kind.verb}` yields" if kind.always_exists else None
    with suppress(ValueError):  # reported as a bad pick
        if is_literal(pick) and outcome_of(str(pick)) in _NEVER_NULL:
            return "an empty list or `false` exists too: what this pick yields"
    return None


def _hold_for_anything(raw: Map) -> Iterator[str]:
    if plain_data(raw.get("schema")) is True:
        yield "schema"
    if plain_data(raw.get("length")) == {"gte": 0} or ("count" in raw and plain_data(raw.get("gte")) == 0):
        yield "length" if "length" in raw else "gte"
    if is_literal(pattern := raw.get("matches")) and not _ANCHOR.search(str(pattern)):
        with suppress(ValueError):  # reported as a bad pattern
            yield from ["matches"] if search(str(pattern), "") else []


def _idle_at_any_depth(raw: Map) -> Iterator[Problem]:
    for name in _hold_for_anything(raw):
        yield Problem(raw.key_at[name], "always-holds", f"this `{name}` holds whatever the content is")
    for ignored in ignored_keywords(raw["schema"]) if isinstance(raw.get("schema"), Map) and raw["schema"] else ():
        yield Problem(ignored.at or raw.key_at["schema"], ignored.rule, ignored.message)
    for name in _NESTED:
        if isinstance(inner := raw.get(name), Map):
            yield from _idle_at_any_depth(inner)


def misfits(raw: Map, shape: Any) -> Iterator[Problem]:
    """Holds a pick and its matchers to the shape of the value, as `follow_pick` describes it."""
    if "pick" in raw:
        mistakes, shape = follow_pick(raw["pick"], shape) if is_literal(raw["pick"]) else ([], None)
        yield from (_problem(raw.value_at["pick"], message) for message in mistakes)
    if shape is None:
        return
    for name, wanted in raw.items():
        if name in _NESTED and isinstance(wanted, Map):
            yield from misfits(wanted, shape if name == "not" else item_shape(shape))
        for message in _mistakes(name, wanted, shape):
            if not (isinstance(message, Never) and message.meant and message.meant in str(wanted)):
                yield _problem(raw.key_at[name], message)


def _problem(at: Position, mistake: str | Never) -> Problem:
    return Problem(at, "unknown-field", mistake) if isinstance(mistake, str) else Problem(at, mistake.rule, mistake.why)


def _mistakes(name: str, wanted: Any, shape: Any) -> Iterator[str | Never]:
    if callable(shape) and name not in ("equals", "like", "one_of"):
        return
    if name in _FOR_SCALARS or (name in ("some", "every") and isinstance(shape, dict)):
        yield f"`{name}` does not apply to {_described(shape)}; `pick` a part of it"
    elif name in ("equals", "like", "near"):
        yield from _unlike(wanted, shape)
    elif name == "one_of" and isinstance(wanted, list):
        yield from (message for option in wanted for message in _unlike(option, shape))
    elif name == "contains":
        for part in as_list(wanted):
            if isinstance(shape, list):
                yield from _unlike(part, item_shape(shape))
            else:
                yield from _unlike({part: None} if is_literal(part) else part, shape)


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
