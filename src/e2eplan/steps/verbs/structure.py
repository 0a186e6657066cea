"""Structure"""

from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet, Problem, Skipped, Unreadable
from e2eplan.base.patience import stretched
from e2eplan.base.source import Map
from e2eplan.base.spec import Data, Duration, Late, Text, as_list
from e2eplan.language.doubts import Doubts
from e2eplan.language.judgements import doubts_of
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.params import scope_for
from e2eplan.steps.core.step import (
    Action,
    Grouping,
    Name,
    Probe,
    Step,
    StepSource,
    Structure,
    kind_of_step,
    step,
)
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.core.waiting import given_up
from e2eplan.steps.engine.checking import NoAnswer, check, flattened, match_value
from e2eplan.steps.engine.judging import watched
from e2eplan.steps.engine.phrases import OTHERWISE
from e2eplan.steps.engine.refusing import refuse, refusing_each_frame
from e2eplan.steps.engine.resting import until_at_rest
from e2eplan.steps.engine.retrying import until_all_succeed
from e2eplan.steps.engine.sampling import Sampler
from e2eplan.steps.verbs.deciding import READS_ONCE, WAITING_KEYS, all_hold

Body = Late[list[Annotated[Any, WithJsonSchema({"x-step": "or a sentence"})]]]
"""The steps inside a step."""


@step
class Use(Grouping):
    """Runs a flow."""

    use: Text
    with_: dict[str, Data] = Field({}, alias="with")
    """A value for each of the flow's `params` that has no default."""
    refers_to = "flow"

    def groups(self, context: StepContext) -> Iterator[tuple[list[Any], StepContext]]:
        flow = context.case.flow(self.use)
        given = context.scope.with_gaps(self.with_, self._source and self._source.get("with"))
        params = {name: given.part(name).lean for name in self.with_}
        scope = scope_for(f"the flow `{self.use}`", flow.params, params, context.scope, self.at("use"))
        yield flow.steps, context.inside(scope, self.at("use"))


@step
class Group(Grouping):
    """Puts steps under one title. Among a claim's probes, it holds only probes."""

    group: Text
    do: Body
    """The steps."""
    keys_of_steps = ("do",)

    def groups(self, context: StepContext) -> Iterator[tuple[list[Any], StepContext]]:
        yield self.do.raw, replace(context.inside(context.scope), groups=(*context.groups, self.group))

    async def run(self, context: StepContext) -> None:
        try:
            await super().run(context)
        except Failure as failure:
            failure.groups = failure.groups or (*context.groups, self.group)
            raise


@step
class Retry(Structure):
    """Runs steps again from the first until all succeed, for this long. It waits for the app to finish each try."""

    retry: Duration
    do: Body
    """The steps. Give its probes a short `within`, as a try lasts until one has run out of time."""
    keys_of_steps = ("do",)

    async def run(self, context: StepContext) -> None:
        await until_all_succeed(self.do.raw, context, stretched(self.retry), self.at("retry"))


@step
class When(Structure):
    """Reads the probes once, when the app is at rest, and runs one branch. It fails if the probes cannot tell."""

    when: Late[StepSource]
    do: Body
    """The steps for when they all hold."""
    else_: Body | None = Field(None, alias="else")
    """The steps for when one does not."""
    keys_of_probes = ("when",)
    keys_of_steps = ("do", "else")

    def lint_problems(self) -> Iterator[Problem]:
        for raw in as_list(self.when.raw):
            for key in raw.keys() & WAITING_KEYS if isinstance(raw, Map) else ():
                yield Problem(raw.key_at[key], "misplaced", READS_ONCE)

    async def run(self, context: StepContext) -> None:
        seconds = context.performer.time_allowed(generous_limit(context))
        inner = context.inside(context.scope)
        if await all_hold(as_list(self.when.raw), context, seconds):
            await inner.perform(self.do.raw)
        else:
            await inner.perform_as(OTHERWISE, self.at("else") or self.at("when"), self.else_.raw if self.else_ else [])


@step
class Verify(Structure):
    """Judges the claim with this `name` here, instead of after the last step."""

    verify: Text
    refers_to = "claim"

    async def run(self, context: StepContext) -> None:
        await context.performer.verify(self.verify, context)


@step
class Skip(Action):
    """Ends the case as `skipped`, with this reason. It goes with `if`, and cannot undo a failure."""

    skip: Text

    async def run(self, context: StepContext) -> None:
        raise Skipped(self.skip)


@step
class Each(Grouping):
    """Runs steps once for each item of a list."""

    each: list[Data] = Field(max_length=limits.EACH_ITEMS)
    do: Body
    """The steps, with `item` in scope."""
    as_: Name = Field("item", alias="as")
    """Another name for `item`, for a loop inside a loop."""
    keys_of_steps = ("do",)

    @classmethod
    def names_given(cls, raw: dict[str, Any]) -> set[str]:
        return {str(raw.get("as", "item"))}

    def groups(self, context: StepContext) -> Iterator[tuple[list[Any], StepContext]]:
        items = context.scope.with_gaps(self.each, self._source and self._source["each"])
        for doubt in () if self.each else doubts_of(items, "if there are items"):
            raise Failure("cannot be told", [doubt.words()], self.at("each"))
        for item in map(items.at_index, range(len(self.each))):
            yield self.do.raw, context.inside(context.scope.child(**{self.as_: item.lean}))

    def item_of(self, inner: StepContext) -> Any:
        return inner.scope.names[self.as_]


class Watching(Structure):
    """Watches probes while steps run: recorded inside the page where they can be, and read at each change."""

    do: Body
    """The steps to run meanwhile. If the last is no probe, the watch lasts until the app is at rest."""
    keys_of_steps = ("do",)

    def seen(self, probe: Probe, miss: NotYet | None) -> None:
        """Takes one look's outcome."""
        raise NotImplementedError

    def gap(self, probe: Probe) -> None:
        raise Failure(
            f"the watch of `{self.verb}` had a gap, so it proves nothing",
            ["the page closed or froze, or a frame of another site navigated; watch before and after that separately"],
            probe.at(probe.verb),
        )

    async def watch(self, context: StepContext) -> list[Probe]:
        probes = flattened(as_list(self.argument.raw), context)
        watching = [(probe, inner) for probe, inner, _ in probes if isinstance(probe, Probe)]
        doubts = Doubts()

        async def look(*, is_last: bool = False) -> None:
            for probe, inner in watching:
                limited = inner.limited(stretched(probe.within) if probe.within else generous_limit(inner))
                await refuse(probe, limited, doubts)
                try:
                    await check(probe, limited, doubts)
                except Unreadable as miss:  # the sampling knows whether that left a gap
                    if is_last and isinstance(miss, NoAnswer):
                        self.seen(probe, miss)
                except NotYet as miss:
                    self.seen(probe, miss)
                else:
                    self.seen(probe, None)

        async with AsyncExitStack() as stack:
            samplings = [await stack.enter_async_context(Sampler(*pair)) for pair in watching]
            for probe, inner in watching:
                await stack.enter_async_context(refusing_each_frame(probe, inner, doubts))
            await look()
            await watched(self._perform(context), look, context)
            await look(is_last=True)
            for sampling in samplings:
                await self._replay(sampling, doubts)
        doubts.settle()
        return [probe for probe, _ in watching]

    async def _perform(self, context: StepContext) -> None:
        """What a last action sets off is a part of it. A last probe says for itself when the watch ends."""
        await context.inside(context.scope).perform(self.do.raw)
        if self.do.raw and not issubclass(_kind_of_the_last(self.do.raw), Probe):
            await until_at_rest(context, generous_limit(context))

    async def _replay(self, sampling: Sampler, doubts: Doubts) -> None:
        if (values := await sampling.values()) is None:
            self.gap(sampling.probe)
        for value in values or ():
            try:
                match_value(sampling.probe, value, sampling.context, doubts)
            except NotYet as miss:
                self.seen(sampling.probe, miss)
            else:
                self.seen(sampling.probe, None)


def _kind_of_the_last(steps: list[Any]) -> type[Step]:
    kind = (kind_of_step(steps[-1]) if steps and isinstance(steps[-1], dict) else None) or Probe
    return _kind_of_the_last(steps[-1]["do"]) if kind is Group else kind


@step
class Always(Watching):
    """The probes hold at every moment while the steps run. A single frame can fail it."""

    always: Late[StepSource]
    keys_of_probes = ("always",)

    def seen(self, probe: Probe, miss: NotYet | None) -> None:
        if miss:
            raise miss

    async def run(self, context: StepContext) -> None:
        try:
            await self.watch(context)
        except NotYet as miss:
            raise await given_up(miss, "at every moment" if miss.message == "did not hold" else "") from None


@step
class Sometime(Watching):
    """Each of the probes holds at some moment while the steps run, if only for one frame."""

    sometime: Late[StepSource]
    keys_of_probes = ("sometime",)

    _misses: dict[int, NotYet | None]

    def seen(self, probe: Probe, miss: NotYet | None) -> None:
        if probe.stays:
            raise Failure("`sometime` cannot tell how long it `stays`; make this probe a step", at=probe.at("stays"))
        if self._misses.get(id(probe), True) is not None:
            self._misses[id(probe)] = miss

    def gap(self, probe: Probe) -> None:
        if self._misses.get(id(probe), True):
            super().gap(probe)

    async def run(self, context: StepContext) -> None:
        self._misses = {}
        for probe in await self.watch(context):
            if miss := self._misses.get(id(probe), NotYet("its page could not be read")):
                details = miss.details if miss.message == "did not hold" else [miss.message]
                failure = Failure("did not hold at any moment", details, miss.at)
                failure.app = miss.app
                raise failure
