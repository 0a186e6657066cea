"""What a keyboard and an input method send."""

import asyncio
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.scripts import linked
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import Found

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.browser.listening.page_link import PageLink

_TAKEN_BY_THE_METHOD = 229  # the key code of any key during a composition


async def _press(link: "PageLink", keys: list[dict[str, Any]]) -> None:
    events = (key | {"type": kind} for key in keys for kind in ("rawKeyDown", "keyUp"))
    await asyncio.gather(*(link.send("Input.dispatchKeyEvent", **event) for event in events))


def _key_of(character: str) -> dict[str, Any]:
    if character != " " and not character.isalnum():
        return {"key": character}
    code = "Space" if character == " " else f"{'Digit' if character.isdigit() else 'Key'}{character.upper()}"
    return {"key": character, "code": code, "windowsVirtualKeyCode": ord(character.upper())}


async def press_without_text(link: "PageLink", text: str) -> None:
    """Presses each key that the text needs once. The page hears them, and they write nothing."""
    await _press(link, [_key_of(character) for character in dict.fromkeys(re.findall("[ -~]", text))])


async def is_composing(page: "Page", context: StepContext) -> bool:
    from playwright.async_api import Error

    compositions = context.window_app.pages.compositions
    with suppress(Error):  # its document has gone
        if page in compositions and await compositions[page].evaluate("(goesOn) => goesOn()"):
            return True
    compositions.pop(page, None)
    return False


async def press_in_a_composition(page: "Page", key: str, context: StepContext) -> None:
    """The input method takes the key, and the page is only told of it."""
    pressed = {"key": " " if key == "Space" else key, "code": key, "windowsVirtualKeyCode": _TAKEN_BY_THE_METHOD}
    await _press(context.window_app.pages.link_to(page), [pressed])


async def compose(page: "Page", text: str, context: StepContext) -> None:
    link, end = context.window_app.pages.link_to(page), len(text.encode("utf-16-le")) // 2
    key = {"key": "Process", "windowsVirtualKeyCode": _TAKEN_BY_THE_METHOD}
    await link.send("Input.dispatchKeyEvent", type="rawKeyDown", **key)
    await link.send("Input.imeSetComposition", text=text, selectionStart=end, selectionEnd=end)
    await link.send("Input.dispatchKeyEvent", type="keyUp", **key)


async def leave_composing(found: Found, text: str, context: StepContext) -> None:
    follower = await found.locator.evaluate_handle(linked("followComposition", "steps/verbs/fields"))
    context.window_app.pages.compositions[found.page] = follower
    await compose(found.page, text, context)


async def type_text(found: Found, text: str, context: StepContext) -> None:
    """Key by key. What has no key is composed, and an open composition is replaced by the whole text."""
    keyboard = found.page.keyboard
    if await is_composing(found.page, context):
        await (keyboard.insert_text(text) if text else compose(found.page, "", context))
        return
    for keyed, composed in re.findall(r"([\x00-\x7f]+)|([^\x00-\x7f]+)", text):
        if composed:
            await compose(found.page, composed, context)
        await (keyboard.insert_text(composed) if composed else keyboard.type(keyed))
