"""Replaces the text of a field or an editor, and finds out whether a person could have typed it.

Real keys are slow, and set off what a plan does not mean, such as an editor's closing brackets. So the text is pasted,
in a way that shows the signs of an app that mangles typing. Only after such a sign is it typed, and that decides.
"""

import re
import time
from dataclasses import dataclass
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.steps.targets.on_element import timeout_ms
from e2eplan.steps.verbs.fields import Control
from e2eplan.steps.verbs.keyboard import compose, press_without_text, type_text

_DRAWING_SECONDS = 0.25
_NUMBER = re.compile(r"-?\d*[.,]?\d+")
_ADDRESS = re.compile(r"\S+(@|://)\S+")  # whose start is not a valid one
_SEPARATORS = " ,\n"
_TRIED_CHARACTERS, _TRIED_DIGITS = 80, 12


def _keeps(held: str, text: str) -> bool:
    """A mask or an editor may add characters, and change their case."""
    rest = iter(held.casefold().replace("\u00a0", " "))
    return all(character in rest for character in text.casefold())


def _pauses_in(text: str) -> list[int]:
    """The places at which an app that tidies up at each key would drop what has just been typed."""
    if _NUMBER.fullmatch(text):
        return list(range(1, min(len(text), _TRIED_DIGITS)))
    pauses = {text.find(mark, 0, _TRIED_CHARACTERS - 1) + 1 for mark in _SEPARATORS}
    return sorted({*pauses, 1 if _ADDRESS.fullmatch(text) else 0} - {0, len(text)})


@dataclass
class Filling:
    control: Control
    text: str

    @property
    def _is_secret(self) -> bool:
        return bool(self.control.context.redacted(self.text) != self.text)

    async def run(self) -> None:
        control, field = self.control, await self.control.enter()
        if field["kind"] not in ("field", "editable") or field["isReadOnly"] or not self.text:
            await self._paste(field)
            return
        await control.ask("watchKeys")
        await press_without_text(control.context.window_app.pages.link_to(control.found.page), self.text)
        if doubted := self.text if await control.ask("swallowedKeys") else await self._write(field):
            await self._try_typing(doubted, field)

    async def _write(self, field: dict[str, Any]) -> str:
        """Stops at the first sign of mangling, and gives the part of the text that would show it."""
        text, keyboard, start = self.text, self.control.found.page.keyboard, 0
        if field["kind"] == "editable":
            await self._paste(field)
        else:
            await self.control.ask("selectAll")
            for end in () if self._is_secret else _pauses_in(text):  # a part of a secret would not be hidden
                await keyboard.insert_text(text[start:end])
                start, now = end, await self._after_writing(text[:end])
                if now and now["held"] != text[:end]:
                    now["held"] = await self._held_at_rest(text[:end])
                if not now or (not now["held"] and text[end - 1] in _SEPARATORS and not _NUMBER.fullmatch(text)):
                    break  # the app has taken the word, as a field for tags does
                if now["held"] != text[:end] or now["isCaretAtTheStart"] or not now["hasFocus"]:
                    return text[: end + 1]
            await keyboard.insert_text(text[start:])
        now = await self._after_writing(text)
        if now and now["isCaretAtTheStart"] and now["hasFocus"] and now["held"] == text:
            return "".join(re.findall(r"[^\W\d]\w{1,20}|\d{2,20}", text)[:1])  # an editor would make a list of "1. "
        return ""

    async def _after_writing(self, written: str) -> Any:
        now = await self.control.ask_if_there("afterWriting")
        if now and now["isReplaced"] and now["held"] == written and len(self.text) > 1:
            why = "so a person could type only one character at a time"
            raise Failure(f"the app replaces {self.control.target} at each change and loses the focus, {why}")
        return now

    async def _try_typing(self, part: str, field: dict[str, Any]) -> None:
        """An app may prevent a key or rewrite its field for a good reason, so what counts is what the typing leaves."""
        control = self.control
        await control.ask("enterField")
        await control.found.page.keyboard.press("ControlOrMeta+A")
        await control.ask("watchKeys")
        for character in part:
            if character == "\n":
                await control.found.page.keyboard.insert_text("\n")  # Enter might send it
            else:
                await type_text(control.found, character, control.context)
            if len(part) <= _TRIED_CHARACTERS:
                await control.ask("heldBy")  # a hand leaves the app a frame between keys
        swallowed, typed = await control.ask("swallowedKeys"), await self._held_at_rest(part)
        cure = ["if the app is meant to do that, use `type` or `paste`, and claim what the field then holds"]
        if swallowed and not _keeps(typed, part):
            key = "a key" if self._is_secret else f"the key `{swallowed[0].strip() or 'Space'}`"
            raise Failure(f"the app swallows {key}, so a person could not type this into {control.target}", cure)
        if part == self.text and (swallowed or typed == part):
            return
        await self._paste(field)
        if not _keeps(typed, part) and _keeps(await self._held_at_rest(self.text), part):
            leaves = "" if self._is_secret else f': "{part}" becomes "{typed}"'
            raise Failure(f"the app mangles what is typed into {control.target} key by key{leaves}", cure)

    async def _held_at_rest(self, wanted: str) -> str:
        """An app may put its field right a moment later."""
        deadline = time.monotonic() + _DRAWING_SECONDS
        while await self.control.ask("heldBy") != wanted and time.monotonic() < deadline:
            if not await self.control.context.rest.busy():
                break
        return str(await self.control.ask("heldBy"))

    async def _paste(self, field: dict[str, Any]) -> None:
        control, text, keyboard = self.control, self.text, self.control.found.page.keyboard
        if field["kind"] not in ("drawn", "editable"):
            await control.found.locator.fill(text, timeout=timeout_ms(control.context))
            return
        before = await control.ask("heldBy")
        # After a click, a hidden text area holds only what is selected, and Playwright's suites count on that.
        if not (text and field["isAtAClickedCaret"]):
            await (keyboard.press("ControlOrMeta+A") if field["selectsByKeys"] else control.ask("selectAll"))
        if "\n" in text and field["kind"] == "drawn":  # it indents what is typed, but not what replaces a composition
            await compose(control.found.page, " ", control.context)
        await (keyboard.insert_text(text) if text else keyboard.press("Delete"))
        deadline = time.monotonic() + max(control.context.seconds_left, _DRAWING_SECONDS)
        while (held := await control.ask("heldBy")) == before and before.strip() != text.strip():
            if time.monotonic() >= deadline:
                why = "did not take the text, and holds what it did before; is it read-only?"
                raise Failure(f"{control.target} {why}")
        if len(text) == 1 and len(held) == 2 and held[0] == text:  # it has closed a bracket
            await keyboard.press("Delete")
