"""An app's `clock`: one time for its main process, its pages and their workers, which outlasts each launch."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Error

from e2eplan.apps.browser.clock.worlds import Worlds, world_of
from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.core.scripts import called, hook, linked, module
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Blocked

_IN_PAGES = "apps/browser/clock/pages"
_CLOCK = "globalThis[Symbol.for('e2e.clock')]"
# Chromium's own pages, and frames that run no script, have no timers of the app's.
_UNCLOCKED = f"""(!{_CLOCK} || {_CLOCK}.cameLate) && !location.protocol.startsWith('chrome')
    && document.scripts.length && matchMedia('(scripting: enabled)').matches && location.href"""
_EXACT_STOPS = 300  # after that many, a move goes in strides, so that a fast interval cannot make it take minutes
_STRIDES = 100
_RELEASE_SECONDS = 2
_LOAD_SECONDS = 5
_STILL_LOADING = f"a page was still loading after {_LOAD_SECONDS}s, so `advance` went on, and its timers may be late"


def _real_time() -> float:
    return time.time() * 1000


async def _each(worlds: list[World], method: str, *arguments: Any) -> dict[World, float]:
    call = called(f"{_CLOCK}?.{method}", *arguments)
    times = await asyncio.gather(*(world.evaluate(call) for world in worlds))
    return {world: it for world, it in zip(worlds, times, strict=True) if it is not None}


async def _demand_clocks(pages: Worlds) -> None:
    for url in filter(None, await asyncio.gather(*(it.evaluate(_UNCLOCKED) for it in await pages.now()))):
        raise Blocked(f"the page {url[:200]} loaded before it could be given the `clock`")


class Clock:
    """Times are JavaScript's: milliseconds since 1970."""

    def __init__(self, start: datetime) -> None:
        self._start = start.timestamp() * 1000
        self._offset: float | None = None  # from the real time, once it runs
        self._serial = 0  # of the setting, so that a world keeps the newest of those that reach it
        self._after_launch = self._start
        self.was_moved = False
        self._main: list[World] = []
        self._pages: tuple[BrowserContext, str] | None = None
        self._workers: list[Iterable[World]] = []
        self._page_script: Any = None

    @property
    def _setting(self) -> dict[str, float]:
        if self._offset is None:
            self._offset = self._start - _real_time()
        return {"serial": self._serial, "offset": self._offset}

    def remember(self) -> None:
        self._after_launch = self.span()[1].timestamp() * 1000

    async def put_back(self) -> None:
        """To what it showed after the launch, for the next case of a reused app. Timers move along with it."""
        self._set(self._after_launch)
        if self._pages:
            context, address = self._pages
            with closing(Worlds(address, self._workers)) as pages:
                await self._release(self._main, pages, context)

    def span(self) -> tuple[datetime, datetime]:
        """Its start and its present."""
        present = self._start if self._offset is None else _real_time() + self._offset
        return datetime.fromtimestamp(self._start / 1000, UTC), datetime.fromtimestamp(present / 1000, UTC)

    def enter_main(self, inspector: Inspector, private: Path) -> dict[str, Any]:
        """For a main process that is held before its first line. Gives the settings of its hook."""
        preload = hook(private / "clock-preload.cjs", linked("clockPreload", _IN_PAGES), linked("clockPage", _IN_PAGES))
        self._main = [world_of(inspector)]
        return {"setting": self._setting, "preload": str(preload)}

    async def enter_pages(self, context: BrowserContext, browser_address: str, workers: Iterable[World]) -> None:
        self._pages, self._page_script = (context, browser_address), None
        self._workers.append(workers)
        await self._tell_new_pages(context)

    def enter_threads(self, threads: Iterable[World]) -> Callable[[], str]:
        """Gives what makes the script that each is to run first."""
        self._workers.append(threads)
        return lambda: called(f"{module('apps/browser/clock/thread')}.clockThread", self._setting)

    def leave(self) -> None:
        self._main, self._pages, self._workers = [], None, []

    def for_a_page(self) -> str:
        return called(linked("clockPage", _IN_PAGES), self._setting)

    async def _tell_new_pages(self, context: BrowserContext) -> None:
        older, self._page_script = self._page_script, await context.add_init_script(self.for_a_page())
        if older:
            await older.close()

    def _set(self, to: float) -> None:
        self._offset = to - _real_time()
        self._serial += 1

    async def advance(self, seconds: float, warn: Callable[[str], None]) -> None:
        start, self.was_moved = _real_time() + self._setting["offset"], True
        if self._pages is None:  # the app is stopped, and finds the new time when it starts
            self._set(start + seconds * 1000)
            return
        (context, address), main = self._pages, self._main
        with closing(Worlds(address, self._workers)) as pages:
            await _demand_clocks(pages)
            reached = start
            try:
                reached = start = max([start, *(await _each([*main, *await pages.now()], "hold")).values()])
                async for stop in self._stops(main, pages, start, start + seconds * 1000, warn):
                    reached = stop
                await _demand_clocks(pages)
            finally:  # also when the step runs out of time, as `teardown` needs an app whose timers run
                self._set(reached)
                with suppress(Error, TimeoutError):
                    async with asyncio.timeout(_RELEASE_SECONDS):
                        await self._release(main, pages, context)

    async def _stops(
        self, main: list[World], pages: Worlds, now: float, end: float, warn: Callable[[str], None]
    ) -> AsyncIterator[float]:
        """Takes all worlds from one timer to the next together, so that what one sends another arrives on time."""
        stride = 0.0
        for stops in count():
            while True:  # a page that a timer loads must set its own timers before the clock goes on
                worlds = [*main, *await pages.now()]
                due = min((dues := await _each(worlds, "approach", now)).values(), default=math.inf)
                if not pages.saw_a_load:
                    break
                if not await pages.await_loads(_LOAD_SECONDS):
                    warn(_STILL_LOADING)
            if due > end and now == end:
                return
            stride = (end - now) / _STRIDES if stops == _EXACT_STOPS else stride
            now = min(end, max(due, now + stride))
            yield now
            firing = [world for world, its in dues.items() if its <= now]
            await _each([it for it in worlds if [it] != firing], "approach", now)  # before a message can reach them
            await _each(firing, "reach", now)

    async def _release(self, main: list[World], pages: Worlds, context: BrowserContext) -> None:
        await asyncio.gather(_each([*main, *await pages.now()], "set", self._setting), self._tell_new_pages(context))
        await _each(await pages.now(), "set", self._setting)  # for one that loaded meanwhile
