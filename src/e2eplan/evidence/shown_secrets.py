"""Finds secrets in the texts of a page, which may break one anywhere, change its case, or show only a part of it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from e2eplan.evidence.spellings import SHORTEST_SECRET

PIECE = 8  # so many characters of a secret give it away, unless they could be words
NOT_WORDS = re.compile(r"\d|[a-z][A-Z]")
_ORIGIN = re.compile(r"^\w+://[^/]*")
_UNSEEN = re.compile(r"[\s\u00ad\u200b-\u200d\u2060]+")


def _bare(text: str) -> str:
    return _UNSEEN.sub("", text).casefold()


def places_of(pieces: Iterable[str], text: str) -> Iterator[range]:
    present = (re.escape(piece) for piece in pieces if piece in text)
    return (range(*found.span()) for pattern in present for found in re.finditer(pattern, text))


def holding(texts: Sequence[str], places: Iterable[range]) -> set[int]:
    """The indexes of the texts that these places of their whole fall in."""
    ends = list(accumulate(map(len, texts)))
    spans = (range(bisect_right(ends, place.start), bisect_right(ends, place.stop - 1) + 1) for place in places)
    return {index for span in spans for index in span if texts[index]}


class ShownSecrets:
    def __init__(self) -> None:
        self._pieces: set[str] = set()

    def add(self, secret: str, *, in_pieces: bool) -> None:
        if len(bare := _bare(secret)) >= SHORTEST_SECRET:
            self._pieces.add(bare)
        own = _UNSEEN.sub("", _ORIGIN.sub("", secret)) if in_pieces else ""
        pieces = (own[at : at + PIECE] for at in range(len(own) - PIECE + 1))
        self._pieces.update(piece.casefold() for piece in pieces if NOT_WORDS.search(piece))

    def among(self, texts: Sequence[str]) -> set[int]:
        """The indexes of the texts that show some of a secret, when they are read one after the other."""
        bare = [_bare(text) for text in texts]
        return holding(bare, places_of(self._pieces, "".join(bare)))
