"""Decides when a grid holds a screen that a person could have seen, and not a half-drawn one."""

import asyncio
import time
from collections.abc import Callable

from e2eplan.apps.terminal.emulator import SYNCHRONISED, Emulator
from e2eplan.apps.terminal.grid import Row
from e2eplan.base import limits
from e2eplan.base.errors import Blocked
from e2eplan.base.readings import Reading, unfinished

_PAUSE_SECONDS = 0.003  # one write of a program can arrive in several pieces
_FLOOD_SECONDS = 0.1
_UPDATE_SECONDS = 1.0  # as terminals do, give up on a synchronised update that never ends


class ScreenRecording:
    """The different screens since it began, in order."""

    def __init__(self) -> None:
        self._screens: dict[str, Reading] = {}
        self._characters = 0

    def add(self, screen: Reading) -> None:
        if (text := screen.value) not in self._screens and self._characters <= limits.WATCHED_CHARACTERS:
            self._screens[text] = screen
            self._characters += len(text) + 100

    def screens(self) -> list[Reading]:
        if self._characters > limits.WATCHED_CHARACTERS:
            raise Blocked(f"the terminal showed more than the {len(self._screens):,} screens that this watch can keep")
        return list(self._screens.values())


class Frames:
    """`on_frame` gets the rows that have scrolled off since its last call, and those of the screen."""

    def __init__(
        self, size: tuple[int, int], answer: Callable[[str], None], on_frame: Callable[[list[Row], list[Row]], None]
    ) -> None:
        self._emulator = Emulator(size, answer, self._updated)
        self.grid = self._emulator.grid
        self.text = self.grid.text([])
        self._on_frame = on_frame
        self._watches: list[ScreenRecording] = []
        self._due: asyncio.Handle | None = None
        self._drawing_since = 0.0

    def feed(self, chunk: bytes) -> None:
        if self._due:
            self._due.cancel()
        else:
            self._drawing_since = time.monotonic()
        self._emulator.feed(chunk)
        updating, loop = self.grid.has_mode(SYNCHRONISED), asyncio.get_running_loop()
        if time.monotonic() - self._drawing_since > (_UPDATE_SECONDS if updating else _FLOOD_SECONDS):
            self.take()
        else:
            self._due = loop.call_later(_UPDATE_SECONDS if updating else _PAUSE_SECONDS, self._paused)

    def _paused(self) -> None:
        """If it was this process that paused, output is waiting, and gets its turn first."""
        self._due = asyncio.get_running_loop().call_soon(self.take)

    def take(self) -> None:
        if self._due:
            self._due.cancel()
        rows = self.grid.rows()
        gone, self.grid.scrolled_off, self._due = self.grid.scrolled_off, [], None
        self.text = self.so_far(self.grid.text(rows))
        self._show_watches(self.text)
        self._on_frame(gone, rows)

    def so_far(self, text: Reading) -> Reading:
        """With the last bytes, which are not drawn until their character is whole."""
        return unfinished(text, self._emulator.half_character)

    async def drawn(self) -> None:
        """Returns once the output so far is in a frame."""
        since = self._drawing_since
        while self._due and since == self._drawing_since:
            await asyncio.sleep(_PAUSE_SECONDS)

    def _updated(self) -> None:
        self._drawing_since = time.monotonic()
        self.take()

    def _before_loss(self) -> None:
        if not self.grid.has_mode(SYNCHRONISED):
            self._show_watches(self.grid.text(self.grid.rows()))

    def _show_watches(self, text: Reading) -> None:
        self.grid.unseen.clear()
        for watch in self._watches:
            watch.add(text)

    def watch(self) -> ScreenRecording:
        self._watches.append(watch := ScreenRecording())
        watch.add(self.text)
        self.grid.before_loss = self._before_loss
        return watch

    def unwatch(self, watch: ScreenRecording) -> None:
        self._watches.remove(watch)
        self.grid.before_loss = self._before_loss if self._watches else None
