"""An app's windows, as far as their pages know them. Electron's main process knows more."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from e2eplan.apps.browser.pages import Pages
from e2eplan.apps.core.app import App
from e2eplan.apps.core.inspector import is_devtools
from e2eplan.apps.core.spec import WindowMatch
from e2eplan.base.errors import NotYet, Unreadable, WindowClosed

_FACTS = "[document.title, {x: screenX, y: screenY, width: innerWidth, height: innerHeight}]"


class Sight(NamedTuple):
    """What a person sees of a page, or of a frame in it."""

    unseen: str = ""  # why they see none of it, as in "in a window that is hidden"
    views: Sequence[dict[str, Any]] = ()  # that lie over it: `id`, `name`, `left`, `top`, `right` and `bottom`
    drags: bool = False  # whether its drag regions take the mouse
    host: int | None = None  # the id of the page that holds it as a `<webview>`


def _facts(title: str, url: str, parent: str | None = None, bounds: Any = None) -> dict[str, Any]:
    facts = {"title": title, "url": url, "kind": "window", "parent": parent}
    return facts | {"visible": True, "focused": None, "modal": False, "bounds": bounds, "content_bounds": bounds}


async def _described_by_their_pages(pages: Mapping[Page, CDPSession]) -> dict[str, tuple[Page | None, dict[str, Any]]]:
    """By the ids of their targets. A window that Playwright has yet to attach to is listed too, with no page."""
    found: dict[str, tuple[Page | None, dict[str, Any]]] = {}
    attached = {}
    for page, session in (known := list(pages.items())):
        info = (await session.send("Target.getTargetInfo"))["targetInfo"]
        attached[info["targetId"]] = info.get("browserContextId")
        title, bounds = await page.evaluate(_FACTS)
        opener = await page.opener()
        found[info["targetId"]] = page, _facts(title, page.url, await opener.title() if opener else None, bounds)
    for info in (await known[0][1].send("Target.getTargets"))["targetInfos"]:
        ours = info["type"] in ("page", "webview") and info.get("browserContextId") in attached.values()
        if ours and info["targetId"] not in attached and info["url"] and not is_devtools(info["url"]):
            found[info["targetId"]] = None, _facts(info["title"], info["url"])
    return found


class PageWindows:
    def __init__(self, app: App, pages: Pages) -> None:
        self._app, self.pages = app, pages
        self.context: BrowserContext | None = None
        self.known: dict[Any, dict[str, Any]] = {}  # each window that it has had, as it was last seen
        self._order: dict[str, int] = {}

    def opened(self, target_id: str) -> None:
        """Windows are listed as they were opened, which Playwright need not attach to in that order."""
        self._order.setdefault(target_id, len(self._order))

    async def described(self) -> list[tuple[Page | None, dict[str, Any]]]:
        """Each window with its page, if it has loaded one."""
        if not self.pages:
            if self.context and any(not is_devtools(page.url) for page in self.context.pages):
                raise Unreadable("a window is opening")
            return []
        try:
            found = await _described_by_their_pages(self.pages)
        except Error:
            raise Unreadable("a window is opening, closing or navigating") from None
        described = [found[it] for it in sorted(found, key=lambda it: self._order.get(it, len(self._order)))]
        self.known |= {page: facts for page, facts in described if page}
        return described

    async def listed(self) -> list[dict[str, Any]]:
        self._app.demand_running()
        return [
            {key: it for key, it in facts.items() if key not in ("id", "sight")}
            | {"visible": not Sight(**facts.get("sight", {})).unseen}
            for _, facts in await self.described()
        ]

    def default_page(self) -> Page | None:
        return next(iter(self.pages), None)

    async def is_showing(self, page: Page) -> bool:
        return True

    async def is_on_screen(self, page: Page) -> bool:
        return any(its is page and facts["visible"] for its, facts in await self.described())

    async def shows_a_splash(self) -> bool:
        """Whether the app is still starting behind a small window that has nothing to operate."""
        return False

    async def sight_of(self, page: Page) -> Sight:
        return Sight()

    def page_with(self, number: int | None) -> Page | None:
        """By the id that a `Sight` or a modal window gives."""
        return None

    def id_of(self, page: Page) -> int | None:
        return None

    def was_opened_before(self, facts: dict[str, Any], moment: float) -> bool:
        return True

    def was_hidden(self, page: Page, since: float = 0.0) -> bool:
        """Whether it was shown and then hidden, after which it draws nothing."""
        return False

    async def modal_over(self, page: Page, *, menu: bool = False) -> Any:
        """The `title` and `id` of the modal window that keeps a person from the page, or from its menu bar."""
        return None

    async def keep_drawing(self, page: Page) -> None:
        """Runs while a picture is taken, which waits for frames that a hidden or covered page would not draw."""

    async def focus(self, page: Page) -> None:
        await page.bring_to_front()

    async def close(self, page: Page) -> None:
        await page.close(run_before_unload=True)

    async def resize(self, page: Page, width: int, height: int) -> None:
        await page.set_viewport_size({"width": width, "height": height})

    async def press(self, page: Page, chord: str) -> None:
        """`chord` is in Playwright's names."""
        await page.keyboard.press(chord)

    async def lead_keys_to(self, page: Page) -> None:
        """For a page that lies inside another, which would otherwise get them."""

    async def find(self, window: WindowMatch) -> Page:
        described = await self.described()
        # One that has loaded counts even before Playwright has attached to it, or which is taken would be a race.
        pages = [page for page, facts in described if (page or facts["url"]) and window.fits(facts)]
        closed = (
            it for key, it in self.known.items() if all(key not in (page, its.get("id")) for page, its in described)
        )
        kind = WindowClosed if not pages and any(map(window.fits, closed)) else NotYet
        if window.nth is not None:
            pages = pages[window.nth :][:1] if window.nth >= -len(pages) else []
        if len(pages) == 1:
            if pages[0] is None:
                raise NotYet(f"the window with the {window} is still opening")
            return pages[0]
        listed = [f'"{facts["title"]}"  {facts["url"][:100]}' for _, facts in described]
        raise kind(f"{f'{len(pages)} windows have' if pages else 'no window has'} the {window}; the app has:", listed)
