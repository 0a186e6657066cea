"""What the actions on an element share."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import show_duration
from e2eplan.steps.core.acting import Stalled
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error
from e2eplan.steps.core.step import Action
from e2eplan.steps.targets.target import Found, Target, locate_one

if TYPE_CHECKING:
    from playwright.async_api import Page

_CLOSING_SECONDS = 1.0  # the step before may have closed a modal window, which takes a moment
_OBSTACLE = re.compile(
    r"- +(.*(?:intercepts pointer events|element is (?:not|outside|inert).*|did not find some options|is not enabled))"
)


class OnElement(Action):
    needs = "window"

    @asynccontextmanager
    async def element(self, context: StepContext, target: Target | None = None) -> AsyncIterator[Found]:
        """The one element to act on. Playwright's account of a failure inside is put in the plan's words."""
        target = target or self.argument
        found = await locate_one(target, context)
        try:
            async with minding_modals(self, found.page, context):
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


@asynccontextmanager
async def minding_modals(
    step: Action, page: "Page", context: StepContext, *, menu: bool = False
) -> AsyncIterator[None]:
    """Warns of input that no person could give. It looks before the action, which may itself open a modal window."""
    deadline = time.monotonic() + min(_CLOSING_SECONDS, context.seconds_left / 4)
    while (modal := await context.window_app.windows.modal_over(page, menu=menu)) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    yield
    if modal:
        message = f'`{step.verb}` acted behind the modal window "{modal["title"]}", where a person could not'
        context.warn(message, step.at(step.verb), "behind-modal")


async def click(found: Found, context: StepContext, **options: Any) -> None:
    """Also waits for a navigation that the click begins. Playwright's own wait misses that an app has prevented it."""
    await found.locator.click(no_wait_after=True, **{"timeout": timeout_ms(context), **options})
    try:
        await asyncio.wait_for(context.window_app.pages.await_navigation(found.page), timeout_ms(context) / 1000)
    except TimeoutError:
        raise Stalled("the page did not answer after the click: it is busy, or still navigating") from None


def timeout_ms(context: StepContext) -> float:
    return max(context.seconds_left, 0.25) * 1000


def position_in(target: Target) -> Any:
    return target.offset and {"x": target.offset[0], "y": target.offset[1]}
