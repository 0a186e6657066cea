"""`retry`: tries steps again, but never while the app may still answer the last try."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.source import Position
from e2eplan.base.spec import show_duration
from e2eplan.language.doubts import Doubts
from e2eplan.steps.core.context import StepContext, Try
from e2eplan.steps.core.step import Probe, Query, Step, Structure
from e2eplan.steps.core.waiting import GRACE_SECONDS, POLL_SECONDS
from e2eplan.steps.engine.checking import check
from e2eplan.steps.engine.refusing import Refused
from e2eplan.steps.engine.resting import still_busy

_LONGEST_PAUSE = 1.0
_LAST_LOOK = 0.3


async def until_all_succeed(steps: list[Any], context: StepContext, seconds: float, at: Position | None) -> None:
    """A try that began in time may finish. An app's error ends the case from outside, and so never comes here."""
    deadline = time.monotonic() + context.performer.time_allowed(seconds)
    for number in itertools.count(1):
        inner = replace(context.inside(context.scope), this_try=(this_try := Try(time.monotonic(), deadline)))
        try:
            await inner.perform_as(f"Try {number}", at, steps, is_a_try=True)
        except Failure as failure:
            if failure.is_crash or failure.in_expression or isinstance(failure, Refused) or _is_of_a_claim(context):
                raise
            context.performer.begin("waiting to try again", failure.at or at)
            await asyncio.sleep(min(POLL_SECONDS * number, _LONGEST_PAUSE))
            busy = await still_busy(context, deadline, this_try.began)
            if time.monotonic() >= deadline:
                failure.details.append(f"`retry` gave up after {show_duration(seconds)}, at try {number}")
                if busy:
                    failure.details.append(f"it does not try again while there is {await context.rest.named(busy)}")
                raise
        else:
            if number > 1:
                context.note(f"the steps of `retry`{f' on line {at.line}' if at else ''} succeeded at try {number}")
            return


def _is_of_a_claim(context: StepContext) -> bool:
    return context.performer.claim is not None


async def with_a_last_look(step: Step, context: StepContext, run: Callable[[Step], Awaitable[Any]]) -> Any:
    """A step of a try that only came too early is not why the actions before it should be done a second time."""
    try:
        return await run(step)
    except NotYet as miss:
        if not context.this_try or isinstance(step, Query | Structure):
            raise
        context.performer.begin("waiting for the app, before the try is given up", step.at(step.verb))
        if not await still_busy(context, context.this_try.deadline, context.this_try.began):
            with suppress(NotYet):
                if not isinstance(step, Probe):
                    return await run(step.model_copy(update={"within": _LAST_LOOK}))
                await check(step, context.limited(GRACE_SECONDS), Doubts())
                return await run(step)
        raise miss
