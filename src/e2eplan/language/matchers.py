"""What a matcher is. Its type, its judgement, its words and what lint needs stand together, under `@matcher`."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, ValidationError, ValidationInfo, model_validator

from e2eplan.base.errors import Problem
from e2eplan.base.plugin_calls import PluginCall
from e2eplan.base.readings import Reading
from e2eplan.base.registry import Registry
from e2eplan.base.source import Map, Template, plain_data
from e2eplan.base.spec import Spec, Text, without_keys
from e2eplan.language.compare import is_number, show
from e2eplan.language.expressions import templates_in
from e2eplan.language.judgements import Judgement, Judging, WrongKind, doubts_of
from e2eplan.language.patterns import checked_by
from e2eplan.language.picks import parse_pick, says_absent

# In the order in which they are applied.
_FAMILIES = {
    "presence": "exists",
    "equality": "equals like one_of near",
    "searches": "contains matches",
    "sizes": "length gt gte lt lte",
    "schemas": "schema",
    "logic": "not some every",
    "files": "same_as golden",
}
_MODULES = {key: f"e2eplan.language.matcher_kinds.{family}" for family, it in _FAMILIES.items() for key in it.split()}
_KINDS = {str: "text", float: "a number", list: "a list", dict: "a mapping"}
# Steps share these keys, and a matcher would take them away.
RESERVED = ("app", "at_rest", "fail_if", "if", "note", "pick", "poll", "save", "stays", "tolerance", "with", "within")


class Matcher(Spec):
    """One demand on a value. The docstring describes it in the schema and the reference."""

    key: ClassVar[str]
    takes: ClassVar[tuple[type, ...]] = ()  # the kinds of value that it can judge, if not all; `float` is any number
    finds: ClassVar[bool] = False  # if it holds for a part of a value, it holds for the whole
    # What a report says of it, and under `not`. `{it}` is the expected value: see `steps/engine/phrases.py`.
    words: ClassVar[tuple[str, str] | None] = None
    demand: ClassVar[str] = "fit"  # what follows "Expected to"
    # What lint needs to know of a matcher that is still as written:
    vacuous: ClassVar[tuple[Any, ...]] = ()  # expected values with which it would hold for anything
    nests: ClassVar[Literal["value", "items"] | None] = None  # it holds matchers, which judge this
    if_no_file: ClassVar[str | None] = None  # it names a file, and this is the cure if there is none

    expected: Any

    def holds(self, value: Any) -> bool:
        """For a plain value, of a kind that it `takes`."""
        raise NotImplementedError

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        """Raises Unfit if the subject is of the wrong kind."""
        holds = PluginCall(f"the matcher `{self.key}`", self, "holds").plain(bool, self.taken(subject.value))
        doubts = doubts_of(subject, gaps=subject.all_gaps, found=holds and self.finds)
        return Judgement(holds, [f"expected {show(self.written)}, got {show(subject.value)}"], doubts)

    def taken(self, value: Any) -> Any:
        if self.takes and not (float in self.takes if is_number(value) else isinstance(value, self.takes)):
            *others, last = [_KINDS[kind] for kind in self.takes if kind in _KINDS]
            words = f"{', '.join(others)} or {last}" if others else last
            raise WrongKind(f"`{self.key}` needs {words}, got {show(value)}", value)
        return value

    def under_not(self) -> Iterable["Matcher"]:
        """The matchers of which none may hold."""
        return [self]

    def denial(self, subject: Reading) -> str:
        """What to say if it holds under `not`."""
        return f"expected not {show(self.written)}, got {show(subject.value)}"

    def idle_failure(self, subject: Reading) -> str | None:
        """Why its failing on this subject does not satisfy `not`, if it does not."""
        return None

    @property
    def written(self) -> Any:
        """As the evidence shows what was expected."""
        return {self.key: _as_written(self.expected)}

    @property
    def denies(self) -> bool:
        """Whether it asks that something is absent, or that there is little of it."""
        return False

    def refusal(self, beside: "Matchers") -> str | None:
        """What is wrong with it that its type cannot say."""
        if isinstance(self.expected, Matchers) and not self.expected.given:
            return f"`{self.key}` holds no matcher"
        if self.expected is None:
            return f"`{self.key}` cannot be null"
        if self.expected in self.vacuous:
            return f"an empty `{self.key}` holds for anything, so it asserts nothing"
        return None

    @classmethod
    def compared(cls, expected: Any, shape: Any) -> list[Any]:
        """For lint: the values that must be possible for a subject of this shape."""
        return []

    @classmethod
    def holds_for_anything(cls, raw: Map) -> bool:
        """For lint. `raw` is the mapping in which it is written."""
        return False

    @classmethod
    def lint_problems(cls, raw: Map) -> Iterator[Problem]:
        if cls.holds_for_anything(raw):
            yield Problem(raw.key_at[cls.key], "always-holds", f"this `{cls.key}` holds whatever the content is")


MATCHERS: Registry[type[Matcher]] = Registry("a matcher", _MODULES)
M = TypeVar("M", bound=type[Matcher])


def matcher(kind: M) -> M:
    """Registers a matcher under its key."""
    if not kind.__module__.startswith("e2eplan.") and (mistake := next(_mistakes_in(kind), None)):
        raise ValueError(f"the matcher `{getattr(kind, 'key', kind.__name__)}` {mistake}")
    MATCHERS.add(kind.key, kind)
    return kind


def _mistakes_in(kind: type[Matcher]) -> Iterator[str]:
    if not (isinstance(key := getattr(kind, "key", None), str) and key):
        yield "needs a `key`, which is the word that a plan writes"
    if key in RESERVED:
        yield f"needs another `key`, as steps use these themselves: {', '.join(RESERVED)}"
    if kind.holds is Matcher.holds and kind.judge is Matcher.judge:
        yield "needs a method `holds(self, value)`"
    if not (isinstance(kind.takes, tuple) and all(it in _KINDS for it in kind.takes)):
        yield "needs `takes` to be a tuple of `str`, `float` (for any number), `list` or `dict`"
    if not isinstance(kind.finds, bool):
        yield "needs `finds` to be True or False"
    if (words := kind.words) is not None and not (
        isinstance(words, tuple | list)
        and len(words) == 2
        and all(isinstance(it, str) and re.fullmatch(r"([^][{}]|\{it\})+", it) for it in words)
    ):
        yield "needs `words` to be two phrases, the second for `not`, with no brackets or braces but `{it}`"


def _as_written(expected: Any) -> Any:
    if not isinstance(expected, Matchers):
        return plain_data(expected)
    pick = {"pick": expected.pick} if expected.pick else {}
    return pick | {it.key: _as_written(it.expected) for it in expected.each}


class Matchers(Spec):
    """What a value must be like. All the matchers of a step must hold."""

    pick: Annotated[Text, checked_by(parse_pick)] | None = None
    """A JMESPath expression that chooses part of the value. A field that none of the objects has is a failure."""
    tolerance: float | None = Field(None, ge=0)
    """How far `near` may be off. For `pixels`, the share of pixels that may differ, from 0 to 1."""
    _matchers: dict[str, Matcher] = {}

    @classmethod
    def keys(cls) -> dict[str, str]:  # type: ignore[override]  # not cached, as plugins add to it
        """Those of the matchers too, which have no field."""
        return dict.fromkeys(MATCHERS, "") | super().keys()

    @classmethod
    def matchers_in(cls, keys: Iterable[str]) -> list[str]:
        """A key may be both a matcher and one of a step's own. The verb keeps it, and else the one of a plugin does."""
        own, is_built_in = cls.keys(), cls.__module__.startswith("e2eplan.")
        won = MATCHERS.of_plugins.keys() - {getattr(cls, "verb", None)} if is_built_in else ()
        return [key for key in keys if own.get(key) == "" or key in won]

    @property
    def each(self) -> list[Matcher]:
        return list(self._matchers.values())

    @property
    def given(self) -> list[str]:
        """The keys of the matchers that the plan names."""
        return list(self._matchers)

    def has(self, key: str) -> bool:
        return key in self._matchers or super().has(key)

    def expected(self, key: str) -> Any:
        """What the plan gives a built-in matcher, or None."""
        return it.expected if (it := self._matchers.get(key)) and key not in MATCHERS.of_plugins else None

    def is_computed(self, key: str) -> bool:
        """Whether an expression makes some of the matcher's value."""
        return any(templates_in(self._source and self._source[key]))

    def is_one_expression(self, key: str) -> bool:
        return isinstance(self._source and self._source[key], Template)

    @property
    def denies(self) -> bool:
        """Whether one of them asks that something is absent."""
        if self.pick and says_absent(self.pick) and isinstance(wanted := plain_data(self.expected("equals")), bool):
            return wanted
        return any(it.denies for it in self.each)

    @property
    def describes(self) -> bool:
        """Whether one of them says what the value is. If that is an error, the error is the answer that is wanted."""
        return any(it.key in ("equals", "like", "contains", "matches", "golden") and not it.denies for it in self.each)

    @model_validator(mode="wrap")
    @classmethod
    def _read_matchers(cls, data: Any, handler: Any, info: ValidationInfo) -> Self:
        """Each matcher is validated by its own class, and the other keys by this one."""
        spec: Self
        if not isinstance(data, dict) or not (keys := cls.matchers_in(key for key in MATCHERS if key in data)):
            spec = handler(data)
            return spec
        matchers, errors = {}, []
        for key in keys:
            if data[key] is None and isinstance(data, Map) and not data.expanded:
                raise ValueError(f"`{key}` is empty; if its value starts with `#`, quote it", key)
            try:
                matchers[key] = MATCHERS[key].model_validate({"expected": data[key]}, context=info.context)
            except ValidationError as error:
                errors += [{**entry, "loc": (key, *entry["loc"][1:])} for entry in error.errors()]
        try:
            spec = handler(without_keys(data, *keys))
        except ValidationError as error:
            errors += map(dict, error.errors())
        if errors:
            if info.context:
                info.context.keys_of[id(data)] = cls
            raise ValidationError.from_exception_data(cls.__name__, errors)  # type: ignore[arg-type]
        spec._matchers, spec._source = matchers, data if isinstance(data, Map) else None
        for key, one in matchers.items():
            if why := one.refusal(spec):
                raise ValueError(why, key)
        return spec
