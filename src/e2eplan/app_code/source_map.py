"""Reads a source map, as ECMA-426 defines it."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

_DIGITS = {digit: it for it, digit in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")}
LINE_ENDS = "\r\n|[\r\n\u2028\u2029]"
_PIECE = re.compile(r"(?=.).{0,65536}[^,;]*")


class Source(NamedTuple):
    name: str
    content: str | None


class Segment(NamedTuple):
    """Lines and columns count from 0."""

    line: int
    column: int
    source: int
    source_line: int
    source_column: int


class _Piece(NamedTuple):
    """A short run of mappings."""

    before: Segment
    mappings: str
    sources: range  # of its section
    reach: range  # the sources that it may lead to


class SourceMap:
    def __init__(self, text: str) -> None:
        """Raises ValueError if it is damaged, as `segments` may."""
        self.sources: list[Source] = []
        self._parts: list[tuple[str, int, int, range]] = []  # the mappings, where they begin, and their sources
        try:
            self._add(json.loads(text.partition("\n")[2] if text.startswith(")]}") else text), 0, 0)
        except (KeyError, TypeError, AttributeError, RecursionError):
            raise ValueError("it lacks the fields of a source map") from None

    def _add(self, data: Any, line: int, column: int) -> None:
        if "sections" in data:
            for section in data["sections"]:
                down, across = section["offset"]["line"], section["offset"]["column"]
                self._add(section["map"], line + down, across + (0 if down else column))
            return
        root, contents = data.get("sourceRoot") or "", dict(enumerate(data.get("sourcesContent") or ()))
        first, root = len(self.sources), root + "/" * (bool(root) and not root.endswith("/"))
        for index, name in enumerate(data["sources"]):
            content = contents.get(index)
            self.sources.append(Source(root + (name or ""), content if isinstance(content, str) else None))
        self._parts.append((data["mappings"].strip(), line, column, range(first, len(self.sources))))

    def segments(self, wanted: set[int]) -> Iterator[Segment]:
        """Those of the wanted sources, and the one that follows each run of them."""
        for piece in self._pieces:
            if not wanted.isdisjoint(piece.reach):
                yield from _decoded(piece, wanted)

    def at(self, line: int, column: int) -> Segment | None:
        """The last one of that line that does not begin after the column."""
        index = bisect_right(self._pieces, (line, column), key=lambda piece: piece.before[:2])
        for piece in reversed(self._pieces[max(0, index - 2) : index]):
            if found := [it for it in _decoded(piece, piece.sources) if it.line == line and it.column <= column]:
                return found[-1]
        return None

    @cached_property
    def _pieces(self) -> list[_Piece]:
        """Adding up is far quicker than decoding."""
        pieces = []
        for mappings, line, column, sources in self._parts:
            before = Segment(line, column, sources.start, 0, 0)
            for piece in _PIECE.findall(mappings):
                earlier, ended, last = piece.rpartition(";")
                moves = [*_moves(earlier), *(of_last := _moves(last))]
                down, up = (sum(pick(0, it[1]) for it in moves) for pick in (min, max))
                reach = range(max(before.source + down, 0), min(before.source + up, sources.stop) + 1)
                pieces.append(_Piece(before, piece, sources, reach))
                across = sum(it[0] for it in of_last) + (0 if ended else before.column)
                origin = (before[field + 1] + sum(it[field] for it in moves) for field in (1, 2, 3))
                before = Segment(before.line + piece.count(";"), across, *origin)
        return pieces


def _moves(mappings: str) -> list[list[int]]:
    """For each kind of segment in them, how far all of those move each field."""
    counts = Counter(filter(None, mappings.replace(";", ",").split(",")))
    return [[count * move for move in (*_numbers(segment), 0, 0, 0)[:4]] for segment, count in counts.items()]


def _decoded(piece: _Piece, wanted: set[int] | range) -> Iterator[Segment]:
    first_line, first_column, source, source_line, source_column = piece.before
    for line, written in enumerate(piece.mappings.split(";"), first_line):
        column = first_column if line == first_line else 0
        for moves in map(_numbers, filter(None, written.split(","))):
            column += moves[0]
            if len(moves) > 1:
                source += moves[1]
                source_line += moves[2]
                source_column += moves[3]
                if source not in piece.sources or source_line < 0:
                    raise ValueError("its mappings lead outside its sources")
                if source in wanted or source - moves[1] in wanted:
                    yield Segment(line, column, source, source_line, source_column)


@lru_cache(maxsize=2**16)  # most segments of a map are alike
def _numbers(segment: str) -> tuple[int, ...]:
    numbers, value, shift = [], 0, 0
    for digit in segment:
        if digit not in _DIGITS or shift > 32:
            raise ValueError("its mappings are damaged")
        value |= (_DIGITS[digit] & 31) << shift
        shift += 5
        if _DIGITS[digit] < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    if shift or len(numbers) not in (1, 4, 5):
        raise ValueError("its mappings are damaged")
    return tuple(numbers)
