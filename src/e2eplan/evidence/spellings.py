"""The ways in which ordinary programs spell a secret."""

import base64
import html
import json
import re
from functools import cache, lru_cache
from html.entities import html5
from typing import Any
from urllib.parse import quote, quote_plus, unquote

SHORTEST_SECRET = 4  # masking less would shred the evidence and give the value away
SHORTEST_START = 6  # of a secret that is cut short
LONGEST_ESCAPE = 16  # the most that one byte of a secret is taken to grow to
_LONGER_THAN_A_WORD = 12

# The marks that escapes are made of, which a second encoder may have escaped in turn.
_PERCENT = "%(?:25){0,2}"
_BACKSLASH = rf"(?:\\|{_PERCENT}5[cC])"
_MOST_BACKSLASHES = 64  # for one, after six rounds of escaping: a trace adds two to those of the app
_BACKSLASHES = f"{_BACKSLASH}{{1,{_MOST_BACKSLASHES}}}"
_AMPERSAND = rf"(?:&(?:amp;)?|\\{{1,{_MOST_BACKSLASHES}}}u0026|{_PERCENT}26)"
_HASH, _SEMICOLON = f"(?:#|{_PERCENT}23)", f"(?:;|{_PERCENT}3[bB])"
_LETTER_ESCAPES = dict(zip("\b\t\n\f\r", "btnfr", strict=True))
# In a form, in SQL and CSV, and in a shell. A `+` that is sent unencoded is read as a space.
_OTHER_WAYS = {
    " ": [r"\+", f"{_PERCENT}2[bB]"],
    "+": [" "],
    "'": ["'(?:" + r'\\*"' + "'" + r'\\*"' + r"|\\+')?'"],
    '"': [r'\\*"\\*"'],
}
_WORD = re.compile("[A-Za-z0-9]*")
_WRAP = r"(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)?"
_ESCAPED_LETTER = re.compile(
    r"(?:%(?:25)*|\\u00|\\x|&#[xX]0*)(?:3[0-9]|[46][1-9a-fA-F]|[57][0-9aA])|&#0*(?:4[89]|[5-9]\d|1[0-2]\d);"
)


def spellings(value: str) -> set[str]:
    """The commonest spellings, each as one text. `Escaped` finds those that differ from encoder to encoder."""
    raw = value.encode(errors="replace")
    texts = {value, " ".join(value.split()), *(line for line in value.splitlines() if len(line) >= 16)}
    if len(value) >= _LONGER_THAN_A_WORD or not value.isalpha():  # as the name of a header or a host
        texts |= {value.lower(), value.upper(), "-".join(map(str.capitalize, value.split("-")))}
    texts |= {quote(raw, safe=""), quote(raw), quote_plus(raw), unquote(value), raw.decode("latin-1")}
    texts |= {html.escape(value), html.escape(value, quote=False), repr(value)[1:-1]}
    for _ in range(2):  # JSON, and JSON inside JSON
        texts |= {json.dumps(text, ensure_ascii=escaped)[1:-1] for text in texts for escaped in (True, False)}
    texts |= {raw.hex(), raw.hex().upper(), raw.hex(" "), value.encode("utf-16-le", "replace").decode("latin-1")}
    texts |= {value.lstrip("0")} if value.isdecimal() else set()  # as a number
    in_json = (json.dumps(value, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    for held in {value, *in_json, quote(raw, safe=""), quote(raw, safe="!'()*")}:
        texts |= {each for text in in_base64(held) for each in (text, text.replace("+", "-").replace("/", "_"))}
    return {text for text in texts if len(text) >= SHORTEST_SECRET}


def in_base64(value: str) -> list[str]:
    """What is in the base64 of any text that holds the value, less the characters that its neighbours affect."""
    raw = value.encode(errors="replace")
    texts = (
        base64.b64encode(b"\0" * shift + raw).decode()[start : (shift + len(raw)) * 4 // 3]
        for shift, start in enumerate((0, 2, 3))
    )
    return [text for text in texts if len(text) >= SHORTEST_SECRET]


def wrapped_places(spelling: str, text: str) -> list[range]:
    """Where base64 is, whether or not it is broken into lines, as mail and the `base64` command have it."""
    size = min(len(spelling) // 2, 16)
    if spelling[:size] not in text and spelling[size : 2 * size] not in text:  # one of the two is unbroken
        return []
    return [range(*found.span()) for found in re.finditer(_WRAP.join(map(re.escape, spelling)), text)]


class Escaped:
    """Finds a text in which any of the characters are escaped, as in a URL, JSON, HTML, XML or a string literal.

    Making a pattern is slow, so it is made only for a text that may hold a match.
    """

    def __init__(self, value: str) -> None:
        self._value = value
        words = _WORD.findall(value)
        self._first_word, self._longest_word = words[0][:SHORTEST_START], max(words, key=len)

    def places(self, text: str, *, letters_escaped: bool) -> list[range]:
        if letters_escaped and self._starts_escaped(text):
            pattern = _pattern(self._value, letters_escaped=True)
        elif self._longest_word != self._value and self._longest_word in text:
            pattern = _pattern(self._value, letters_escaped=False)
        else:
            return []
        return [range(*found.span()) for found in pattern.finditer(text)]

    def cut_at(self, text: str, end: int) -> int:
        """Where a spelling begins that `end` cuts short, or else `end`."""
        start = max(0, end - LONGEST_ESCAPE * len(self._value.encode(errors="replace")))
        if "…" not in self._value:  # so that a text with many cuts is read once
            start = max(start, text.rfind("…", start, end) + 1)
        letters = escapes_letters(before := text[start:end]) and self._starts_escaped(before, partial=True)
        if not letters and self._first_word not in before:
            return end
        matches = _pattern(self._value, letters_escaped=letters).finditer(text, start, end, partial=True)
        return next(
            (found.start() for found in matches if found.partial and end - found.start() >= SHORTEST_START), end
        )

    def _starts_escaped(self, text: str, *, partial: bool = False) -> bool:
        found = _pattern(self._value[:SHORTEST_START].rstrip("\\\r"), letters_escaped=True).search(
            text, partial=partial
        )
        return bool(found) and found.start() < len(text)


@lru_cache(maxsize=1024)
def _pattern(value: str, *, letters_escaped: bool) -> Any:
    import regex

    pieces = re.findall(r"(?s)\\+.?|\r?\n|.", value)
    return regex.compile(
        "".join(each if _WORD.fullmatch(each) and not letters_escaped else _piece(each) for each in pieces)
    )


def escapes_letters(text: str) -> bool:
    """Few encoders escape ASCII letters and digits. Where none did, a secret's words stand as they are."""
    return any(mark in text for mark in ("%", "\\u00", "\\x", "&#")) and bool(_ESCAPED_LETTER.search(text))


def _piece(text: str) -> str:
    if text in ("\n", "\r\n"):  # a form sends either as both
        return _character("\r") + "?" + _character("\n")
    if not (count := len(text) - len(text.lstrip("\\"))):
        return _character(text)
    # Each round of escaping doubles them. The group is atomic, as there are many ways to share them out.
    backslashes = f"(?:{_BACKSLASH}|&#0*92;|&#x0*5[cC];|&bsol;){{{count},{_MOST_BACKSLASHES * count}}}"
    return f"(?>{backslashes}{''.join(map(_character, text[count:]))})"


@cache
def _character(character: str) -> str:
    code, raw = ord(character), character.encode(errors="replace")
    units = re.findall("....", character.encode("utf-16-be", "surrogatepass").hex())
    entities = [f"{_HASH}(?i:0*{code}|x0*{code:x})", *_entity_names().get(character, ())]
    ways = [
        f"{_AMPERSAND}(?:{'|'.join(entities)}){_SEMICOLON}",
        "".join(f"{_PERCENT}(?i:{byte:02x})" for byte in raw),
        "".join(f"{_BACKSLASHES}x(?i:{byte:02x})" for byte in raw),
        "".join(f"(?:{_BACKSLASHES}|%)u(?i:{unit})" for unit in units),
        *_OTHER_WAYS.get(character, ()),
    ]
    if code > 0x7F:  # by its code point, as JavaScript's `escape` and string literals have it
        ways.append(rf"(?:%|{_BACKSLASHES}(?:x|U0*|u\{{))(?i:{code:x})\}}?")
    if character in _LETTER_ESCAPES:
        ways.append(_BACKSLASHES + _LETTER_ESCAPES[character])
    either = f"(?:{'|'.join(ways)}|{re.escape(character)})"
    return f"(?:(?:{_BACKSLASHES})?{either})" if character.isascii() and not character.isalnum() else either


@cache
def _entity_names() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, character in html5.items():
        if name.endswith(";"):
            names.setdefault(character, []).append(name[:-1])
    return names
