"""Sends keys to a window as real ones come: to `before-input-event`, the page, then the menu's accelerators."""

from typing import Any

from playwright.async_api import CDPSession

# The bit of each in the DevTools protocol, and its key code.
_MODIFIERS = {"Control": (2, 17), "Alt": (1, 18), "Meta": (4, 91), "Shift": (8, 16)}
_SHIFT = 8


async def send_keys(session: CDPSession, pressed: dict[str, Any]) -> None:
    """`pressed` is what `js/shortcuts.js` has read."""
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
        await session.send("Input.dispatchKeyEvent", {**event, "nativeVirtualKeyCode": event["windowsVirtualKeyCode"]})
