"""Scrolls through a list that draws or loads its rows as they come into view."""

import asyncio
import time

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import Found, locate
from e2eplan.steps.targets.on_element import timeout_ms
from e2eplan.steps.targets.pointing import hover
from e2eplan.steps.targets.target import Target

_SHARE_OF_A_VIEW = 0.8  # so that each row is drawn at some turn
_FETCHING_SECONDS = 2.0  # at most, for the rows of one turn
_DRAWING_SECONDS = 0.2  # for timers, as one may only be waiting to fade the scroll bar
_ONLY_WAITS = ("timer", "put off", "interval", "frame", "animation", "shortened")
_END_SECONDS = 0.5  # for which an app at rest must add nothing


async def scroll_until(
    found: Found, target: Target, sought: Target, by: tuple[float, float] | None, context: StepContext
) -> None:
    """The pointer is on the list."""
    look, mark, had_stalled = linked("scrolledState", "steps/verbs/in-page"), None, False
    active_at = time.monotonic()
    while True:
        state = await found.locator.evaluate(look, timeout=timeout_ms(context))
        is_busy = await _stays_busy(context)
        if await (rows := (await locate(sought.seen(), context)).locator).count():
            await rows.first.scroll_into_view_if_needed(timeout=timeout_ms(context))
            return
        if context.seconds_left <= 0:
            raise Failure(f"nothing matches {sought} so far, and the step's time is up; give it a longer `within`")
        if has_moved := state["mark"] != mark:
            if had_stalled and not target.is_page:
                await hover(found, target, context)  # the page may have scrolled the list from under the pointer
            await found.page.mouse.wheel(*(by or (0, state["height"] * _SHARE_OF_A_VIEW)))
        if has_moved or is_busy:
            active_at = time.monotonic()
        elif time.monotonic() - active_at > _END_SECONDS:
            raise Failure(f"{'the page' if target.is_window else target} is at its end, and nothing matches {sought}")
        mark, had_stalled = state["mark"], not has_moved


async def _stays_busy(context: StepContext) -> bool:
    """Lets the app fetch and draw the rows that have come into view."""
    began = time.monotonic()
    while busy := await context.rest.busy():
        only_waits = all(work.kind in _ONLY_WAITS for work in busy)
        if time.monotonic() - began >= min(_DRAWING_SECONDS if only_waits else _FETCHING_SECONDS, context.seconds_left):
            return True
        await asyncio.sleep(0.015)
    return False
