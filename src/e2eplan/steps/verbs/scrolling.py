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
_DRAWING_SECONDS = 1.0  # at most, for the rows of one turn
_END_SECONDS = 0.5  # for which an app at rest must add nothing


async def scroll_until(
    found: Found, target: Target, sought: Target, by: tuple[float, float] | None, context: StepContext
) -> None:
    """The pointer is on the list."""
    look, mark, moved_at, turns = linked("scrolledState", "steps/verbs/in-page"), None, time.monotonic(), 0
    while True:
        state = await found.locator.evaluate(look, timeout=timeout_ms(context))
        is_busy = await _stays_busy(context)
        if await (rows := (await locate(sought.seen(), context)).locator).count():
            await rows.first.scroll_into_view_if_needed(timeout=timeout_ms(context))
            return
        if state["mark"] != mark or is_busy:
            mark, moved_at = state["mark"], time.monotonic()
        elif time.monotonic() - moved_at > _END_SECONDS:
            raise Failure(f"{'the page' if target.is_window else target} is at its end, and nothing matches {sought}")
        elif not target.is_page:
            await hover(found, target, context)  # the page may have scrolled the list from under the pointer
        if context.seconds_left <= 0:
            raise Failure(f"nothing matches {sought} after {turns} turns of the wheel; give the step a longer `within`")
        await found.page.mouse.wheel(*(by or (0, state["height"] * _SHARE_OF_A_VIEW)))
        turns += 1


async def _stays_busy(context: StepContext) -> bool:
    """Lets the app fetch and draw the rows that have come into view."""
    deadline = time.monotonic() + _DRAWING_SECONDS
    while await context.rest.busy():
        if time.monotonic() >= deadline:
            return True
        await asyncio.sleep(0.015)
    return False
