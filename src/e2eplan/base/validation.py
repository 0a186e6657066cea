"""Turns pydantic's errors into problems that point into the file and speak the plan's language."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from e2eplan.base.errors import Problem, nearest, unknown
from e2eplan.base.source import Map, Position, Seq, Template

NO_EXPRESSION = "no_expression"
_EXPECTED = {
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "a mapping",
    "model": "a mapping",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}


def is_about_a_template(entry: Mapping[str, Any]) -> bool:
    """Such an error may go away once the template is expanded."""
    return isinstance(entry["input"], Template) and entry["type"] not in ("extra_forbidden", NO_EXPRESSION)


def problems_of(
    error: ValidationError,
    raw: Any,
    at: Position,
    keys: Mapping[int, list[str]],
    misplaced: Callable[[Any, str], str | None],
    *,
    expanded: bool,
) -> list[Problem]:
    """`keys` holds the valid keys of each mapping in `raw`, by its id."""
    found: dict[tuple[Position, str], Problem] = {}
    misspelt: set[tuple[int, str | None]] = set()
    for entry in sorted(error.errors(), key=lambda entry: (entry["type"] == "missing", -len(entry["loc"]))):
        if is_about_a_template(entry) and not expanded:
            continue
        parent, key, key_at, value_at = _follow(raw, entry["loc"], at)
        last = str(entry["loc"][-1]) if entry["loc"] else ""
        if entry["type"] == "extra_forbidden":
            valid = keys.get(id(parent), [])
            misspelt.add((id(parent), nearest(last, valid)))
            message = misplaced(parent, last) or unknown("key", last, valid, listed=30)
            found[key_at, ""] = Problem(key_at, "unknown-key", message)
        elif entry["type"] == "missing":
            if (id(entry["input"]), last) not in misspelt:
                where = _first_key(entry["input"], value_at)
                found[where, last] = Problem(where, "missing-key", f"`{last}` is missing")
        elif entry["input"] is None and not expanded:
            message = f"`{key}` is empty; if its value starts with `#`, quote it" if key else "this item is empty"
            found.setdefault((key_at, ""), Problem(key_at, "unquoted", message))
        else:
            where = _blamed(entry, value_at)
            # Each arm of a union complains about the same place; the first, and deepest, says it best.
            found.setdefault((where, ""), Problem(where, "invalid", _message(entry, key)))
    return list(found.values())


def _first_key(value: Any, fallback: Position) -> Position:
    return next(iter(value.key_at.values()), fallback) if isinstance(value, Map) else fallback


def _blamed(entry: Mapping[str, Any], fallback: Position) -> Position:
    """A validator of a whole mapping can name the key at fault: `ValueError(message, key)`."""
    if entry["type"] != "value_error" or not isinstance(entry["input"], Map):
        return fallback
    key = entry["ctx"]["error"].args[-1]
    return entry["input"].key_at.get(key) or _first_key(entry["input"], fallback)


def _follow(raw: Any, path: tuple[int | str, ...], at: Position) -> tuple[Any, str, Position, Position]:
    """The last container, key and positions that `path` reaches. Parts that name a union's arm are passed over."""
    parent: Any = None
    key, key_at, value_at = "", at, at
    for part in path:
        if isinstance(raw, Map) and isinstance(part, str) and part in raw:
            parent, key, key_at, value_at, raw = raw, part, raw.key_at[part], raw.value_at[part], raw[part]
        elif type(raw) is dict and part in raw:  # an expression's result, which has no positions of its own
            parent, key, raw = raw, str(part), raw[part]
        elif isinstance(raw, Seq) and isinstance(part, int) and part < len(raw):
            parent, key_at, value_at, raw = raw, raw.value_at[part], raw.value_at[part], raw[part]
    return parent, key, key_at, value_at


def _message(entry: Mapping[str, Any], key: str) -> str:
    kind, value = entry["type"], entry["input"]
    if kind == "value_error":
        return str(entry["ctx"]["error"].args[0])
    got = "a mapping" if isinstance(value, dict) else "a list" if isinstance(value, list) else f"`{str(value)[:60]}`"
    subject = f"`{key}`" if key else "this"
    if kind == "literal_error":
        return f"{subject} must be {entry['ctx']['expected']}, not {got}".replace("'", "`")
    if kind in ("too_short", "string_too_short") and not value:
        return f"{subject} must not be empty"
    family, _, problem = kind.partition("_")
    if family in _EXPECTED and problem in ("type", "parsing"):
        hint = "; quote text that holds `: `" if family == "string" and isinstance(value, dict) else ""
        return f"{subject} must be {_EXPECTED[family]}, not {got}{hint}"
    return f"{subject}: {entry['msg'][0].lower()}{entry['msg'][1:]}"


def faults_in(error: ValidationError) -> list[str]:
    """For data that no plan wrote, and that has no lines to point at."""
    return [f"{'.'.join(map(str, entry['loc']))}: {entry['msg']}" for entry in error.errors()]
