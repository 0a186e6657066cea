"""Waits for the app to be at rest, and has what has held hold then too."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from e2eplan.base.errors import NotYet
from e2eplan.base.spec import show_duration
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.waiting import Pace, given_up

if TYPE_CHECKING:
    from e2eplan.apps.core.work import Work

_LOOK_SECONDS = 0.015
_RECOVERY_SECONDS = 1.0
_SOMETIME = "if it is meant to hold only for a while, use `sometime`, or keep the app there with a fixture's `hold`"


async def until_at_rest(context: StepContext, seconds: float) -> None:
    """If the app is still busy after that long, the case goes on, and its evidence names the work."""
    if busy := await still_busy(context, time.monotonic() + seconds):
        await _give_up(context, busy, seconds)


async def until_ready_to_quit(context: StepContext, seconds: float) -> None:
    """A person lets the app answer, but does not know of its timers, and so does not wait for a debounce."""
    deadline = time.monotonic() + seconds
    while busy := await context.rest.busy(before_a_quit=True):
        if time.monotonic() >= deadline:
            return await _give_up(context, busy, seconds)
        await asyncio.sleep(_LOOK_SECONDS)
    return await context.rest.note_what_is_cut_short()


async def still_busy(context: StepContext, deadline: float, asked_since: float | None = None) -> list["Work"]:
    """Waits for rest, and for the answer to each request and call since `asked_since`. Gives what is left."""
    while True:
        busy = await context.rest.unanswered(asked_since) if asked_since else []
        if not (busy := busy or await context.rest.busy()) or time.monotonic() >= deadline:
            return busy
        await asyncio.sleep(_LOOK_SECONDS)


async def hold_at_rest(
    context: StepContext,
    read: Callable[[], Awaitable[Any]],
    started: float,
    seconds: float,
    *,
    is_claim: bool,
    is_of_pages: bool,
) -> None:
    """For probes that have just held.

    A step waits for them to hold again. A claim hardly does, as an error that goes away by itself was still shown.
    A silent child cannot change a page, so what held there while only such children were awaited has held at rest.
    """
    deadline, pace, lost_at = started + seconds, Pace(context.changes), None
    last_busy: list[Work] = []
    awaited_children_at = missed_at = 0.0
    while True:
        busy, began = await context.rest.busy(), time.monotonic()
        try:
            await read()
        except NotYet as miss:
            lost_at, missed_at = None if busy else lost_at or began, missed_at or time.monotonic()
            if not busy and awaited_children_at and await context.rest.was_at_rest(awaited_children_at, missed_at):
                return
            if began >= deadline or (is_claim and lost_at and began - lost_at > _RECOVERY_SECONDS):
                failure = await given_up(miss, "" if lost_at else f"within {show_duration(seconds)}")
                after = f" after {await context.rest.named(last_busy)}" if last_busy else ""
                failure.details += [f"it held at first, and stopped holding{after}", _SOMETIME]
                raise failure from None
            await pace.next_try(_LOOK_SECONDS if busy else deadline - began)
            continue
        if not busy:
            return
        if began >= deadline:
            await _give_up(context, busy, seconds)
            return
        last_busy, lost_at, missed_at = busy, None, 0.0
        if is_of_pages and all(it.kind == "child" for it in busy):
            awaited_children_at = began
        await asyncio.sleep(max(_LOOK_SECONDS, time.monotonic() - began))  # some probes are costly


async def _give_up(context: StepContext, busy: list["Work"], seconds: float) -> None:
    context.rest.was_given_up = True
    work = await context.rest.named(busy)
    context.note(f"after {show_duration(seconds)}, the app was still busy with {work}; its `background` can name that")
