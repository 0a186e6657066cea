"""What the actions on an element share."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from e2eplan.apps.browser.slots import through_slots
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import show_duration
from e2eplan.steps.core.acting import Stalled
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error
from e2eplan.steps.core.step import Action
from e2eplan.steps.targets.locators import Found
from e2eplan.steps.targets.reading import locate_visible, read_one
from e2eplan.steps.targets.target import Target

if TYPE_CHECKING:
    from playwright.async_api import Page

_REVEAL_MS = 500
_OBSTACLE = re.compile(
    r"- +(.*(?:intercepts pointer events|element is (?:not|outside|inert).*|did not find some options|is not enabled))"
)


class OnElement(Action):
    needs = "window"

    def way(self) -> str:
        """What a person would act by, as `reach.cjs` names it."""
        return "pointer"

    @asynccontextmanager
    async def element(self, context: StepContext, target: Target | None = None) -> AsyncIterator[Found]:
        """The one element to act on. Playwright's account of a failure inside is put in the plan's words."""
        target = target or self.argument
        found = await reached(target, self.way(), context)
        await context.performer.passing.before_input()
        try:
            yield found
        except Exception as error:
            if not is_playwright_error(error):
                raise
            log = re.sub(r"\x1b\[\d+m", "", str(error))
            if "has been closed" in log:
                if "waiting for" in log and not re.search(r"performing \w+ action|elementHandle\.", log):
                    raise NotYet("the window closed") from None
            elif "strict mode violation" in log:
                raise NotYet(f"several elements match {target}") from None
            elif type(error).__name__ == "TimeoutError":
                raise self._stuck(target, log) from None
            else:
                raise

    def _stuck(self, target: Target, log: str) -> Failure:
        obstacles = _OBSTACLE.findall(log)
        message = f"could not {self.verb} {target} within {show_duration(self.within or self.default_seconds or 0)}"
        if not obstacles:
            return Stalled(message)
        why = obstacles[-1]
        if why.endswith("intercepts pointer events"):
            why = f"it is covered by {why.removesuffix(' intercepts pointer events').removesuffix(' subtree')}"
        return Failure(message, [why.replace("element is", "it is")])


async def reached(target: Target, by: str, context: StepContext) -> Found:
    """The one element, or the label that stands for it. Raises NotYet while a person could not act on it."""
    reach: dict[str, Any] = {}
    if target.is_page:
        found = await locate_visible(target, context)
    else:
        found, reach = await read_one(target, "reach", context, by=by, offset=target.offset)
    await demand_no_modal(found.page, context)
    if reach.get("reveal") is not None:
        from playwright.async_api import Error

        with suppress(Error):  # the next try says whether it has appeared
            await found.locator.locator(through_slots(up=reach["reveal"])).hover(timeout=_REVEAL_MS)
    if (aside := reach.get("aside")) and (box := await found.locator.bounding_box(timeout=timeout_ms(context))):
        await found.page.mouse.move(box["x"] + aside[0], box["y"] + aside[1])
    if reach.get("by_placeholder") and (box := await found.locator.bounding_box(timeout=timeout_ms(context))):
        await found.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    if reach.get("why"):
        raise NotYet(f"{target} is {reach['why']}")
    return Found(found.page, found.locator.locator(through_slots(stand_in=True))) if reach.get("by_label") else found


async def demand_no_modal(page: "Page", context: StepContext, *, menu: bool = False) -> None:
    if modal := await context.window_app.windows.modal_over(page, menu=menu):
        title = modal["title"]
        raise NotYet(f'the modal window "{title}" takes all input; close it first, or act in it with `window`')


def timeout_ms(context: StepContext) -> float:
    return max(context.seconds_left, 0.25) * 1000


def position_in(target: Target) -> Any:
    return target.offset and {"x": target.offset[0], "y": target.offset[1]}
