"""`--video`: the film of one app, as a JPEG for each new look of each window, and a journal that says when it was."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass

from playwright.async_api import Error

from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.listening.page_link import PageLink
from e2eplan.apps.browser.pictures.picture_gate import PictureGate
from e2eplan.apps.browser.pictures.screencast import Frame, frames
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_PER_SECOND = 20
_SLOWER_AFTER_BYTES = 8 * 2**20  # each such part halves the rate, so that a long film still has its end
_SLOWEST_SECONDS = 10
_MOST_BYTES = 100 * 2**20
_PATIENCE_SECONDS = 2.0
_PICTURE = {"longest_side": 1280, "quality": 70}


@dataclass(eq=False)
class _Window:
    number: int
    link: PageLink
    is_on_screen: Callable[[], Awaitable[bool]]
    title: str = ""
    is_hidden: bool = False
    last_jpeg: bytes | None = None
    is_withheld: bool = False
    reader: asyncio.Task[None] | None = None


class Film:
    def __init__(self, host: WindowHost, gate: PictureGate) -> None:
        self._host, self._gate = host, gate
        self._windows: list[_Window] = []
        self._checks = BackgroundTasks()
        self._numbers = itertools.count(1)
        self._frames = self._bytes = 0

    def add(self, link: PageLink, is_on_screen: Callable[[], Awaitable[bool]]) -> None:
        if self._host.desktop.video:
            self._windows.append(window := _Window(next(self._numbers), link, is_on_screen))
            self._roll(window)

    def windows_changed(self) -> None:
        """Electron paints a window that it does not show, too."""
        for window in (window for window in self._windows if window.reader):
            self._checks.start(self._check_hidden(window))

    def begin_case(self) -> None:
        self._frames = self._bytes = 0
        for window in self._windows:
            window.last_jpeg, window.is_withheld, window.is_hidden = None, False, False
            self._roll(window)
        self.windows_changed()

    async def catch_up(self) -> None:
        """Takes each window's present look, for which the film's rate might not have left time."""
        await asyncio.gather(*map(self._take_present_look, self._windows))

    async def end_case(self) -> None:
        for window in self._windows:
            if window.reader:
                window.reader.cancel()
                window.reader = None
        await self.catch_up()

    def _roll(self, window: _Window) -> None:
        window.reader = window.reader or asyncio.create_task(self._follow(window))

    async def _follow(self, window: _Window) -> None:
        async with aclosing(frames(window.link.address, per_second=_PER_SECOND, **_PICTURE)) as painted:
            async for frame in painted:
                if self._bytes > _MOST_BYTES:
                    self._host.note(f"the film has reached {_MOST_BYTES // 2**20} MB, and skips to its last frame")
                    return
                await self._keep(window, frame)
                if halvings := self._bytes // _SLOWER_AFTER_BYTES:
                    await asyncio.sleep(min(2**halvings / _PER_SECOND, _SLOWEST_SECONDS))
        self._windows.remove(window)
        self._record(window, "closed", closed=True)

    async def _take_present_look(self, window: _Window) -> None:
        async with aclosing(frames(window.link.address, **_PICTURE)) as painted:
            with suppress(TimeoutError):  # a hidden window has none
                if frame := await asyncio.wait_for(anext(painted, None), _PATIENCE_SECONDS):
                    await self._keep(window, frame)

    async def _check_hidden(self, window: _Window) -> None:
        with suppress(Failure, Error, TimeoutError):
            asked = round(time.time(), 4)
            hidden = not await asyncio.wait_for(window.is_on_screen(), _PATIENCE_SECONDS)
            if hidden != window.is_hidden and window in self._windows:
                window.is_hidden = hidden
                self._record(window, "hidden" if hidden else "shown", hidden=hidden, time=asked)

    async def _read(self, window: _Window, expression: str) -> str | None:
        with suppress(TimeoutError):
            text: str | None = await asyncio.wait_for(window.link.read(expression), _PATIENCE_SECONDS)
            return text
        return None

    async def _through_the_gate(self, window: _Window, frame: Frame) -> Frame | None:
        """Nobody watched the page while this frame was painted, so where there are secrets it only prompts another."""
        if not self._gate.is_needed:
            return frame
        if window.is_hidden:
            return None
        taken_at = 0.0

        async def shoot() -> bytes:
            nonlocal taken_at
            taken_at = time.time()
            return await window.link.jpeg()

        with suppress(Failure, TimeoutError):
            jpeg = await asyncio.wait_for(self._gate.take(window.link, shoot), _PATIENCE_SECONDS)
            return frame._replace(jpeg=jpeg, time=taken_at)
        return None

    async def _keep(self, window: _Window, frame: Frame) -> None:
        if window.is_hidden:  # a BaseWindow tells nobody when it is shown
            await self._check_hidden(window)
        if frame.jpeg == window.last_jpeg:
            return
        began = time.time()  # the frame may be older than the last picture, which the gate took in its own time
        window.title = (await self._read(window, "document.title") or window.title)[:200]
        passed = await self._through_the_gate(window, frame)
        shown_at = round(passed.time if passed else began, 4)
        facts = {"time": shown_at, "width": round(frame.width), "height": round(frame.height)}
        if not passed and not window.is_withheld:
            window.last_jpeg = None
            self._record(window, "withheld", withheld=True, **facts)
        elif passed and passed.jpeg != window.last_jpeg:
            jpeg = window.last_jpeg = passed.jpeg
            self._frames, self._bytes = self._frames + 1, self._bytes + len(jpeg)
            file = self._host.evidence.save_image(f"film/{self._frames:05}", jpeg, "jpg")
            self._record(window, file, file=file, **facts)
        window.is_withheld = not passed

    def _record(self, window: _Window, summary: str, **facts: object) -> None:
        entry = {"summary": f"window {window.number}: {summary}", "window": window.number, "title": window.title}
        self._host.evidence.record("film.jsonl", entry | facts)
