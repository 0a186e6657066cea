"""Pictures of a page or an element.

Playwright takes a CSS pixel for the unit of a clip. On a page that is zoomed, or scrolled on a dense screen, it
pictures another place, so there we work out the clip ourselves.
"""

import base64
import io
import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from playwright.async_api import CDPSession, Locator, Page

from e2eplan.apps.browser.pictures.secret_places import Region
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import NotYet
from e2eplan.evidence.covered import Covered

_MASK_COLOUR = "#FF00FF"  # Playwright's


class _Area(NamedTuple):
    """Whole CSS pixels, from the top left of the document."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, box: Any, view: dict[str, float]) -> "_Area":
        left, top, slack = box["x"] + view["pageX"], box["y"] + view["pageY"], 1e-3
        right, bottom = math.ceil(left + box["width"] - slack), math.ceil(top + box["height"] - slack)
        return cls(math.floor(left + slack), math.floor(top + slack), right, bottom)


async def whole_window(session: CDPSession) -> bytes:
    """The window as it is. Playwright's screenshot first restyles the page, and takes twice as long."""
    return base64.b64decode((await session.send("Page.captureScreenshot", {"optimizeForSpeed": True}))["data"])


async def picture(
    page: Page, session: CDPSession, element: Locator | None, masks: Sequence[Locator] = (), *, steady: bool = False
) -> bytes:
    """A `steady` one is for comparing: it has a pixel for each CSS pixel, and animations are at their end."""
    metrics = await session.send("Page.getLayoutMetrics")
    view = metrics["cssVisualViewport"]
    zoom = view.get("zoom", 1)
    density = metrics["contentSize"]["width"] / (metrics["cssContentSize"]["width"] or 1)
    scrolled_and_dense = element is None and density != 1 and (view["pageX"] or view["pageY"])
    if page.viewport_size or (math.isclose(zoom, 1) and not scrolled_and_dense):
        animations: Literal["disabled", "allow"] = "disabled" if steady else "allow"
        return await (element or page).screenshot(mask=masks, animations=animations, scale="css" if steady else None)
    if not steady:
        return await _clipped(page, session, element, masks, zoom, 1)
    hold_still = linked("holdStill", "apps/browser/pictures/still")
    go_on = [await frame.evaluate_handle(hold_still) for frame in page.frames]
    try:
        return await _clipped(page, session, element, masks, zoom, 1 / await page.evaluate("devicePixelRatio"))
    finally:
        for handle in go_on:
            await handle.evaluate("(goOn) => goOn()")


async def part_of(page: Page, element: Locator) -> Region:
    """The part of the viewport that a picture of the element has just been taken of."""
    width, height = await page.evaluate("[innerWidth, innerHeight]")
    if not (box := await element.bounding_box()) or not box["width"] * box["height"]:
        raise NotYet("the element is not visible")
    return Region(
        box["x"] / width, box["y"] / height, (box["x"] + box["width"]) / width, (box["y"] + box["height"]) / height
    )


async def _clipped(
    page: Page, session: CDPSession, element: Locator | None, masks: Sequence[Locator], zoom: float, scale: float
) -> bytes:
    if element:
        await element.scroll_into_view_if_needed()
    window = await page.evaluate(
        "document.fonts.ready.then(() => ({x: 0, y: 0, width: innerWidth, height: innerHeight}))"
    )
    if not (box := await element.bounding_box() if element else window) or not box["width"] * box["height"]:
        raise NotYet("the element is not visible")
    view = (await session.send("Page.getLayoutMetrics"))["cssVisualViewport"]
    area = _Area.around(box, view)
    size = (area.right - area.left, area.bottom - area.top)
    clip = {key: value * zoom for key, value in zip(("x", "y", "width", "height"), (*area[:2], *size), strict=True)}
    beyond = box["width"] > window["width"] or box["height"] > window["height"]
    taken = await session.send(
        "Page.captureScreenshot", {"clip": clip | {"scale": scale}, "captureBeyondViewport": beyond}
    )
    png = base64.b64decode(taken["data"])
    boxes = [await one.bounding_box() for mask in masks for one in await mask.all()]
    return _masked(png, area, [_Area.around(box, view) for box in boxes if box]) if boxes else png


def _masked(png: bytes, area: _Area, masks: list[_Area]) -> bytes:
    from PIL import Image

    image = Image.open(io.BytesIO(png)).convert("RGB")
    for mask in masks:
        image.paste(
            _MASK_COLOUR, (mask.left - area.left, mask.top - area.top, mask.right - area.left, mask.bottom - area.top)
        )
    image.save(painted := io.BytesIO(), "PNG")
    return painted.getvalue()


def overlaid(png: Covered, width: float | None, views: Sequence[tuple[dict[str, Any], Covered | None]]) -> Covered:
    """`width` is the page's, in the CSS pixels in which the views are placed. One with no page yet is white."""
    from PIL import Image

    image = Image.open(io.BytesIO(png)).convert("RGB")
    scale, areas = image.width / (width or image.width), list(png.areas)
    for view, its in views:
        left, top, right, bottom = (round(view[side] * scale) for side in ("left", "top", "right", "bottom"))
        over = Image.open(io.BytesIO(its)).convert("RGBA") if its else Image.new("RGBA", (1, 1), "white")
        across, down = (right - left) / over.width, (bottom - top) / over.height
        areas += [
            (
                left + int(x * across),
                top + int(y * down),
                left + math.ceil(end_x * across),
                top + math.ceil(end_y * down),
            )
            for x, y, end_x, end_y in (its.areas if its else ())
        ]
        image.paste(over := over.resize((right - left, bottom - top)), (left, top), over)
    image.save(joined := io.BytesIO(), "PNG", compress_level=1)
    whole = Covered(joined.getvalue())
    whole.areas, whole.is_blank = areas, png.is_blank and all(its and its.is_blank for _, its in views)
    return whole


def is_all_masked(png: bytes) -> bool:
    from PIL import Image, ImageColor

    image = Image.open(io.BytesIO(png)).convert("RGB")
    return image.getcolors(1) == [(image.width * image.height, ImageColor.getrgb(_MASK_COLOUR))]
