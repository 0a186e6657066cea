"""Takes the pointer to an element that `reached` has just found.

Playwright's own way takes four frames, and looks less and less often at what is not ready. So an element that is wholly
in view is aimed at from inside the page. Playwright keeps the rest: frames, scrolling, and saying what is in the way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.steps.core.acting import Stalled
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import Found
from e2eplan.steps.targets.on_element import position_in, reached, timeout_ms
from e2eplan.steps.targets.target import Target

_AIM = "steps/targets/aim"
_FRAMES = 30
_AIM_SECONDS = 1.0


async def click(found: Found, target: Target, context: StepContext, modifiers: Sequence[Any] = (), **how: Any) -> None:
    """Also waits for a navigation that the click begins. Playwright's own wait misses that an app has prevented it."""
    if modifiers or not await _directly(found, target, context, partial(found.page.mouse.click, **how), presses=True):
        aim = {"position": position_in(target), "modifiers": modifiers, "timeout": timeout_ms(context)}
        await found.locator.click(no_wait_after=True, **aim, **how)
    await _answer(context.window_app.pages.await_navigation(found.page), context)


async def hover(found: Found, target: Target, context: StepContext, modifiers: Sequence[Any] = ()) -> None:
    if modifiers or not await _directly(found, target, context, found.page.mouse.move, presses=False):
        await found.locator.hover(position=position_in(target), modifiers=modifiers, timeout=timeout_ms(context))


async def _directly(
    found: Found, target: Target, context: StepContext, act: Callable[..., Awaitable[None]], *, presses: bool
) -> bool:
    """False if the element has not got it."""
    if target.is_page or target.its_frame:
        return False
    pages, point = context.window_app.pages, None
    aiming = pages.call_directly(found.page, linked("takeAim", _AIM), target.offset, presses, _FRAMES)
    with suppress(TimeoutError):  # a page that is not drawn has no frames
        point = await asyncio.wait_for(aiming, min(_AIM_SECONDS, context.seconds_left / 2))
    try:
        if point:
            await _answer(act(*point), context)
    finally:
        ending = asyncio.ensure_future(pages.call_directly(found.page, linked("endAim", _AIM)))
    if point is False:  # a tooltip may have come since it was found
        await ending
        await reached(target, "pointer", context)
    return bool(point) and not await _answer(ending, context)


async def _answer(question: Awaitable[Any], context: StepContext) -> Any:
    try:
        return await asyncio.wait_for(question, timeout_ms(context) / 1000)
    except TimeoutError:
        raise Stalled("the page did not answer the pointer: it is busy, or still navigating") from None
