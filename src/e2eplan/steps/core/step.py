"""What a step is. Its model, its docstring and its `run` stand together, and `@step` puts it in the one registry."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol, TypeVar

from pydantic import BeforeValidator, Field, WithJsonSchema

from e2eplan.base.errors import Blocked, Failure, NotYet, Problem
from e2eplan.base.readings import Reading
from e2eplan.base.registry import Registry
from e2eplan.base.source import as_text, plain_data
from e2eplan.base.spec import Duration, Late, Spec, Text, resolve
from e2eplan.language.matchers import Matchers
from e2eplan.language.slips import Slips
from e2eplan.steps.core.vocabulary import MODULES

if TYPE_CHECKING:
    from e2eplan.steps.core.context import StepContext

DEFAULT_SECONDS = 5.0

StepSource = Annotated[Any, WithJsonSchema({"x-step": True})]
"""A step as written. Lint checks it against the registry; a run expands and validates it when its turn comes."""
Nothing = Annotated[None, BeforeValidator(plain_data), WithJsonSchema({"type": "null"})]
"""The value of a verb that is written bare."""
Name = Annotated[Text, Field(pattern=r"^[^\W\d]\w*$")]
Expression = Late[Text]
"""A bare expression, evaluated with `scope.evaluate(field.raw)`."""
Referent = Literal["flow", "claim", "gate", "fixture", "what starts", "what stops"]


class Step(Spec):
    """The verb is the first field that a step's own class declares."""

    verb: ClassVar[str]
    needs: ClassVar[str | None] = None  # of the app; each kind of app says which needs it meets
    needs_key: ClassVar[tuple[str, str] | None] = None  # one that the app must have, and what to say if it has not
    default_seconds: ClassVar[float | None] = DEFAULT_SECONDS
    # What lint and selection need to know of a step that is still as written:
    refers_to: ClassVar[Referent | None] = None  # what its argument names
    keys_of_steps: ClassVar[tuple[str, ...]] = ()
    keys_of_probes: ClassVar[tuple[str, ...]] = ()
    keys_of_expressions: ClassVar[tuple[str, ...]] = ("if",)  # bare ones, with no `${{ }}`

    note: Text | None = None
    """A remark for the reader, shown in the timeline."""
    if_: Expression | None = Field(None, alias="if")
    """An expression. The step is left out unless it is true."""
    within: Duration | None = None
    """The step's time limit: by default the plan's `within` or 5s, and none for a step that runs other steps."""
    at_rest: bool = False
    """Before the step, wait until the app has finished what it is doing. An action does not, by default."""
    of_app: Any = Field(None, alias="app", json_schema_extra={"type": "string"})  # Any, as a plugin may have this key
    """Which of the plan's `apps` it means, as do the steps inside it. An action's default is the first that runs."""

    @property
    def argument(self) -> Any:
        """What is written after the verb."""
        return getattr(self, self.keys()[self.verb])

    @classmethod
    def needs_as_written(cls, raw: dict[str, Any]) -> str | None:
        return cls.needs

    def needs_in(self, context: "StepContext") -> str | None:
        """What it uses of the app that it is run on."""
        return self.needs

    @classmethod
    def chooses_app(cls) -> bool:
        """False for a plugin's step that has an `app` of its own."""
        return cls.keys()["app"] == "of_app"

    @classmethod
    def names_given(cls, raw: dict[str, Any]) -> set[str]:
        """The names that the steps inside it gain."""
        return set()

    @classmethod
    def needs_proxy(cls, raw: dict[str, Any]) -> bool:
        """Whether all requests must pass the runner's proxy, from the session's start."""
        return False

    def lint_problems(self) -> Iterable[Problem]:
        """Problems that validation cannot find. A field that holds a template is still as written."""
        return ()


class Yields(Matchers, Step):
    """A step with a value, which matchers can judge and `save` can keep."""

    keys_of_probes = ("fail_if",)
    textual: ClassVar[bool] = False  # all of the value is text, so `equals: 0123` means "0123"
    always_exists: ClassVar[bool] = False  # the value is never missing or null
    value_shape: ClassVar[Any] = None  # the value's fields, for lint, written as a fixture's `view` is

    save: Name | None = None
    """A name for the (picked) value, for later steps."""
    fail_if: Late[StepSource] | None = None
    """A probe, or a list of them. If one holds at any time during the step, the step fails at once."""

    @classmethod
    def shape_of(cls, raw: dict[str, Any]) -> Any:
        """`value_shape`, for the step as it is written."""
        return cls.value_shape

    def is_textual(self) -> bool:
        return self.textual

    def bytes_behind(self, value: Any) -> bytes | None:
        """What is stored, if `value` is a whole file as it was last read."""
        return None

    def demands(self) -> Matchers:
        return self

    @property
    def checks_absence(self) -> bool:
        """Whether, as written, it asks that something is not there, or that there is little of it."""
        return self.demands().denies

    def explained(self, miss: NotYet, context: "StepContext") -> NotYet:
        """A chance to say better why the matchers did not hold."""
        return miss


class Recording(Protocol):
    """Each value that a probe has had since this began."""

    async def values(self) -> list[Any]: ...
    def close(self) -> None: ...


class Probe(Yields):
    """Only reads. It is tried again until its matchers hold."""

    self_evident: ClassVar[bool] = False  # it needs no matcher

    stays: Duration | None = None
    """Once it holds, it must keep holding this long."""

    async def read(self, context: "StepContext") -> Any:
        """The value, a Missing, or a Reading if a part is unread. Raises NotYet if it cannot be read for now."""
        raise NotImplementedError

    async def read_noting(self, context: "StepContext", slips: Slips) -> Any:
        """For a probe that itself compares things, and so can hold by a slip."""
        return await self.read(context)

    async def widened(self, reading: Reading, context: "StepContext") -> Reading:
        """For a check for absence: what was just read, with the wider views and the gaps that only it needs."""
        return reading

    def held(self, context: "StepContext") -> None:
        """Called when what was last read satisfied the matchers."""

    def recording(self, context: "StepContext") -> Recording | None:
        """Begins one, if the runner itself sees each change of the value."""
        return None

    async def in_page(self, context: "StepContext") -> tuple[Any, dict[str, Any]] | None:
        """The page and the order for `sampling.cjs`, if the probe can be read inside a page."""
        return None

    def recorded(self, sample: dict[str, Any], context: "StepContext") -> Any:
        """The value for one sample of `sampling.cjs`."""
        raise NotImplementedError


class Action(Step):
    """Runs once."""

    def awaits_rest(self, context: "StepContext") -> bool:
        """Whether it would cut short what the app is doing, which a person would let it finish."""
        return False

    def so_far(self) -> list[str]:
        """What to show of it if it runs out of time."""
        return []

    async def run(self, context: "StepContext") -> Any:
        """Raises NotYet, to be called again, only while it has had no effect."""
        raise NotImplementedError


class Bare(Enum):
    """What a query that has no matcher says of its claim."""

    HOLDS = auto()
    DOUBTFUL = auto()  # that it did not fail may be all that the plan wants to know
    PROVES_NOTHING = auto()
    FALSE = auto()


class Query(Yields, Action):
    """An action that yields a value."""

    checks_itself: ClassVar[bool] = True  # it can fail for what the app did, as by an exit code or an exception

    def awaits_rest(self, context: "StepContext") -> bool:
        return self.checks_absence

    def without_matcher(self, value: Any) -> Bare:
        """For a value that is neither true nor false."""
        return Bare.HOLDS if value is None else Bare.DOUBTFUL


class Repeatable(Query):
    poll: bool = False
    """Repeats it until it succeeds and its matchers hold. Use it only where repeating does no harm."""


class Structure(Action):
    """Runs other steps."""

    default_seconds = None


class Grouping(Structure):
    """Only groups other steps, so it may stand among a claim's probes too."""

    def groups(self, context: "StepContext") -> Iterator[tuple[list[Any], "StepContext"]]:
        raise NotImplementedError

    def item_of(self, inner: "StepContext") -> Any:
        """What tells one of its groups from the others."""
        return None

    async def run(self, context: "StepContext") -> None:
        for steps, inner in self.groups(context):
            await inner.perform(steps)


STEPS: Registry[type[Step]] = Registry("a step", MODULES)
S = TypeVar("S", bound=type[Step])
C = TypeVar("C", bound="StepContext")


def step(kind: S) -> S:
    """Registers a step under its verb."""
    own = inspect.get_annotations(kind)
    kind.verb = next(key for key, name in kind.keys().items() if name == next(iter(own)))
    STEPS.add(kind.verb, kind)
    return kind


verbs_in = STEPS.named_in


def kind_of_step(raw: dict[str, Any]) -> type[Step] | None:
    return STEPS[verbs[0]] if len(verbs := verbs_in(raw)) == 1 else None


def _is_met(condition: Reading) -> bool:
    """What is there in part is surely not empty. Any other answer may lie in a gap."""
    if condition.gaps and (not condition.value or condition.value is True):
        raise Failure("cannot be told", [f"there is no telling if this step is to run, as {condition.gaps[0].why}"])
    return bool(condition.value)


def resolve_step(raw: Any, context: "StepContext") -> Step | None:
    """A written step, expanded and validated; None if its `if` is false."""
    try:
        if raw.get("if") is not None and not _is_met(context.scope.condition(raw["if"])):
            return None
    except Failure as failure:
        failure.at = raw.value_at["if"]
        raise
    resolved: Step = resolve(STEPS[verbs_in(raw)[0]], raw, raw.at, context.scope, context.case.targets)
    return resolved


def context_for(step: Step, context: "C") -> "C":
    """The context in which a step runs: that of the app that it names."""
    return context.on_app(as_text(step.of_app), step.at("app")) if step.chooses_app() and step.has("app") else context


@contextmanager
def blamed(step: Step, context: "StepContext") -> Iterator[None]:
    """Gives what goes wrong inside the step's place and its app, unless it has nearer ones."""
    try:
        yield
    except (Failure, Blocked) as error:
        error.app = error.app or context.app_name(needed=bool(step.needs))
        if isinstance(error, Failure):
            error.at = error.at or step.at(step.verb)
        raise
