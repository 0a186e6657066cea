"""The pages of an app that Playwright has attached to, and the quick ways to read them."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, JSHandle, Page

from e2eplan.apps.browser.listening.page_link import PageLink
from e2eplan.apps.core.scripts import called
from e2eplan.base.errors import Failure, NotYet

ANSWER_SECONDS = 2
LARGE_PAGE = 20_000  # elements


async def answers(question: Awaitable[Any]) -> bool:
    try:
        with suppress(Failure):  # to refuse, or to have ended, is not to be frozen
            await asyncio.wait_for(question, ANSWER_SECONDS)
    except TimeoutError:
        return False
    return True


class Pages(dict[Page, CDPSession]):
    """Each has Playwright's DevTools session, and a link of our own."""

    def __init__(self) -> None:
        self.links: dict[Page, PageLink] = {}  # a page has one before it is listed
        self.large: set[Page] = set()
        self.compositions: dict[Page, JSHandle] = {}  # each is a function that says whether it is still open
        self._sent: set[str] = set()

    def forget(self, page: Page) -> None:
        self.pop(page, None)
        self.large.discard(page)
        self.compositions.pop(page, None)
        if link := self.links.pop(page, None):
            link.close()

    def link_to(self, page: Page) -> PageLink:
        if page not in self.links:
            raise NotYet("the window closed")
        return self.links[page]

    async def read_directly(self, page: Page, expression: str) -> Any:
        """None if that does not succeed. Playwright then says why."""
        return await link.read(expression) if (link := self.links.get(page)) else None

    async def call_directly(self, page: Page, function: str, *arguments: Any) -> Any:
        """As `read_directly`, for a long function that is called often. The document keeps it, so it is sent once."""
        kept = f"document[Symbol.for('e2e.{hash(function)}')]"
        if (
            function in self._sent
            and (value := await self.read_directly(page, called(f"{kept}?.", *arguments))) is not None
        ):
            return value
        self._sent.add(function)
        return await self.read_directly(page, called(f"({kept} ??= {function})", *arguments))

    async def await_navigation(self, page: Page) -> None:
        """Returns once a navigation that has just been asked for has arrived, failed or been prevented.

        Chromium holds back messages to a page while it navigates. The first gives the page a turn to begin.
        """
        for _ in range(2):
            await self.read_directly(page, "0")

    async def silence(self) -> str | None:
        """Says which page does not answer, if any."""
        links = list(self.links.items())
        answered = await asyncio.gather(*(answers(link.read("0")) for _, link in links))
        page = next((page for (page, _), answer in zip(links, answered, strict=True) if not answer), None)
        if page and page in self.large:  # what keeps it busy may be our own search
            return f"the page is busy, and has over {LARGE_PAGE:,} elements; a test id or `in` makes a search shorter"
        return f"the app is frozen: the page {page.url[:200]} does not answer" if page else None
