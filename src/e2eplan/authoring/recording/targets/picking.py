"""From a point of a window to a target, and from a target to the places of what it finds."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from playwright.async_api import ElementHandle, Error, Page

from e2eplan.authoring.recording.targets.naming import read_target, targets_of
from e2eplan.authoring.recording.targets.spots import TEST_ID, spot_at
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.session.context import RunContext
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.reading import read_elements

_TARGETS = 4
BOXES = 100
_attributes: WeakKeyDictionary[Page, str] = WeakKeyDictionary()  # of test ids, as `pick` last saw them


class ElementBox(NamedTuple):
    """In CSS pixels from the top left of the window."""

    x: float
    y: float
    width: float
    height: float


@dataclass
class Picked:
    target: Any
    box: ElementBox
    others: list[Any]  # the next best targets


async def _box_of(element: ElementHandle) -> ElementBox | None:
    """Lets go of the element."""
    box = await element.bounding_box()
    await element.dispose()
    return ElementBox(**box) if box else None


async def box_at(page: Page, x: float, y: float) -> ElementBox | None:
    """Of the element that `pick` would take."""
    with suppress(Error):  # the page may be navigating
        if spot := await spot_at(page, x, y, _attributes.get(page, TEST_ID), seen=True):
            return await _box_of(spot.element)
    return None


async def pick(context: RunContext, page: Page, x: float, y: float) -> Picked | None:
    _attributes[page] = attribute = context.window_app.spec.testid_attribute
    with suppress(Error):
        spot = await spot_at(page, x, y, attribute, seen=True)
        found = await targets_of(context, spot, most=_TARGETS) if spot else []
        if spot and found and (box := await _box_of(spot.element)):
            return Picked(found[0], box, found[1:])
    return None


async def boxes_of(context: RunContext, target: Any) -> list[tuple[Page, ElementBox]]:
    """Of the first hundred elements that a target finds, given as data or as YAML text. A hidden one has no size."""
    read = read_target(read_value(target), context)
    if not await read_elements(read, "count", context):
        return []
    page, locator = await locate(read, context)
    elements = await locator.element_handles()
    boxes = await asyncio.gather(*map(_box_of, elements[:BOXES]))
    await asyncio.gather(*(element.dispose() for element in elements[BOXES:]))
    return [(page, box or ElementBox(0, 0, 0, 0)) for box in boxes]
