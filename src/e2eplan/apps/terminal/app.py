"""A program that is used through its terminal."""

import asyncio
from collections import deque
from itertools import accumulate

from e2eplan.apps.core.app import App, AppHost
from e2eplan.apps.terminal.cast import Cast
from e2eplan.apps.terminal.emulator import APPLICATION_CURSOR, BRACKETED_PASTE
from e2eplan.apps.terminal.frames import Frames
from e2eplan.apps.terminal.grid import Row, text_of, with_ends, wrapped_text
from e2eplan.apps.terminal.keys import sequence_for
from e2eplan.apps.terminal.spec import TerminalSpec
from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.readings import Reading
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.system.pseudo_terminal import HUNG_UP, PseudoTerminal, open_terminal

_TELLS = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
_WRAPPED_ROWS = 8  # how far above the screen a secret on it may have begun
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"


def _as_typed(text: str) -> str:
    return text.replace("\r\n", "\r").replace("\n", "\r")


def _as_lines(rows: list[Row]) -> bytes:
    return "".join(f"{text_of([row])}\n" for row in rows).encode()


class TerminalApp(App):
    spec: TerminalSpec
    _terminal: PseudoTerminal | None = None

    def __init__(self, spec: TerminalSpec, host: AppHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        self.frames = Frames(spec.size, self._answer, self._framed)
        self._cast: Cast | None = None
        self._above: deque[Row] = deque(maxlen=_WRAPPED_ROWS)
        self._rows = self.frames.grid.rows()
        self._masked = self._rows  # the screen as the evidence may show it

    @property
    def output(self) -> Reading:
        gone = super().output
        text = wrapped_text(gone.value + with_ends(self._rows).rstrip(), self.frames.grid.columns)
        return self.frames.so_far(text).lacking(*gone.gaps)

    def log_tail(self, lines: int) -> list[str]:
        return [] if self.is_running else super().log_tail(lines)

    def screen_lines(self) -> list[str]:
        """What it shows now, for a failure's message."""
        rows = self.masked_screen.splitlines()
        return ["the screen:", *(f"│ {row}" for row in rows)] if rows else ["the screen is empty"]

    async def start(self) -> None:
        if self._terminal:  # the last launch's screen scrolls off
            self.frames.grid.margins = None
            self.frames.grid.scroll_up(len(self.frames.text.value.splitlines()))
            self.frames.grid.reset()
            self.frames.grid.resize(*reversed(self.spec.size))
            self.frames.take()
        self._terminal = terminal = await open_terminal(
            self.spec.command_line(), _TELLS | self.env, self.cwd, self.spec.size
        )
        self._reading = self.background(self._read(terminal.output), "output")
        self.watch_over(terminal.process)
        # A screen that is still empty would satisfy any `not`.
        await terminal.process.started_up(lambda: bool(self.frames.text.value))
        if not self.is_running:
            await asyncio.wait([self._reading], timeout=1)

    async def _read(self, output: asyncio.StreamReader) -> None:
        while chunk := await output.read(2**9):
            self.frames.feed(chunk)
            await asyncio.sleep(0)  # a flood must not starve the steps
        self.frames.take()

    def _answer(self, text: str) -> None:
        assert self._terminal
        self._terminal.write(text)

    def _framed(self, gone: list[Row], rows: list[Row]) -> None:
        masked = self._without_secrets([*self._above, *gone, *rows])[len(self._above) :]
        self._above += gone
        self._rows, self._masked = rows, masked[len(gone) :]
        if gone:
            self.keep_output(with_ends(gone).encode())
            self.host.output(_as_lines(masked[: len(gone)]))
        self._record()
        self.ledger.happened("traffic", "the app's screen")
        self.host.changed()

    def _without_secrets(self, rows: list[Row]) -> list[Row]:
        texts = ["".join(cell.data for cell in row) for row in rows]
        if not (places := self.host.evidence.redactor.on_screen("\n".join(texts))):
            return rows
        masked, start = [], 0
        for row, text in zip(rows, texts, strict=True):
            ends = accumulate(len(cell.data) for cell in row)
            hidden = (start + end - 1 in places for end in ends)
            masked.append([cell._replace(data="*") if hide else cell for cell, hide in zip(row, hidden, strict=True)])
            start += len(text) + 1
        return masked

    def will_quote(self, screen: str) -> None:
        """For a screen that may never have been a frame of this case, so that its secrets' pieces are not known."""
        self.host.evidence.redactor.on_screen(screen)

    def _record(self, *, last: bool = False) -> None:
        if self._cast is None or self._cast.evidence is not self.host.evidence:
            self._cast = Cast(self.host.evidence)
        self._cast.add(self._masked, last=last)

    async def _send(self, pieces: list[str]) -> None:
        """Each waits until the last was read, as programs tell keys from each other and from a paste by that."""
        keeps_up = True
        for piece in pieces:
            self.demand_running()
            assert self._terminal
            self._terminal.write(piece)
            self.ledger.happened("traffic", "the app's input")
            keeps_up = keeps_up and await self._terminal.input_read()

    async def type(self, text: str) -> None:
        await self._send(list(_as_typed(text)))

    async def press(self, held: list[str], key: str) -> None:
        await self._send([sequence_for(held, key, application_cursor=self.frames.grid.has_mode(APPLICATION_CURSOR))])

    async def paste(self, text: str) -> None:
        if self.frames.grid.has_mode(BRACKETED_PASTE):
            if _PASTE_END in text:
                raise Failure("the text holds the sequence that ends a paste, so the rest would be taken for keys")
            text = _PASTE_START + text + _PASTE_END
        await self._send([_as_typed(text)])

    def resize(self, columns: int, rows: int) -> None:
        if not 2 <= min(columns, rows) <= max(columns, rows) <= limits.TERMINAL_CELLS:
            raise Failure(f"a terminal's size is in columns and rows, each from 2 to {limits.TERMINAL_CELLS}")
        self.demand_running()
        assert self._terminal
        self.frames.grid.resize(rows, columns)
        self._terminal.resize(columns, rows)
        self.frames.take()

    @property
    def masked_screen(self) -> str:
        return text_of(self._masked)

    def picture(self) -> bytes:
        from e2eplan.apps.terminal.picture import picture_of

        # Masked anew, as a token may have become known since the screen was drawn.
        return picture_of(self._without_secrets([*self._above, *self._rows])[len(self._above) :])

    async def settle(self) -> None:
        if self.process and not self.process.alive:
            await self.process.wait()
            await asyncio.wait([self.ended])  # which is about to say how
        await self.frames.drawn()

    async def exited(self, code: int) -> None:
        await asyncio.wait([self._reading], timeout=1)  # its last words are the cause
        if not self.host.allows(f"the app {self.how_it_ended}"):
            await super().exited(code)

    async def ask_to_quit(self) -> bool:
        assert self._terminal
        self._terminal.hang_up()
        return True

    async def shut_down(self, way: str, seconds: float) -> bool:
        ended = await super().shut_down(way, seconds)
        self.quit_code = None if self.quit_code in HUNG_UP else self.quit_code
        return ended

    async def kill(self) -> None:
        await super().kill()
        if self._terminal:
            self._terminal.close()
            self.frames.take()

    async def capture(self, evidence: CaseEvidence, *, failed: bool) -> None:
        self._record(last=True)
        evidence.log("screen.txt", f"{self.masked_screen}\n".encode())
        if failed:
            evidence.save_image("screenshots/failure", self.picture())
