"""The coverage of one Chromium's pages, frames and workers, over a connection of our own.

V8 keeps one set of counts for all the pages of a process. Starting coverage for one clears it, and closing one turns
it off, so we take it before the first and start it again after the second.
"""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from e2eplan.app_code.loaded import Loaded
from e2eplan.app_code.model import World, digest
from e2eplan.app_code.own_files import path_of, read_text
from e2eplan.app_code.syntax import in_units
from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.instrument.code_coverage.ledger import Ledger, Range, ranges_in
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_PAGES = ("page", "iframe", "webview", "background_page")
_WORKERS = ("worker", "shared_worker", "service_worker")
_Order = tuple[str, dict[str, Any]]
# Without counts, V8 overlooks a function that was compiled before one report and first called after it. With counts
# but no detail, it optimises nothing.
_START: _Order = ("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})
_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
# A page is held as it leaves, until we have its coverage. No later event can be paused in.
_HOLD = """if (window === top) {
  const e2eLeaving = () => { debugger; };
  addEventListener('beforeunload', e2eLeaving);
  addEventListener('load', () => { // so as to follow the page's own listeners
    removeEventListener('beforeunload', e2eLeaving);
    addEventListener('beforeunload', e2eLeaving);
  });
}"""
_HAS_LAST_WORDS = """[window, document].some((it) =>
  ['beforeunload', 'pagehide', 'unload', 'visibilitychange'].some((name) => getEventListeners(it)[name]))"""
_HOLD_SECONDS = 5
_UNANNOUNCED = "a window, a frame or a worker was destroyed before its coverage was taken"
_LAST_WORDS = "a page listens for its own end, by when its coverage has gone"


@dataclass(eq=False)
class _Document:
    isolate: str | None = None
    keys: dict[str, str] = field(default_factory=dict)  # of its scripts, by V8's id
    loss: str | None = _UNANNOUNCED  # if its process went now
    has_loaded: bool = False


@dataclass(eq=False)
class _Target:
    id: str
    session: str
    parent: "_Target | None"
    is_page: bool
    document: _Document = field(default_factory=_Document)

    def is_within(self, other: "_Target") -> bool:
        return self is other or bool(self.parent and self.parent.is_within(other))


def _text_of(url: str) -> str:
    with suppress(OSError):
        return read_text(path) if (path := path_of(url)) else ""
    return ""


class PageCoverage:
    def __init__(self, browser: Inspector, ledger: Ledger) -> None:
        self._browser, self._ledger = browser, ledger
        self._targets: dict[str, _Target] = {}  # by session
        self._documents: list[_Document] = []
        self._ran: dict[tuple[str | None, str], set[Range]] = {}  # by isolate and V8's id
        self._tasks = BackgroundTasks()
        self._reading: set[asyncio.Task[None]] = set()
        browser.hears_all = self._hear

    async def start(self) -> None:
        await self._browser.send("Target.setAutoAttach", **_ATTACH)

    async def take(self, seconds: float) -> None:
        taking = {self._soon(self._take(it)): it for it in self._targets.values() if it.document.keys}
        if waited := {*taking, *self._reading}:
            await asyncio.wait(waited, timeout=seconds)
        for task, target in taking.items():
            if not task.done():
                self._ledger.lose("a page did not answer", target.document.keys.values())
        await self._see_if_it_has_ended()

    async def _see_if_it_has_ended(self) -> None:
        with suppress(TimeoutError):
            try:
                await asyncio.wait_for(self._browser.send("Browser.getVersion"), _HOLD_SECONDS)
            except Failure:
                while self._targets:
                    self._went(self._targets.popitem()[1].document)

    def before_ending(self) -> None:
        for target in self._targets.values():
            target.document.loss = None

    async def after_ending(self) -> None:
        """What ended may have been another app."""
        await self._see_if_it_has_ended()
        for target in self._targets.values():
            target.document.loss = _UNANNOUNCED

    def enter_in_the_ledger(self) -> None:
        for document in self._documents:
            for script, key in document.keys.items():
                self._ledger.taken.ran[key] |= self._ran.get((document.isolate, script), set())
        for key in {key for document in self._documents for key in document.keys.values()}:
            if not any(start == 0 for start, _ in self._ledger.taken.ran[key]):
                name = self._ledger.names[key]
                self._ledger.lose(f"{name} was loaded, and its first lines were not seen to run", [key])

    def forget(self) -> None:
        self._ran.clear()

    def close(self) -> None:
        self._browser.close()
        self._targets.clear()

    def _soon(self, work: Coroutine[Any, Any, Any]) -> "asyncio.Task[None]":
        async def quietly() -> None:
            with suppress(Failure):  # it has gone, which `_went` deals with
                await work

        task = self._tasks.start(quietly())
        task.add_done_callback(lambda _: work.close())
        return task

    def _send(self, target: _Target, method: str, **params: Any) -> Coroutine[Any, Any, Any]:
        return self._browser.send_in(target.session, method, params)

    async def _send_all(self, target: _Target, orders: list[_Order]) -> list[Any]:
        """Without waiting in between. Those of several calls go out in the order of the calls."""
        return await asyncio.gather(*(self._browser.send_in(target.session, *order) for order in orders))

    def _hear(self, method: str, params: Any, session: str | None) -> None:
        target = self._targets.get(session or "")
        match method:
            case "Target.attachedToTarget":
                self._attached(params["sessionId"], params["targetInfo"], target)
            case "Target.detachedFromTarget" if gone := self._targets.pop(params["sessionId"], None):
                self._went(gone.document)
                for other in self._targets.values():
                    if other.document.isolate == gone.document.isolate:
                        self._soon(self._take(other, restart=True))
            case "Debugger.scriptParsed" if target:
                self._parsed(target, params)
            case "Debugger.paused" if target:
                self._soon(self._paused(target, params["callFrames"][0]["functionName"]))
            case "Page.frameNavigated" if target and params["frame"]["id"] == target.id:
                left, target.document = target.document, _Document()
                self._soon(self._arrived(target, target.document, left))
            case "Page.frameStoppedLoading" if target and params["frameId"] == target.id:
                if target.document.has_loaded:  # it was about to leave, and has stayed after all
                    target.document.loss = _UNANNOUNCED
                target.document.has_loaded = True
                self._soon(self._take(target))  # in case it is destroyed

    def _attached(self, session: str, info: dict[str, Any], parent: _Target | None) -> None:
        """Nothing is awaited, as a new window of Electron's answers only once it has been let go."""
        target, others = _Target(info["targetId"], session, parent, info["type"] in _PAGES), self._targets.values()
        orders: list[_Order] = []
        if info["type"] in (*_PAGES, *_WORKERS) and all(other.id != target.id for other in others):
            for other in others if target.is_page else ():
                self._soon(self._take(other))
            self._targets[session] = target
            self._soon(self._arrived(target, target.document))
            orders = [("Profiler.enable", {}), _START, ("Debugger.enable", {})]
            if target.is_page:
                script = {"source": _HOLD, "worldName": "e2e-code", "runImmediately": True}
                orders += [("Page.enable", {}), ("Page.addScriptToEvaluateOnNewDocument", script)]
            orders.append(("Target.setAutoAttach", _ATTACH))
        self._soon(self._send_all(target, [*orders, ("Runtime.runIfWaitingForDebugger", {})]))

    async def _arrived(self, target: _Target, document: _Document, left: _Document | None = None) -> None:
        self._documents.append(document)
        try:
            document.isolate = (await self._send(target, "Runtime.getIsolateId"))["id"]
        finally:
            if left and left.isolate != document.isolate:
                self._went(left)

    def _went(self, document: _Document) -> None:
        if document.loss:
            self._ledger.lose(document.loss, document.keys.values())

    def _parsed(self, target: _Target, parsed: dict[str, Any]) -> None:
        url, callers = parsed["url"], parsed.get("stackTrace", {}).get("callFrames")
        by_electron = bool(callers) and callers[0]["url"].startswith("node:electron/")
        if not parsed["length"] or not (self._ledger.wants(url) if url else by_electron):
            return
        is_preload = not url or parsed.get("executionContextAuxData", {}).get("type") == "isolated"
        world: World = "worker" if not target.is_page else "preload" if is_preload else "page"
        target.document.keys[parsed["scriptId"]] = key = self._ledger.loaded(world, parsed)
        if self._ledger.needs_text(key):
            self._reading.add(task := self._soon(self._read(target, key, world, parsed)))
            task.add_done_callback(self._reading.discard)

    async def _read(self, target: _Target, key: str, world: World, parsed: dict[str, Any]) -> None:
        """Its page may have gone already, and another process may have given its id to another script."""
        text = _text_of(parsed["url"])
        if digest(text) != parsed["hash"]:  # or else the page is spared sending it
            with suppress(Failure):
                reply = await self._send(target, "Debugger.getScriptSource", scriptId=parsed["scriptId"])
                sent = reply["scriptSource"]
                text = sent if len(in_units(sent)) == parsed["length"] else text
        if len(in_units(text)) == parsed["length"]:
            self._ledger.unread[key] = Loaded(parsed["url"], world, text)
            await self._ledger.hand_over()

    async def _take(self, target: _Target, *, restart: bool = False) -> None:
        orders: list[_Order] = [("Profiler.takePreciseCoverage", {}), *[_START] * restart, ("Runtime.getIsolateId", {})]
        taken, *_, isolate = await self._send_all(target, orders)
        for script in taken["result"]:
            self._ran.setdefault((isolate["id"], script["scriptId"]), set()).update(ranges_in(script))

    async def _paused(self, target: _Target, function: str) -> None:
        try:
            if function == "e2eLeaving":
                await self._see_off(target)
        finally:
            await self._send(target, "Debugger.resume")

    async def _see_off(self, page: _Target) -> None:
        sharing = [it for it in self._targets.values() if it.document.isolate == page.document.isolate]
        leaving = [it for it in self._targets.values() if it.is_within(page)]
        taking = {it: self._soon(self._take(it)) for it in {*sharing, *leaving}}
        asked = {"expression": _HAS_LAST_WORDS, "includeCommandLineAPI": True}
        has_last_words = (await self._send(page, "Runtime.evaluate", **asked))["result"].get("value")
        await asyncio.wait([*taking.values(), *self._reading], timeout=_HOLD_SECONDS)
        for target in (target for target in leaving if taking[target].done()):
            target.document.loss = _LAST_WORDS if target is page and has_last_words else None
