"""Matchers: what a plan can demand of a value."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from e2eplan.base.source import Map, Template, as_text, plain_data
from e2eplan.base.spec import Data, PlanPath, Spec, Text
from e2eplan.language.expressions import templates_in
from e2eplan.language.json_schema import schema_validator
from e2eplan.language.patterns import Pattern, checked_by
from e2eplan.language.picks import parse_pick

MATCHERS = (
    *("exists", "equals", "contains", "matches", "like", "one_of", "length", "gt", "gte", "lt", "lte"),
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
    """What a value must be like. All the matchers of a step must hold."""

    pick: Annotated[Text, checked_by(parse_pick)] | None = None
    """A JMESPath expression that chooses part of the value. A field that none of the objects has is a failure."""
    equals: Any = None
    """Exactly this value."""
    contains: Any = None
    """Text holds this, a list has this item, or a mapping has this key. A list means all of them; under `not`, none."""
    matches: Pattern | None = None
    """The text has a match for this regular expression."""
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

    def is_computed(self, name: str) -> bool:
        """Whether an expression makes some of the matcher's value."""
        return any(templates_in(self._source and self._source[name]))

    def is_one_expression(self, name: str) -> bool:
        return isinstance(self._source and self._source[name], Template)

    @property
    def denies(self) -> bool:
        """Whether they ask that something is absent, or that there is little of it."""
        empty = self.has("equals") and plain_data(self.equals) in ([], 0, None)
        at_most = self.has("lt") or self.has("lte")
        return self.has("not") or self.exists is False or empty or at_most or bool(self.length and self.length.denies)

    @property
    def wants_only_presence(self) -> bool:
        """`exists: true`, or `not: {equals: null}`."""
        if self.given == ["not"] and self.not_ and self.not_.pick is None:
            return self.not_.given == ["equals"] and plain_data(self.not_.equals) is None
        return self.given == ["exists"] and bool(self.exists)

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
        if self.schema_ is not None and not self.is_computed("schema"):
            schema_validator(self.schema_)
        return self


Matchers.model_rebuild()  # once, or each step that holds it builds it again
