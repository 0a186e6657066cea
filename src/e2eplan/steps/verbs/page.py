"""Page"""

import json
import re
from typing import TYPE_CHECKING, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from e2eplan.apps.browser import evaluation
from e2eplan.apps.core.spec import WindowMatch
from e2eplan.base.errors import Failure, NotYet, Unreadable
from e2eplan.base.spec import Text
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Bare, Nothing, Query, Step, step
from e2eplan.steps.targets.on_element import timeout_ms
from e2eplan.steps.targets.reading import locate_one, locate_visible
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.verbs.screens import InWindowOrOnScreen

if TYPE_CHECKING:
    from playwright.async_api import Frame, Page


class InWindow(Step):
    needs = "window"

    window: WindowMatch | None = None
    """Which window. The default is the main one."""


class JavaScript(InWindow):
    process: Literal["renderer", "main"] = "renderer"
    """`main` runs it in Electron's main process, with `electron` and `require` in scope."""
    frame: Target | None = None
    """The `<iframe>` to run it in. There, statements that `await` yield only what they `return`."""
    at_: Target | None = Field(None, alias="at")
    """An element, which is then in scope as `element`. Statements that `await` yield only what they `return`."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.process == "main" and (self.frame or self.at_):
            raise ValueError(f"the main process has no `{(key := 'frame' if self.frame else 'at')}`", key)
        if self.frame and self.at_:
            raise ValueError("with `at`, the `frame` goes into its target", "frame")
        return self

    async def place(self, context: StepContext) -> "Page | Frame":
        """Raises NotYet until it is there."""
        if self.at_:
            return (await locate_one(self.at_.or_in(self.window), context)).page
        if self.frame is None:
            return await context.window_app.page(self.window)
        holder = (await locate_one(self.frame.or_in(self.window), context)).locator
        frame = await (await holder.element_handle(timeout=timeout_ms(context))).content_frame()
        if frame is None:
            raise Failure(f"{self.frame} is no `<iframe>`", at=self.at("frame"))
        # A new frame holds an empty document until its own arrives.
        blank = await holder.evaluate("(it) => it.hasAttribute('srcdoc') || !/^(about:blank)?$/.test(it.src)")
        if (blank and frame.url in ("", "about:blank")) or await frame.evaluate("document.readyState") == "loading":
            raise Unreadable(f"the frame {self.frame} is still loading")
        return frame

    @property
    def source(self) -> str:
        text = str(self.argument).strip()
        return f"({text})" if text.startswith("{") and text.endswith("}") and ";" not in text else text

    async def evaluate(self, context: StepContext) -> Any:
        app = context.window_app
        if self.process == "main":
            main = context.electron_app("`process: main`").main
            reply = await evaluation.in_main(main.evaluate, main.send, self.source)
        elif self.at_:
            found = await locate_one(self.at_.or_in(self.window), context)
            reply = await evaluation.on_element(found.locator, self.source)
        else:
            reply = await evaluation.in_page(app.pages, await self.place(context), self.source)
        return Missing(reply["why"]) if reply["json"] is None else json.loads(reply["json"])


class LeavingThePage(InWindow, Action):
    def awaits_rest(self, context: StepContext) -> bool:
        return True


@step
class Goto(LeavingThePage):
    """Loads an address, which may be relative to the current one."""

    goto: Text

    async def run(self, context: StepContext) -> None:
        page = await context.window_app.page(self.window)
        url = self.goto
        if not urlsplit(url).scheme:  # resolved by the page, which knows the app's own schemes
            url = await page.evaluate("([to, base]) => new URL(to, base).href", [url, page.url])
        await page.goto(url, timeout=timeout_ms(context))


@step
class Reload(LeavingThePage):
    """Reloads the page."""

    reload: Nothing

    async def run(self, context: StepContext) -> None:
        await (await context.window_app.page(self.window)).reload(timeout=timeout_ms(context))


@step
class Media(InWindow, Action):
    """With `print`, shows the page in its styles for printing. `screen` ends that."""

    media: Literal["print", "screen"]

    async def run(self, context: StepContext) -> None:
        page = await (app := context.window_app).page(self.window)
        # Playwright's own way would also set the colour scheme.
        await app.pages[page].send("Emulation.setEmulatedMedia", {"media": self.media})


@step
class Eval(JavaScript, Query):
    """Runs JavaScript once, `await` included, and yields its last value. To wait for a value, use `state`."""

    eval: Text

    def without_matcher(self, value: Any) -> Bare:
        if re.search(r"\b(throw|assert)\b", self.eval):
            return Bare.HOLDS
        return Bare.DOUBTFUL if isinstance(value, Missing) else Bare.PROVES_NOTHING  # it may call what throws

    async def run(self, context: StepContext) -> Any:
        if self.process != "main":
            await self.place(context)  # the only part that may be waited for
        try:
            return await self.evaluate(context)
        except NotYet as failure:
            raise Failure(failure.message, failure.details) from None


@step
class Screenshot(InWindowOrOnScreen, InWindow):
    """Saves a picture under this name in the evidence. It asserts nothing: for that, use `pixels`."""

    screenshot: Text | None
    at_: Target | None = Field(None, alias="at")
    """An element to picture. The default is the whole window."""
    keys_for_windows = ("at", "window")

    async def on_screen(self, context: StepContext) -> None:
        context.save_image(self.screenshot or "screenshot", context.screen_app.picture())

    async def in_window(self, context: StepContext) -> None:
        target = (self.at_ or WHOLE_PAGE).or_in(self.window)
        if target.is_window:
            png = await context.window_app.camera.picture(await context.window_app.page(target.window))
        else:
            png = await context.window_app.camera.picture(*await locate_visible(target, context))
        context.save_image(self.screenshot or "screenshot", png)
