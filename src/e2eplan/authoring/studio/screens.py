"""The app's windows, and the picture of each as it changes."""

import asyncio
import base64
import itertools
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

from playwright.async_api import Error, Page

from e2eplan.apps.browser.pictures.screencast import frames
from e2eplan.authoring.recording.live_case import LiveCase
from e2eplan.authoring.studio.posting import PagePoster
from e2eplan.base.errors import Failure, UsageError
from e2eplan.session.context import RunContext

_ANSWER_SECONDS = 0.5  # an app that shows a dialog may not say what its windows are


class _Window(NamedTuple):
    number: int
    app: str | None
    filming: asyncio.Task[None]


class Screens:
    def __init__(self, poster: PagePoster, live: LiveCase) -> None:
        self._poster, self._live = poster, live
        self._numbers = itertools.count(1)
        self._windows: dict[Page, _Window] = {}
        self._facts: dict[Page | None, dict[str, Any]] = {}

    def find(self, number: int) -> tuple[RunContext, Page]:
        """The context of the window's app, and its page."""
        for page, window in self._windows.items():
            if window.number == number and not page.is_closed():
                return self._live.context_of(window.app), page
        raise UsageError("that window has closed")

    def number_of(self, page: Page) -> int | None:
        return self._windows[page].number if page in self._windows else None

    async def look(self) -> None:
        """Begins to film each new window, and lists them all."""
        running = [hosted for hosted in self._live.context.apps if hosted.is_running]
        apps = [(hosted.name, hosted.window) for hosted in running if hosted.window]
        pages = {page: (name, app) for name, app in apps for page in app.pages}
        for page in self._windows.keys() - pages.keys():
            self._forget(page)
        for page, (name, app) in pages.items():
            if page not in self._windows:
                filming = self._film(number := next(self._numbers), app.pages.links[page].address)
                self._windows[page] = _Window(number, name, asyncio.create_task(filming))
        for _, app in apps:
            with suppress(Failure, Error, TimeoutError):
                self._facts |= dict(await asyncio.wait_for(app.windows.described(), _ANSWER_SECONDS))
        terminals = [{"app": it.name, "lines": it.terminal.screen_lines()} for it in running if it.terminal]
        self._poster.post("editor/windows", {"windows": list(map(self._shown, self._windows)), "terminals": terminals})

    def _shown(self, page: Page) -> dict[str, Any]:
        window, facts = self._windows[page], self._facts.get(page, {})
        title = self._poster.redactor.text(facts.get("title") or page.url[:200])
        return {"number": window.number, "app": window.app, "title": title, "visible": facts.get("visible", True)}

    async def _film(self, number: int, address: str) -> None:
        with suppress(Failure, OSError):  # it closed before its first frame
            async with aclosing(frames(address)) as film:
                async for frame in film:
                    picture = {"jpeg": base64.b64encode(frame.jpeg).decode(), "size": [frame.width, frame.height]}
                    self._poster.post(f"editor/frame/{number}", picture)

    def _forget(self, page: Page) -> None:
        window = self._windows.pop(page)
        window.filming.cancel()
        self._facts.pop(page, None)
        self._poster.post(f"editor/frame/{window.number}", None)
