"""What the evidence keeps of an app's windows: pictures, a film and traces."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from playwright.async_api import Error, Locator, Page

from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.pages import LARGE_PAGE
from e2eplan.apps.browser.pictures import pictures
from e2eplan.apps.browser.pictures.film import Film
from e2eplan.apps.browser.pictures.picture_gate import PictureGate
from e2eplan.apps.browser.traces import CAPTURE_SECONDS, Traces
from e2eplan.apps.browser.windows import PageWindows
from e2eplan.base.errors import Failure, NotYet
from e2eplan.evidence.covered import Covered
from e2eplan.evidence.snapshots import scrubbed_aria
from e2eplan.evidence.writer import CaseEvidence

_SEARCH_SECONDS = 10  # for the secrets in a large page


class Camera:
    def __init__(self, host: WindowHost, windows: PageWindows) -> None:
        self._host, self._windows, self._pages = host, windows, windows.pages
        self.gate = PictureGate(host)
        self.traces, self.film = Traces(host), Film(host, self.gate)

    async def picture(
        self, page: Page, element: Locator | None = None, masks: Sequence[Locator] = (), *, steady: bool = False
    ) -> Covered:
        """That of a whole page has the views that lie over it."""
        sight = await self._windows.sight_of(page)
        if self._windows.was_hidden(page):
            raise NotYet("the window is hidden, so it draws nothing that could be pictured")
        own = await self._of_page(page, element, masks, steady=steady)
        views = [(view, self._windows.page_with(view["id"])) for view in sight.views if element is None]
        if not views:
            return own
        over = [(view, await self._of_page(its, None, masks, steady=steady) if its else None) for view, its in views]
        return pictures.overlaid(own, await self._pages.link_to(page).read("innerWidth"), over)

    async def _of_page(self, page: Page, element: Locator | None, masks: Sequence[Locator], *, steady: bool) -> Covered:
        masks = [mask for mask in masks if mask.page is page]
        if (session := self._pages.get(page)) is None:
            raise NotYet("the window closed")
        drawing = asyncio.create_task(self._windows.keep_drawing(page))
        try:
            if element is None and not steady:
                return await self.gate.take(self._pages.link_to(page), partial(pictures.whole_window, session))
            shoot = partial(pictures.picture, page, session, element, masks, steady=steady)
            part = partial(pictures.part_of, page, element) if element else None
            return await self.gate.take(self._pages.link_to(page), shoot, part)
        finally:
            drawing.cancel()

    async def begin_case(self) -> None:
        self.film.begin_case()
        await self.traces.begin_case()
        await self.spare_large_pages()

    async def spare_large_pages(self) -> None:
        if self._pages.large:
            await self.traces.stop(f"copying a page of over {LARGE_PAGE:,} elements would slow every step")

    async def end_case(
        self, evidence: CaseEvidence, last_page: Callable[[], Awaitable[Page | None]], *, failed: bool
    ) -> None:
        await self.film.end_case()
        with suppress(Error, Failure, TimeoutError):
            async with asyncio.timeout(CAPTURE_SECONDS) as limit:
                page = await last_page()
                if page and page not in self._pages.large:
                    aria = scrubbed_aria(await page.locator(":root").aria_snapshot(), evidence.redactor)
                    evidence.log("ui.aria.yaml", f"{aria}\n".encode(errors="replace"))
                if page and failed:
                    if self.gate.is_needed and page in self._pages.large:
                        limit.reschedule(asyncio.get_running_loop().time() + _SEARCH_SECONDS)
                    evidence.save_image("screenshots/failure", await self.picture(page))
        if failed or self._host.desktop.keep_trace:
            await self.traces.save(evidence)
