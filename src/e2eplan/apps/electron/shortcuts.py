"""Sends keys to a window as real ones come: to `before-input-event`, the page, then the menu's accelerators."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from playwright.async_api import CDPSession

from e2eplan.apps.electron import mac_keys

# The bit of each in the DevTools protocol, and its key code.
_MODIFIERS = {"Control": (2, 17), "Alt": (1, 18), "Meta": (4, 91), "Shift": (8, 16)}
_META, _SHIFT = 4, 8


def is_edit_command(pressed: dict[str, Any], platform: str = sys.platform) -> bool:
    """On macOS the system turns these keys into commands for a field, and only Playwright's keyboard sends those."""
    keys = "Arrow.*|Home|End|Page.*|Backspace|Delete" + "|Key[ACVXZ]" * (pressed["modifiers"] & ~_SHIFT == _META)
    return platform == "darwin" and bool(re.fullmatch(keys, pressed["code"]))


def may_be_accelerator(pressed: dict[str, Any]) -> bool:
    return bool(pressed["modifiers"] & ~_SHIFT or re.fullmatch(r"F\d+", pressed["code"]))


def key_events(pressed: dict[str, Any], platform: str = sys.platform) -> Iterator[dict[str, Any]]:
    """`pressed` is what `main_process/system/keyboard.cjs` has read."""
    held, downs, ups = 0, [], []
    for name, (bit, number) in _MODIFIERS.items():
        if pressed["modifiers"] & bit:
            key = {"key": name, "code": f"{name}Left", "windowsVirtualKeyCode": number, "location": 1}
            ups.append({**key, "type": "keyUp", "modifiers": held})
            downs.append({**key, "type": "rawKeyDown", "modifiers": (held := held | bit)})
    text = "\r" if pressed["key"] == "Enter" else pressed["key"] if len(pressed["key"]) == 1 else ""
    downs.append({**pressed, "type": "rawKeyDown", "text": text, "unmodifiedText": text})
    if text and not held & ~_SHIFT:
        downs.append({**downs[-1], "type": "char"})
    for event in (*downs, {**pressed, "type": "keyUp"}, *reversed(ups)):
        # Chromium hands a key that the page left alone to the window only if it has a native code.
        if platform != "darwin":
            yield event | {"nativeVirtualKeyCode": event["windowsVirtualKeyCode"]}
        elif event["type"] == "rawKeyDown" and (typed := mac_keys.CHARACTERS.get(event["code"])):
            yield event | {
                "nativeVirtualKeyCode": mac_keys.code_of(event["code"]),
                "text": typed,
                "unmodifiedText": typed,
            }
        else:
            yield event | {"nativeVirtualKeyCode": mac_keys.code_of(event["code"])}


async def send_keys(session: CDPSession, pressed: dict[str, Any]) -> None:
    for event in key_events(pressed):
        await session.send("Input.dispatchKeyEvent", event)
