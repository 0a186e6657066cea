"""Takes secrets out of text and data, in the spellings that they travel in."""

import base64
import html
import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "[redacted]"
SHORTEST_SECRET = 4  # masking less would shred the evidence and give the value away

_HEADERS = ("authorization", "proxy-authorization", "x-api-key", "api-key", "x-goog-api-key")
_NAMES = "|".join(_HEADERS)
# `Authorization: Bearer x` in a log, and {"name": "Authorization", "value": "x"} in a trace.
_HEADER_IN_TEXT = re.compile(
    rf"""(\b(?:{_NAMES})\\*["']?\s*(?::\s*(?=\\*["']|bearer |basic |token |[\w.-]*\d)|,\s*"value":\s*)\\*["']?)"""
    r"""(?:(?:bearer|basic|token) )?[\w.~+/=-]{4,}""",
    re.IGNORECASE,
)


def _spellings(value: str) -> set[str]:
    texts = {value, " ".join(value.split()), *(line for line in value.splitlines() if len(line) >= 16)}
    raw = value.encode(errors="replace")
    for encoded in (quote(raw, safe=""), quote(raw), quote(raw, safe="!'()*"), quote_plus(raw)):
        texts |= {encoded, re.sub("%[0-9A-F]{2}", lambda code: code[0].lower(), encoded)}
    texts |= {html.escape(value), html.escape(value, quote=False), value.replace("/", "\\/"), repr(value)[1:-1]}
    for _ in range(2):  # JSON, and JSON inside JSON
        texts |= {json.dumps(text, ensure_ascii=escaped)[1:-1] for text in texts for escaped in (True, False)}
    for shift in range(3):  # base64 of any text that holds it, less the characters that its neighbours affect
        whole = base64.b64encode(b"\0" * shift + raw).decode()[(0, 2, 3)[shift] : (shift + len(raw)) * 4 // 3]
        texts |= {whole, whole.replace("+", "-").replace("/", "_")} if len(whole) >= 8 else set()
    return {text for text in texts if len(text) >= SHORTEST_SECRET}


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets: set[str] = set()
        self._spellings: list[str] = []
        self._breaks: list[tuple[bytes, bytes]] = []  # what stands before and after each line end inside a secret
        for secret in secrets:
            self.add(secret)

    @property
    def longest(self) -> int:
        return len(self._spellings[0].encode()) if self._spellings else 0

    def add(self, secret: str) -> None:
        if secret not in self._secrets and len(secret) >= SHORTEST_SECRET:
            self._secrets.add(secret)
            self._spellings = sorted({*self._spellings, *_spellings(secret)}, key=len, reverse=True)
            for raw in (text.encode(errors="replace") for text in _spellings(secret) if "\n" in text):
                self._breaks += [(raw[: at.end()], raw[at.end() :]) for at in re.finditer(rb"\n(?!\Z)", raw)]

    def begun(self, data: bytes, end: int) -> int:
        """How many of the bytes before `end`, a line's end, may be the start of a secret that goes on."""
        fitting = (head for head, rest in self._breaks if rest.startswith(data[end : end + len(rest)]))
        return max((len(head) for head in fitting if data.endswith(head, 0, end)), default=0)

    def text(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        if self._secrets and "…" in text:
            text = "…".join([*map(self._without_cut_secret, text.split("…")[:-1]), text.rpartition("…")[2]])
        lower = text.lower()
        return _HEADER_IN_TEXT.sub(rf"\1{MASK}", text) if "authorization" in lower or "api-key" in lower else text

    def _without_cut_secret(self, text: str) -> str:
        """Messages shorten long values, and the start of a secret is still secret."""
        for secret in self._secrets:
            start = text.find(secret[:6], max(0, len(text) - len(secret)))
            if start >= 0 and secret.startswith(text[start:]):
                return text[:start] + MASK
        return text

    def bytes(self, data: bytes) -> bytes:
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def data(self, value: Any) -> Any:
        """A copy of JSON-like data. A credential met in a header is masked from then on, wherever it shows."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            masked = {key for key, item in value.items() if str(key).lower() in _HEADERS and isinstance(item, str)}
            for key in masked:
                token = value[key].rpartition(" ")[2]
                if len(token) >= 8 and token != MASK and len(self._secrets) < 200:
                    self.add(token)
            return {self.text(str(key)): MASK if key in masked else self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        return value
