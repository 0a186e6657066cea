"""What Electron and web apps have in common: pages, reached through Playwright."""

import asyncio
import base64
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page

from e2eplan.apps.base import App, AppHost
from e2eplan.apps.page_events import PageEvents
from e2eplan.apps.page_link import PageLink
from e2eplan.apps.paused import DEVTOOLS_LINE
from e2eplan.apps.spec import AppSpec, WindowMatch
from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.system.binaries import why_no_chromium_sandbox
from e2eplan.system.processes import Owned, describe_exit

CAPTURE_SECONDS = 3
_DRIVER_LOST = "Playwright's driver ended in mid-case"
_FLAGS = (
    "--remote-debugging-port=0",
    # A covered or hidden window keeps its timers, so that a case does not depend on what lies on top.
    *("--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows"),
    "--disable-renderer-backgrounding",
    "--allow-pre-commit-input",  # or input to a page that has loaded, but is not drawn yet, is dropped
    # Leave the user's keychain and network alone.
    *("--password-store=basic", "--use-mock-keychain", "--disable-background-networking"),
    *("--disable-component-update", "--disable-dev-shm-usage"),
)


def chromium_flags(user_data: Path) -> list[str]:
    return [*_FLAGS, f"--user-data-dir={user_data}", *(["--no-sandbox"] if why_no_chromium_sandbox() else [])]


class WindowApp(App):
    journals = ("console", "network")

    def __init__(self, spec: AppSpec, host: AppHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        host.desktop.on_driver_lost = lambda: host.fail(Blocked(_DRIVER_LOST))
        self.events = PageEvents(host)
        self.pages: dict[Page, CDPSession] = {}
        self.shown = False
        self._devtools = ""
        self._links: dict[Page, PageLink] = {}
        self._browser: Browser | None = None
        self._context: BrowserContext | None = None
        self._traces: list[Path] = []
        self._main: Page | None = None
        self._pages_changed = asyncio.Event()
        if (reason := why_no_chromium_sandbox()) and "root" not in reason:
            host.note(f"Chromium's sandbox is off, as {reason}")

    @property
    def is_up(self) -> bool:
        return super().is_up and self.shown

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
        # Without `is_local` an upload is a copy of at most 50 MB, whose path the app cannot learn.
        self._browser = await playwright.chromium.connect_over_cdp(self._devtools, timeout=0, is_local=True, **options)
        return self._browser

    async def watch(self, context: BrowserContext) -> None:
        self._context = context
        context.on("page", lambda page: self.background(self._adopt(page)))
        for page in context.pages:
            self.background(self._adopt(page))
        tracing = [context.tracing.start(snapshots=True)] if self.host.desktop.trace else []
        await asyncio.gather(self.events.listen(context), *tracing)

    async def _adopt(self, page: Page) -> None:
        page.on("close", lambda _: self._forget(page))
        page.on("crash", lambda _: self.renderer_gone("crashed", page.url))
        with suppress(Error, Failure):  # it may close again at once, as a splash screen does
            session = await page.context.new_cdp_session(page)
            target_id = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
            self._links[page] = link = await PageLink.connect(self._devtools, target_id)
            await asyncio.gather(link.watch(self.spec.testid_attribute, self._changed), self.identify(page, target_id))
            if not page.is_closed():
                self.pages[page] = session
                self.windows_changed()

    async def identify(self, page: Page, target_id: str) -> None:
        """Learns what the kind of app needs to know of a new page."""

    def _forget(self, page: Page) -> None:
        self.pages.pop(page, None)
        if link := self._links.pop(page, None):
            link.close()
        self.windows_changed()

    def _changed(self, new_test_ids: list[str]) -> None:
        self.host.seen_targets.update(new_test_ids)
        self.host.changed()

    async def read_directly(self, page: Page, expression: str) -> Any:
        """None if that does not succeed. Playwright then says why."""
        return await link.read(expression) if (link := self._links.get(page)) else None

    def windows_changed(self) -> None:
        self._pages_changed.set()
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

    async def described(self) -> list[tuple[Page | None, dict[str, Any]]]:
        """Each window with its page, if it has loaded one."""
        found: list[tuple[Page | None, dict[str, Any]]] = []
        for page in list(self.pages):
            with suppress(Error):
                title, bounds = await page.evaluate(
                    "[document.title, {x: screenX, y: screenY, width: innerWidth, height: innerHeight}]"
                )
                opener = await page.opener()
                facts = {"title": title, "url": page.url, "kind": "window", "parent": opener and await opener.title()}
                facts |= {"visible": True, "focused": None, "modal": False, "bounds": bounds, "content_bounds": bounds}
                found.append((page, facts))
        return found

    async def windows(self) -> list[dict[str, Any]]:
        self.demand_running()
        return [facts for _, facts in await self.described()]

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

    def main_page(self) -> Page:
        if self.spec.window is None:
            self._main = self.default_page()
        if self._main is None:
            raise NotYet("the app has no window")
        return self._main

    async def _find(self, window: WindowMatch) -> Page:
        described = await self.described()
        pages = [page for page, facts in described if page and window.fits(facts)]
        if len(pages) == 1:
            return pages[0]
        listed = [f'"{facts["title"]}"  {facts["url"][:100]}' for _, facts in described]
        raise NotYet(f"{f'{len(pages)} windows have' if pages else 'no window has'} the {window}; the app has:", listed)

    async def in_main(self, expression: str) -> Any:
        raise Failure("`process: main` needs an Electron app")

    async def choose_menu(self, labels: list[str]) -> None:
        raise Failure("`menu` needs an Electron app")

    async def focus(self, page: Page) -> None:
        await page.bring_to_front()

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
            await (await self.page()).evaluate("new Promise((resolve) => setTimeout(resolve))")

    async def picture(self, page: Page) -> bytes:
        """The window as it is. Playwright's screenshot first restyles the page, and takes twice as long."""
        if (session := self.pages.get(page)) is None:
            raise NotYet("the window closed")
        return base64.b64decode((await session.send("Page.captureScreenshot", {"optimizeForSpeed": True}))["data"])

    async def begin_case(self) -> None:
        self._traces.clear()
        if self._context and self.host.desktop.trace:
            with suppress(Error):
                await self._context.tracing.start_chunk()

    async def _keep_trace(self) -> None:
        if self._context and self.host.desktop.trace:
            path = self.host.sandbox.private / f"trace-{len(self._traces)}.zip"
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._context.tracing.stop_chunk(path=path), CAPTURE_SECONDS)
                self._traces.append(path)

    async def shut_down(self, way: str, seconds: float) -> bool:
        await self._keep_trace()
        return await super().shut_down(way, seconds)

    async def capture(self, evidence: CaseEvidence, *, failed: bool) -> None:
        _ = self.events.native  # journals what the stand-ins caught
        with suppress(Error, Failure, TimeoutError):
            async with asyncio.timeout(CAPTURE_SECONDS):
                page = await self.page() if self._main in self.pages else self.default_page()
                if page:
                    evidence.log(
                        "ui.aria.yaml", (await page.locator(":root").aria_snapshot() + "\n").encode(errors="replace")
                    )
                if page and failed:
                    evidence.save_image("screenshots/failure", await page.screenshot())
        if failed:
            earlier = len(self._traces)
            await self._keep_trace()
            for index, path in enumerate(self._traces):
                name = f"trace-before-restart-{index + 1}.zip" if index < earlier else "trace.zip"
                if not evidence.save_trace(name, path):
                    self.host.note(f"{name} could not be scrubbed of secrets, so it is not kept")

    async def disconnect(self) -> None:
        browser, self._browser, self._context, self._main = self._browser, None, None, None
        self.pages.clear()
        while self._links:
            self._links.popitem()[1].close()
        self.shown = False
        if browser:
            with suppress(Exception):
                await asyncio.wait_for(browser.close(), CAPTURE_SECONDS)
