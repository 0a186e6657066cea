"""Gives each web worker a script before its first line, also one that a page starts before we have its link."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_KINDS = ("page", "iframe", "webview", "worker", "shared_worker")  # a service worker outlives its pages
_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    "filter": [{"type": it} for it in _KINDS],
}
_AT_EACH_SCRIPT = {"instrumentation": "beforeScriptExecution"}


class WebWorkers:
    def __init__(self, browser: Inspector, first: Callable[[], str], opened: Callable[[str], None]) -> None:
        """`opened` hears the id of each target, in the order in which Chromium made them."""
        self._browser, self._first, self._opened = browser, first, opened
        self._worlds: dict[str, World] = {}  # by session
        self.frames: dict[str, World] = {}  # those with a process of their own, which the way to a worker passes
        self._children: dict[str | None, list[str]] = defaultdict(list)
        self._asked: dict[str, BackgroundTasks] = defaultdict(BackgroundTasks)
        self._tasks = BackgroundTasks()
        browser.hears_all = self._hear

    def __iter__(self) -> Iterator[World]:
        return iter(list(self._worlds.values()))

    async def start(self) -> None:
        await self._browser.send("Target.setAutoAttach", **_ATTACH)

    def _hear(self, method: str, event: dict[str, Any], session: str | None) -> None:
        if method == "Target.attachedToTarget":
            self._children[session].append(event["sessionId"])
            self._opened(event["targetInfo"]["targetId"])
            orders: dict[str, dict[str, Any]] = {"Target.setAutoAttach": _ATTACH}
            if event["targetInfo"]["type"].endswith("worker"):  # it has no timers until its script is about to run
                orders |= {"Debugger.enable": {}, "Debugger.setInstrumentationBreakpoint": _AT_EACH_SCRIPT}
            elif event["targetInfo"]["type"] == "iframe":
                self.frames[event["sessionId"]] = World("a frame", partial(self._ask, event["sessionId"]))
            self._tasks.start(self._tell(event["sessionId"], orders | {"Runtime.runIfWaitingForDebugger": {}}))
        elif method == "Debugger.paused" and session:
            self._tasks.start(self._enter(session, is_the_apps=bool(event.get("data", {}).get("url"))))
        elif method == "Target.detachedFromTarget":
            self._ended(event["sessionId"])

    def _ended(self, session: str) -> None:
        """Chromium never answers what it was asked last."""
        self._worlds.pop(session, None)
        self.frames.pop(session, None)
        for asked in self._asked.pop(session, ()):
            asked.cancel()
        for child in self._children.pop(session, ()):
            self._ended(child)

    async def _ask(self, session: str, method: str, params: dict[str, Any]) -> Any:
        asked = self._asked[session].start(self._browser.send_in(session, method, params))
        await asyncio.wait([asked])
        if asked.cancelled():
            raise Gone
        return asked.result()

    async def _enter(self, session: str, *, is_the_apps: bool) -> None:
        if is_the_apps:
            self._worlds[session] = World("a worker", partial(self._ask, session))
            await self._tell(session, {"Runtime.evaluate": {"expression": self._first(), "disableBreaks": True}})
        await self._tell(session, {"Debugger.disable" if is_the_apps else "Debugger.resume": {}})

    async def _tell(self, session: str, orders: dict[str, dict[str, Any]]) -> None:
        with suppress(Failure):  # it has ended
            await asyncio.gather(*(self._ask(session, *order) for order in orders.items()))
