"""How macOS knows a key: by its place on the keyboard, and in a menu by the character that it types."""

# In the order of their virtual key codes. A dash stands for a code that no accelerator has.
_IN_ORDER = """
KeyA KeyS KeyD KeyF KeyH KeyG KeyZ KeyX KeyC KeyV - KeyB KeyQ KeyW KeyE KeyR
KeyY KeyT Digit1 Digit2 Digit3 Digit4 Digit6 Digit5 Equal Digit9 Digit7 Minus Digit8 Digit0 BracketRight KeyO
KeyU BracketLeft KeyI KeyP Enter KeyL KeyJ Quote KeyK Semicolon Backslash Comma Slash KeyN KeyM Period
Tab Space Backquote Backspace - Escape - MetaLeft ShiftLeft CapsLock AltLeft ControlLeft - - - -
F17 NumpadDecimal - NumpadMultiply - NumpadAdd - NumLock
AudioVolumeUp AudioVolumeDown AudioVolumeMute NumpadDivide - - NumpadSubtract F18
F19 - Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 F20 Numpad8 Numpad9 - - -
F5 F6 F7 F3 F8 F9 - F11 - F13 F16 F14 - F10 - F12
- F15 Insert Home PageUp Delete F4 End F2 PageDown F1 ArrowLeft ArrowRight ArrowDown ArrowUp
"""
_CODES = {name: code for code, name in enumerate(_IN_ORDER.split())}
_NO_KEY = 0xFF
_ARROWS_AND_F_KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", *(f"F{number}" for number in range(1, 25)))

# Of the keys that type nothing elsewhere.
CHARACTERS = {
    **{name: chr(0xF700 + index) for index, name in enumerate(_ARROWS_AND_F_KEYS)},
    "Insert": "\uf727",
    "Delete": "\uf728",
    "Home": "\uf729",
    "End": "\uf72b",
    "PageUp": "\uf72c",
    "PageDown": "\uf72d",
    "Backspace": "\x7f",
    "Tab": "\t",
    "Escape": "\x1b",
}


def code_of(key: str) -> int:
    """`key` is as in a keyboard event's `code`."""
    return _CODES.get(key, _NO_KEY)
