"""What an xterm sends for a key."""

from e2eplan.base.errors import Failure, unknown

_MODIFIERS = {"Shift": 1, "Alt": 2, "Control": 4, "ControlOrMeta": 4}
_CHARACTERS = {"Enter": "\r", "Tab": "\t", "Escape": "\x1b", "Backspace": "\x7f", "Space": " "}
_CURSOR = {"ArrowUp": "A", "ArrowDown": "B", "ArrowRight": "C", "ArrowLeft": "D", "Home": "H", "End": "F"}
_LETTERED = {**_CURSOR, "F1": "P", "F2": "Q", "F3": "R", "F4": "S"}
_NUMBERED = {
    "Insert": 2,
    "Delete": 3,
    "PageUp": 5,
    "PageDown": 6,
    **{f"F{key}": code for key, code in enumerate((15, 17, 18, 19, 20, 21, 23, 24), 5)},
}
_WITH_CONTROL = {
    **{chr(code).lower(): chr(code - 64) for code in range(64, 96)},
    " ": "\0",
    "/": "\x1f",
    "?": "\x7f",
    "\x7f": "\b",
}


def sequence_for(held: list[str], key: str, *, application_cursor: bool) -> str:
    """The names are those of `press`."""
    for name in set(held) - _MODIFIERS.keys():
        raise Failure(f"a terminal has no modifier `{name}`; it has Control, Alt and Shift")
    bits = sum({_MODIFIERS[name] for name in held})
    if key in _NUMBERED:
        return f"\x1b[{_NUMBERED[key]}{f';{bits + 1}' * bool(bits)}~"
    if key in _LETTERED:
        opening = f"[1;{bits + 1}" if bits else "[" if key in _CURSOR and not application_cursor else "O"
        return f"\x1b{opening}{_LETTERED[key]}"
    if len(character := _CHARACTERS.get(key, key)) != 1:
        raise Failure(unknown("key", key, [*_CHARACTERS, *_LETTERED, *_NUMBERED]), ["for text, use `type`"])
    sent: str | None = character.lower() if held else character
    if bits & _MODIFIERS["Shift"]:
        sent = "\x1b[Z" if key == "Tab" else character.upper() if character.isalpha() else None
    if bits & _MODIFIERS["Control"]:
        sent = _WITH_CONTROL.get(sent or "")
    if sent is None:
        raise Failure(f"a terminal has no code of its own for {'+'.join([*held, key])}")
    return "\x1b" * bool(bits & _MODIFIERS["Alt"]) + sent
