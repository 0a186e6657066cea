"""Finds the pieces of a secret on a screen, where line numbers or another pane may stand between them.

A piece of under six characters may stay, such as the start of a secret that is being typed.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from e2eplan.evidence.spellings import SHORTEST_START

_WORD = re.compile(r"\W*[A-Z]?[a-z]{1,11}\W*")


class ScreenPiece(NamedTuple):
    row: int
    column: int
    text: str
    telling: bool  # or else it may be a plain word that the secret happens to hold


def pieces_of(secret: str, rows: list[str]) -> list[ScreenPiece]:
    found = list(_long_pieces(secret, rows))
    for index, (upper, lower) in enumerate(pairwise(found.copy())):
        if lower.row == upper.row + 1 and upper.text + lower.text in secret:
            found[index : index + 2] = upper._replace(telling=True), lower._replace(telling=True)
    return [*found, *_short_ends(secret, rows)]


def _long_pieces(secret: str, rows: list[str]) -> Iterator[ScreenPiece]:
    size = SHORTEST_START
    starts = {start for at in range(len(secret) - size + 1) if not (start := secret[at : at + size]).isspace()}
    for number, row in enumerate(rows):
        end = 0
        for column in [at for at in range(len(row) - size + 1) if row[at : at + size] in starts]:
            if column + size > end:
                end = column + size
                while end < len(row) and row[column : end + 1] in secret:
                    end += 1
                yield ScreenPiece(number, column, row[column:end], not _WORD.fullmatch(row[column:end]))


def _short_ends(secret: str, rows: list[str]) -> Iterator[ScreenPiece]:
    """A row may break so near an end that the piece there is known only by the row next to it."""
    size, whole = SHORTEST_START, "\n".join(rows)
    for cut in (cut for cut in range(1, len(secret)) if min(cut, len(secret) - cut) < size):
        head, tail = secret[max(cut - size, 0) : cut], secret[cut : cut + size]
        if not (head.strip() and tail.strip() and head in whole and tail in whole):
            continue
        for number, (upper, lower) in enumerate(pairwise(rows)):
            if head in upper and tail in lower and head + tail[0] not in upper and head[-1] + tail not in lower:
                yield ScreenPiece(number, upper.rindex(head), head, len(head) < size)
                yield ScreenPiece(number + 1, lower.index(tail), tail, len(tail) < size)
