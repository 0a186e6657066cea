"""Text that may not be all there is. What is found in it is there, but what is not found may be there too."""

from collections.abc import Sequence
from typing import Self


class PartialText(str):
    why: str

    @classmethod
    def of(cls, text: str, why: str) -> Self:
        partial = cls(text)
        partial.why = why
        return partial


def text_of(data: bytes, name: str, encoding: str = "utf-8") -> str:
    text = data.decode(encoding, errors="replace")
    lost_bytes = "\ufffd" in text and text.encode(encoding, errors="replace") != data
    return PartialText.of(text, f"{name} is not {encoding.upper()} text") if lost_bytes else text


def joined_text(separator: str, texts: Sequence[str]) -> str:
    whole = separator.join(texts)
    return next((PartialText.of(whole, text.why) for text in texts if isinstance(text, PartialText)), whole)
