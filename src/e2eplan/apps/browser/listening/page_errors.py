"""Sorts what goes wrong in pages into the app's own errors, which fail the case, and what only explains a failure."""

import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit
from weakref import WeakSet

from playwright.async_api import ConsoleMessage, Error, Page, Request, Response

from e2eplan.app_code.own_files import has_text, path_of
from e2eplan.apps.browser.host import WindowHost
from e2eplan.base.hosts import is_loopback

_NOT_LOADED = "a window's page did not load"
_NO_SCRIPT = "a script of the app's did not load"
_NO_STYLES = "a style sheet of the app's did not load"
_USERS_OWN = re.compile(r"(?:user|custom|override)[^/]*$", re.IGNORECASE)  # there only if a person has written one
# It may not read the rules of a sheet from another origin.
_IS_UNSTYLED = """(missing) => [...document.styleSheets].some((it) => missing.includes(it.href))
  && [...document.styleSheets, ...document.adoptedStyleSheets].filter((it) => !missing.includes(it.href))
    .reduce((sum, it) => { try { return sum + it.cssRules.length; } catch { return Infinity; } }, 0) < 10"""
_SILENCED = "Uncaught (silenced) "  # from page-events.cjs
_ABORTED = "net::ERR_ABORTED"
_MEANT = ("net::ERR_BLOCKED_BY_CLIENT", "net::ERR_INTERNET_DISCONNECTED")  # by the app, or by the plan
# How Chromium says that it will not run a script which it has, and the script's address if that is not the message's.
_REFUSED = re.compile(
    r"Failed to load module script|Refused to execute inline script|Executing inline script violates"
    r"|(?:Refused to (?:execute script from|load the script|create a worker from)|Loading the script"
    r"|Creating a worker from|Failed to find a valid digest in the 'integrity' attribute for resource) '([^']+)'"
)
_REPORT_ONLY = re.compile(r"report[- ]only", re.IGNORECASE)


def _is_on_the_web(url: str) -> bool:
    return url.startswith(("http:", "https:"))


def _is_the_apps(url: str, page_url: str) -> bool:
    """Its files and its own schemes are, and whatever comes from where the page came from."""
    return urlsplit(url)[:2] == urlsplit(page_url)[:2] or not (_is_on_the_web(url) or url.startswith("chrome"))


def _is_a_needed_sheet(request: Request) -> bool:
    """What a frame shows, such as the preview of a document, is not the app's to get right."""
    with suppress(Error):
        is_a_sheet = request.resource_type == "stylesheet" and not request.frame.parent_frame
        return is_a_sheet and not _USERS_OWN.search(urlsplit(request.url).path)
    return False


def _failure_of(request: Request) -> str:
    """Chromium says of a worker's missing file that it was aborted."""
    is_code = request.resource_type in ("script", "stylesheet")
    file = path_of(request.url) if request.failure == _ABORTED and is_code else None
    return "net::ERR_FILE_NOT_FOUND" if file and not has_text(file, lambda _: True) else str(request.failure)


class PageErrors:
    def __init__(self, host: WindowHost, is_ending: Callable[[], bool]) -> None:
        self._host, self._is_ending = host, is_ending
        self._failed: WeakSet[Request] = WeakSet()  # after a 404, a request may fail once more
        self._missing_sheets: dict[Page, dict[str, str]] = {}  # with why, by address
        self._unloaded: dict[bool, str] = {}  # the last page from the web that did not load, by whether it is local

    def _fail(self, what: str, text: str) -> None:
        (self._host.errors.keep if self._is_ending() else self._host.errors.fail)(what, text)

    def thrown(self, where: str, text: str) -> None:
        self._host.errors.fail(f"an uncaught exception in {where}", text)

    def not_loaded(self, url: str, why: str = "", is_frame: bool = False) -> None:
        what, text = "a frame's page did not load" if is_frame else _NOT_LOADED, f"{why} {url}".strip()
        if _is_the_apps(url, "") and not (is_frame and "BLOCKED" in why):
            self._fail(what, text)
        elif not (is_frame or (self._host.proxy and self._host.proxy.offline)):
            self._unloaded[is_loopback(urlsplit(url).hostname or "")] = text

    def check_loaded(self, page_urls: list[str]) -> None:
        """Apps try their server until it is up, or show a page of their own. Another site may be down beside them."""
        broken = [url.startswith("chrome-error:") for url in page_urls]
        if any(broken) and (text := self._unloaded.get(True) or (all(broken) and self._unloaded.get(False))):
            self._fail(_NOT_LOADED, text)
        self._unloaded.clear()

    async def check_styles(self) -> None:
        """Many a sound app links to a sheet that it no longer has, so it takes a page that is left with hardly any."""
        missing, self._missing_sheets = self._missing_sheets, {}
        for page, sheets in missing.items():
            with suppress(Error):  # it has closed
                if await page.evaluate(_IS_UNSTYLED, [*sheets]):
                    self._fail(_NO_STYLES, ", ".join(f"{url[:500]} ({why})" for url, why in sheets.items()))

    def requested(self, request: Request, response: Response | None) -> None:
        outcome, page_url = str(response.status) if response else _failure_of(request), ""
        if request in self._failed or outcome == _ABORTED or (response and response.status < 400):
            return
        self._failed.add(request)
        with suppress(Error):  # a service worker's has no frame
            page_url = request.frame.page.url
        is_own = outcome not in _MEANT and _is_the_apps(request.url, page_url)
        if is_own and _is_a_needed_sheet(request):
            self._missing_sheets.setdefault(request.frame.page, {})[request.url] = outcome
        if is_own and request.resource_type == "script":
            self._fail(_NO_SCRIPT, f"{request.url[:500]} ({outcome})")
        elif not self._explains_nothing(request):
            self._host.errors.keep(f"{request.method} {request.url[:200]}", outcome)

    def _explains_nothing(self, request: Request) -> bool:
        """Pictures that are meant to fail would crowd out the errors that matter."""
        proxy, host = self._host.proxy, urlsplit(request.url).hostname or ""
        is_ignored = request.resource_type == "image" and proxy is not None and proxy.ignores(host)
        return is_ignored or request.url.endswith("/favicon.ico")

    def logged(self, message: ConsoleMessage) -> None:
        if message.type not in ("error", "assert") or message.text.startswith("Failed to load resource"):
            return
        at, text = message.location, message.text
        url, page_url = at.get("url", ""), message.page.url if message.page else ""
        refused = None if message.args or _REPORT_ONLY.search(text) else _REFUSED.match(text)
        if text.startswith(_SILENCED):
            self.thrown("the page, which its handler silenced", text.removeprefix(_SILENCED))
        # What a frame forbids itself, such as the preview of an email, is meant not to run.
        elif refused and (url == page_url if "inline" in refused[0] else _is_the_apps(refused[1] or url, page_url)):
            self._fail(_NO_SCRIPT, text if refused[1] else f"{url[:500]}: {text}")
        else:
            place = f"\n    at {url[:500]}:{at['lineNumber'] + 1}:{at['columnNumber'] + 1}" if message.args else ""
            self._host.errors.keep("the page logged", text[:9000] + place)
