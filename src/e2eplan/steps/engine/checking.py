"""Reads one probe, and holds one value to a step's matchers."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet, Unreadable
from e2eplan.language.doubts import Doubt, Doubts, noting
from e2eplan.language.growth import ComparisonLimit
from e2eplan.language.judge import Judge
from e2eplan.language.picks import Missing
from e2eplan.steps.core.acting import answered
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_page_gone, is_playwright_error, playwright_message
from e2eplan.steps.core.step import Grouping, Probe, Yields, blamed, context_for, resolve_step
from e2eplan.steps.core.waiting import GRACE_SECONDS
from e2eplan.steps.files.golden import Outdated, compare_file


class Rejected(NotYet):
    """The page refused the read, as it does for a script that throws or a bad selector."""


def judge(step: Yields, value: Any, context: StepContext, doubts: Doubts, *, negative: bool = False) -> Any:
    """Holds a value to the step's matchers, saves it if asked, and returns what was picked."""
    with_file = partial(compare_file, step, context)
    matching = Judge(step.is_textual(), with_file, negative, ComparisonLimit(context.seconds_left))
    with blamed(step, context):
        try:
            with noting(step.at(step.verb), doubts):
                picked = matching.demand(step.demands(), value)
        except NotYet as miss:
            raise step.explained(miss, context) from None
    if step.given == ["exists"] and step.exists and not (step.pick or step.always_exists):
        idle = Doubt("always-holds", lambda: "the value is `false`, which exists; did you mean `equals: true`?")
        doubts.replace(step.at("exists"), "false", idle if value is False else None)
    if step.save and isinstance(picked, Missing) and not step.given:
        raise NotYet(f"there is nothing to save as `{step.save}`: {picked.why}")
    if step.save:
        context.save(step.save, None if isinstance(picked, Missing) else picked)
    return picked


def judge_once(step: Yields, value: Any, context: StepContext, doubts: Doubts) -> Any:
    """For a value that will not change, so that `--update` need not wait for it to settle."""
    try:
        return judge(step, value, context, doubts)
    except Outdated as outdated:
        if not context.case.files.updating:
            raise
        outdated.rewrite()
        return judge(step, value, context, doubts)


async def read(probe: Probe, context: StepContext, doubts: Doubts) -> Any:
    with blamed(probe, context), noting(probe.at(probe.verb), doubts):
        try:
            return await answered(probe, probe.read(context), context.seconds_left + GRACE_SECONDS, _no_answer, context)
        except Exception as error:
            if not is_playwright_error(error):
                raise
            raise (Unreadable if is_page_gone(error) else Rejected)(playwright_message(error)) from None


async def check(probe: Probe, context: StepContext, doubts: Doubts) -> Any:
    """One try of one probe."""
    with blamed(probe, context):
        picked = judge(probe, await read(probe, context, doubts), context, doubts)
        probe.held(context)
        return picked


def settle(doubts: Doubts, context: StepContext) -> None:
    """For a step that has otherwise passed: fails it for a certain mistake, and warns of the others."""
    standing = doubts.standing()
    for at, doubt in standing:
        if doubt.certain:
            raise Failure(doubt.headline, [doubt.words()], at)
    for at, doubt in standing:
        context.warn(doubt.words(), at, doubt.rule)


def _no_answer() -> Failure:
    return Failure("no answer within the step's time limit")


def flattened(
    raws: Iterable[Any],
    context: StepContext,
    left_out: Callable[[Any, StepContext], None] = lambda raw, context: None,
    opened: Iterator[int] | None = None,
    way: Hashable = (),
) -> Iterator[tuple[Yields, StepContext, Hashable]]:
    """Each probe, with flows and loops opened, and the way to it. Lazy, so one may use what the one before saved."""
    opened = opened or itertools.count(1)
    for raw in raws:
        step = resolve_step(raw, context)
        if isinstance(step, Grouping):
            for steps, inner in step.groups(context_for(step, context)):
                if next(opened) > limits.EACH_ITEMS:
                    message = f"loops and flows among these probes make more than {limits.EACH_ITEMS:,} rounds"
                    raise Failure(message, at=step.at(step.verb))
                yield from flattened(steps, inner, left_out, opened, (way, raw.at, repr(step.item_of(inner))))
        elif isinstance(step, Yields):
            yield step, context_for(step, context), (way, raw.at)
        elif step is None:
            left_out(raw, context)
        else:
            raise Failure(f"`{step.verb}` is an action, and only probes can stand here", at=step.at(step.verb))
