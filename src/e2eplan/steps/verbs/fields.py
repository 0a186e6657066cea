"""Enters a field or an editor as a person would, which is with a click."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure, NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import Found, locate
from e2eplan.steps.targets.on_element import timeout_ms
from e2eplan.steps.targets.target import Target

_SCRIPTS = ("steps/verbs/fields", "steps/targets/reach")
_OPENING_SECONDS = 0.5  # for which a dialog that is opening may take no pointer
_CLICK = (
    {"type": "mouseMoved"},
    {"type": "mousePressed", "button": "left", "buttons": 1, "clickCount": 1, "force": 0.5},
    {"type": "mouseReleased", "button": "left", "clickCount": 1},
)


@dataclass
class Control:
    """The element that `reached` has just found."""

    found: Found
    target: Target
    context: StepContext

    async def ask_if_there(self, function: str) -> Any:
        """Calls a function of `fields.cjs` on the element, or on what has replaced it. None if it has gone."""
        if not self.target.its_frame and not self.target.is_page:
            direct = linked(f"() => reachedElement().isConnected ? {function}(reachedElement()) : null", *_SCRIPTS)
            if (answer := await self.context.window_app.pages.call_directly(self.found.page, direct)) is not None:
                return answer
        return await self.found.locator.evaluate_all(linked(f"([it]) => it && {function}(it)", *_SCRIPTS))

    async def ask(self, function: str) -> Any:
        if (answer := await self.ask_if_there(function)) is None:
            raise NotYet(f"{self.target} has gone")
        return answer

    async def _comes_true(self, seconds: float, *keys: str) -> bool:
        deadline = time.monotonic() + min(seconds, self.context.seconds_left)
        while not any(map((await self.ask_if_there("describeField") or {}).get, keys)):
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.02)
        return True

    async def enter(self) -> dict[str, Any]:
        """Gives it the focus, and returns what `describeField` said of it before."""
        await self.context.window_app.windows.lead_keys_to(self.found.page)
        field: dict[str, Any] = await self.ask("describeField")
        if field["isLocked"]:
            raise NotYet(f"{self.target} is read-only")
        if not field["isEnabled"]:
            raise NotYet(f"{self.target} is disabled")
        if not (field["hasFocus"] or field["isClickable"]):
            await self._click_through(field)
        elif not field["hasFocus"] and field["wantsAClick"]:
            await self._click()
        return field | {"isReadOnly": (await self.ask("enterField"))["isReadOnly"]}  # until it has the focus, it may be

    async def _click(self) -> None:
        if frame := self.target.its_frame:
            await self.found.locator.scroll_into_view_if_needed(timeout=timeout_ms(self.context))
        page, root = self.found.page, frame and await locate(Target.model_construct(frame=frame), self.context)
        if not (aim := await self.ask("aimAtField")):
            return
        try:
            if root and (box := await self.found.locator.bounding_box(timeout=timeout_ms(self.context))):
                aim["at"] = box["x"] + aim["offset"][0], box["y"] + aim["offset"][1]
            link, at = self.context.window_app.pages.link_to(page), dict(zip("xy", aim["at"], strict=True))
            await asyncio.gather(*(link.send("Input.dispatchMouseEvent", **at, **event) for event in _CLICK))
        finally:
            end, pages = linked("endClick", *_SCRIPTS), self.context.window_app.pages
            has_missed = await (root.locator.evaluate_all(end) if root else pages.call_directly(page, end))
        if has_missed:
            raise NotYet(f"{self.target} moves from under the pointer")
        if not await self._comes_true(self.context.seconds_left, "hasFocus"):
            is_there = await self.found.locator.is_visible()
            why = "did not give it the focus" if is_there else "made it go away"
            raise Failure(f"a click on {self.target} {why}, so a person could not use it with the mouse")

    async def _click_through(self, field: dict[str, Any]) -> None:
        why = f"{self.target} has `pointer-events: none`"
        if not field["mayBeClickedThrough"]:
            raise NotYet(f"{why}, so a click cannot give it the focus")
        if await self._comes_true(_OPENING_SECONDS, "isClickable", "hasFocus"):
            await self._click()
            return
        await self.found.locator.click(force=True, timeout=timeout_ms(self.context))  # on what lies behind it
        if not await self._comes_true(self.context.seconds_left, "isClickable", "hasFocus"):
            raise Failure(f"{why}, and a click there did not give it the focus")

    async def enter_at_the_end(self) -> None:
        """The caret stays where it is in a field that has the focus."""
        if (field := await self.enter())["hasFocus"]:
            return
        if field["selectsByKeys"]:
            await self.found.page.keyboard.press("Meta+ArrowDown" if field["isOnAMac"] else "Control+End")
        else:
            await self.ask("caretToEnd")
