"""Holds a list of probes to their matchers, all at the same time."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from e2eplan.base.errors import Failure, NotYet, Unreadable
from e2eplan.base.patience import stretched
from e2eplan.base.readings import value_of
from e2eplan.base.spec import Duration, resolve, show_duration
from e2eplan.language.doubts import Doubts
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.acting import note_secrets, when_possible
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe, Query, Repeatable, Yields, blamed
from e2eplan.steps.core.time_limits import generous_limit, limit_of, usual_limit
from e2eplan.steps.core.waiting import GRACE_SECONDS, Pace, given_up, until
from e2eplan.steps.engine.checking import check, flattened, match_final_value, match_value
from e2eplan.steps.engine.checks_made import CheckMade
from e2eplan.steps.engine.refusing import Refused, refuse, refusing_each_frame
from e2eplan.steps.engine.resting import hold_at_rest, until_at_rest
from e2eplan.steps.engine.sampling import Sampler
from e2eplan.steps.engine.unjudged import BareQuery, weigh
from e2eplan.steps.files.golden import Outdated
from e2eplan.steps.targets.target import Target

T = TypeVar("T")

_REPEAT_SECONDS = 0.1


async def watched(work: Awaitable[T], look: Any, context: StepContext) -> T:
    """Does `work` while `look` is called at each change. If `look` raises, the work is dropped."""
    task = asyncio.ensure_future(work)
    task.add_done_callback(lambda _: context.changes.fire())
    pace = Pace(context.changes)
    try:
        while not task.done():
            await look()
            if not task.done():
                await pace.next_try(sooner=task)
        return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def ask(query: Query, context: StepContext, of_claim: float | None = None) -> Any:
    """Runs a query as soon as it can run, and judges what it yields. `of_claim` is its claim's time limit."""
    note_secrets(query, context)
    if (seconds := limit_of(query, context)) is None:
        return value_of(await query.run(context))
    if isinstance(query, Repeatable) and query.poll:
        return await _polled(query, context, stretched(of_claim) if of_claim and not query.within else seconds)
    context, doubts = context.limited(seconds), Doubts()
    picked = match_final_value(query, await _yielded(query, context, doubts), context, doubts)
    doubts.settle()
    return picked


async def _polled(query: Repeatable, context: StepContext, seconds: float) -> Any:
    deadline, doubts = time.monotonic() + context.performer.time_allowed(seconds), Doubts()
    while True:
        left = deadline - time.monotonic()
        try:
            # A try that began in time may finish. Only the last may rewrite a golden file.
            value = await _yielded(query, context.limited(max(left, GRACE_SECONDS)), doubts)
            picked = (match_value if left > 0 else match_final_value)(query, value, context, doubts)
            if picked is False and not query.given and not query.save:
                raise NotYet("did not hold", ["it yields false"])
        except Failure as failure:
            if isinstance(failure, Refused) or failure.in_expression:
                raise
            if left <= 0:
                raise await given_up(failure, f"within {show_duration(seconds)}") from None
            await asyncio.sleep(min(left, _REPEAT_SECONDS))
        else:
            doubts.settle()
            return picked


async def _yielded(query: Query, context: StepContext, doubts: Doubts) -> Any:
    running, look = when_possible(query, context), partial(refuse, query, context, doubts)
    value = await (watched(running, look, context) if query.fail_if else running)
    await look()
    return value


@dataclass
class Expectation:
    """A claim's `expect` list, or a lone probe."""

    raws: list[Any]
    context: StepContext
    seconds: float | None = None
    is_claim: bool = False
    value: Any = None  # what the last probe yielded
    checks: list[CheckMade] = field(default_factory=list)  # of the last try
    waited: bool = False  # it did not hold at the first try
    _matched: bool = False  # whether any matcher was applied
    _bare: list[BareQuery] = field(default_factory=list)
    _doubts: Doubts = field(default_factory=Doubts)
    _started: float = field(default_factory=time.monotonic)
    _longest: float = 0.0
    _current: Yields | None = None
    _ran: dict[Hashable, CheckMade] = field(default_factory=dict)

    @property
    def asserted(self) -> bool:
        return self._matched or bool(self._ran)

    def _limit(self) -> float:
        """A probe's own `within`; else the claim's; else the longest in the list, as they must hold together."""
        own = self._current.within if self._current else None
        written = self.seconds if own is None else own
        seconds = max(stretched(self._longest), usual_limit(self.context)) if written is None else stretched(written)
        return self.context.performer.time_allowed(seconds)

    async def _read_all(self) -> None:
        self.checks, self._current, unread = [], None, iter(self.raws)
        met: Counter[Hashable] = Counter()
        try:
            for step, inner, way in flattened(unread, self.context, self._leave_out):
                # Not by its index, as an `if` or a loop's list may change between tries.
                met[way] += 1
                key = (way, met[way])
                self._current = step
                self._longest = max(self._longest, step.within or 0)
                self._matched |= bool(step.demands().given)
                self.checks.append(made := self._ran.get(key) or CheckMade(step._source, inner, "unjudged", step))
                with _failing(made):
                    if isinstance(step, Probe):
                        await self._read_once(step, inner)
                        made.held(self.value)
                    elif key not in self._ran:
                        self._ran[key] = made
                        await self._run_once(step, inner)
                        made.held(self.value)
                self._current = None
        except NotYet:
            self.waited = True
            raise
        finally:
            self.checks += [CheckMade(raw, self.context, "unjudged") for raw in unread]

    def _leave_out(self, raw: Any, context: StepContext) -> None:
        self.checks.append(CheckMade(raw, context, "skipped"))

    async def _read_once(self, probe: Probe, context: StepContext) -> None:
        limited = context.limited(self._started + self._limit() - time.monotonic())
        try:
            self.value = await check(probe, limited, self._doubts)
        except NotYet:
            await refuse(probe, limited, self._doubts)
            if self.is_claim and await context.performer.passing.was_confirmed(probe, context):
                self.value = True if probe.verb == "visible" else Missing("it was shown, and has gone in its time")
                return
            raise
        await refuse(probe, limited, self._doubts)

    async def _run_once(self, step: Yields, context: StepContext) -> None:
        assert isinstance(step, Query)
        if self.is_claim:  # it cannot be run again once the app has finished
            began = time.monotonic()
            await until_at_rest(context, self._limit())
            self._started += time.monotonic() - began
        try:
            with blamed(step, context):
                self.value = await ask(step, context, self.seconds)
        except NotYet as failure:
            final = Failure(failure.message)
            vars(final).update(vars(failure))
            raise final from None
        if not step.demands().given:
            self._bare.append(BareQuery(step, self.value))

    async def hold(self) -> None:
        written = [raw["within"] for raw in self.raws if isinstance(raw.get("within"), str)]
        for within in written if len(self.raws) > 1 else ():
            self._longest = max(self._longest, resolve(Duration, within, self.raws[0].at, self.context.scope))
        while True:
            try:
                await self._hold_and_stay()
                break
            except Outdated as outdated:
                # Only now, when the value has had its whole time limit to settle.
                if not self.context.case.files.updating or not outdated.rewrite():
                    raise
        self._doubts.settle()

    async def _hold_and_stay(self) -> None:
        await until(self.context.changes, self._read_all, self._limit)
        weigh(self._bare, self.context, alone=not self._matched)
        probes = [(made, made.step) for made in self.checks if isinstance(made.step, Probe)]
        tasks = [asyncio.create_task(_stay(made, self._doubts)) for made, probe in probes if probe.stays]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        self._started += max((probe.stays or 0 for _, probe in probes), default=0)
        if any(self.is_claim or probe.checks_absence for _, probe in probes):
            self._current = None if self.is_claim else probes[0][1]
            is_of_pages = all(isinstance(probe.argument, Target) for _, probe in probes)
            await hold_at_rest(
                self.context,
                self._read_all,
                self._started,
                self._limit(),
                is_claim=self.is_claim,
                is_of_pages=is_of_pages,
            )


@contextmanager
def _failing(made: CheckMade) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        failure.groups = failure.groups or made.context.groups
        made.failed(failure)
        raise


async def _stay(made: CheckMade, doubts: Doubts) -> None:
    assert isinstance(made.step, Probe)
    made.status = "unjudged"  # until it has stayed
    with _failing(made):
        await _keep_holding(made.step, made.context, doubts)
    made.status = "held"


async def _keep_holding(probe: Probe, context: StepContext, doubts: Doubts) -> None:
    assert probe.stays
    started, pace = time.monotonic(), Pace(context.changes)
    try:
        async with Sampler(probe, context) as sampling, refusing_each_frame(probe, context, doubts):
            while True:
                left = started + probe.stays - time.monotonic()
                with suppress(*(Unreadable,) * (left > 0)):
                    await check(probe, context.limited(generous_limit(context)), doubts)
                await refuse(probe, context.limited(generous_limit(context)), doubts)
                if left <= 0:
                    break
                await pace.next_try(left)
            for value in await sampling.values() or ():
                match_value(probe, value, context, doubts)
    except NotYet as failure:
        if failure.message != "did not hold":
            failure.details.insert(0, failure.message)
        failure.message = f"held, but did not stay so for {show_duration(probe.stays)}"
        raise await given_up(failure, "") from None
