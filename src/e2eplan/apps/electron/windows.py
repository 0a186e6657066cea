"""An Electron app's windows, as its main process knows them."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any

from playwright.async_api import Page

from e2eplan.apps.browser.pages import Pages
from e2eplan.apps.browser.windows import PageWindows, Sight
from e2eplan.apps.core.app import App
from e2eplan.apps.electron import shortcuts, unhooked
from e2eplan.apps.electron.main_link import MainLink
from e2eplan.base.errors import Failure, Unreadable
from e2eplan.base.patience import stretched

_CAPITAL = re.compile("[A-Z]")
_SPLASH_WIDTH = {True: 720, False: 400}  # at most, without a frame and with one
_HAS_NO_CONTROLS = "!document.querySelector('a[href], button, input, select, textarea, iframe, webview, [tabindex]')"
_FOCUS_SECONDS = 0.5  # for the window manager, if there is one


class ElectronWindows(PageWindows):
    def __init__(self, app: App, pages: Pages, main: MainLink) -> None:
        super().__init__(app, pages)
        self._main = main
        self.ids: dict[Page, int | None] = {}
        self._facts: list[dict[str, Any]] = []
        self._ever_shown: set[int] = set()
        self._opened_at: dict[int | None, float] = {}
        self._hidden_at: dict[int | None, float] = {}
        self._closed_at: dict[int | None, float] = {}
        self._first_shown: int | None = None
        self._first_shown_at = 0.0
        self._keys: dict[str, Any] = {}  # what the main process has read each chord as

    def forget(self) -> None:
        self._facts, self.ids, self._ever_shown, self.known = [], {}, set(), {}
        self._opened_at, self._hidden_at, self._closed_at = {}, {}, {}

    def take(self, windows: list[dict[str, Any]]) -> None:
        self._facts = windows
        self._opened_at = {facts["id"]: self._opened_at.get(facts["id"], time.monotonic()) for facts in windows}
        self.known |= {facts["id"]: facts for facts in windows if facts["id"] is not None}
        if not self._ever_shown:
            self._first_shown_at = time.monotonic()
            self._first_shown = next((facts["id"] for facts in windows if facts["visible"]), None)
        self._ever_shown.update(facts["id"] for facts in windows if facts["visible"])
        hidden = [facts["id"] for facts in windows if facts["id"] in self._ever_shown and not facts["visible"]]
        self._hidden_at = {it: self._hidden_at.get(it) or self._closed_at.pop(it, time.monotonic()) for it in hidden}

    def _with_pages(self) -> list[tuple[Page | None, dict[str, Any]]]:
        pages = {number: page for page, number in self.ids.items() if page in self.pages and number is not None}
        return [(pages.get(facts["id"]), facts) for facts in self._facts]

    async def described(self) -> list[tuple[Page | None, dict[str, Any]]]:
        if self._main.inspector is None:
            return await super().described()
        self.take(await self._main.call("windows"))
        return self._with_pages()

    async def listed(self) -> list[dict[str, Any]]:
        listed = await super().listed()
        return listed if self._main.inspector else [unhooked.WindowFacts(facts) for facts in listed]

    def default_page(self) -> Page | None:
        if self._main.inspector is None:
            return super().default_page()
        # A helper window that was never shown does not stand in for a main one that is hidden or has closed.
        loaded = [
            (page, facts)
            for page, facts in self._with_pages()
            if facts["url"] and (facts["id"] in self._ever_shown or facts["kind"] != "window")
        ]

        def rank(entry: tuple[Page | None, dict[str, Any]]) -> tuple[bool, ...]:
            return not entry[1]["visible"], entry[1]["kind"] != "window", entry[1]["parent"] is not None

        return min(loaded, key=rank)[0] if loaded else None

    async def is_showing(self, page: Page) -> bool:
        if self._main.inspector is None or self._app.spec.window:
            return True
        return any(its is page and facts["visible"] for its, facts in self._with_pages())

    def _facts_of(self, page: Page) -> dict[str, Any]:
        return next((facts for its, facts in self._with_pages() if its is page), {})

    async def shows_a_splash(self) -> bool:
        is_starting = time.monotonic() < self._first_shown_at + stretched(self._app.spec.within)
        if not (is_starting and not self._app.spec.window and (page := self.default_page())):
            return False
        facts = self._facts_of(page)
        is_first = facts["id"] == self._first_shown
        is_small = facts["bounds"] and facts["bounds"]["width"] <= _SPLASH_WIDTH[bool(facts["sight"].get("drags"))]
        return bool(is_first and is_small and await self.pages.read_directly(page, _HAS_NO_CONTROLS))

    async def sight_of(self, page: Page) -> Sight:
        if self._main.inspector is None:
            return Sight()
        # A lone window tells of its changes. A view moves with no event, so then the main process is asked.
        if len(self._facts) != 1 or self._facts[0]["sight"]["unseen"]:
            await self.described()
        if not (facts := self._facts_of(page)):
            raise Unreadable("the window is opening or closing")
        return Sight(**facts["sight"])

    def page_with(self, number: int | None) -> Page | None:
        return next((page for page, facts in self._with_pages() if facts["id"] == number), None)

    def id_of(self, page: Page) -> int | None:
        return self.ids.get(page)

    def was_opened_before(self, facts: dict[str, Any], moment: float) -> bool:
        """A new launch makes its helper windows again, before it shows its first."""
        return self._opened_at.get(facts["id"], 0.0) <= max(moment, self._first_shown_at)

    def was_hidden(self, page: Page, since: float = 0.0) -> bool:
        return self._hidden_at.get(self.ids.get(page), -1.0) >= since

    async def modal_over(self, page: Page, *, menu: bool = False) -> Any:
        if page in self.ids and any(facts["modal"] and facts["visible"] for facts in self._facts):
            return await self._main.call("modalOverMenu" if menu else "modalOverPage", self.ids[page])
        return None

    async def keep_drawing(self, page: Page) -> None:
        while any(its is page for its, _ in self._with_pages()):
            await asyncio.sleep(0.05)
            with suppress(Failure):
                if not await self.is_on_screen(page) or (await self.sight_of(page)).views:
                    await self._main.call("draw", self.ids.get(page))

    async def focus(self, page: Page) -> None:
        await self._main.call("focus", self.ids.get(page))

    async def take_focus(self, page: Page) -> None:
        """Returns once its window has the focus, or should have."""
        await self.focus(page)
        deadline = time.monotonic() + _FOCUS_SECONDS
        while time.monotonic() < deadline and not any(
            its is page and it["focused"] for its, it in await self.described()
        ):
            await asyncio.sleep(0.01)

    async def close(self, page: Page) -> None:
        self._closed_at[self.ids.get(page)] = time.monotonic()  # the next step may begin before it hides
        await self._main.call("close", self.ids.get(page))

    async def resize(self, page: Page, width: int, height: int) -> None:
        if not await self._main.call("resize", self.ids.get(page), width, height):
            raise Failure("the window is not resizable, so a person could not change its size")

    async def keys_of(self, chord: str) -> Any:
        """As `main_process/system/keyboard.cjs` reads them. None if they are not modifiers and one key."""
        if chord not in self._keys:
            self._keys[chord] = await self._main.call("readKeys", chord)
        return self._keys[chord]

    async def press(self, page: Page, chord: str) -> None:
        pressed = self._main.inspector and await self.keys_of(f"Shift+{chord}" if _CAPITAL.fullmatch(chord) else chord)
        if not pressed or shortcuts.is_edit_command(pressed):
            return await super().press(page, chord)
        if shortcuts.may_be_accelerator(pressed) and not self._facts_of(page).get("focused"):
            await self.take_focus(page)  # a menu item is told which window has it
        if (session := self.pages.get(page)) is None:
            raise Unreadable("the window closed")
        return await shortcuts.send_keys(session, pressed)

    async def lead_keys_to(self, page: Page) -> None:
        if any(its is page and facts["kind"] == "webview" for its, facts in self._with_pages()):
            await self._main.call("enterWebview", self.ids[page])
