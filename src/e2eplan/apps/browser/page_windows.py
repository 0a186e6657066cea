"""An app's windows as far as their pages know them, for where no main process can be asked."""

from collections.abc import Mapping
from typing import Any

from playwright.async_api import CDPSession, Page

from e2eplan.apps.core.inspector import is_devtools

_FACTS = "[document.title, {x: screenX, y: screenY, width: innerWidth, height: innerHeight}]"


def _facts(title: str, url: str, parent: str | None = None, bounds: Any = None) -> dict[str, Any]:
    facts = {"title": title, "url": url, "kind": "window", "parent": parent}
    return facts | {"visible": True, "focused": None, "modal": False, "bounds": bounds, "content_bounds": bounds}


async def described_by_their_pages(pages: Mapping[Page, CDPSession]) -> list[tuple[Page | None, dict[str, Any]]]:
    """A window that Playwright has yet to attach to is listed too, with no page."""
    found: list[tuple[Page | None, dict[str, Any]]] = []
    attached = {}
    for page, session in (known := list(pages.items())):
        info = (await session.send("Target.getTargetInfo"))["targetInfo"]
        attached[info["targetId"]] = info.get("browserContextId")
        title, bounds = await page.evaluate(_FACTS)
        opener = await page.opener()
        found.append((page, _facts(title, page.url, await opener.title() if opener else None, bounds)))
    for info in (await known[0][1].send("Target.getTargets"))["targetInfos"]:
        ours = info["type"] in ("page", "webview") and info.get("browserContextId") in attached.values()
        if ours and info["targetId"] not in attached and info["url"] and not is_devtools(info["url"]):
            found.append((None, _facts(info["title"], info["url"])))
    return found
