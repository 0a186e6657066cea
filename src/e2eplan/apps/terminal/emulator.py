"""Reads a program's output into a grid, and answers the questions that it asks of its terminal."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress

import pyte

from e2eplan.apps.terminal.grid import Grid

APPLICATION_CURSOR, BRACKETED_PASTE, SYNCHRONISED = 1, 2004, 2026
_KNOWN_MODES = (APPLICATION_CURSOR, 6, 7, 25, 47, 1047, 1049, BRACKETED_PASTE, SYNCHRONISED)

# pyte would print parts of the sequences that it does not know, or take them for others.
_SEQUENCE = re.compile(
    r"""\x1b(?: \[ (?P<control>[0-?]*[ -/]*[@-~])
              | [\]PX^_] (?P<string>[^\x07\x1b]*) (?:\x07|\x1b\\|(?=\x1b[^\\]))
              | (?P<unfinished>(?:\[[0-?]*[ -/]* | [\]PX^_][^\x07\x1b]*\x1b? | [ -/]*)\Z)
              | (?P<short>[ -/]*[0-~])? )""",
    re.VERBOSE,
)
_PLAIN_CONTROL = re.compile(r"[\d;]*[@-~]|\?[\d;]*[hlJK]")
_KNOWN_SHORT = re.compile(r"[78DEHMc]|[()#].")
_IGNORED = dict.fromkeys(range(0x80, 0xA0))
_LONGEST_SEQUENCE = 4096  # a longer one carries a picture or the clipboard, which no screen shows
_ANSWERS = {
    **dict.fromkeys(("c", "0c"), "\x1b[?62;22c"),
    **dict.fromkeys((">c", ">0c"), "\x1b[>1;10;0c"),
    **dict.fromkeys((">q", ">0q"), "\x1bP>|e2e\x1b\\"),
    "5n": "\x1b[0n",
}
_COLOURS = {"10;?": "10;rgb:e5e5/e5e5/e5e5", "11;?": "11;rgb:0000/0000/0000"}


class _Stream(pyte.Stream):
    escape = {**pyte.Stream.escape, "E": "next_line"}
    csi = {**pyte.Stream.csi, "S": "scroll_up", "T": "scroll_down", "b": "repeat"}


class Emulator:
    def __init__(self, size: tuple[int, int], answer: Callable[[str], None], on_update: Callable[[], None]) -> None:
        """`on_update` is called when the program says that it has drawn a whole screen."""
        self.grid = Grid(*size)
        self._stream = _Stream(self.grid)
        self._stream.use_utf8 = False  # or it ignores the character set that draws lines
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._answer, self._on_update = answer, on_update
        self._unfinished = ""

    @property
    def half_character(self) -> bytes:
        return self._decoder.getstate()[0]

    def feed(self, chunk: bytes) -> None:
        text, done = self._unfinished + self._decoder.decode(chunk).translate(_IGNORED), 0
        self._unfinished = ""
        for found in _SEQUENCE.finditer(text):
            self._stream.feed(text[done : found.start()])
            done = found.end()
            if found["unfinished"] is not None:
                self._unfinished = found[0][:-1][:_LONGEST_SEQUENCE] + found[0][-1]
            elif found["control"] and len(found[0]) < _LONGEST_SEQUENCE:
                self._control(found["control"])
            elif found["string"] in _COLOURS:
                self._answer(f"\x1b]{_COLOURS[found['string']]}\x1b\\")
            elif _KNOWN_SHORT.fullmatch(found["short"] or ""):
                self._stream.feed(found[0])
        self._stream.feed(text[done:])

    def _control(self, body: str) -> None:
        grid, was_updating = self.grid, self.grid.has_mode(SYNCHRONISED)
        if reply := self._reply_to(body):
            self._answer(reply)
        elif body in ("s", "u"):
            grid.save_cursor() if body == "s" else grid.restore_cursor()
        elif _PLAIN_CONTROL.fullmatch(body):
            with suppress(TypeError, AssertionError):  # how pyte refuses parameters that make no sense
                self._stream.feed(f"\x1b[{body}")
        if was_updating and not grid.has_mode(SYNCHRONISED):
            self._on_update()

    def _reply_to(self, body: str) -> str | None:
        grid = self.grid
        if body in ("6n", "?6n"):
            return f"\x1b[{body[:-2]}{grid.cursor.y + 1};{min(grid.cursor.x + 1, grid.columns)}R"
        if body == "18t":
            return f"\x1b[8;{grid.lines};{grid.columns}t"
        if asked := re.fullmatch(r"\?(\d+)\$p", body):
            mode = int(asked[1])
            return f"\x1b[?{mode};{0 if mode not in _KNOWN_MODES else 1 if grid.has_mode(mode) else 2}$y"
        return _ANSWERS.get(body)
