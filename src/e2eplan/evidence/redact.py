"""Takes secrets out of text and data, in the spellings that they travel in."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from e2eplan.evidence import credentials
from e2eplan.evidence.credentials import MASK, FoundCredential
from e2eplan.evidence.screen_pieces import pieces_of
from e2eplan.evidence.secret_ends import SecretEnds, starts_in
from e2eplan.evidence.shown_secrets import ShownSecrets, holding, places_of
from e2eplan.evidence.spellings import (
    LONGEST_ESCAPE,
    SHORTEST_SECRET,
    SHORTEST_START,
    Escaped,
    escapes_letters,
    in_base64,
    spellings,
    wrapped_places,
)

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_OUR_NUMBERS = ("line", "column", "length", "seconds")  # a result stays readable when a PIN happens to equal one
_EVENT_DATA = re.compile(r"(?<![^\r\n])data: ?([^\r\n]*)")
# Each text in JSON, and the key before it. The last may have lost its end.
_JSON_TEXT = re.compile(r'(?:"(\w+)"\s*:\s*)?"((?:[^"\\…]|\\.|…(?!$))*+)(?:"|\\?…?$)')
_LAYOUT, _NO_LAYOUT = re.compile(r"[\s─-▟]"), re.compile(r"[^\s─-▟]")  # blanks, and what draws boxes
_ADDRESS = re.compile(r"\w+://|/[A-Za-z]+/|[A-Z]:\\")  # a URL or a path
_MOST_SPELLINGS = 5000
_MOST_LEARNT = 200  # each slows every text; any more are hidden only where they stand as credentials
_INDEX = re.compile(r'index"\s*:\s*(\d+)')


def _streamed_texts(text: str) -> Iterable[list[tuple[int, int]]]:
    """Server-sent events spread a text over the values of one key. Their indexes tell interleaved texts apart."""
    texts: defaultdict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for line in _EVENT_DATA.finditer(text):
        if not line[1].startswith("{"):
            texts[()].append(line.span(1))
            continue
        indexes = _INDEX.findall(line[1])[:4]
        for found in _JSON_TEXT.finditer(text, *line.span(1)):
            key = found[1] or ""
            for name in {(key,), (key, *indexes)}:
                texts[name].append(found.span(2))
    return texts.values()


def _masked(text: str, secrets: Sequence[Sequence[int]]) -> list[str]:
    """What each character becomes, given the places of each secret's characters. Secrets may overlap."""
    shown = list(text)
    for places in secrets:
        shown[places[0]] = MASK
    for place in (place for places in secrets for place in places[1:]):
        shown[place] = ""
    return shown


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets: list[str] = []
        self._words: set[str] = set()  # secrets that are plain words
        self._shown = ShownSecrets()
        self._spellings: list[str] = []
        self._escaped: list[Escaped] = []
        self._ends: list[SecretEnds] = []
        self._base64: list[str] = []
        self._numbers: set[float] = set()
        self._breaks: list[tuple[bytes, bytes]] = []  # what stands before and after each line end inside a secret
        self.add(*secrets)

    @property
    def longest(self) -> int:
        return LONGEST_ESCAPE * max((len(secret.encode(errors="replace")) for secret in self._secrets), default=0)

    @property
    def has_secrets(self) -> bool:
        return bool(self._secrets or self._words)

    @property
    def count(self) -> int:
        return len(self._secrets)

    def since(self, count: int) -> list[str]:
        """The secrets that were added after there were `count`."""
        return self._secrets[count:]

    def add(self, *secrets: str) -> None:
        """Hides each and its parts everywhere, but a plain word only where it stands as a credential."""
        for secret in secrets:
            self._add(secret)

    def _add(self, secret: str) -> None:
        if credentials.is_plain_word(secret):
            self._words.add(secret)
        elif secret not in self._secrets and len(secret) >= SHORTEST_SECRET:
            self._secrets.append(secret)
            parts = credentials.parts_of(secret)
            self._shown.add(secret, in_pieces=not parts)
            self.add(*parts)
            texts = spellings(secret)
            self._spellings = sorted({*self._spellings, *texts}, key=len, reverse=True)
            bare = secret.strip() if len(secret.strip()) >= SHORTEST_SECRET else secret
            if not (parts or _ADDRESS.match(bare)):  # or else other texts begin and end as it does
                self._ends.append(SecretEnds(bare, texts))
            self._base64 += in_base64(secret)
            self._escaped += map(Escaped, [bare, *(text for text in in_base64(secret) if not text.isalnum())])
            if _NUMBER.fullmatch(bare) and len(bare.lstrip("0")) >= SHORTEST_SECRET:
                self._numbers.add(float(bare))  # JavaScript rounds a long one in the same way
            for raw in (text.encode(errors="replace") for text in texts if "\n" in text):
                self._breaks += [(raw[: at.end()], raw[at.end() :]) for at in re.finditer(rb"\n(?!\Z)", raw)]

    def learn(self, text: str) -> None:
        """A token that stands as a credential in the text is masked from now on, wherever it shows."""
        self._learn(credentials.in_text(text))

    def _learn(self, found: Iterable[FoundCredential]) -> None:
        for token in (token for each in found for token in each.tokens):
            if len(self._secrets) < _MOST_LEARNT and not credentials.is_plain_word(token):
                self.add(token)

    def add_cut(self, text: str) -> None:
        """If a text that was cut short ends in the start of a secret, that start is masked from now on."""
        self.add(text[self._cut_secret(text, len(text)) :])

    def begun(self, data: bytes, end: int) -> int:
        """How many of the bytes before `end`, a line's end, may be the start of a secret that goes on."""
        fitting = (head for head, rest in self._breaks if rest.startswith(data[end : end + len(rest)]))
        return max((len(head) for head in fitting if data.endswith(head, 0, end)), default=0)

    def text(self, text: str) -> str:
        spread = list(self._in_events(text)) if "data:" in text else []
        unusual = any(text[at.start : at.stop] not in self._spellings for at in self._found_altered(text))
        if spread or unusual or (self._secrets and "…" in text) or self._as_credentials(text):
            cuts = [found.start() for found in re.finditer("…", text)]  # where a message shortened a value
            if secrets := [*spread, *self._found(text, cuts)]:
                text = "".join(_masked(text, secrets))
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        return text

    def _as_credentials(self, text: str) -> list[range]:
        places = [found.place for found in credentials.in_text(text)]
        return [*places, *credentials.words_as_credentials(text, self._words)] if self._words else places

    def _cut_secret(self, text: str, end: int) -> int:
        """Where the secret begins that `end` cuts short, or else `end`."""
        first = min((escaped.cut_at(text, end) for escaped in self._escaped), default=end)
        for spelling in self._spellings:
            head = spelling[:SHORTEST_START]
            start = text.find(head, max(0, end - len(spelling)), end)
            while start >= 0 and not spelling.startswith(text[start:end]):
                start = text.find(head, start + 1, end)
            first = start if 0 <= start < first else first
        return first

    def pieces(self, pieces: list[str]) -> list[str]:
        """The pieces of one text. A secret's mask is in the piece where it began."""
        whole = "".join(pieces)
        shown = _masked(whole, self._found(whole))
        return ["".join(shown[start:end]) for start, end in pairwise(accumulate(map(len, pieces), initial=0))]

    def showing(self, texts: Sequence[str]) -> set[int]:
        """The indexes of those texts of a page that show some of a secret, when they are read one after the other."""
        whole = "".join(texts)
        cuts = [found.start() for found in re.finditer(r"…|\.{3,}|[*•]{3,}", whole)]
        return self._shown.among(texts) | holding(texts, self._found(whole, cuts))

    def spread_over(self, texts: Sequence[str]) -> set[int]:
        """The indexes of the texts that would still show some of a secret if each were redacted on its own."""
        if not (found := self._shown.among(texts)):
            return found
        return self._shown.among([self.text(text) if index in found else text for index, text in enumerate(texts)])

    def is_typed_in(self, value: str) -> bool:
        """Whether a field's value is a secret that is a plain word, or ends in the start of another."""
        return value in self._words or self._cut_secret(value, len(value)) < len(value)

    def on_screen(self, text: str) -> set[int]:
        """Where a terminal's rows hold a secret or a piece of one, as when it is wrapped or only half typed.

        Each piece is masked from then on, as the screen's text is quoted in other places.
        """
        places = {place for found in self._found(text) for place in found}
        bare = _LAYOUT.sub("", text) if self._secrets else ""
        for secret in [_LAYOUT.sub("", secret) for secret in self._secrets]:
            if len(secret) >= SHORTEST_SECRET and secret[:SHORTEST_START] in bare:
                kept = [found.start() for found in _NO_LAYOUT.finditer(text)]
                for place in starts_in(bare, secret[:SHORTEST_START], [secret]):
                    own = kept[place.start : place.stop]
                    places.update(own)
                    if len(own) == len(secret) and "\n" in (wrapped := text[own[0] : own[-1] + 1]):
                        for part in wrapped.split("\n"):
                            self._add_piece(part.strip(" │┃║"))
        return places | self._pieces_on_screen(text) if self._secrets else places

    def _pieces_on_screen(self, text: str) -> set[int]:
        rows, places = text.split("\n"), set[int]()
        starts = list(accumulate((len(row) + 1 for row in rows), initial=0))
        rows = [row.rstrip() for row in rows]
        for piece in (piece for secret in (*self._secrets, *self._base64) for piece in pieces_of(secret, rows)):
            start = starts[piece.row] + piece.column
            places.update(range(start, start + len(piece.text)))
            if piece.telling:
                self._add_piece(piece.text.strip())
        return places

    def _add_piece(self, piece: str) -> None:
        if len(piece) >= SHORTEST_SECRET and piece not in self._spellings and len(self._spellings) < _MOST_SPELLINGS:
            quoted = json.dumps(piece, ensure_ascii=False)[1:-1]
            self._spellings = sorted({*self._spellings, piece, quoted}, key=len, reverse=True)

    def _found(self, text: str, cuts: Iterable[int] = ()) -> list[range]:
        """Where secrets are, and the starts of those that end at one of `cuts`."""
        places = [*places_of(self._spellings, text), *self._found_altered(text), *self._as_credentials(text)]
        return places + [place for end in cuts if (place := range(self._cut_secret(text, end), end))]

    def _found_altered(self, text: str) -> list[range]:
        """Where secrets are escaped, cut short or wrapped."""
        if not self._escaped or len(text) < SHORTEST_SECRET:
            return []
        letters = escapes_letters(text)
        places = [place for escaped in self._escaped for place in escaped.places(text, letters_escaped=letters)]
        places += (place for ends in self._ends for place in ends.places(text))
        if "\n" in text or "\\n" in text:
            places += (place for spelling in self._base64 for place in wrapped_places(spelling, text))
        return places

    def _in_events(self, text: str) -> Iterator[Sequence[int]]:
        for spans in _streamed_texts(text):
            whole = "".join(text[start:end] for start, end in spans)
            if secrets := self._found(whole, [len(whole)]):
                places = [place for span in spans for place in range(*span)]
                yield from (places[secret.start : secret.stop] for secret in secrets)

    def bytes(self, data: bytes) -> bytes:
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def data(self, value: Any, within: str = "") -> Any:
        """A copy of JSON-like data, which is under the key `within`. It learns the tokens that it meets."""
        known = self.count
        clean = self._data(value, within, "")
        return clean if self.count == known else self._data(value, within, "")

    def _data(self, value: Any, name: str, within: str) -> Any:
        if isinstance(value, str):
            self.learn(value)
            if found := credentials.in_field(name, value, within):
                self._learn(found)
                value = "".join(_masked(value, [*(each.place for each in found), *self._found(value)]))
            return self.text(value)
        if isinstance(value, dict):
            return {self.text(str(key)): self._data(item, str(key), name) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._data(item, name, within) for item in value]
        if self._numbers and type(value) in (int, float) and name not in _OUR_NUMBERS:
            return MASK if abs(value) <= sys.float_info.max and float(value) in self._numbers else value
        return value
