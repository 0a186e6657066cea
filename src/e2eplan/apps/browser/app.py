"""What Electron and web apps have in common: pages, reached through Playwright."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Page

from e2eplan.apps.browser.clock.clock import Clock
from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.listening.new_texts import NewTexts
from e2eplan.apps.browser.listening.page_errors import PageErrors
from e2eplan.apps.browser.listening.page_events import PageEvents
from e2eplan.apps.browser.listening.page_link import PageLink
from e2eplan.apps.browser.listening.worker_errors import hear_workers
from e2eplan.apps.browser.listening.workers import WebWorkers
from e2eplan.apps.browser.pages import ANSWER_SECONDS, LARGE_PAGE, Pages, answers
from e2eplan.apps.browser.pictures.camera import Camera
from e2eplan.apps.browser.slots import teach_slots
from e2eplan.apps.browser.spec import WindowSpec
from e2eplan.apps.browser.traces import CAPTURE_SECONDS
from e2eplan.apps.browser.windows import PageWindows
from e2eplan.apps.core.app import App
from e2eplan.apps.core.inspector import DEVTOOLS_LINE, Inspector, is_devtools
from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.core.spec import WindowMatch
from e2eplan.apps.core.work import Question, Work
from e2eplan.apps.core.worlds import World
from e2eplan.apps.instrument import mutated_pages
from e2eplan.apps.rest.asking import Asking, in_a_page
from e2eplan.apps.rest.resources import follow_resources
from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.base.readings import Reading
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.system.binaries import why_no_chromium_sandbox
from e2eplan.system.processes import Owned, describe_exit

_A_TURN = "new Promise((resolve) => setTimeout(resolve))"
_DRIVER_LOST = "Playwright's driver ended in mid-case"


class WindowApp(App):
    host: WindowHost
    journals = ("console", "network")

    def __init__(self, spec: WindowSpec, host: WindowHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        host.desktop.on_driver_lost = lambda: host.fail(Blocked(_DRIVER_LOST))
        self.events = PageEvents(host, PageErrors(host, lambda: self.ending))
        self.pages = Pages()
        self.windows = self.new_windows()
        self.camera = Camera(host, self.windows)
        self.shown = False
        self.served_at: str | None = None  # the address at which we serve its files, which differs from run to run
        self.clock = Clock(spec.clock) if spec.clock else None
        self._hurry = None
        if spec.animations == "fast":
            self._hurry = called(linked("hurryAnimations", "apps/browser/animations"), spec.clock is not None)
        self.new_texts = NewTexts()
        self._asking = Asking()
        self._workers: WebWorkers | None = None
        self.devtools = ""  # the address that Playwright attaches to
        self._browser: Browser | None = None
        self._main: Page | None = None
        self._pages_changed = asyncio.Event()
        if (reason := why_no_chromium_sandbox()) and "root" not in reason:
            host.note(f"Chromium's sandbox is off, as {reason}")

    def new_windows(self) -> PageWindows:
        return PageWindows(self, self.pages)

    @property
    def is_up(self) -> bool:
        return super().is_up and self.shown

    @property
    def shows_its_work(self) -> bool:
        return True

    def worlds(self) -> list[World]:
        in_pages = [world for page in self.pages for world in self.pages.links[page].worlds.values()]
        return [*in_pages, *self._workers, *self._workers.frames.values()] if self._workers else in_pages

    async def work(self, question: Question) -> list[Work]:
        return [*await self._asking.ask(self.worlds(), question), *await super().work(question)]

    def follow_chromium(self, process: Owned, earlier_output: bytes = b"") -> "asyncio.Future[str]":
        """Makes `process` the app. The future gives the address that Playwright attaches to."""
        address: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        latest = b""

        def listen(chunk: bytes) -> None:
            nonlocal latest
            if not address.done():
                latest = latest[-200:] + chunk
                if found := DEVTOOLS_LINE.search(latest.decode(errors="replace")):
                    address.set_result(found[1])

        assert process.stdout
        self.follow(process, process.stdout, listen)
        self.printed(earlier_output)
        listen(earlier_output)
        return address

    async def connect(self, address: "asyncio.Future[str]", **options: Any) -> Browser:
        playwright = await self.host.desktop.playwright()
        self.devtools = await address
        if self.host.code:
            await self.host.code.enter_pages(self.devtools)
        if self.host.mutation and self.host.mutation.among("page", "worker"):
            await mutated_pages.in_pages(self.host.mutation, self.devtools)
        # Without `is_local` an upload is a copy of at most 50 MB, whose path the app cannot learn.
        connecting = playwright.chromium.connect_over_cdp(self.devtools, timeout=0, is_local=True, **options)
        self._browser, _ = await asyncio.gather(connecting, hear_workers(self.devtools, self.events.errors.thrown))
        return self._browser

    async def watch(self, context: BrowserContext) -> None:
        self.windows.context = context
        context.on("page", lambda page: self.background(self._adopt(page)))
        for page in context.pages:
            self.background(self._adopt(page))
        follow_resources(context, self.ledger)
        self._workers = WebWorkers(await Inspector.connect(self.devtools), self._for_a_worker, self.windows.opened)
        if self._hurry:  # before the ledger, which would count its frames as the app's work
            await context.add_init_script(self._hurry)
        following = asyncio.gather(context.add_init_script(in_a_page()), self._workers.start())
        await asyncio.gather(
            following, teach_slots(context), self.events.listen(context), self.camera.traces.start(context)
        )
        if self.clock:
            await self.clock.enter_pages(context, self.devtools, self._workers)
        if self.host.proxy and self.host.proxy.offline:
            await context.set_offline(True)

    def _for_a_worker(self) -> str:
        return f"{in_a_page()}; {self.clock.for_a_page() if self.clock else ''}"

    async def show_offline(self, offline: bool) -> None:
        """Makes its own means of asking whether it is online say so."""
        if self.windows.context and self.is_up:
            await self.windows.context.set_offline(offline)

    async def _adopt(self, page: Page) -> None:
        page.on("close", lambda _: self._closed(page))
        page.on("crash", lambda _: self.renderer_gone("crashed", page.url))
        # It may close again at once, as a splash screen does.
        with suppress(Error, Failure), self.ledger.during("load", "a new window"):
            session = await page.context.new_cdp_session(page)
            info = (await session.send("Target.getTargetInfo"))["targetInfo"]
            if is_devtools(info["url"]) or is_devtools(page.url):
                return
            target_id = info["targetId"]
            self.pages.links[page] = link = await PageLink.connect(self.devtools, target_id)
            link.hear_console(self.events.logged.heard)
            if self._hurry:  # a new window does not always wait for Playwright's scripts
                await link.read(self._hurry)
            watching = link.watch(self.spec.testid_attribute, partial(self._changed, page))
            await asyncio.gather(watching, self.identify(page, target_id))
            if not page.is_closed() and not is_devtools(page.url):
                self.pages[page] = session
                self.camera.film.add(link, partial(self.windows.is_on_screen, page))
                self.windows_changed()

    async def identify(self, page: Page, target_id: str) -> None:
        """Learns what the kind of app needs to know of a new page."""
        if link := self.pages.links.get(page):
            await link.hear_failed_loads(self.events.errors.not_loaded)

    def _closed(self, page: Page) -> None:
        self.pages.forget(page)
        self.windows_changed()

    def _changed(self, page: Page, new_test_ids: list[str], elements: int, texts: list[str]) -> None:
        for text in texts:
            self.new_texts.add(text)
        if elements > LARGE_PAGE and page not in self.pages.large:
            self.pages.large.add(page)
            self.background(self.camera.spare_large_pages())
        self.host.seen_targets.update(new_test_ids)
        self.host.changed()

    def windows_changed(self) -> None:
        self._pages_changed.set()
        self.camera.film.windows_changed()
        self.host.changed()

    def renderer_gone(self, reason: str, url: str) -> None:
        if not self.ending:
            self.host.errors.fail(f"a renderer crashed ({reason})", url[:200])

    async def first_window(self) -> None:
        while True:
            self._pages_changed.clear()
            with suppress(Failure, Error):  # an app that ends meanwhile is reported by `exited`
                if await self.windows.is_showing(page := await self.page()):
                    await page.wait_for_load_state("domcontentloaded", timeout=0)
                    self.shown = True
                    return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._pages_changed.wait(), 0.1)

    async def exited(self, code: int) -> None:
        if lacking := re.search("error while loading shared libraries: ([^:]+)", self.output.value):
            raise Blocked(f"the system lacks {lacking[1]}; install it (`e2e doctor` lists all that is missing)")
        if not self.shown:
            raise Failure(f"the app {describe_exit(code)} before it showed a window")
        await super().exited(code)

    async def broken_machine(self) -> str | None:
        """What has failed beneath the app, if anything has, so that its case cannot be judged."""
        return _DRIVER_LOST if await self.host.desktop.driver_is_dead() else None

    async def page(self, window: WindowMatch | None = None) -> Page:
        """The page of that window, or of the main one. Raises NotYet while there is none."""
        self.demand_running()
        if window is not None:
            return await self.windows.find(window)
        if self.spec.window and self._main not in self.pages:  # once found it stays, whatever its title becomes
            self._main = await self.windows.find(self.spec.window)
        return self.main_page()

    def failed_to_load(self) -> bool:
        """Whether its windows show nothing but the browser's own error page."""
        return bool(self.pages) and all(page.url.startswith("chrome-error:") for page in self.pages)

    def main_page(self) -> Page:
        if not self.spec.window:
            self._main = self.windows.default_page()
        if self._main is None:
            raise NotYet("the app has no window")
        return self._main

    async def read_clipboard(self) -> str:
        return str(await (await self.page()).evaluate("navigator.clipboard.readText()"))

    async def write_clipboard(self, content: dict[str, str]) -> None:
        items = {{"text": "text/plain", "html": "text/html"}[kind]: value for kind, value in content.items()}
        await (await self.page()).evaluate("(items) => navigator.clipboard.write([new ClipboardItem(items)])", items)

    async def settle(self) -> None:
        with suppress(Error, Failure):  # having no window left is no fault
            await (await self.page()).evaluate(_A_TURN)
        await self.events.errors.check_styles()

    def end_case(self) -> None:
        self.events.errors.check_loaded([page.url for page in self.pages])

    async def catch_up(self) -> None:
        """Returns once all that any window reported has arrived, so that "nothing happened" cannot overtake it."""
        others = [page for page in self.pages if page is not self._main]
        turns = asyncio.gather(*(page.evaluate(_A_TURN) for page in others), return_exceptions=True)
        with suppress(TimeoutError):  # a window in the background may be busy for good
            await asyncio.wait_for(turns, ANSWER_SECONDS)
        await self.settle()

    async def logged(self) -> Reading:
        entries = list(self.events.console)
        # Our own links may lag behind Playwright.
        await asyncio.gather(*(answers(link.read("0")) for link in self.pages.links.values()))
        return await self.events.logged.added_to(entries)

    def unseen(self, history: str) -> str | None:
        """What `native`, `console` or `network` cannot see of this app."""
        return None

    async def silence(self) -> str | None:
        """Says which part of the app does not answer, if any."""
        return await self.pages.silence()

    async def begin_case(self) -> None:
        """Called for each further case of a session."""
        await self.camera.begin_case()

    async def why_not_reusable(self) -> str | None:
        return "has had its clock moved" if self.clock and self.clock.was_moved else None

    async def forget(self) -> None:
        await asyncio.gather(self.begin_case(), self._empty_clipboard())
        await super().forget()
        self.events.forget()

    async def _empty_clipboard(self) -> None:
        with suppress(Error, Failure):  # then nothing can read it either
            await self.write_clipboard({"text": ""})

    async def capture(self, evidence: CaseEvidence, *, failed: bool) -> None:
        """Saves the app's state at the end of a case."""
        _ = self.events.native  # journals what the stand-ins caught
        await self.camera.end_case(evidence, self._last_page, failed=failed)

    async def _last_page(self) -> Page | None:
        return await self.page() if self._main in self.pages else self.windows.default_page()

    async def screen_now(self) -> bytes | None:
        """A picture of it, if one can be had at once."""
        with suppress(Error, Failure, TimeoutError):
            async with asyncio.timeout(CAPTURE_SECONDS):
                return await self.camera.picture(await self.page())
        return None

    async def shut_down(self, way: str, seconds: float) -> bool:
        await asyncio.gather(self.camera.traces.restart(), self.camera.film.catch_up())
        return await super().shut_down(way, seconds)

    async def disconnect(self) -> None:
        browser, self._browser, self.windows.context, self._main = self._browser, None, None, None
        for page in list(self.pages.links):
            self.pages.forget(page)
        self.pages.clear()
        self._workers = None
        self.camera.traces.disconnect()
        if self.clock:
            self.clock.leave()
        self.shown = False
        if browser:
            with suppress(Exception):
                await asyncio.wait_for(browser.close(), CAPTURE_SECONDS)
