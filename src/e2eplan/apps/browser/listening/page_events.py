"""Journals what happens in an app's pages and around them: console, network, dialogs and other native things."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from playwright.async_api import BrowserContext, ConsoleMessage, Dialog, Error, Request, Response, WebError, WebSocket

from e2eplan.app_code.mutation import ENTERED
from e2eplan.apps.browser.clipboard import ASKS_THE_CLIPBOARD, PrivateClipboard
from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.listening.logged_objects import LoggedObjects
from e2eplan.apps.browser.listening.page_errors import PageErrors
from e2eplan.apps.core.answers import Armed
from e2eplan.apps.core.inspector import is_devtools
from e2eplan.apps.core.native import DIALOG_FIELDS, NATIVE
from e2eplan.apps.core.scripts import linked
from e2eplan.apps.core.sent import with_body
from e2eplan.base.errors import Blocked, Failure, unknown
from e2eplan.base.latest import Latest
from e2eplan.base.readings import Gap, Reading, ViewEntry

_NOTIFICATION = "e2e:notification "  # how notifications.js begins its messages
_PRINTED = "e2e:printed "
PICKER = "e2e:picker "
_ASKING = (PICKER, ASKS_THE_CLIPBOARD)
_COOKIE_SECONDS = 1.0
_ANSWER_EXAMPLES = {"open": "[PATH]", "save": "PATH", "confirm": "true", "prompt": "TEXT"}


def _request_entry(request: Request, response: Response | None) -> dict[str, Any]:
    status = response.status if response else None
    return {"method": request.method, "url": request.url, "status": status, "failure": request.failure}


def _sent_by(request: Request) -> dict[str, Any]:
    return {"body": request.post_data_buffer, "headers": request.headers}


async def _with_cookies(entry: dict[str, Any]) -> dict[str, Any]:
    """Chromium adds them after the page has let go of the request, so they must be asked for."""
    if (request := entry.pop("request", None)) and request.url.startswith("http"):
        with suppress(Error, TimeoutError):  # it never left, or its page has gone
            entry["headers"] = entry["headers"] | await asyncio.wait_for(request.all_headers(), _COOKIE_SECONDS)
    return entry


class AsksAPerson(Protocol):
    """Puts to a person what the plan has no answer for."""

    def hear(self, event: str, facts: dict[str, Any]) -> None: ...
    async def reply_to(self, dialog: Dialog) -> Any: ...


class PageEvents:
    def __init__(self, host: WindowHost, errors: PageErrors) -> None:
        self.host, self.errors = host, errors
        self.attendant: AsksAPerson | None = None
        self.clipboard: PrivateClipboard | None = None  # on the user's own desktop
        self.why_no_dialogs: Callable[[], str | None] = lambda: None  # if they cannot be kept closed
        self.console = Latest()
        self.texts_at_marks: dict[str | None, list[Any]] = {}  # by the name under which `log` was saved then
        self.logged = LoggedObjects()
        self.network = Latest()
        self.with_bodies = Latest()  # the same, with each `body` and its `headers`
        self._sockets: dict[WebSocket, dict[str, Any]] = {}
        self._unanswered: dict[Request, None] = {}
        self._forgotten: set[Request] = set()  # an earlier case made them
        self.opened_file: Path | None = None  # where stand-ins for xdg-open write
        self._opened_read = 0
        self._native: dict[str, list[Any]] = {name: [] for name in NATIVE}

    async def listen(self, context: BrowserContext) -> None:
        context.on("console", self._on_console)
        context.on("weberror", self._on_error)
        context.on("request", lambda request: self._unanswered.setdefault(request))
        context.on("response", lambda response: self._on_request(response.request, response))
        context.on("requestfailed", lambda request: self._on_request(request, None))
        context.on("dialog", self._on_dialog)
        context.on("page", lambda page: page.on("websocket", self._on_socket))
        for page in context.pages:
            page.on("websocket", self._on_socket)
        self._unanswered.clear()
        await context.add_init_script(linked("preparePage()", "apps/browser/listening/page-events"))
        if self.clipboard:
            await self.clipboard.listen(context)

    def forget(self) -> None:
        self.console, self.network, self.with_bodies, self._sockets = Latest(), Latest(), Latest(), {}
        self._forgotten.update(self._unanswered)
        self._unanswered.clear()
        for entries in self.native.values():
            entries.clear()

    @property
    def native(self) -> dict[str, list[Any]]:
        lines = self.opened_file.read_text(errors="replace").split("\n")[:-1] if self.opened_file else []
        for url in lines[self._opened_read :]:
            self.opened(url)
        self._opened_read = len(lines)
        return self._native

    @property
    def unanswered(self) -> list[dict[str, Any]]:
        return [_request_entry(request, None) for request in self._unanswered if not is_devtools(request.url)]

    async def sent(self) -> list[ViewEntry]:
        """Each request and WebSocket of the pages, with what it has sent as its `body`."""
        waiting = [it for it in self._unanswered if not is_devtools(it.url)]
        unanswered = (_request_entry(it, None) | _sent_by(it) for it in waiting)
        answered = await asyncio.gather(*map(_with_cookies, self.with_bodies))
        return [with_body(it) for it in (*answered, *unanswered, *self._sockets.values())]

    def add_native(self, name: str, summary: str, entry: dict[str, Any]) -> None:
        self._native[name].append(entry)
        self.host.record("native", summary, **entry)

    def caught(self, event: str, facts: dict[str, Any]) -> None:
        """Takes a report of something that the app asked of the system."""
        if self.attendant:
            self.attendant.hear(event, facts)
        match event:
            case "opened":
                self.opened(facts.get("url", ""))
            case "notification":
                self.notification(facts)
            case "menu":
                self.add_native("menus", f"context menu: {', '.join(facts['items'])}", facts)
            case "download":
                self.add_native("downloads", f"download {facts['name']}: {facts['state']}", facts)
            case "asked":
                self._asked(facts["list"], facts["entry"])
            case "not-trashed":
                self.host.errors.fail(
                    f"the app trashed {facts['path']}, which is outside the sandbox, so it was left alone"
                )

    def _asked(self, name: str, entry: Any) -> None:
        if name == "printed":
            gaps = [Gap(f"what was printed is known only in part: {why}") for why in [entry.pop("lacks", None)] if why]
            entry = ViewEntry(entry | {"text": Reading(entry.get("text"), tuple(gaps))})
        self._native[name].append(entry)
        self.host.record("native", f"{name}: {json.dumps(entry, ensure_ascii=False)[:2000]}", **{name: entry})

    def opened(self, url: str) -> None:
        self._native["opened"].append(url)
        self.host.record("native", f"opened {url}", url=url)

    def notification(self, facts: dict[str, Any]) -> None:
        self.add_native("notifications", f"notification: {facts.get('title')}", facts)

    def dialog(self, *, answered: bool, is_error_box: bool = False, **facts: Any) -> None:
        entry: dict[str, Any] = dict.fromkeys(DIALOG_FIELDS) | facts
        kind, answer, buttons = entry["kind"], entry["answer"], entry["buttons"]
        about = " ".join(filter(None, (entry["title"], entry["message"])))
        named = f"the {kind} dialog" + (f' "{about}"' if about else "")
        self.add_native("dialogs", f"{named}: {json.dumps(answer, ensure_ascii=False)}", entry)
        if not answered:
            example = buttons[-1] if buttons else _ANSWER_EXAMPLES.get(kind)
            cure = f"- {{answer: {kind}{f', with: {example}' if example else ''}}}"
            advice = "if that is expected, " * is_error_box + f"before the step that opens it, write: {cure}"
            said = ": ".join(filter(None, (entry["title"], entry["message"])))
            message = f"the app showed an error box: {said}" if is_error_box else f"nobody answers {named}"
            self.host.fail(Failure(message, [advice]))
        elif buttons and answer is not None and answer not in buttons:
            self.host.fail(Failure(f"{named} has no such button", [unknown("button", answer, buttons)]))

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.text.startswith(_NOTIFICATION):
            with suppress(ValueError):
                self.notification(json.loads(message.text.removeprefix(_NOTIFICATION)))
        elif message.text.startswith(_PRINTED):
            with suppress(ValueError):
                self._asked("printed", json.loads(message.text.removeprefix(_PRINTED)))
        elif message.text == ENTERED and self.host.mutation:
            self.host.mutation.mark(ENTERED)
        elif not (message.text.startswith(_ASKING) or (message.page and is_devtools(message.page.url))):
            self._log(message.type, message.text, message.location.get("url", ""), message.timestamp)
            self.errors.logged(message)

    def _on_error(self, event: WebError) -> None:
        if event.page and is_devtools(event.page.url):
            return
        error = event.error
        text = error.stack or f"{error.name}: {error.message}"
        self._log("error", text, "")
        self.errors.thrown("the page", text)

    def _log(self, level: str, text: str, url: str, time: float | None = None) -> None:
        entry = {"level": level, "text": text, "url": url[:500]}
        self.console.append(entry | {"time": time})
        self.host.record("console", f"{level}: {text}", **entry)

    def _on_request(self, request: Request, response: Response | None) -> None:
        self._unanswered.pop(request, None)
        if is_devtools(request.url):
            return
        self.errors.requested(request, response)
        entry = _request_entry(request, response)
        if request not in self._forgotten:
            self.network.append(entry)
            self.with_bodies.append(entry | _sent_by(request) | {"request": request})
        brief = entry | {"url": request.url[:2000]}
        self.host.record("network", f"{request.method} {brief['url']} {entry['status'] or request.failure}", **brief)

    def _on_socket(self, socket: WebSocket) -> None:
        def entry() -> dict[str, Any]:  # a socket may outlast a case
            fresh = {"method": "GET", "url": socket.url, "status": 101, "failure": None, "body": bytearray()}
            return self._sockets.setdefault(socket, fresh)

        def on_message(payload: str | bytes) -> None:
            entry()["body"] += (payload.encode(errors="replace") if isinstance(payload, str) else payload) + b"\n"

        entry()
        socket.on("framesent", on_message)
        socket.on("socketerror", lambda error: entry().update(status=None, failure=error))

    async def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload" and (why := self.why_no_dialogs()):
            self.host.fail(Blocked(why))
        answer: Any = True  # the page may be left, unless the plan says otherwise
        armed = self.host.answers[dialog.type]
        if self.attendant and not armed and dialog.type != "beforeunload":
            armed.append(Armed(await self.attendant.reply_to(dialog)))
        if armed or dialog.type != "beforeunload":
            answered, answer = bool(armed), armed.popleft().reply if armed else None
            self.dialog(kind=dialog.type, message=dialog.message, answered=answered, answer=answer)
        elif self.opened_file:  # Electron decides this itself, by `will-prevent-unload`
            return
        with suppress(Error):
            if answer is None or answer is False:
                await dialog.dismiss()
            else:
                await dialog.accept(answer if isinstance(answer, str) else None)
