"""Finds the beginning or the end of a secret that a program has cut short, with nothing to mark the cut."""

import re
from collections.abc import Iterable, Iterator
from os.path import commonprefix

from e2eplan.evidence.shown_secrets import NOT_WORDS, PIECE

_LONG_PIECE = 16  # such a beginning gives a secret away even if it is made of words
_LABEL = re.compile(r"(?:[a-z]{1,10}\d{0,2}[-_/]){1,3}.{4}")  # all keys of a kind share `sk-live-`, so it takes more


def _is_telling(piece: str) -> bool:
    """Not words, and not a number or a date."""
    return bool(NOT_WORDS.search(piece) and re.search("[A-Za-z]", piece))


class SecretEnds:
    def __init__(self, secret: str, spellings: Iterable[str]) -> None:
        least = max(PIECE, label.end() if (label := _LABEL.match(secret)) else 0)
        heads = (secret[:size] for size in range(least, _LONG_PIECE))
        self._head = next(filter(_is_telling, heads), secret[: max(least, _LONG_PIECE)])
        # Many texts share an end such as `ion-0001`, so a short one counts only if it is unbroken.
        tails = [*filter(str.isalnum, (secret[-size:] for size in range(PIECE, _LONG_PIECE))), secret[-_LONG_PIECE:]]
        self._tail = next(filter(_is_telling, tails), secret)
        self._spellings = [text for text in spellings if text.startswith(self._head) or text.endswith(self._tail)]

    def places(self, text: str) -> Iterator[range]:
        yield from starts_in(text, self._head, self._spellings)
        if self._tail in text:
            backwards = starts_in(text[::-1], self._tail[::-1], [each[::-1] for each in self._spellings])
            yield from (range(len(text) - place.stop, len(text) - place.start) for place in backwards)


def starts_in(text: str, head: str, spellings: list[str]) -> Iterator[range]:
    """Each `head`, and as much after it as fits one of the spellings."""
    end = 0
    while (start := text.find(head, end)) >= 0:
        pairs = ([each, text[start : start + len(each)]] for each in (head, *spellings))
        end = start + max(map(len, map(commonprefix, pairs)))
        yield range(start, end)
