"""Text that may not be all there is. What is found in it is there, but what is not found may be there too."""

import re
from collections.abc import Sequence
from typing import Any, Self

KEPT_OUTPUT = 2**20
_WIDE_LETTERS = re.compile(r"(?:[^\0]\0){3}")  # UTF-16 with no mark is valid UTF-8, in which no word is found


class PartialText(str):
    why: str
    lost: bool  # or else the rest is only kept in another field, which the plan may not have meant

    @classmethod
    def of(cls, text: str, why: str, *, lost: bool = True) -> Self:
        partial = cls(text)
        partial.why, partial.lost = why, lost
        return partial


class Abridged(PartialText):
    """Stands in for a value of any type that was not kept. If that was text, this is its start and an ellipsis."""

    def may_be(self, value: object) -> bool:
        if self.endswith("…"):
            return isinstance(value, str) and value.startswith(self[:-1])
        return isinstance(value, list | dict)


class Undecoded(PartialText):
    """A body that is compressed in a way that we cannot undo."""


class Previewed(str):
    """A short account of a value, as a console gives of an object. A negative searches the `whole` too."""

    whole: str

    @classmethod
    def of(cls, preview: str, whole: str) -> Self:
        text = cls(preview)
        text.whole = whole
        return text


class Wrapped(Previewed):
    """A terminal's rows. In the `whole`, each line that the terminal wrapped is in one piece."""

    columns: int


for _kind in (PartialText, Abridged, Undecoded, Previewed, Wrapped):
    _kind.__name__ = "str"  # JMESPath's functions know text by the name of its type


def whole_of(value: Any) -> Any:
    return value.whole if isinstance(value, Previewed) else value


def text_of(data: bytes, name: str, encoding: str = "utf-8") -> str:
    text = data.decode(encoding, errors="replace")
    # The last character may be half written, and hides nothing.
    if "\ufffd" in text[:-1] and text.encode(encoding, errors="replace") != data:
        return PartialText.of(text, f"{name} is not {encoding.upper()} text")
    if "\0" in text and _WIDE_LETTERS.search(text):
        return Previewed.of(text, "\n".join([text, text.replace("\0", "")]))
    return text


def last_megabyte(output: bytearray) -> str:
    """Of what a process printed. Whoever trims `output` leaves more than that, so that the loss shows."""
    text = output[-KEPT_OUTPUT:].decode(errors="replace")
    return PartialText.of(text, "only the last megabyte of the output is kept") if len(output) > KEPT_OUTPUT else text


def joined_text(separator: str, texts: Sequence[str]) -> str:
    whole = separator.join(texts)
    if any(isinstance(text, Previewed) for text in texts):
        return Previewed.of(whole, joined_text(separator, list(map(whole_of, texts))))
    partial = next((text for text in texts if isinstance(text, PartialText)), None)
    return whole if partial is None else PartialText.of(whole, partial.why, lost=partial.lost)
