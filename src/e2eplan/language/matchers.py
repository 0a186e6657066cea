"""Matchers: what a plan can demand of a value."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.source import Map, Plain, as_text, plain_data, unquoted
from e2eplan.base.spec import Data, PlanPath, Spec, Text
from e2eplan.language.compare import differences, is_number, show
from e2eplan.language.expressions import templates_in
from e2eplan.language.json_schema import schema_faults, schema_validator
from e2eplan.language.patterns import Pattern, checked_by, search
from e2eplan.language.picks import Missing, apply_pick, parse_pick

_ORDER = {
    "gt": (operator.gt, "more than"),
    "gte": (operator.ge, "at least"),
    "lt": (operator.lt, "less than"),
    "lte": (operator.le, "at most"),
}
MATCHERS = (
    *("exists", "equals", "contains", "matches", "like", "one_of", "length", *_ORDER),
    *("near", "schema", "not", "some", "every", "same_as", "golden"),
)
_VACUOUS: dict[str, list[Any]] = {"contains": ["", [], {}], "matches": [""], "like": [{}], "near": [{}], "schema": [{}]}


def _length(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    if not as_text(value).isdigit():
        raise ValueError("`length` takes a whole number, or matchers such as {gte: 1}")
    return {"equals": int(value)}


class Matchers(Spec):
    """Demands on a value. All of those given must hold."""

    pick: Annotated[Text, checked_by(parse_pick)] | None = None
    """A JMESPath expression that chooses part of the value. A field that none of the objects has is a failure."""
    equals: Any = None
    """Exactly this value."""
    contains: Any = None
    """Text holds this, a list has this item, or a mapping has this key. A list means all of them; under `not`, none."""
    matches: Pattern | None = None
    """A regular expression that is found anywhere in the text."""
    like: Any = None
    """As `equals`, but mappings may have more keys. Lists keep their length and order."""
    one_of: list[Any] | None = Field(None, min_length=1)
    """Equals one of these."""
    length: "Annotated[Matchers, BeforeValidator(_length, json_schema_input_type=int | dict[str, Any])] | None" = None
    """The number of items or characters: a number, or matchers such as `{gte: 1}`."""
    gt: float | None = None
    """A number above this."""
    gte: float | None = None
    """A number that is at least this."""
    lt: float | None = None
    """A number below this."""
    lte: float | None = None
    """A number that is at most this."""
    near: Any = None
    """A number within `tolerance` of this; or a mapping or list of such numbers, such as a box."""
    tolerance: float | None = Field(None, ge=0)
    """How far `near` may be off. For `pixels`, the share of pixels that may differ, from 0 to 1."""
    exists: bool | None = None
    """Whether the value is there and not null. The only matcher that can hold on a missing value."""
    schema_: Data = Field(None, alias="schema")
    """A JSON Schema that the value satisfies."""
    not_: "Matchers | None" = Field(None, alias="not")
    """Matchers of which none may hold."""
    some: "Matchers | None" = None
    """Matchers that hold for at least one item of the list."""
    every: "Matchers | None" = None
    """Matchers that hold for every item of the list, which must not be empty."""
    golden: PlanPath | None = None
    """A file with the expected value, normalised. `--update` rewrites it."""
    same_as: PlanPath | None = None
    """A file or folder that is the same byte for byte. Nothing rewrites it."""

    @property
    def given(self) -> list[str]:
        """The matchers that the plan names."""
        return [name for name in MATCHERS if self.has(name)]

    def expected(self, name: str) -> Any:
        return getattr(self, self.keys()[name])

    @model_validator(mode="before")
    @classmethod
    def _refuse_empty(cls, data: Any) -> Any:
        if isinstance(data, Map) and not data.expanded:
            for name in data.keys() & MATCHERS:
                if data[name] is None:
                    raise ValueError(f"`{name}` is empty; if its value starts with `#`, quote it", name)
        return data

    @model_validator(mode="after")
    def _refuse_vacuous(self) -> Self:
        for name in self.given:
            value = self.expected(name)
            if isinstance(value, Matchers) and not value.given:
                raise ValueError(f"`{name}` holds no matcher", name)
            if value is None and name not in ("equals", "like"):
                raise ValueError(f"`{name}` cannot be null", name)
            if value in _VACUOUS.get(name, ()):
                raise ValueError(f"an empty `{name}` holds for anything, so it asserts nothing", name)
        if self.has("near") and self.tolerance is None:
            raise ValueError("`near` needs a `tolerance`", "near")
        if self.schema_ is not None and not any(templates_in(self._source and self._source["schema"])):
            schema_validator(self.schema_)
        return self


class Unfit(NotYet):
    """The subject is missing or of the wrong kind, so that even `not` must fail."""


@dataclass(frozen=True)
class Judge:
    """Holds values to matchers. `textual` says that the subject is all text, so scalars are read as typed."""

    textual: bool = False
    compare_file: Callable[[str, Any, Matchers], list[str]] | None = None

    def demand(self, matchers: Matchers, subject: Any) -> Any:
        """Returns the picked value if every matcher holds. Otherwise raises NotYet, which points at the matcher."""
        subject = self._picked(matchers, subject)
        for name in matchers.given:
            try:
                if lines := list(islice(self._faults(name, matchers, subject), 40)):
                    raise NotYet("did not hold", lines)
            except Failure as failure:
                failure.at = matchers.at(name) or failure.at
                if name != "golden" and not isinstance(subject, Missing | bytes):
                    failure.compared = _written(matchers, name), subject
                raise
        return subject

    def _picked(self, matchers: Matchers, subject: Any) -> Any:
        if matchers.pick is None:
            return subject
        try:
            return apply_pick(matchers.pick, subject, strict=matchers.exists is None)
        except NotYet as failure:
            raise Unfit("did not hold", [failure.message], matchers.at("pick")) from None

    def _faults(self, name: str, matchers: Matchers, subject: Any) -> Iterable[str]:
        wanted = matchers.expected(name)
        if name == "exists":
            there = subject is not None and not isinstance(subject, Missing)
            if there == wanted:
                return []
            return [f"expected nothing, got {show(subject)}" if there else getattr(subject, "why", "it is null")]
        if isinstance(subject, Missing):
            raise Unfit("did not hold", [subject.why])
        match name:
            case "equals" | "like":
                return differences(wanted, subject, loose=name == "like", textual=self.textual)
            case "near":
                return differences(wanted, self._numeric(name, subject), loose=True, tolerance=matchers.tolerance or 0)
            case "contains":
                lacking = [part for part in _parts(wanted) if not self._contains(subject, part)]
                return [f"expected it to contain {show(lacking)[1:-1]}, got {show(subject)}"] if lacking else []
            case "matches":
                found = search(wanted, _of_kind(name, subject, str, "text"))
                return [] if found else [f"expected a match for /{wanted}/, got {show(subject)}"]
            case "one_of":
                found = any(self._same(option, subject) for option in wanted)
                return [] if found else [f"expected one of {show(wanted)}, got {show(subject)}"]
            case "length":
                size = len(_of_kind(name, subject, str | list | dict | bytes, "text, a list or a mapping"))
                return [f"length: {line}, in {show(subject)}" for line in Judge()._lines(wanted, size)]
            case "schema":
                return schema_faults(wanted, subject)
            case "not":
                return self._negated(wanted, subject)
            case "some" | "every":
                return self._quantified(name, wanted, _of_kind(name, subject, list, "a list"))
            case "golden" | "same_as":
                if self.compare_file is None:
                    raise Failure(f"`{name}` cannot be used here")
                return self.compare_file(name, subject, matchers)
        compare, words = _ORDER[name]
        number = _of_kind(name, self._numeric(name, subject), int | float, "a number")
        return [] if compare(number, wanted) else [f"expected {words} {wanted:.15g}, got {show(subject)}"]

    def _same(self, wanted: Any, subject: Any, *, loose: bool = False) -> bool:
        return next(differences(wanted, subject, loose=loose, textual=self.textual), None) is None

    def _numeric(self, name: str, subject: Any) -> Any:
        if self.textual and isinstance(subject, str):
            subject = plain_data(unquoted(subject.strip().removesuffix("px")))
        return subject if is_number(subject) else _of_kind(name, subject, dict | list, "a number")

    def _contains(self, subject: Any, part: Any) -> bool:
        _of_kind("contains", subject, str | list | dict, "text, a list or a mapping")
        if isinstance(subject, list):
            if subject and all(isinstance(item, dict) for item in subject) and not isinstance(part, dict):
                raise Unfit("did not hold", [f"the items are mappings, so `pick` one field: {show(subject)}"])
            return any(self._same(part, item, loose=True) for item in subject)
        if isinstance(part, dict):
            return self._same(part, _of_kind("contains", subject, dict, "a mapping"), loose=True)
        return as_text(part) in subject

    def _lines(self, matchers: Matchers, subject: Any) -> list[str]:
        try:
            self.demand(matchers, subject)
        except Unfit:
            raise
        except NotYet as failure:
            return failure.details or [failure.message]
        return []

    def _negated(self, inner: Matchers, subject: Any) -> Iterable[str]:
        subject = self._picked(inner, subject)
        for name in inner.given:
            if name == "contains" and not isinstance(subject, Missing):
                if found := [part for part in _parts(inner.contains) if self._contains(subject, part)]:
                    yield f"expected it not to contain {show(found)[1:-1]}, got {show(subject)}"
            elif next(iter(self._faults(name, inner, subject)), None) is None:
                yield f"expected not {show(_written(inner, name))}, got {show(subject)}"

    def _quantified(self, name: str, inner: Matchers, items: list[Any]) -> list[str]:
        if not items:
            return ["the list is empty"]
        lines, unfit = [], 0
        for index, item in enumerate(items):
            try:
                faults = self._lines(inner, item)
            except Unfit as failure:
                faults, unfit = failure.details, unfit + 1
            if name == "some" and not faults:
                return []
            lines += [f"[{index}] {fault}" for fault in faults]
        if unfit == len(items):
            raise Unfit("did not hold", lines[:10])
        return [f"none of the {len(items)} items fits:", *lines[:10]] if name == "some" else lines


def _parts(wanted: Any) -> list[Any]:
    return wanted if isinstance(wanted, list) else [wanted]


def _written(matchers: Matchers, name: str) -> Any:
    wanted = matchers.expected(name)
    if isinstance(wanted, Matchers):
        wanted = {inner: _written(wanted, inner) if inner != "equals" else wanted.equals for inner in wanted.given}
    return plain_data(wanted if name in ("equals", "like") else {name: wanted})


def _of_kind(name: str, subject: Any, kind: Any, words: str) -> Any:
    if not isinstance(subject, kind) or isinstance(subject, bool | Plain):
        raise Unfit("did not hold", [f"`{name}` needs {words}, got {show(subject)}"])
    return subject


Matchers.model_rebuild()  # once, or each step that holds it builds it again
