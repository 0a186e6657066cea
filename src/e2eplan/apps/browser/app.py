"""What Electron and web apps have in common: pages, reached through Playwright."""

import asyncio
import re
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Locator, Page

from e2eplan.apps.browser.clock.clock import Clock
from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.page_events import PageEvents
from e2eplan.apps.browser.page_link import PageLink
from e2eplan.apps.browser.page_windows import described_by_their_pages
from e2eplan.apps.browser.pictures import pictures
from e2eplan.apps.browser.pictures.film import Film
from e2eplan.apps.browser.pictures.picture_gate import PictureGate
from e2eplan.apps.browser.slots import teach_slots
from e2eplan.apps.browser.spec import WindowSpec
from e2eplan.apps.browser.traces import CAPTURE_SECONDS, Traces
from e2eplan.apps.core.answers import Armed
from e2eplan.apps.core.app import App
from e2eplan.apps.core.inspector import DEVTOOLS_LINE, is_devtools
from e2eplan.apps.core.spec import WindowMatch
from e2eplan.apps.instrument import mutated_pages
from e2eplan.base.errors import Blocked, Failure, NotYet, Unreadable
from e2eplan.evidence.covered import Covered
from e2eplan.evidence.snapshots import scrubbed_aria
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.system.binaries import why_no_chromium_sandbox
from e2eplan.system.processes import Owned, describe_exit

ANSWER_SECONDS = 2
LARGE_PAGE = 20_000  # elements
_SEARCH_SECONDS = 10  # for the secrets in a large page
_A_TURN = "new Promise((resolve) => setTimeout(resolve))"
_DRIVER_LOST = "Playwright's driver ended in mid-case"


async def answers(question: Awaitable[Any]) -> bool:
    try:
        with suppress(Failure):  # to refuse, or to have ended, is not to be frozen
            await asyncio.wait_for(question, ANSWER_SECONDS)
    except TimeoutError:
        return False
    return True


class WindowApp(App):
    host: WindowHost
    journals = ("console", "network")

    def __init__(self, spec: WindowSpec, host: WindowHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        host.desktop.on_driver_lost = lambda: host.fail(Blocked(_DRIVER_LOST))
        self.events = PageEvents(host)
        self.pages: dict[Page, CDPSession] = {}
        self.shown = False
        self.electron_version: str | None = None
        host.answers.copy_to_the_app = self.arm
        self.thrown_at_its_end: list[str] = []
        self.clock = Clock(spec.clock) if spec.clock else None
        self._devtools = ""
        self._links: dict[Page, PageLink] = {}
        self._browser: Browser | None = None
        self._context: BrowserContext | None = None
        self.gate = PictureGate(host)
        self._traces, self._film = Traces(host), Film(host, self.gate)
        self._large: set[Page] = set()
        self._main: Page | None = None
        self._pages_changed = asyncio.Event()
        if (reason := why_no_chromium_sandbox()) and "root" not in reason:
            host.note(f"Chromium's sandbox is off, as {reason}")

    @property
    def is_up(self) -> bool:
        return super().is_up and self.shown

    @property
    def served_at(self) -> str | None:
        """The address at which we serve its files, which differs from run to run."""
        return None

    @property
    def was_told_a_secret(self) -> bool:
        return self.gate.was_told_a_secret

    async def arm(self, kind: str, armed: Armed) -> None:
        """Tells the app of an answer that the plan has just armed."""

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
        self._devtools = await address
        if self.host.code:
            await self.host.code.enter_pages(self._devtools)
        if self.host.mutation and self.host.mutation.among("page", "worker"):
            await mutated_pages.in_pages(self.host.mutation, self._devtools)
        # Without `is_local` an upload is a copy of at most 50 MB, whose path the app cannot learn.
        self._browser = await playwright.chromium.connect_over_cdp(self._devtools, timeout=0, is_local=True, **options)
        return self._browser

    async def watch(self, context: BrowserContext) -> None:
        self._context = context
        context.on("page", lambda page: self.background(self._adopt(page)))
        for page in context.pages:
            self.background(self._adopt(page))
        await asyncio.gather(teach_slots(context), self.events.listen(context), self._traces.start(context))
        if self.clock:
            await self.clock.enter_pages(context, self._devtools)
        if self.host.proxy and self.host.proxy.offline:
            await context.set_offline(True)

    async def show_offline(self, offline: bool) -> None:
        if self._context and self.is_up:
            await self._context.set_offline(offline)

    async def _adopt(self, page: Page) -> None:
        page.on("close", lambda _: self._forget(page))
        page.on("crash", lambda _: self.renderer_gone("crashed", page.url))
        with suppress(Error, Failure):  # it may close again at once, as a splash screen does
            session = await page.context.new_cdp_session(page)
            info = (await session.send("Target.getTargetInfo"))["targetInfo"]
            if is_devtools(info["url"]) or is_devtools(page.url):
                return
            target_id = info["targetId"]
            self._links[page] = link = await PageLink.connect(self._devtools, target_id)
            link.hear_console(self.events.logged.heard)
            watching = link.watch(self.spec.testid_attribute, partial(self._changed, page))
            await asyncio.gather(watching, self.identify(page, target_id))
            if not page.is_closed() and not is_devtools(page.url):
                self.pages[page] = session
                self._film.add(link, partial(self.is_on_screen, page))
                self.windows_changed()

    async def identify(self, page: Page, target_id: str) -> None:
        """Learns what the kind of app needs to know of a new page."""
        if link := self._links.get(page):
            await link.hear_failed_loads(self.events.not_loaded)

    def _forget(self, page: Page) -> None:
        self.pages.pop(page, None)
        self._large.discard(page)
        if link := self._links.pop(page, None):
            link.close()
        self.windows_changed()

    def _changed(self, page: Page, new_test_ids: list[str], elements: int) -> None:
        if elements > LARGE_PAGE and page not in self._large:
            self._large.add(page)
            self.background(self._spare_large_pages())
        self.host.seen_targets.update(new_test_ids)
        self.host.changed()

    def address_of(self, page: Page) -> str:
        """Of one of `pages`, for a DevTools connection of one's own, as `screencast.frames` makes."""
        return self._links[page].address

    def link_to(self, page: Page) -> PageLink:
        if page not in self._links:
            raise NotYet("the window closed")
        return self._links[page]

    async def read_directly(self, page: Page, expression: str) -> Any:
        """None if that does not succeed. Playwright then says why."""
        return await link.read(expression) if (link := self._links.get(page)) else None

    async def await_navigation(self, page: Page) -> None:
        """Returns once a navigation that has just been asked for has arrived, failed or been prevented.

        Chromium holds back messages to a page while it navigates. The first gives the page a turn to begin.
        """
        for _ in range(2):
            await self.read_directly(page, "0")

    def windows_changed(self) -> None:
        self._pages_changed.set()
        self._film.windows_changed()
        self.host.changed()

    def renderer_gone(self, reason: str, url: str) -> None:
        if not self.ending:
            self.host.fail(Failure(f"a renderer crashed ({reason}): {url[:200]}"))

    async def first_window(self) -> None:
        while True:
            self._pages_changed.clear()
            with suppress(Failure, Error):  # an app that ends meanwhile is reported by `exited`
                if await self.is_showing(page := await self.page()):
                    await page.wait_for_load_state("domcontentloaded", timeout=0)
                    self.shown = True
                    return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._pages_changed.wait(), 0.1)

    async def exited(self, code: int) -> None:
        if lacking := re.search("error while loading shared libraries: ([^:]+)", self.output):
            raise Blocked(f"the system lacks {lacking[1]}; install it (`e2e doctor` lists all that is missing)")
        if not self.shown:
            raise Failure(f"the app {describe_exit(code)} before it showed a window")
        await super().exited(code)

    async def broken_machine(self) -> str | None:
        return _DRIVER_LOST if await self.host.desktop.driver_is_dead() else None

    async def is_showing(self, page: Page) -> bool:
        return True

    async def is_on_screen(self, page: Page) -> bool:
        return any(its is page and facts["visible"] for its, facts in await self.described())

    async def modal_over(self, page: Page, *, menu: bool = False) -> Any:
        """The `title` and `id` of the modal window that keeps a person from the page, or from its menu bar."""
        return None

    async def described(self) -> list[tuple[Page | None, dict[str, Any]]]:
        """Each window with its page, if it has loaded one."""
        if not self.pages:
            if self._context and any(not is_devtools(page.url) for page in self._context.pages):
                raise Unreadable("a window is opening")
            return []
        try:
            return await described_by_their_pages(self.pages)
        except Error:
            raise Unreadable("a window is opening, closing or navigating") from None

    async def windows(self) -> list[dict[str, Any]]:
        self.demand_running()
        return [{key: it for key, it in facts.items() if key != "id"} for _, facts in await self.described()]

    def default_page(self) -> Page | None:
        return next(iter(self.pages), None)

    async def page(self, window: WindowMatch | None = None) -> Page:
        """The page of that window, or of the main one. Raises NotYet while there is none."""
        self.demand_running()
        if window is not None:
            return await self._find(window)
        if self.spec.window and self._main not in self.pages:  # once found it stays, whatever its title becomes
            self._main = await self._find(self.spec.window)
        return self.main_page()

    def failed_to_load(self) -> bool:
        return bool(self.pages) and all(page.url.startswith("chrome-error:") for page in self.pages)

    def main_page(self) -> Page:
        if not self.spec.window:
            self._main = self.default_page()
        if self._main is None:
            raise NotYet("the app has no window")
        return self._main

    async def _find(self, window: WindowMatch) -> Page:
        described = await self.described()
        # One that has loaded counts even before Playwright has attached to it, or which is taken would be a race.
        pages = [page for page, facts in described if (page or facts["url"]) and window.fits(facts)]
        if window.nth is not None:
            pages = pages[window.nth :][:1] if window.nth >= -len(pages) else []
        if len(pages) == 1:
            if pages[0] is None:
                raise NotYet(f"the window with the {window} is still opening")
            return pages[0]
        listed = [f'"{facts["title"]}"  {facts["url"][:100]}' for _, facts in described]
        raise NotYet(f"{f'{len(pages)} windows have' if pages else 'no window has'} the {window}; the app has:", listed)

    async def in_main(self, expression: str) -> Any:
        raise Failure("`process: main` needs an Electron app")

    async def ask_main(self, method: str, params: dict[str, Any]) -> Any:
        """Sends a message of the DevTools protocol to the main process."""
        raise Failure("`process: main` needs an Electron app")

    async def choose_menu(self, labels: list[str]) -> None:
        raise Failure("`menu` needs an Electron app")

    async def focus(self, page: Page) -> None:
        await page.bring_to_front()

    async def lead_keys_to(self, page: Page) -> None:
        """For a page that lies inside another, which would otherwise get them."""

    async def come_forward(self) -> None:
        """Takes the focus from another app, as it would if a person turned to it."""

    async def close_window(self, page: Page) -> None:
        await page.close(run_before_unload=True)

    async def resize(self, page: Page, width: int, height: int) -> None:
        await page.set_viewport_size({"width": width, "height": height})

    async def read_clipboard(self) -> str:
        return str(await (await self.page()).evaluate("navigator.clipboard.readText()"))

    async def write_clipboard(self, content: dict[str, str]) -> None:
        items = {{"text": "text/plain", "html": "text/html"}[kind]: value for kind, value in content.items()}
        await (await self.page()).evaluate("(items) => navigator.clipboard.write([new ClipboardItem(items)])", items)

    async def settle(self) -> None:
        with suppress(Error, Failure):  # having no window left is no fault
            await (await self.page()).evaluate(_A_TURN)

    async def catch_up(self) -> None:
        """Returns once all that any window reported has arrived, so that "nothing happened" cannot overtake it."""
        others = [page for page in self.pages if page is not self._main]
        turns = asyncio.gather(*(page.evaluate(_A_TURN) for page in others), return_exceptions=True)
        with suppress(TimeoutError):  # a window in the background may be busy for good
            await asyncio.wait_for(turns, ANSWER_SECONDS)
        await self.settle()

    async def logged(self) -> list[dict[str, Any]]:
        entries = list(self.events.console)
        await asyncio.gather(*(answers(link.read("0")) for link in self._links.values()))  # they may lag Playwright
        return await self.events.logged.added_to(entries)

    def unseen(self, history: str) -> str | None:
        """What `native`, `console` or `network` cannot see of this app."""
        return None

    async def silence(self) -> str | None:
        """Says which part of the app does not answer, if any."""
        links = list(self._links.items())
        answered = await asyncio.gather(*(answers(link.read("0")) for _, link in links))
        page = next((page for (page, _), answer in zip(links, answered, strict=True) if not answer), None)
        if page and self.is_large(page):  # what keeps it busy may be our own search
            return f"the page is busy, and has over {LARGE_PAGE:,} elements; a test id or `in` makes a search shorter"
        return f"the app is frozen: the page {page.url[:200]} does not answer" if page else None

    def is_large(self, page: Page) -> bool:
        return page in self._large

    async def picture(
        self, page: Page, element: Locator | None = None, masks: Sequence[Locator] = (), *, steady: bool = False
    ) -> Covered:
        if (session := self.pages.get(page)) is None:
            raise NotYet("the window closed")
        drawing = asyncio.create_task(self.keep_drawing(page))
        try:
            if element is None and not steady:
                return await self.gate.take(self.link_to(page), partial(pictures.whole_window, session))
            shoot = partial(pictures.picture, page, session, element, masks, steady=steady)
            part = partial(pictures.part_of, page, element) if element else None
            return await self.gate.take(self.link_to(page), shoot, part)
        finally:
            drawing.cancel()

    async def keep_drawing(self, page: Page) -> None:
        """Runs while a picture is taken, which waits for frames that a hidden window would not draw."""

    async def screen_now(self) -> bytes | None:
        with suppress(Error, Failure, TimeoutError):
            async with asyncio.timeout(CAPTURE_SECONDS):
                return await self.picture(await self.page())
        return None

    async def begin_case(self) -> None:
        self._film.begin_case()
        await self._traces.begin_case()
        await self._spare_large_pages()

    async def _spare_large_pages(self) -> None:
        if self._large:
            await self._traces.stop(f"copying a page of over {LARGE_PAGE:,} elements would slow every step")

    async def shut_down(self, way: str, seconds: float) -> bool:
        await asyncio.gather(self._traces.restart(), self._film.catch_up())
        self.thrown_at_its_end = []
        return await super().shut_down(way, seconds)

    async def capture(self, evidence: CaseEvidence, *, failed: bool) -> None:
        _ = self.events.native  # journals what the stand-ins caught
        await self._film.end_case()
        with suppress(Error, Failure, TimeoutError):
            async with asyncio.timeout(CAPTURE_SECONDS) as limit:
                page = await self.page() if self._main in self.pages else self.default_page()
                if page and not self.is_large(page):
                    aria = scrubbed_aria(await page.locator(":root").aria_snapshot(), evidence.redactor)
                    evidence.log("ui.aria.yaml", f"{aria}\n".encode(errors="replace"))
                if page and failed:
                    if self.gate.is_needed and self.is_large(page):
                        limit.reschedule(asyncio.get_running_loop().time() + _SEARCH_SECONDS)
                    evidence.save_image("screenshots/failure", await self.picture(page))
        if failed or self.host.desktop.keep_trace:
            await self._traces.save(evidence)

    async def disconnect(self) -> None:
        browser, self._browser, self._context, self._main = self._browser, None, None, None
        self.pages.clear()
        self._large.clear()
        self._traces.disconnect()
        if self.clock:
            self.clock.leave()
        while self._links:
            self._links.popitem()[1].close()
        self.shown = False
        if browser:
            with suppress(Exception):
                await asyncio.wait_for(browser.close(), CAPTURE_SECONDS)
