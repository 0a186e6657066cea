"""Upload, drop and paste"""

import asyncio
import base64
import mimetypes
import os
from typing import Any

from pydantic import Field

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import Spec, Text, Texts
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import step
from e2eplan.steps.core.waiting import bounded
from e2eplan.steps.files.paths import existing_input
from e2eplan.steps.targets.on_element import OnElement, position_in, timeout_ms
from e2eplan.steps.targets.reading import locate_one
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.verbs.keys import Keys
from e2eplan.steps.verbs.pointer import point_in
from e2eplan.steps.verbs.screens import InWindowOrOnScreen

_CHOOSERS = "steps/verbs/choosers"
_INPUT = "(it) => ({ accept: (it.control ?? it).accept, isDisabled: (it.control ?? it).matches(':disabled') })"


def _is_offered(name: str, accepted: str) -> bool:
    """`accepted` is an entry of `accept`. Systems differ in the types that they know, so a doubt is in its favour."""
    if accepted.startswith("."):
        return name.endswith(accepted)
    (family, _, subtype), known = accepted.partition("/"), mimetypes.guess_type(name)[0]
    if subtype == "*":
        its = (known or family).partition("/")[0]
        return family in (its, "*") or {family, its} == {"audio", "video"}
    suffixes = mimetypes.guess_all_extensions(accepted)
    return not suffixes or name.endswith((*suffixes, f".{subtype}"))


class WithFiles(OnElement):
    with_: Texts = Field(alias="with")
    """Files: beside the plan, or else in the workspace."""

    def files(self, context: StepContext) -> list[str]:
        return [str(existing_input(name, self, context)) for name in self.with_]


@step
class Upload(WithFiles):
    """Gives files to a file input, or to the chooser that a click on the element opens."""

    upload: Target
    _is_input: bool = False

    def way(self) -> str:
        return "files" if self._is_input else "pointer"

    def _demand_choosable(self, files: list[str], field: dict[str, Any]) -> None:
        if field["isDisabled"]:
            raise NotYet(f"{self.upload} is disabled")
        entries = [it.strip() for it in field["accept"].lower().split(",") if "/" in it or it.strip().startswith(".")]
        if not entries or ((at := self.at(self.verb)) and at.silences("not-accepted")):
            return
        for file in files:
            if not (os.path.isdir(file) or any(_is_offered(file.lower(), it) for it in entries)):
                cure = "for a person who switches to all files, add the comment `# e2e: ignore[not-accepted] REASON`"
                raise Failure(f"{self.upload} accepts only {field['accept']}, and not {os.path.basename(file)}", [cure])

    async def run(self, context: StepContext) -> None:
        files, found = self.files(context), await locate_one(self.upload, context)
        self._is_input = await found.locator.evaluate("(element) => element.type === 'file'")
        async with self.element(context) as (page, locator):
            if self._is_input or await locator.evaluate("(element) => element.control?.type === 'file'"):
                self._demand_choosable(files, await locator.evaluate(_INPUT))
            if not (opener := (await locator.evaluate_handle(linked("openerOf", _CHOOSERS))).as_element()):
                if dead := await locator.evaluate(linked("deadButtonBy", _CHOOSERS)):
                    raise NotYet(f"{self.upload} is hidden, and nothing listens for a click on {dead} beside it")
                return await locator.set_input_files(files, timeout=timeout_ms(context))
            opening = asyncio.ensure_future(page.wait_for_event("filechooser", timeout=0))
            try:
                await opener.click(timeout=timeout_ms(context))
                unopened = f"{self.upload} was clicked, and no file chooser opened"
                chosen = await bounded(opening, timeout_ms(context) / 1000, lambda: Failure(unopened))
            finally:
                opening.cancel()
            self._demand_choosable(files, await chosen.element.evaluate(_INPUT) | {"isDisabled": False})
            return await chosen.set_files(files)


@step
class Drop(WithFiles):
    """Drops files on the element, as from a file manager."""

    drop: Target

    async def run(self, context: StepContext) -> None:
        data = {"items": [], "files": self.files(context), "dragOperationsMask": 1}
        async with self.element(context) as found:
            await found.locator.hover(position=position_in(self.drop), timeout=timeout_ms(context))
            x, y = await point_in(found, self.drop, context)
            for kind in ("dragEnter", "dragOver", "drop"):
                event = {"type": kind, "x": x, "y": y, "data": data}
                await context.window_app.pages[found.page].send("Input.dispatchDragEvent", event)


class Pasted(Spec):
    """What is pasted. A lone string is text."""

    shorthand = "text"

    text: Text | None = None
    """Plain text."""
    html: Text | None = None
    """Rich text."""
    files: Texts = []
    """Files: beside the plan, or else in the workspace. They come in a `paste` event, not through the clipboard."""


@step
class Paste(InWindowOrOnScreen, Keys):
    """Puts something on the clipboard, and presses the paste key on the element, or else where the focus is."""

    paste: Target | None
    with_: Pasted | None = Field(None, alias="with")
    """Text, or a mapping of `text`, `html` and `files`. Without it, the clipboard is pasted as it is."""
    keys_for_windows = ("paste",)

    async def on_screen(self, context: StepContext) -> None:
        if not self.with_ or self.with_.text is None or self.with_.html or self.with_.files:
            raise Failure("a terminal has no clipboard and takes only text, so give `with: TEXT`")
        await context.screen_app.paste(self.with_.text)

    async def in_window(self, context: StepContext) -> None:
        pasted = self.with_ or Pasted.model_construct()
        paths = [existing_input(name, self, context) for name in pasted.files]
        async with self.element(context, target := self.paste or WHOLE_PAGE) as found:
            await self.focus(found, target, context)
            if paths:
                files = [
                    [path.name, mimetypes.guess_type(path)[0] or "", base64.b64encode(path.read_bytes()).decode()]
                    for path in paths
                ]
                return await found.locator.evaluate(linked("pasteFiles", "steps/verbs/in-page"), files)  # type: ignore[no-any-return]
            if content := {kind: text for kind in ("text", "html") if (text := getattr(pasted, kind)) is not None}:
                await context.window_app.write_clipboard(content)
            await found.page.keyboard.press("ControlOrMeta+V")
            return await self.await_the_clipboard(found, context)
