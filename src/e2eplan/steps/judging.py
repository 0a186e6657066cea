"""Holds a list of probes to their matchers, all at the same time."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import Duration, resolve, show_duration
from e2eplan.language.compare import show
from e2eplan.language.matchers import Judge
from e2eplan.language.picks import Missing
from e2eplan.steps.base import DEFAULT_SECONDS, Action, Grouping, Probe, Yields, as_list, resolve_step
from e2eplan.steps.context import StepContext
from e2eplan.steps.golden import Outdated, compare_file
from e2eplan.steps.playwright_errors import is_page_gone, is_playwright_error, playwright_message
from e2eplan.steps.sampling import Sampling
from e2eplan.steps.waiting import GRACE_SECONDS, bounded, given_up, until

T = TypeVar("T")


class Unreadable(NotYet):
    """The page was navigating or closing, which says nothing about the probe."""


def judge(step: Yields, value: Any, context: StepContext) -> Any:
    """Holds a value to the step's matchers, saves it if asked, and returns what was picked."""
    try:
        picked = Judge(step.is_textual(), partial(compare_file, context)).demand(step.demands(), value)
    except NotYet as miss:
        explained = step.explained(miss, context)
        explained.at = explained.at or step.at(step.verb)
        raise explained from None
    if step.save and isinstance(picked, Missing) and not step.given:
        raise NotYet(f"there is nothing to save as `{step.save}`: {picked.why}")
    if step.save:
        context.save(step.save, None if isinstance(picked, Missing) else picked)
    return picked


def judge_once(step: Yields, value: Any, context: StepContext) -> Any:
    """For a value that will not change, so that `--update` need not wait for it to settle."""
    try:
        return judge(step, value, context)
    except Outdated as outdated:
        if not context.updating:
            raise
        outdated.rewrite()
        return judge(step, value, context)


async def check(probe: Probe, context: StepContext) -> Any:
    """One try of one probe."""
    try:
        try:
            value = await bounded(probe.read(context), context.seconds_left + GRACE_SECONDS, _no_answer)
        except Exception as error:
            if not is_playwright_error(error):
                raise
            kind = Unreadable if is_page_gone(error) else NotYet
            raise kind(playwright_message(error)) from None
        picked = judge(probe, value, context)
        probe.held(context)
        return picked
    except Failure as failure:
        failure.at = failure.at or probe.at(probe.verb)
        raise


def _no_answer() -> Failure:
    return Failure("no answer within the step's time limit; the app may be frozen")


def flattened(
    raws: list[Any], context: StepContext, opened: Iterator[int] | None = None
) -> Iterator[tuple[Yields, StepContext]]:
    """Each probe, with flows and loops opened. Lazy, so that one may use what the one before it saved."""
    opened = opened or itertools.count(1)
    for raw in raws:
        step = resolve_step(raw, context)
        if isinstance(step, Grouping):
            for steps, inner in step.groups(context):
                if next(opened) > limits.EACH_ITEMS:
                    message = f"loops and flows among these probes make more than {limits.EACH_ITEMS:,} rounds"
                    raise Failure(message, at=step.at(step.verb))
                yield from flattened(steps, inner, opened)
        elif isinstance(step, Yields):
            yield step, context
        elif step is not None:
            raise Failure(f"`{step.verb}` is an action, and only probes can stand here", at=step.at(step.verb))


async def refuse(step: Yields, context: StepContext) -> None:
    """Raises if one of the step's `fail_if` probes holds."""
    for probe, inner in flattened(as_list(step.fail_if.raw) if step.fail_if else [], context):
        assert isinstance(probe, Probe)
        try:
            value = await check(probe, inner)
        except NotYet:
            continue
        raise Failure("`fail_if` holds", [f"`{probe.verb}` yields {show(value)}"], probe.at(probe.verb))


async def watched(work: Awaitable[T], look: Any, context: StepContext) -> T:
    """Does `work` while `look` is called at each change. If `look` raises, the work is dropped."""
    task = asyncio.ensure_future(work)
    task.add_done_callback(lambda _: context.changes.fire())
    try:
        while not task.done():
            count = context.changes.count
            await look()
            if not task.done():
                await context.changes.after(count)
        return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def act(action: Action, context: StepContext) -> Any:
    """Runs an action once, as soon as it can run, and judges what it yields."""
    if (seconds := action.within or action.default_seconds) is None:
        return await action.run(context)
    context = context.limited(seconds)

    def too_slow() -> Failure:
        cause = "; the app may be frozen" if action.needs == "window" else ""
        return Failure(f"`{action.verb}` did not finish within {show_duration(seconds)}{cause}", action.so_far())

    async def attempt() -> Any:
        # Playwright has its own time limit, and says more about the cause.
        grace = GRACE_SECONDS if action.needs == "window" else 0
        try:
            return await bounded(action.run(context), context.seconds_left + grace, too_slow)
        except Exception as error:
            if is_playwright_error(error):
                raise Failure(playwright_message(error)) from None
            raise

    running = attempt() if action.default_seconds is None else until(context.changes, attempt, lambda: seconds)
    if not isinstance(action, Yields):
        return await running
    value = await (watched(running, partial(refuse, action, context), context) if action.fail_if else running)
    return judge_once(action, value, context)


@dataclass
class Expectation:
    """A claim's `expect` list, or a lone probe."""

    raws: list[Any]
    context: StepContext
    seconds: float | None = None
    value: Any = None  # what the last probe yielded
    asserted: bool = False  # whether any matcher was applied
    _started: float = field(default_factory=time.monotonic)
    _longest: float = DEFAULT_SECONDS
    _current: Yields | None = None
    _ran: set[int] = field(default_factory=set)

    def _limit(self) -> float:
        """A probe's own `within`; else the claim's; else the longest in the list, as they must hold together."""
        own = self._current.within if self._current else None
        return self.context.patience(next(limit for limit in (own, self.seconds, self._longest) if limit is not None))

    async def _read_all(self) -> list[tuple[Probe, StepContext]]:
        staying = []
        self._current = None
        for index, (step, inner) in enumerate(flattened(self.raws, self.context)):
            self._current = step
            self._longest = max(self._longest, step.within or 0)
            self.asserted |= bool(step.demands().given) or isinstance(step, Action)
            if isinstance(step, Probe):
                limited = inner.limited(self._started + self._limit() - time.monotonic())
                try:
                    self.value = await check(step, limited)
                except NotYet:
                    await refuse(step, limited)
                    raise
                staying += [(step, inner)] if step.stays else []
            elif index not in self._ran:
                self._ran.add(index)
                await self._run_once(step, inner)
            self._current = None
        return staying

    async def _run_once(self, step: Yields, context: StepContext) -> None:
        assert isinstance(step, Action)
        try:
            self.value = await act(step, context)
        except NotYet as failure:
            final = Failure(failure.message, failure.details, failure.at or step.at(step.verb))
            final.compared = failure.compared
            raise final from None

    async def hold(self) -> None:
        written = [raw["within"] for raw in self.raws if isinstance(raw.get("within"), str)]
        for within in written if len(self.raws) > 1 else ():
            self._longest = max(self._longest, resolve(Duration, within, self.raws[0].at, self.context.scope))
        while True:
            try:
                staying = await until(self.context.changes, self._read_all, self._limit)
                break
            except Outdated as outdated:
                # Only now, when the value has had its whole time limit to settle.
                if not self.context.updating or not outdated.rewrite():
                    raise
        tasks = [asyncio.create_task(_stay(probe, context)) for probe, context in staying]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()


async def _stay(probe: Probe, context: StepContext) -> None:
    assert probe.stays
    started = time.monotonic()
    try:
        async with Sampling(probe, context) as sampling:
            while True:
                count, left = context.changes.count, started + probe.stays - time.monotonic()
                with suppress(*(Unreadable,) * (left > 0)):
                    await check(probe, context.limited(DEFAULT_SECONDS))
                if left <= 0:
                    break
                await context.changes.after(count, left)
            for value in await sampling.values() or ():
                judge(probe, value, context)
    except NotYet as failure:
        if failure.message != "did not hold":
            failure.details.insert(0, failure.message)
        failure.message = f"held, but did not stay so for {show_duration(probe.stays)}"
        raise await given_up(failure, "") from None
