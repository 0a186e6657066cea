"""pyte's screen, with what today's programs expect of an xterm besides."""

import copy
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import groupby, islice
from typing import Any

import pyte
from pyte.screens import Char, Cursor, Margins
from wcwidth import wcwidth

from e2eplan.base.readings import UNDECODED, Gap, Reading, WiderText

Row = list[Char]
_WRAP = "\r"  # no cell holds one
_ALTERNATE = {47, 1047, 1049}
_KEPT_ROWS = 10_000
_WIDE_SCREEN = 3  # as in an xterm, a program cannot change the size


def text_of(rows: Iterable[Row]) -> str:
    return "\n".join("".join(cell.data for cell in row).rstrip() for row in rows).rstrip()


class _BeforeWrap(Char):
    """The cell after which the terminal went on in the next row. What erases or overwrites it ends that too."""

    __slots__ = ()


def with_ends(rows: Iterable[Row]) -> str:
    """Each row with an end that tells `wrapped_text` whether its line goes on."""
    return "".join(map(_with_end, rows))


def _with_end(row: Row) -> str:
    text, kinds = "".join(cell.data for cell in row).rstrip(), list(map(type, row))
    if _BeforeWrap in kinds:
        wrapped = "".join(cell.data for cell in row[: kinds.index(_BeforeWrap) + 1])
        if wrapped.startswith(text):
            return wrapped + _WRAP
    return text + "\n"


def wrapped_text(ended: str, columns: int) -> Reading:
    text = "\n".join(part.rstrip(" ") for part in ended.split(_WRAP))
    gaps = (Gap("the terminal shows bytes that are not UTF-8 text"),) if UNDECODED in text else ()
    return Reading(text, gaps, (WiderText(text, ended.replace(_WRAP, ""), columns=columns),))


class Scrollback:
    """The rows that have scrolled off. Few plans look at them, so they become text only then."""

    def __init__(self) -> None:
        self._rows: deque[Row] = deque(maxlen=_KEPT_ROWS)
        self._lines: deque[str] = deque(maxlen=_KEPT_ROWS)
        self.count = 0

    def add(self, rows: list[Row]) -> None:
        self._rows += rows
        self.count += len(rows)

    def above(self, rows: list[Row], columns: int) -> Reading:
        self._lines += map(_with_end, self._rows)
        self._rows.clear()
        text = wrapped_text("".join(self._lines) + with_ends(rows).rstrip(), columns)
        lost = Gap(f"only the last {_KEPT_ROWS:,} rows that have scrolled off are kept")
        return text.lacking(lost) if self.count > _KEPT_ROWS else text


class Grid(pyte.Screen):
    def __init__(self, columns: int, lines: int) -> None:
        self.scrolled_off: list[Row] = []  # since this was last emptied
        self.before_loss: Callable[[], None] | None = None  # called before text goes that no frame has held
        self.unseen: defaultdict[int, set[int]] = defaultdict(set)  # such text's columns, by its line's identity
        self._last_drawn = " "
        super().__init__(columns, lines)

    def reset(self) -> None:
        self._losing(range(self.lines))
        self._behind: dict[int, Any] | None = None  # the main screen, while the alternate one shows
        self._saved = Cursor(0, 0)
        self._conceals = False
        self._scrollback = Scrollback()  # since the screen was last cleared
        super().reset()

    def has_mode(self, private: int) -> bool:
        return private << 5 in self.mode

    def row(self, y: int) -> Row:
        line = self.buffer[y]
        return [line[x] for x in range(self.columns)]

    def rows(self) -> list[Row]:
        return [self.row(y) for y in range(self.lines)]

    def text(self, rows: list[Row]) -> Reading:
        return wrapped_text(with_ends(rows).rstrip(), self.columns)

    def text_with_scrollback(self) -> Reading | None:
        """None if a person could not scroll to more."""
        has_more = self._scrollback.count and self._behind is None
        return self._scrollback.above(self.rows(), self.columns) if has_more else None

    def _losing(self, rows: Iterable[int], columns: Iterable[int] | None = None) -> None:
        if self.before_loss and self.unseen:
            marks = filter(None, (self.unseen.get(id(self.buffer[y])) for y in rows))
            if any(columns is None or not marked.isdisjoint(columns) for marked in marks):
                self.before_loss()

    def select_graphic_rendition(self, *attrs: int) -> None:
        """pyte does not know 8, which conceals text, and 28, which ends that."""
        codes = iter(attrs or (0,))
        for code in codes:
            if code in (38, 48, 58):  # the numbers of a colour follow
                list(islice(codes, 3 if next(codes, 0) == 2 else 1))
            elif code in (0, 8, 28):
                self._conceals = code == 8
        super().select_graphic_rendition(*attrs)

    def draw(self, data: str) -> None:
        if self._conceals:
            data = "".join(" " * wcwidth(character) for character in data)
        for width, run in groupby(data, wcwidth):
            text = "".join(run)
            if width == 0:
                self._attach(text)
            elif width == 1 and not self.before_loss:
                self._draw_narrow(text)
            elif width > 0:
                for character in text:
                    self._put(character, width)
            self._last_drawn = text[-1]

    def _make_room(self, width: int) -> None:
        if self.cursor.x + width > self.columns and pyte.modes.DECAWM in self.mode:
            line, x = self.buffer[self.cursor.y], self.cursor.x - 1
            line[x] = _BeforeWrap(*line[x])
            self.next_line()

    def _draw_narrow(self, text: str) -> None:
        while text:
            self._make_room(1)
            room = max(self.columns - self.cursor.x, 1)
            super().draw(text[:room])
            text = text[room:]

    def _put(self, character: str, width: int) -> None:
        self._make_room(width)
        x, line = min(self.cursor.x, self.columns - width), self.buffer[self.cursor.y]
        if changes := line[x].data != character:
            self._losing([self.cursor.y], range(x, x + width))
        super().draw(character)
        if changes and self.before_loss and character != " ":
            self.unseen[id(line)].add(x)

    def _attach(self, marks: str) -> None:
        """pyte drops the rest of a text at a joiner or a variation selector, as in many an emoji."""
        line, x = self.buffer[self.cursor.y], self.cursor.x - 1
        x -= x > 0 and not line[x].data
        if x >= 0:
            line[x] = line[x]._replace(data=(line[x].data + marks)[:16])

    def repeat(self, count: int = 1) -> None:
        self.draw(self._last_drawn * (count or 1))

    @property
    def _region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    def _shift(self, top: int, up: int) -> None:
        """Moves the rows from `top` to the end of the scrolling region up, or else down."""
        places = range(top, self._region.bottom + 1)
        self._losing(places[:up] if up > 0 else places[up:])
        lines = {y - up: self.buffer.pop(y) for y in places if y in self.buffer}
        self.buffer.update({y: line for y, line in lines.items() if y in places})

    def scroll_up(self, count: int = 1) -> None:
        top, bottom = self._region
        if top == 0 and self._behind is None:
            self.scrolled_off += (gone := [self.row(y) for y in range(min(count or 1, bottom + 1))])
            self._scrollback.add(gone)
        self._shift(top, count or 1)

    def scroll_down(self, count: int = 1) -> None:
        self._shift(self._region.top, -(count or 1))

    def index(self) -> None:
        self.scroll_up() if self.cursor.y == self._region.bottom else self.cursor_down()

    def reverse_index(self) -> None:
        self.scroll_down() if self.cursor.y == self._region.top else self.cursor_up()

    def next_line(self) -> None:
        self.carriage_return()
        self.index()

    def delete_lines(self, count: int | None = None) -> None:
        self._shift_at_cursor(count or 1)

    def insert_lines(self, count: int | None = None) -> None:
        self._shift_at_cursor(-(count or 1))

    def _shift_at_cursor(self, up: int) -> None:
        if self._region.top <= self.cursor.y <= self._region.bottom:
            self._shift(self.cursor.y, up)
            self.carriage_return()

    # A margin stops only a cursor that comes from inside it.

    def cursor_up(self, count: int | None = None) -> None:
        top = self._region.top if self.cursor.y >= self._region.top else 0
        self.cursor.y = max(self.cursor.y - (count or 1), top)

    def cursor_down(self, count: int | None = None) -> None:
        bottom = self._region.bottom if self.cursor.y <= self._region.bottom else self.lines - 1
        self.cursor.y = min(self.cursor.y + (count or 1), bottom)

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        super().set_margins(top or 1, bottom or self.lines)

    def save_cursor(self) -> None:
        self._saved = copy.copy(self.cursor)

    def restore_cursor(self) -> None:
        hidden, self.cursor = self.cursor.hidden, copy.copy(self._saved)
        self.cursor.hidden = hidden
        self.ensure_hbounds()
        self.ensure_vbounds()

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        parts = (range(self.cursor.x, self.columns), range(self.cursor.x + 1), range(self.columns))
        if how < len(parts):
            self._losing([self.cursor.y], parts[how])
            super().erase_in_line(how)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        parts = (range(self.cursor.y + 1, self.lines), range(self.cursor.y), range(self.lines))
        if self._behind is None and (how > 1 or (how, self.cursor.x, self.cursor.y) == (0, 0, 0)):
            self._scrollback = Scrollback()
        if how < len(parts):  # the next is for the lines that have scrolled off
            self._losing(parts[how])
            self.erase_in_line(how)
            super().erase_in_display(how)

    def erase_characters(self, count: int | None = None) -> None:
        self._losing([self.cursor.y], range(self.cursor.x, self.cursor.x + (count or 1)))
        super().erase_characters(count)

    def delete_characters(self, count: int | None = None) -> None:
        self._losing([self.cursor.y], range(self.cursor.x, self.columns))
        super().delete_characters(count)

    def insert_characters(self, count: int | None = None) -> None:
        self._losing([self.cursor.y], range(self.cursor.x, self.columns))
        super().insert_characters(count)

    def set_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE.intersection(modes) and self._behind is None:
            self._losing(range(self.lines))
            self._behind, self._cursor_behind = dict(self.buffer), copy.copy(self.cursor)
            self.buffer.clear()
        super().set_mode(*(mode for mode in modes if mode != _WIDE_SCREEN), **kwargs)

    def reset_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE.intersection(modes) and self._behind is not None:
            self._losing(range(self.lines))
            self.buffer.clear()
            self.buffer.update(self._behind)
            self._behind, self._saved = None, self._cursor_behind
            self.restore_cursor()
        super().reset_mode(*(mode for mode in modes if mode != _WIDE_SCREEN), **kwargs)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        """Rows go from the bottom, unless the cursor would go with them. Nothing is wrapped anew."""
        self._losing(range(self.lines))
        self.margins, lines = None, lines or self.lines
        if (over := self.cursor.y + 1 - lines) > 0:
            self.scroll_up(over)
        for y in range(lines, self.lines):
            self.buffer.pop(y, None)
        self.lines, self.columns = lines, columns or self.columns
        for line in self.buffer.values():
            for x in [x for x in line if x >= self.columns]:
                del line[x]
        self.tabstops = set(range(8, self.columns, 8))
        self.ensure_hbounds()
        self.ensure_vbounds()
