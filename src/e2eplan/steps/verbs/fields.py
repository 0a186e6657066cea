"""Entering a field or an editor as a person would, and finding out whether the app lets them type there."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure, NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import Found
from e2eplan.steps.targets.on_element import timeout_ms
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.keyboard import compose, press_without_text, type_text

_SCRIPTS = ("steps/verbs/fields", "steps/targets/reach")
_OPENING_SECONDS = 0.5  # for which a dialog that is opening may take no pointer
_DRAWING_SECONDS = 0.25


@dataclass
class TextField:
    """The element that `reached` has just found."""

    found: Found
    target: Target
    context: StepContext

    async def _ask(self, function: str) -> Any:
        """Calls a function of `fields.cjs` on the element, in the quickest way."""
        if not self.target.its_frame and not self.target.is_page:
            direct = linked(f"() => {function}(reachedElement())", *_SCRIPTS)
            if (answer := await self.context.window_app.pages.call_directly(self.found.page, direct)) is not None:
                return answer
        return await self.found.locator.evaluate(linked(function, *_SCRIPTS), timeout=timeout_ms(self.context))

    async def _comes_true(self, seconds: float, *keys: str) -> bool:
        deadline = time.monotonic() + min(seconds, self.context.seconds_left)
        while not any(map((await self._ask("describeField")).get, keys)):
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.02)
        return True

    async def enter(self) -> dict[str, Any]:
        """Gives it the focus, and returns what `describeField` said of it before."""
        await self.context.window_app.windows.lead_keys_to(self.found.page)
        field: dict[str, Any] = await self._ask("enterField")
        if field["isLocked"]:
            raise NotYet(f"{self.target} is read-only")
        if field["hasFocus"] or field["isClickable"] or not field["isEnabled"]:
            return field
        why = f"{self.target} has `pointer-events: none`"
        if not field["mayBeClickedThrough"]:
            raise NotYet(f"{why}, so a click cannot give it the focus")
        if not await self._comes_true(_OPENING_SECONDS, "isClickable", "hasFocus"):
            await self.found.locator.click(force=True, timeout=timeout_ms(self.context))  # on what lies behind it
            if not await self._comes_true(self.context.seconds_left, "isClickable", "hasFocus"):
                raise Failure(f"{why}, and a click there did not give it the focus")
        await self._ask("enterField")
        return field

    async def enter_at_the_end(self) -> None:
        """The caret stays where it is in a field that has the focus."""
        if not (field := await self.enter())["isEnabled"]:
            raise NotYet(f"{self.target} is disabled")
        if field["hasFocus"]:
            return
        if field["selectsByKeys"]:
            await self.found.page.keyboard.press("Meta+ArrowDown" if field["isOnAMac"] else "Control+End")
        else:
            await self._ask("caretToEnd")

    async def fill(self, text: str) -> None:
        if not (field := await self.enter())["isEnabled"]:
            raise NotYet(f"{self.target} is disabled")
        pages, page = self.context.window_app.pages, self.found.page
        if is_tried := field["kind"] in ("field", "editable"):
            # The text goes in as one piece, so its keys are tried first, with no text.
            await self._ask("watchKeys")
            await press_without_text(pages.link_to(page), text)
        if is_tried and await self._ask("swallowedKeys"):
            await self._fill_by_keys(text)
        elif field["kind"] in ("drawn", "editable"):
            await self._fill_editor(text, field)
        else:
            await self.found.locator.fill(text, timeout=timeout_ms(self.context))
        if field["kind"] == "field" and len(text) > 1 and not self.target.its_frame:
            dropped = await pages.call_directly(page, linked("hasDroppedTheFocus", *_SCRIPTS))
            if dropped and await self.found.locator.evaluate_all("(all) => all.map((it) => it.value)") == [text]:
                why = "so a person could type only one character at a time"
                raise Failure(f"the app replaces {self.target} at each change and loses the focus, {why}")

    async def _fill_editor(self, text: str, field: dict[str, Any]) -> None:
        before, keyboard = await self._ask("heldBy"), self.found.page.keyboard
        # After a click, a hidden text area holds only what is selected, and Playwright's suites count on that.
        if not (text and field["isAtAClickedCaret"]):
            await (keyboard.press("ControlOrMeta+A") if field["selectsByKeys"] else self._ask("selectAll"))
        if "\n" in text and field["kind"] == "drawn":  # it indents what is typed, but not what replaces a composition
            await compose(self.found.page, " ", self.context)
        await (keyboard.insert_text(text) if text else keyboard.press("Delete"))
        deadline = time.monotonic() + max(self.context.seconds_left, _DRAWING_SECONDS)
        while (held := await self._ask("heldBy")) == before and before.strip() != text.strip():
            if time.monotonic() >= deadline:
                raise Failure(f"{self.target} did not take the text, and holds what it did before; is it read-only?")
        if len(text) == 1 and len(held) == 2 and held[0] == text:  # it has closed a bracket
            await keyboard.press("Delete")

    async def _fill_by_keys(self, text: str) -> None:
        """An app may prevent a key for a good reason, as a mask does, so what counts is what the typing leaves."""
        await self.found.page.keyboard.press("ControlOrMeta+A")
        await self._ask("watchKeys")
        for number, line in enumerate(text.split("\n")):
            if number:
                await self.found.page.keyboard.insert_text("\n")  # Enter might send it
            await type_text(self.found, line, self.context)
        swallowed, held = await self._ask("swallowedKeys"), iter((await self._ask("heldBy")).casefold())
        if swallowed and not all(character in held for character in text.casefold()):
            key = "a key" if self.context.redacted(text) != text else f"the key `{swallowed[0].strip() or 'Space'}`"
            cure = "if the app is meant to refuse it, use `type`, and claim what the field then holds"
            raise Failure(f"the app swallows {key}, so a person could not type this into {self.target}", [cure])
