"""The base of every model that is read from a plan, and the field types that they share.

A spec is validated twice. Without a scope (lint), a field that holds `${{ }}` is left as written. With a scope (a run),
each field is expanded first, so that the code that uses the spec sees real, checked values.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Protocol, Self, TypeVar, get_args, get_origin

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError, WithJsonSchema
from pydantic_core import PydanticCustomError, core_schema

from e2eplan.base.errors import Failure, Problem
from e2eplan.base.source import Map, Plain, Position, Seq, Template, as_text, plain_data
from e2eplan.base.validation import NO_EXPRESSION, is_about_a_template, problems_of

T = TypeVar("T")
LEVELS: dict[str, Callable[[], Iterable[type["Spec"]]]] = {}  # whose keys get mixed up, by the words for each


class NamesInScope(Protocol):
    """What a spec needs of the names in scope."""

    def expand(self, value: Any) -> Any: ...


@dataclass
class _Reading:
    at: Position
    scope: NamesInScope | None
    targets: Mapping[str, Any] = field(default_factory=dict)  # the plan's named ones, as written
    keys_of: dict[int, type["Spec"]] = field(default_factory=dict)  # which spec read which mapping

    def misplaced(self, mapping: Any, key: str) -> str | None:
        """For an unknown key at one of the `LEVELS` that another one takes."""
        levels = {words: list(specs()) for words, specs in LEVELS.items()}
        here = next((words for words, specs in levels.items() if self.keys_of.get(id(mapping)) in specs), None)
        homes = [words for words, specs in levels.items() if any(key in spec.keys() for spec in specs)]  # noqa: SIM118
        homes = [words for words in homes if words != here]
        return f"unknown key `{key}` {here}; it belongs {' or '.join(homes)}" if here and homes else None


class Spec(pydantic.BaseModel):
    """A mapping in a plan. A docstring under a field is its description in the schema and the reference."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    shorthand: ClassVar[str | None] = None  # the key that a lone scalar or list stands for
    takes_expressions: ClassVar[bool] = True  # false for what is only ever validated without a scope
    _source: Map | None = None

    @classmethod
    @cache
    def keys(cls) -> dict[str, str]:
        """Each key as a plan spells it, with the name of its field."""
        return {info.alias or name: name for name, info in cls.model_fields.items()}

    def at(self, key: str | None = None) -> Position | None:
        """Where this mapping, or one of its keys, stands in its file."""
        return None if self._source is None else self._source.key_at.get(key or "", self._source.at)

    def has(self, key: str) -> bool:
        """Whether the plan gives this key, even as null."""
        return self.keys()[key] in self.model_fields_set

    @pydantic.model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, handler: Any, info: pydantic.ValidationInfo) -> Self:
        if cls.shorthand and data is not None and not isinstance(data, dict | cls):
            data = {cls.shorthand: data}
        if info.context:
            info.context.keys_of[id(data)] = cls
        spec: Self = handler(data)
        if isinstance(data, Map):
            spec._source = data
        return spec

    @pydantic.field_validator("*", mode="wrap")
    @classmethod
    def _expand(cls, value: Any, handler: Any, info: pydantic.ValidationInfo) -> Any:
        name = info.field_name or ""
        if isinstance(value, Plain) and value.value is None and type(None) in get_args(_annotation(cls, name)):
            return None
        if info.context and (scope := info.context.scope):
            annotation = _annotation(cls, name)
            whole = isinstance(value, Template) and not _is_late(annotation)
            return handler(scope.expand(value) if whole or not _holds_late(annotation) else value)
        try:
            return handler(value)
        except ValidationError as error:
            if not all(map(is_about_a_template, error.errors())):
                raise
            if cls.takes_expressions:
                return value
            raise PydanticCustomError(
                NO_EXPRESSION, "this is read before a run, so it cannot be an expression"
            ) from None


@cache
def _annotation(spec: type[Spec], name: str) -> Any:
    return spec.model_fields[name].annotation


@cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def check(kind: Any, raw: Any, at: Position) -> tuple[Any, list[Problem]]:
    """Validates without expanding: the value, or None and every problem."""
    return _validate(kind, raw, at, _Reading(at, None))


def resolve(kind: Any, raw: Any, at: Position, scope: NamesInScope, targets: Mapping[str, Any] | None = None) -> Any:
    """Expands and validates, or raises Failure."""
    if isinstance(raw, Template) or not (_is_spec(kind) or _holds_late(kind)):
        raw = scope.expand(raw)
    value, problems = _validate(kind, raw, at, _Reading(at, scope, targets or {}))
    if problems:
        raise Failure(problems[0].message, at=problems[0].at)
    return value


def _validate(kind: Any, raw: Any, at: Position, reading: _Reading) -> tuple[Any, list[Problem]]:
    validate = kind.model_validate if _is_spec(kind) else _adapter(kind).validate_python
    try:
        return validate(raw, context=reading), []
    except ValidationError as error:
        keys = {mapping: list(spec.keys()) for mapping, spec in reading.keys_of.items()}
        problems = problems_of(error, raw, at, keys, reading.misplaced, expanded=reading.scope is not None)
        return None, problems or [Problem(at, "invalid", "an expression cannot stand for all of this")]


class Late(Generic[T]):
    """A part that is expanded each time it is used, not when its owner starts: a route's reply, a model's turn.

    `written` is the part as lint saw it, with templates unexpanded; in a run it is None.
    """

    def __init__(self, kind: Any, raw: Any, owner_at: Position, written: T | None) -> None:
        self.kind = kind
        self.raw = raw
        self.at: Position = getattr(raw, "at", owner_at)
        self.written = written

    def resolve(self, scope: NamesInScope) -> T:
        value: T = resolve(self.kind, self.raw, self.at, scope)
        return value

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: pydantic.GetCoreSchemaHandler) -> Any:
        (kind,) = get_args(source)

        def keep(raw: Any, validate: Any, info: Any) -> "Late[Any]":
            unchecked = info.context.scope or isinstance(raw, Template)
            return cls(kind, raw, info.context.at, None if unchecked else validate(raw))

        return core_schema.with_info_wrap_validator_function(keep, handler.generate_schema(kind))


def _is_spec(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Spec)


@cache
def _is_late(annotation: Any) -> bool:
    options = get_args(annotation) if type(None) in get_args(annotation) else (annotation,)
    return any(get_origin(option) is Late for option in options)


@cache
def _holds_late(annotation: Any) -> bool:
    seen, todo = [], [annotation]
    while todo:
        if get_origin(kind := todo.pop()) is Late:
            return True
        if kind not in seen:
            seen.append(kind)
            todo += [info.annotation for info in kind.model_fields.values()] if _is_spec(kind) else get_args(kind)
    return False


def _text(value: Any) -> Any:
    return as_text(value) if isinstance(value, int | float) else value


_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|s|m|h)", re.IGNORECASE)
_DURATION_SCHEMA = {"title": "duration", "type": "string", "pattern": r"^\d+(\.\d+)? ?([mM]?[sS]|[mMhH])$"}
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def _seconds(value: Any) -> float:
    if not (match := _DURATION.fullmatch(str(value).strip())):
        raise ValueError(f"`{as_text(value)}` is no duration; give a unit, as in 250ms, 30s or 2m")
    return float(match[1]) * _SECONDS[match[2].lower()]


def show_duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f}ms" if seconds < 1 else f"{round(seconds, 1):g}s"


def _beside_the_file(value: Any, info: Any) -> Path:
    if not isinstance(value, str) or isinstance(value, Template) or not value:
        raise ValueError("expected a path")
    return Path(os.path.normpath(info.context.at.folder / value))


def with_program_found(command: list[str], spec: Spec, cwd: Path | None) -> list[str]:
    """A program with a relative path is the one in `cwd` if it is there, else the one beside the file that names it."""
    (program, *arguments), at = command, spec.at()
    folders = filter(None, (cwd, at and at.folder)) if os.path.dirname(program) else ()
    return [next((str(folder / program) for folder in folders if (folder / program).exists()), program), *arguments]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def items_with_positions(owner: Map, key: str) -> Iterator[tuple[Any, Position]]:
    """The items under a key, where a lone one needs no list."""
    items = owner.get(key)
    positions = items.value_at if isinstance(items, Seq) else [owner.value_at.get(key, owner.at)]
    return zip(as_list(items), positions, strict=False)


def without_keys(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    """A Map keeps its positions."""
    rest = {key: value for key, value in mapping.items() if key not in keys}
    if not isinstance(mapping, Map):
        return rest
    placed = Map(mapping.at, expanded=mapping.expanded)
    for key, value in rest.items():
        placed.put(key, value, mapping.key_at[key], mapping.value_at[key])
    return placed


def listed(value: Any) -> Any:
    """Lets a list of one be written without brackets, where the key may also be null."""
    return None if value is None else as_list(value)


Text = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
"""A scalar, as typed."""
Data = Annotated[Any, AfterValidator(plain_data)]
"""Any value, with YAML's numbers, booleans and nulls read as such. Use this, never a bare Any."""
Duration = Annotated[float, pydantic.PlainValidator(_seconds), WithJsonSchema(_DURATION_SCHEMA)]
"""Seconds, written with a unit."""
PlanPath = Annotated[Path, pydantic.PlainValidator(_beside_the_file), WithJsonSchema({"type": "string"})]
"""A path, made absolute from the file that names it."""
Texts = Annotated[
    list[Text],
    BeforeValidator(listed),
    WithJsonSchema({"type": ["array", "string", "number"], "items": {"type": ["string", "number", "boolean"]}}),
]
"""A list of texts, where a single one needs no brackets."""
