"""Pointer and keys"""

import base64
import mimetypes
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import Spec, Text, Texts, show_duration
from e2eplan.steps.base import Action, as_list, step
from e2eplan.steps.context import StepContext
from e2eplan.steps.paths import existing_input
from e2eplan.steps.targets import WHOLE_PAGE, Found, Target, locate_one
from e2eplan.steps.waiting import is_playwright_error

_KEY_NAMES = {
    **{name.lower(): name for name in ("Alt", "Control", "ControlOrMeta", "Meta", "Shift", "Enter", "Escape", "Tab")},
    **{name.lower(): name for name in ("Backspace", "Delete", "Space", "Home", "End", "PageUp", "PageDown")},
    **{way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
    "ctrl": "Control",
    "cmd": "Meta",
    "esc": "Escape",
    "cmdorctrl": "ControlOrMeta",
}
_OBSTACLE = re.compile(r"- (.*(?:intercepts pointer events|element is (?:not|outside) .*|did not find some options))")
_PASTE_FILES = """(element, files) => {
  const clipboardData = new DataTransfer();
  for (const { name, type, data } of files) {
    clipboardData.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name, { type }));
  }
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  element.dispatchEvent(new ClipboardEvent('paste', init));
}"""


def _key_name(key: Any) -> Any:
    return _KEY_NAMES.get(key.lower(), key) if isinstance(key, str) else key


Modifiers = Annotated[
    list[Literal["Alt", "Control", "ControlOrMeta", "Meta", "Shift"]],
    BeforeValidator(lambda keys: [_key_name(key) for key in as_list(keys)], json_schema_input_type=str | list[str]),
]


class OnElement(Action):
    needs = "window"

    @asynccontextmanager
    async def element(self, context: StepContext, target: Target | None = None) -> AsyncIterator[Found]:
        """The one element to act on. Playwright's account of a failure inside is put in the plan's words."""
        target = target or self.argument
        found = await locate_one(target, context)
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
        why = obstacles[-1] if obstacles else "the page does not respond; the app may be frozen"
        if why.endswith("intercepts pointer events"):
            why = f"it is covered by {why.removesuffix(' intercepts pointer events').removesuffix(' subtree')}"
        limit = show_duration(self.within or self.default_seconds or 0)
        return Failure(f"could not {self.verb} {target} within {limit}", [why.replace("element is", "it is")])


def _timeout(context: StepContext) -> float:
    return max(context.seconds_left, 0.25) * 1000


def _position(target: Target) -> Any:
    return target.offset and {"x": target.offset[0], "y": target.offset[1]}


async def _point(found: Found, target: Target, context: StepContext) -> tuple[float, float]:
    if (box := await found.locator.bounding_box(timeout=_timeout(context))) is None:
        raise Failure(f"{target} is not visible")
    if target.offset:
        return box["x"] + target.offset[0], box["y"] + target.offset[1]
    # The middle of the part that is in the window, which is where Playwright puts the pointer.
    width, height = await found.page.evaluate("[innerWidth, innerHeight]")
    left, right = max(box["x"], 0), min(box["x"] + box["width"], width)
    top, bottom = max(box["y"], 0), min(box["y"] + box["height"], height)
    return (left + right) / 2, (top + bottom) / 2


class Pointing(OnElement):
    modifiers: Modifiers = []
    """Keys that are held meanwhile: `Alt`, `Control`, `ControlOrMeta`, `Meta`, `Shift`."""

    def aim(self, context: StepContext) -> dict[str, Any]:
        return {"position": _position(self.argument), "modifiers": self.modifiers, "timeout": _timeout(context)}

    @asynccontextmanager
    async def pointing(self, context: StepContext) -> AsyncIterator[Found]:
        """With the pointer on the element and the modifiers down."""
        async with self.element(context) as found:
            await found.locator.hover(position=_position(self.argument), timeout=_timeout(context))
            for key in self.modifiers:
                await found.page.keyboard.down(key)
            yield found
            for key in self.modifiers:
                await found.page.keyboard.up(key)


class Pressing(Pointing):
    button: Literal["left", "right", "middle"] = "left"
    """Which button of the mouse."""
    clicks: int = Field(1, ge=1, le=10)
    """2 makes it a double click."""


@step
class Click(Pressing):
    """Clicks with real input, once the element is visible, still, enabled and not covered."""

    click: Target

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await found.locator.click(button=self.button, click_count=self.clicks, **self.aim(context))


@step
class Hover(Pointing):
    """Moves the pointer onto the element."""

    hover: Target

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await found.locator.hover(**self.aim(context))


@step
class Fill(OnElement):
    """Replaces what a field holds."""

    fill: Target
    with_: Text = Field(alias="with")
    """The new text."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await found.locator.fill(self.with_, timeout=_timeout(context))


class Keys(OnElement):
    async def focus(self, found: Found, target: Target, context: StepContext) -> None:
        """Keys go wherever the focus is, so the element must be one that a person could type into."""
        if not target.is_page:
            await found.locator.wait_for(timeout=_timeout(context))
            if not await found.locator.is_enabled(timeout=_timeout(context)):
                raise NotYet(f"{target} is disabled")
            await found.locator.focus(timeout=_timeout(context))


@step
class Type(Keys):
    """Types key by key, after what the field holds."""

    type: Target
    with_: Text = Field(alias="with")
    """The text to type."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            had_focus = await found.locator.evaluate("(element) => element.matches(':focus-within')")
            await self.focus(found, self.type, context)
            if not had_focus and not self.type.is_page:
                await found.locator.evaluate(_CARET_TO_END)
            await found.page.keyboard.type(self.with_)


_CARET_TO_END = """(element) => {
  if (element.isContentEditable) getSelection().collapse(element, element.childNodes.length);
  else if (typeof element.selectionStart === 'number') element.selectionStart = element.value.length;
}"""


@step
class Press(Keys):
    """Presses a key or a chord, such as `Enter` or `ControlOrMeta+A`."""

    press: Text
    at_: Target | None = Field(None, alias="at")
    """The element that gets the focus first. The default is wherever the focus is."""

    async def run(self, context: StepContext) -> None:
        target = self.at_ or WHOLE_PAGE
        async with self.element(context, target) as found:
            await self.focus(found, target, context)
            await found.page.keyboard.press("+".join(map(_key_name, self.press.split("+"))))


@step
class Select(OnElement):
    """Chooses in a `<select>`."""

    select: Target
    with_: Texts = Field(alias="with")
    """The label or value of an option, or a list of them."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await found.locator.select_option(self.with_, timeout=_timeout(context))


@step
class Drag(Pressing):
    """Presses on the element, moves and lets go: to reorder, to select text or to move a splitter."""

    drag: Target
    to: Target | None = None
    """The element to let go on."""
    by: tuple[float, float] | None = None
    """Or how far to move: `[x, y]` in pixels."""

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if (self.to is None) == (self.by is None):
            raise ValueError("`drag` takes either `to` or `by`")
        return self

    async def run(self, context: StepContext) -> None:
        to = self.to and self.to.model_copy(update={"window": self.to.its_window or self.drag.its_window})
        end = await locate_one(to, context) if to else None
        async with self.pointing(context) as found:
            mouse = found.page.mouse
            x, y = await _point(found, self.drag, context)
            await mouse.down(button=self.button, click_count=self.clicks)
            if end and to:
                await end.locator.scroll_into_view_if_needed(timeout=_timeout(context))
                x, y = await _point(end, to, context)
            elif self.by:
                x, y = x + self.by[0], y + self.by[1]
            await mouse.move(x, y, steps=5)
            await mouse.move(x, y)  # a drop target must see `dragover` after `dragenter`
            await mouse.up(button=self.button, click_count=self.clicks)


@step
class Scroll(Pointing):
    """Brings the element into view; with `by`, turns the wheel over it."""

    scroll: Target | None
    by: tuple[float, float] | None = None
    """How far: `[x, y]` in pixels."""

    @property
    def argument(self) -> Target:
        return self.scroll or WHOLE_PAGE

    async def run(self, context: StepContext) -> None:
        if self.by is None:
            async with self.element(context) as found:
                await found.locator.scroll_into_view_if_needed(timeout=_timeout(context))
        else:
            async with self.pointing(context) as found:
                await found.page.mouse.wheel(*self.by)


class WithFiles(OnElement):
    with_: Texts = Field(alias="with")
    """Files: beside the plan, or else in the workspace."""

    def files(self, context: StepContext) -> list[str]:
        return [str(existing_input(name, self, context)) for name in self.with_]


@step
class Upload(WithFiles):
    """Gives files to a file input, or to the chooser that a click on the element opens."""

    upload: Target

    async def run(self, context: StepContext) -> None:
        files = self.files(context)
        async with self.element(context) as (page, locator):
            if await locator.evaluate("(element) => (element.control ?? element).type === 'file'"):
                return await locator.set_input_files(files, timeout=_timeout(context))
            async with page.expect_file_chooser(timeout=_timeout(context)) as chooser:
                await locator.click(timeout=_timeout(context))
            return await (await chooser.value).set_files(files)


@step
class Drop(WithFiles):
    """Drops files on the element, as from a file manager."""

    drop: Target

    async def run(self, context: StepContext) -> None:
        data = {"items": [], "files": self.files(context), "dragOperationsMask": 1}
        async with self.element(context) as found:
            await found.locator.hover(position=_position(self.drop), timeout=_timeout(context))
            x, y = await _point(found, self.drop, context)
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
class Paste(Keys):
    """Puts something on the clipboard, and presses the paste key on the element."""

    paste: Target
    with_: Pasted | None = Field(None, alias="with")
    """Text, or a mapping of `text`, `html` and `files`. Without it, the clipboard is pasted as it is."""

    async def run(self, context: StepContext) -> None:
        pasted = self.with_ or Pasted.model_construct()
        paths = [existing_input(name, self, context) for name in pasted.files]
        async with self.element(context) as found:
            await self.focus(found, self.paste, context)
            if paths:
                files = [
                    {"name": path.name, "type": mimetypes.guess_type(path)[0] or "", "data": data}
                    for path in paths
                    for data in [base64.b64encode(path.read_bytes()).decode()]
                ]
                return await found.locator.evaluate(_PASTE_FILES, files)  # type: ignore[no-any-return]
            if content := {kind: text for kind in ("text", "html") if (text := getattr(pasted, kind)) is not None}:
                await context.window_app.write_clipboard(content)
            return await found.page.keyboard.press("ControlOrMeta+V")
