"""The element at a point of a window, or with its focus, in whichever frame or shadow root it is."""

from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import ElementHandle, Error, Frame, Page

from e2eplan.apps.core.scripts import called, linked
from e2eplan.session.context import RunContext

_SCRIPTS = [f"authoring/recording/targets/{name}" for name in ("pointing", "painted", "reveals", "scrolling", "clues")]


@dataclass(frozen=True)
class Spot:
    page: Page
    frame: Frame
    element: ElementHandle
    x: float = 0  # in its frame
    y: float = 0

    async def ask(self, question: str, *arguments: Any) -> Any:
        """Calls a function of the scripts on the element."""
        source = linked(f"(element, given) => {question}(element, ...given)", *_SCRIPTS)
        return await self.element.evaluate(source, list(arguments))

    async def is_same(self, other: "Spot") -> bool:
        try:
            return self.frame is other.frame and await self.element.evaluate("(a, b) => a === b", other.element)
        except Error:  # the page has navigated between them
            return False

    async def parent(self, levels: int = 1) -> "Spot | None":
        return await self.related("above", levels)

    async def related(self, function: str, argument: Any = None) -> "Spot | None":
        found = (await self.element.evaluate_handle(linked(function, *_SCRIPTS), argument)).as_element()
        return replace(self, element=found) if found else None


async def _inward(spot: Spot) -> tuple[Frame, float, float] | None:
    if (inner := await spot.element.content_frame()) is None:
        return None
    left, top, scale = await spot.ask("inset")
    return inner, (spot.x - left) / scale, (spot.y - top) / scale


async def _in_frame(page: Page, frame: Frame, x: float, y: float, attribute: str, at: str = "at") -> Spot | None:
    handle = await frame.evaluate_handle(called(linked(at, *_SCRIPTS), x, y, attribute))
    return Spot(page, frame, element, x, y) if (element := handle.as_element()) else None


async def spot_at(context: RunContext, page: Page, x: float, y: float, *, seen: bool = False) -> Spot | None:
    """What would get a click there, or with `seen` what the person sees there."""
    at, attribute = "seenAt" if seen else "at", context.window_app.spec.testid_attribute
    spot = await _in_frame(page, page.main_frame, x, y, attribute, at)
    while spot and spot.frame.child_frames and (inner := await _inward(spot)):
        if (deeper := await _in_frame(page, *inner, attribute, at)) is None:  # the point is on the frame's border
            break
        await spot.element.dispose()
        spot = deeper
    return spot


async def focused_spot(page: Page) -> Spot:
    frame = page.main_frame
    while True:
        element = (await frame.evaluate_handle(linked("focused", *_SCRIPTS))).as_element()
        assert element
        if not (frame.child_frames and (inner := await element.content_frame())):
            return Spot(page, frame, element)
        frame = inner


async def watch_for_reveals(page: Page, x: float, y: float, attribute: str) -> None:
    """Before the pointer moves to that point."""
    frame = page.main_frame
    while await frame.evaluate(called(linked("moving", *_SCRIPTS), x, y, attribute)):
        if not ((holder := await _in_frame(page, frame, x, y, attribute)) and (inner := await _inward(holder))):
            return
        await holder.element.dispose()
        frame, x, y = inner
