"""Every JavaScript world of an app's pages: each frame's own, and that of its preloads."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from e2eplan.apps.inspector import Inspector
from e2eplan.apps.page_events import is_devtools
from e2eplan.base.errors import Failure

_PRELOADS = "Electron Isolated Context"


class World(NamedTuple):
    inspector: Inspector
    context: str | None = None  # None is the main process

    async def evaluate(self, expression: str) -> Any:
        """The value, or None if the world has gone."""
        where = {"uniqueContextId": self.context} if self.context else {}
        with suppress(Failure):
            reply = await self.inspector.send(
                "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True, **where
            )
            return reply["result"].get("value")
        return None


class Worlds:
    """Connections of our own, as Playwright reaches no preload, and would copy the page for its trace at each call."""

    def __init__(self, browser_address: str) -> None:
        self._address = browser_address
        self._connections: dict[str, Inspector] = {}
        self._worlds: dict[str, World] = {}

    async def now(self) -> list[World]:
        with suppress(Failure):  # the app has ended
            browser = self._connections.get("") or await self._connect("", self._address)
            targets = (await browser.send("Target.getTargets"))["targetInfos"]
            await asyncio.gather(*(self._follow(it["targetId"]) for it in targets if self._is_new_page(it)))
        return list(self._worlds.values())

    def _is_new_page(self, target: dict[str, Any]) -> bool:
        loaded = target["url"] and not is_devtools(target["url"])
        is_page = target["type"] in ("page", "iframe", "webview")
        return bool(loaded and is_page and target["targetId"] not in self._connections)

    async def _connect(self, target_id: str, address: str) -> Inspector:
        self._connections[target_id] = await Inspector.connect(address)
        return self._connections[target_id]

    async def _follow(self, target_id: str) -> None:
        def created(event: dict[str, Any]) -> None:
            context = event["context"]
            if context["auxData"]["isDefault"] or context["name"] == _PRELOADS:
                self._worlds[context["uniqueId"]] = World(page, context["uniqueId"])

        def destroyed(event: dict[str, Any]) -> None:
            self._worlds.pop(event["executionContextUniqueId"], None)

        def cleared(_event: object) -> None:
            self._worlds = {key: world for key, world in self._worlds.items() if world.inspector is not page}

        with suppress(Failure):  # it has closed
            page = await self._connect(
                target_id, f"{self._address.partition('/devtools/')[0]}/devtools/page/{target_id}"
            )
            page.listeners["Runtime.executionContextCreated"] = created
            page.listeners["Runtime.executionContextDestroyed"] = destroyed
            page.listeners["Runtime.executionContextsCleared"] = cleared
            await page.send("Runtime.enable")

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
