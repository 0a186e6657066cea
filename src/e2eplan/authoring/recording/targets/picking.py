"""From a point of a window to a target, and from a target to the places of what it finds."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import ElementHandle, Error, Page

from e2eplan.authoring.recording.targets.naming import read_target, targets_of
from e2eplan.authoring.recording.targets.spots import spot_at
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.session.context import RunContext
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.reading import read_elements

_TARGETS = 4
BOXES = 100
Box = tuple[float, float, float, float]  # x, y, width and height, in CSS pixels from the top left of the window


async def _box_of(element: ElementHandle) -> Box | None:
    """Lets go of the element."""
    box = await element.bounding_box()
    await element.dispose()
    return (box["x"], box["y"], box["width"], box["height"]) if box else None


async def box_at(context: RunContext, page: Page, x: float, y: float) -> Box | None:
    """Of the element that `pick` would take."""
    with suppress(Error):  # the page may be navigating
        if spot := await spot_at(context, page, x, y, seen=True):
            return await _box_of(spot.element)
    return None


async def pick(context: RunContext, page: Page, x: float, y: float) -> list[Any]:
    """Targets for the element at that point, the best first."""
    with suppress(Error):
        if spot := await spot_at(context, page, x, y, seen=True):
            return await targets_of(context, spot, most=_TARGETS)
    return []


async def boxes_of(context: RunContext, target: Any) -> list[tuple[Page, Box]]:
    """Of the first hundred elements that a target finds, given as data or as YAML text. A hidden one has no size."""
    read = read_target(read_value(target), context)
    if not await read_elements(read, "count", context):
        return []
    page, locator = await locate(read, context)
    elements = await locator.element_handles()
    boxes = await asyncio.gather(*map(_box_of, elements[:BOXES]))
    await asyncio.gather(*(element.dispose() for element in elements[BOXES:]))
    return [(page, box or (0, 0, 0, 0)) for box in boxes]
