"""Every JavaScript world of one page: each frame's own, that of its preloads, and its workers."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_PRELOADS = "Electron Isolated Context"
_NAMES = {"iframe": "a frame", "worker": "a worker", "shared_worker": "a worker", "service_worker": "a service worker"}
_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    "filter": [{"type": it} for it in _NAMES],
}


class PageWorlds:
    """Make it before `Runtime.enable` is sent. The page gets the script `first`, and so does a worker as it starts."""

    def __init__(self, page: Inspector, first: str) -> None:
        self._page, self._first = page, first
        self._contexts: dict[str, World] = {}
        self._targets: dict[str, World] = {}  # by session
        self._tasks = BackgroundTasks()
        page.listeners |= {
            "Runtime.executionContextCreated": self._created,
            "Runtime.executionContextDestroyed": lambda it: self._contexts.pop(it["executionContextUniqueId"], None),
            "Runtime.executionContextsCleared": lambda _: self._contexts.clear(),
            "Target.attachedToTarget": self._attached,
            "Target.detachedFromTarget": lambda it: self._targets.pop(it["sessionId"], None),
        }

    def __iter__(self) -> Iterator[World]:
        return iter([*self._contexts.values(), *self._targets.values()])

    async def start(self) -> None:
        await asyncio.gather(
            self._page.send("Target.setAutoAttach", **_ATTACH),
            self._page.send("Runtime.evaluate", expression=self._first),
        )

    def _created(self, event: dict[str, Any]) -> None:
        context = event["context"]
        if (is_preload := context["name"] == _PRELOADS) or context["auxData"]["isDefault"]:
            name, send = "a preload" if is_preload else "the page", partial(self._page.send_in, None)
            self._contexts[context["uniqueId"]] = World(name, send, context["uniqueId"])

    def _attached(self, event: dict[str, Any]) -> None:
        send = partial(self._page.send_in, session := event["sessionId"])
        self._targets[session] = World(_NAMES[event["targetInfo"]["type"]], send)

        async def let_go() -> None:
            with suppress(Failure):  # it has ended
                await asyncio.gather(
                    send("Runtime.evaluate", {"expression": self._first}),
                    send("Target.setAutoAttach", _ATTACH),
                    send("Runtime.runIfWaitingForDebugger", {}),
                )

        self._tasks.start(let_go())
