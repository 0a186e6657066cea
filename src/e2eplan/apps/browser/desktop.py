"""What a worker's window apps share: a display, Playwright's driver and the script host, each started on first use."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from e2eplan.apps.browser.scripting.script_host import ScriptHost
from e2eplan.apps.core.scripts import path, requiring
from e2eplan.system.display import Display
from e2eplan.system.processes import child_ends

if TYPE_CHECKING:
    from playwright.async_api import Playwright

_DRIVER_SCRIPT = path("apps/browser/driver")


@contextmanager
def _preloading(script: Path) -> Iterator[None]:
    """Playwright gives its driver our environment, and has no other way to pass it an option."""
    users = os.environ.get("NODE_OPTIONS")
    os.environ.update(requiring(script, os.environ))
    try:
        yield
    finally:
        os.environ.pop("NODE_OPTIONS", None)
        os.environ.update({} if users is None else {"NODE_OPTIONS": users})


class LaunchedAhead(Protocol):
    """An app that was launched for the next case, and is held before its own code."""

    async def outlasts_changes(self) -> bool: ...
    async def discard(self) -> None: ...


class Desktop:
    def __init__(
        self, folder: Path, *, headed: bool, trace: bool, keep_trace: bool = False, video: bool = False
    ) -> None:
        self.headed = headed
        self.trace = trace
        self.keep_trace = keep_trace
        self.video = video
        self.display = Display(folder, headed=headed)
        self.scripts = ScriptHost(folder)
        self.ahead: LaunchedAhead | None = None
        self._driver_watch: asyncio.Task[None] | None = None
        self.on_driver_lost: Callable[[], None] = lambda: None
        self._driver: asyncio.Task[Playwright] | None = None

    def wake_driver(self) -> "asyncio.Task[Playwright]":
        """Starts the driver if need be, without waiting for it."""
        self._driver = self._driver or asyncio.create_task(self._start_driver())
        return self._driver

    async def playwright(self) -> "Playwright":
        return await asyncio.shield(self.wake_driver())

    async def _start_driver(self) -> "Playwright":
        from playwright.async_api import async_playwright

        # Or it waits for ever after a navigation that an Electron app prevents. See `Pages.await_navigation`.
        os.environ["PLAYWRIGHT_SKIP_NAVIGATION_CHECK"] = "1"
        with _preloading(_DRIVER_SCRIPT):
            playwright = await async_playwright().start()
        self._driver_watch = asyncio.create_task(self._watch_driver(asyncio.current_task()))
        return playwright

    async def _watch_driver(self, driver: object) -> None:
        """Playwright has no event for its driver's end, and a step that waits would take it for the app's silence."""
        if await child_ends("run-driver") and self._driver is driver:
            self._driver = None  # the next case gets a new one
            self.on_driver_lost()

    async def driver_is_dead(self) -> bool:
        """One that is dead or does not answer is forgotten, and the next case gets a new one."""
        if self._driver is None or not self._driver.done():
            return False
        try:
            async with asyncio.timeout(5):
                await (await self._driver.result().request.new_context()).dispose()
        except Exception as error:
            self._driver = None
            return not isinstance(error, TimeoutError)  # it is only busy, as with an app that floods its console
        return False

    async def discard_ahead(self) -> None:
        ahead, self.ahead = self.ahead, None
        if ahead:
            await ahead.discard()

    async def stop(self) -> None:
        await self.discard_ahead()
        await self.scripts.stop()
        await self.display.stop()
        if self._driver:
            with suppress(Exception):
                async with asyncio.timeout(2):
                    await (await self._driver).stop()
