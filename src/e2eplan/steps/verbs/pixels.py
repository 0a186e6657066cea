"""Pictures"""

from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe, step
from e2eplan.steps.files.golden import Picture
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.reading import locate_visible
from e2eplan.steps.targets.target import WHOLE_PAGE, Target

if TYPE_CHECKING:
    from playwright.async_api import Locator

_MOST = 0.9
_AXES = (("left", "right", "x", "width"), ("top", "bottom", "y", "height"))


async def _hide_all(masks: list["Locator"], png: bytes, whole_page: "Locator | None") -> bool:
    """A page's body may be smaller than its window, so that masking it leaves some of the background."""
    from e2eplan.apps.browser.pictures.pictures import is_all_masked

    return is_all_masked(png) or bool(whole_page and any([await whole_page.and_(mask).count() for mask in masks]))


async def _view_over(element: "Locator", context: StepContext) -> str | None:
    if not (views := (await context.window_app.windows.sight_of(element.page)).views):
        return None
    await element.evaluate("(it) => it.scrollIntoViewIfNeeded()")
    box: Any = await element.bounding_box()
    for view in views:
        if box and all(view[low] < box[at] + box[size] and box[at] < view[high] for low, high, at, size in _AXES):
            return str(view["name"])
    return None


@step
class Pixels(Probe):
    """Yields a picture of the element, or of the window, to compare with `golden` or `same_as`."""

    pixels: Target | None
    mask: list[Target] = []
    """Elements that are painted over, because they change from run to run."""
    _share: float = 1
    _hides_a_canvas: bool = False
    always_exists = True
    needs = "window"

    async def read(self, context: StepContext) -> Any:
        target = self.pixels or WHOLE_PAGE
        page, locator = await locate_visible(target, context)
        if not target.is_window and (view := await _view_over(locator, context)):
            raise NotYet(f"{target} is covered by {view}, so the picture would be of what nobody sees")
        masks = [(await locate(mask.or_in(target.its_window), context)).locator for mask in self.mask]
        png = await context.window_app.camera.picture(page, None if target.is_window else locator, masks, steady=True)
        if png.is_blank:
            raise NotYet("all that is pictured may show a secret and is painted over, so nothing would be compared")
        may_hide_a_canvas = png.areas and context.window_app.camera.gate.was_told_a_secret
        self._hides_a_canvas = bool(may_hide_a_canvas and await locator.locator("canvas").count())
        is_plain_page = target.is_window and not any(mask.its_frame for mask in self.mask)
        if masks and await _hide_all(masks, png, page.locator("html, body") if is_plain_page else None):
            raise NotYet("`mask` covers all that is pictured, so nothing would be compared")
        self._share = 1 if target.is_window else await locator.evaluate(linked("shareShown", "steps/verbs/in-page"))
        if not self._share:
            raise NotYet(f"{target} is clipped away or off the page, so the picture would be of something else")
        picture = Picture(png)
        picture.areas = png.areas
        return picture

    def held(self, context: StepContext) -> None:
        if self._hides_a_canvas:
            message = "a canvas is painted over and not compared, as a step has given the app a secret"
            context.warn(message, self.at(self.verb), "partial-picture")
        if self._share < _MOST:
            message = f"only {self._share:.0%} of {self.pixels} is in the picture, as the rest is clipped away"
            context.warn(message, self.at(self.verb), "partial-picture")
