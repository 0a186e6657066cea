"""Page"""

import json
from typing import Any, Literal
from urllib.parse import urljoin

from pydantic import Field

from e2eplan.apps.scripts import script
from e2eplan.apps.spec import WindowMatch
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.picks import Missing
from e2eplan.base.spec import Text
from e2eplan.steps.base import Action, Nothing, Query, Step, step
from e2eplan.steps.context import StepContext
from e2eplan.steps.targets import Target, locate_one


class InWindow(Step):
    needs = "window"

    window: WindowMatch | None = None
    """Which window. The default is the main one."""


class JavaScript(InWindow):
    process: Literal["renderer", "main"] = "renderer"
    """`main` runs it in Electron's main process, with `electron` and `require` in scope."""

    @property
    def source(self) -> str:
        text = str(self.argument).strip()
        return f"({text})" if text.startswith("{") and text.endswith("}") and ";" not in text else text

    async def evaluate(self, context: StepContext) -> Any:
        if self.process == "main":
            return await context.window_app.in_main(self.source)
        reply = await (await context.window_app.page(self.window)).evaluate(script("evaluate"), self.source)
        return Missing(reply["why"]) if reply["json"] is None else json.loads(reply["json"])


@step
class Goto(InWindow, Action):
    """Loads an address, which may be relative to the current one."""

    goto: Text

    async def run(self, context: StepContext) -> None:
        page = await context.window_app.page(self.window)
        await page.goto(urljoin(page.url, self.goto), timeout=context.seconds_left * 1000 + 1)


@step
class Reload(InWindow, Action):
    """Reloads the page."""

    reload: Nothing

    async def run(self, context: StepContext) -> None:
        await (await context.window_app.page(self.window)).reload(timeout=context.seconds_left * 1000 + 1)


@step
class Eval(JavaScript, Query):
    """Runs JavaScript once, and yields its result. To wait for a value, use `state`."""

    eval: Text

    async def run(self, context: StepContext) -> Any:
        if self.process != "main":
            await context.window_app.page(self.window)  # the only part that may be waited for
        try:
            return await self.evaluate(context)
        except NotYet as failure:
            raise Failure(failure.message, failure.details) from None


@step
class Screenshot(InWindow, Action):
    """Saves a picture under this name in the evidence. It asserts nothing: for that, use `pixels`."""

    screenshot: Text | None
    at_: Target | None = Field(None, alias="at")
    """An element to picture. The default is the whole window."""

    async def run(self, context: StepContext) -> None:
        timeout = context.seconds_left * 1000 + 1
        if self.at_ and not self.at_.is_page:
            png = await (await locate_one(self.at_, context)).locator.screenshot(timeout=timeout)
        else:
            page = await context.window_app.page(self.at_.window if self.at_ else self.window)
            png = await context.window_app.picture(page)
        context.save_image(self.screenshot or "screenshot", png)
