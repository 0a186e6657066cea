"""Writes screens as an asciicast, version 2.

It is drawn from the screens, and holds none of the program's own output. That output can spread a secret over any
number of writes, and can tell the terminal that plays it to do more than draw.
"""

import time
from itertools import groupby, zip_longest
from typing import Any

from e2eplan.apps.terminal.colours import colours_of
from e2eplan.apps.terminal.grid import Row
from e2eplan.evidence.writer import HEAD_BYTES, CaseEvidence, to_json

NAME = "terminal.cast"
_STYLES = {"bold": ";1", "italics": ";3", "underscore": ";4", "strikethrough": ";9"}


def _drawn(row: Row) -> str:
    parts = []
    for _, run in groupby(row, lambda cell: cell[1:]):
        first = (cells := list(run))[0]
        codes = "".join(code for style, code in _STYLES.items() if getattr(first, style))
        if first.reverse or (first.fg, first.bg) != ("default", "default"):
            codes += ";38;2;{};{};{};48;2;{};{};{}".format(*(part for rgb in colours_of(first) for part in rgb))
        text = "".join(cell.data for cell in cells)
        parts.append(f"\x1b[0{codes}m{text}\x1b[m" if codes else text)
    return "".join(parts).rstrip(" ")


class Cast:
    def __init__(self, evidence: CaseEvidence) -> None:
        self.evidence = evidence
        self._started = time.monotonic()
        self._rows: list[Row] = []

    def add(self, rows: list[Row], *, last: bool = False) -> None:
        """One that has grown too long takes only its last screen."""
        if self.evidence.size(NAME) > HEAD_BYTES * 3 // 4:
            if not last:
                return
            self._event("m", "screens before this one are left out")
        width, height = len(rows[0]), len(rows)
        if not self._rows:
            self._line({"version": 2, "width": width, "height": height, "timestamp": int(time.time())})
        elif (width, height) != (len(self._rows[0]), len(self._rows)):
            self._event("r", f"{width}x{height}")
        pairs = enumerate(zip_longest(rows, self._rows[:height]), 1)
        if changes := "".join(f"\x1b[{y}H\x1b[K{_drawn(row)}" for y, (row, before) in pairs if row != before):
            self._event("o", changes)
        self._rows = rows

    def _event(self, kind: str, data: str) -> None:
        self._line([round(time.monotonic() - self._started, 3), kind, data])

    def _line(self, value: Any) -> None:
        self.evidence.log(NAME, to_json(value) + b"\n")
