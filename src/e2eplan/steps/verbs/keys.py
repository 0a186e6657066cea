"""Fields and keys"""

import re
from typing import TYPE_CHECKING, Any

from pydantic import Field

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import Text, Texts
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import suppress_page_gone
from e2eplan.steps.core.step import step
from e2eplan.steps.core.waiting import Pace
from e2eplan.steps.targets.locators import Found
from e2eplan.steps.targets.on_element import OnElement, position_in, timeout_ms
from e2eplan.steps.targets.pointing import click
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.verbs.fields import Control
from e2eplan.steps.verbs.filling import Filling
from e2eplan.steps.verbs.keyboard import is_composing, leave_composing, press_in_a_composition, type_text
from e2eplan.steps.verbs.screens import InWindowOrOnScreen

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle

_ARROWS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
_KEYS = (
    *("Alt", "Control", "ControlOrMeta", "Meta", "Shift", "Enter", "Escape", "Tab", "Backspace", "Delete", "Insert"),
    *("Space", "Home", "End", "PageUp", "PageDown", *_ARROWS, *(f"F{number}" for number in range(1, 13))),
)
# Playwright's names in any letter case, and those of Electron's accelerators.
_KEY_NAMES = {
    **{name.lower(): name for name in _KEYS},
    **{name.removeprefix("Arrow").lower(): name for name in _ARROWS},
    **dict.fromkeys(("cmd", "command", "super"), "Meta"),
    **dict.fromkeys(("cmdorctrl", "commandorcontrol"), "ControlOrMeta"),
    "ctrl": "Control",
    "option": "Alt",
    "esc": "Escape",
    "return": "Enter",
    "plus": "+",
}


def key_name(key: Any) -> Any:
    return _KEY_NAMES.get(key.lower(), key) if isinstance(key, str) else key


def chord_of(written: str) -> str:
    *held, last = map(key_name, written.split("+"))
    if held and re.fullmatch("[A-Za-z]", last):
        last = f"Key{last.upper()}"  # as on a keyboard, Shift decides its case; Playwright would send it as written
    return "+".join([*held, last])


async def _tick_of(box: "ElementHandle") -> Any:
    """`on`, `off` or `mixed`. None if it has gone, or cannot be checked."""
    return await box.evaluate(linked("(box) => box.isConnected ? readTick(box) : null", "steps/targets/read"))


async def _why_focus_is_unseen(found: Found, context: StepContext) -> Any:
    return await context.window_app.pages.call_directly(
        found.page, linked("whyFocusIsUnseen", "steps/targets/controls")
    )


class ByKeys(OnElement):
    def way(self) -> str:
        return "keys"


@step
class Fill(ByKeys):
    """Replaces what a field or an editor holds. It fails if the app swallows or mangles that text when it is typed."""

    fill: Target
    with_: Text = Field(alias="with")
    """The new text."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await Filling(Control(found, self.fill, context), self.with_).run()


class Keys(ByKeys):
    async def focus(self, found: Found, target: Target, context: StepContext) -> None:
        """Keys go wherever the focus is, so the element must be one that a person could type into."""
        await context.window_app.windows.lead_keys_to(found.page)
        if not target.is_page:
            if not await found.locator.is_enabled(timeout=timeout_ms(context)):
                raise NotYet(f"{target} is disabled")
            await found.locator.evaluate(linked("focusOn", "steps/verbs/fields"), timeout=timeout_ms(context))

    async def press_at(self, target: Target | None, chord: str, context: StepContext) -> None:
        """With no target, a modal window takes the keys in the main one's place."""
        windows = context.window_app.windows
        if not target and (modal := await windows.modal_over(await context.window_app.page())):
            if (page := windows.page_with(modal["id"])) is None:
                raise NotYet(f'the modal window "{modal["title"]}" takes the keys, and has no page yet')
            with suppress_page_gone():  # the keys may close it
                await windows.press(page, chord)
            return
        async with self.element(context, target or WHOLE_PAGE) as found:
            await self.focus(found, target or WHOLE_PAGE, context)
            if "+" not in chord and await is_composing(found.page, context):
                await press_in_a_composition(found.page, chord, context)
                return
            await windows.press(found.page, chord)
            await self.await_the_clipboard(found, context)

    async def await_the_clipboard(self, found: Found, context: StepContext) -> None:
        """The next step must not overtake a copy or a paste that the keys have begun."""
        if clipboard := context.window_app.events.clipboard:
            await clipboard.catch_up(found.page)


@step
class Type(InWindowOrOnScreen, Keys):
    """Types key by key, after what the field holds. With no value, it types wherever the focus is."""

    type: Target | None
    with_: Text = Field(alias="with")
    """The text to type. What has no key, such as Chinese, goes through an input method's composition."""
    composing: bool = False
    """Leaves the text in the composition, until the next `type` commits its own text in that place."""
    keys_for_windows = ("type", "composing")

    async def on_screen(self, context: StepContext) -> None:
        await context.screen_app.type(self.with_)

    async def in_window(self, context: StepContext) -> None:
        target = self.type or WHOLE_PAGE
        async with self.element(context, target) as found:
            if target.is_page:
                await self.focus(found, target, context)
            else:
                await Control(found, target, context).enter_at_the_end()
            why = target.is_page and await _why_focus_is_unseen(found, context)
            await (leave_composing if self.composing else type_text)(found, self.with_, context)
            pace = Pace(context.changes)
            while why and (why := await _why_focus_is_unseen(found, context)):  # it may be opening, or open at a key
                if context.seconds_left <= 0:
                    raise Failure(f"the keys went into a field that is not visible: it is {why}")
                await pace.next_try(context.seconds_left)


@step
class Press(InWindowOrOnScreen, Keys):
    """Presses a key or a chord, such as `Enter` or `ControlOrMeta+A`.

    In Electron it goes to `before-input-event`, the page and then the menu's accelerators, until one of them takes it.
    """

    press: Text
    at_: Target | None = Field(None, alias="at")
    """The element that gets the focus first. The default is wherever the focus is."""
    keys_for_windows = ("at",)

    async def on_screen(self, context: StepContext) -> None:
        *held, key = map(key_name, re.split(r"\+(?!$)", self.press))
        await context.screen_app.press(held, key)

    async def in_window(self, context: StepContext) -> None:
        await self.press_at(self.at_, chord_of(self.press), context)


@step
class Check(OnElement):
    """Turns a check box, radio button or switch on, whatever it was. It clicks only if it must."""

    check: Target
    with_: bool = Field(True, alias="with")
    """False turns it off."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            # The element itself is followed, as the click may change what the target finds.
            box = await found.locator.element_handle(timeout=timeout_ms(context))
            wanted = "on" if self.with_ else "off"
            if (was := await _tick_of(box)) is None:
                raise NotYet(f"{self.check} is nothing that can be checked")
            if was == wanted:
                return
            await click(found, self.check, context)
            pace = Pace(context.changes)
            with suppress_page_gone():
                while (now := await _tick_of(box)) not in (wanted, None):
                    if was == "mixed" and now != was:  # the first click took it to the other end
                        was = now
                        await box.click(position=position_in(self.check), timeout=timeout_ms(context))
                    elif context.seconds_left <= 0:
                        raise Failure(f"{self.check} was clicked, and is {'still' if now == was else 'now'} {now}")
                    else:
                        await pace.next_try(context.seconds_left)


@step
class Select(ByKeys):
    """Chooses in a `<select>`."""

    select: Target
    with_: Texts = Field(alias="with")
    """The label or value of an option, or a list of them."""

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await Control(found, self.select, context).enter()
            ask = linked("([list], wanted) => list ? choiceIn(list, wanted) : {}", "steps/verbs/fields")
            choice = await found.locator.evaluate_all(ask, self.with_)
            if "why" in choice:
                raise NotYet(f"{self.select} {choice['why']}")
            if "places" not in choice:  # Playwright waits for them, or says what is wrong
                await found.locator.select_option(self.with_, timeout=timeout_ms(context))
            elif not choice["isMade"]:  # a page hears nothing when a person chooses what is chosen
                await found.locator.select_option(index=choice["places"], timeout=timeout_ms(context))
