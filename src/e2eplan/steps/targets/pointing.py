"""Takes the pointer to an element that `reached` has just found.

Playwright's own way takes four frames, and looks less and less often at what is not ready. So an element that is wholly
in view is aimed at from inside the page. Playwright keeps the rest: frames, scrolling, and saying what is in the way.
"""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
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
    if modifiers or not await _directly(found, target, context, press=how):
        aim = {"position": position_in(target), "modifiers": modifiers, "timeout": timeout_ms(context)}
        await found.locator.click(no_wait_after=True, **aim, **how)
    await _answer(context.window_app.pages.await_navigation(found.page), context)


async def hover(found: Found, target: Target, context: StepContext, modifiers: Sequence[Any] = ()) -> None:
    if modifiers or not await _directly(found, target, context, press=None):
        await found.locator.hover(position=position_in(target), modifiers=modifiers, timeout=timeout_ms(context))


async def _directly(found: Found, target: Target, context: StepContext, *, press: dict[str, Any] | None) -> bool:
    """False if the element has not got it. `press` says how to click, if it is to be clicked."""
    if target.is_page or target.its_frame:
        return False
    aim = None
    aiming = _ask("takeAim", found, context, target.offset, press is not None, _FRAMES)
    with suppress(TimeoutError):  # a page that is not drawn has no frames
        aim = await asyncio.wait_for(aiming, min(_AIM_SECONDS, context.seconds_left / 2))
    try:
        if aim:
            await _answer(_follow(aim, found, target, context, press), context)
    finally:
        ending = asyncio.ensure_future(_ask("endAim", found, context))
    if aim is False:  # a tooltip may have come since it was found
        await ending
        await reached(target, "pointer", context)
    return bool(aim) and not await _answer(ending, context)


async def _follow(
    aim: dict[str, Any], found: Found, target: Target, context: StepContext, press: dict[str, Any] | None
) -> None:
    """It is as slow as a hand only where the page could tell the difference."""
    mouse = found.page.mouse
    if aim.get("gap"):
        await mouse.move(*aim["gap"])
        if await _ask("goOn", found, context) is False:
            raise Failure(f"{target} is in a menu that closes as the pointer crosses the gap before it")
    if press is None:
        await mouse.move(*aim["at"])
    elif not aim["blurs"] or press.get("click_count", 1) > 1:
        await mouse.click(*aim["at"], **press)
    else:
        await asyncio.gather(mouse.move(*aim["at"]), mouse.down(**press))  # a move by itself waits for a frame
        if timers := await _ask("blurTimers", found, context):
            await asyncio.sleep(max(timers))
            if await _ask("hasGone", found, context):
                context.note(f"{target} went before the button was let go, by a timer that was set as the focus moved")
        await mouse.up(**press)


async def _ask(function: str, found: Found, context: StepContext, *arguments: Any) -> Any:
    return await context.window_app.pages.call_directly(found.page, linked(function, _AIM), *arguments)


async def _answer(question: Awaitable[Any], context: StepContext) -> Any:
    try:
        return await asyncio.wait_for(question, timeout_ms(context) / 1000)
    except TimeoutError:
        raise Stalled("the page did not answer the pointer: it is busy, or still navigating") from None
