"""Every JavaScript world of an app's pages: each frame's own, and that of its preloads. Workers are added."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.browser.listening.page_link import PRELOADS, page_address
from e2eplan.apps.browser.pages import answers
from e2eplan.apps.core.inspector import Inspector, is_devtools
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Failure

_LOOK_SECONDS = 0.01


def world_of(inspector: Inspector, context: str | None = None) -> World:
    return World("", partial(inspector.send_in, None), context)


def _is_page(target: dict[str, Any]) -> bool:
    return target["type"] in ("page", "iframe", "webview") and not is_devtools(target["url"])


class Worlds:
    """Connections of our own, as Playwright reaches no preload, and would copy the page for its trace at each call."""

    def __init__(self, browser_address: str, workers: Sequence[Iterable[World]]) -> None:
        self._address, self._workers = browser_address, workers
        self._answers: dict[World, bool] = {}  # of each worker, whether it does
        self._connections: dict[str, Inspector] = {}
        self._worlds: dict[tuple[str, str], World] = {}  # by target and context
        self._known: set[str] | None = None  # targets
        self._opening: set[str] = set()  # targets that came after our first look, until they have loaded
        self._loading: dict[str, str] = {}  # frames that began to load after it, and their targets
        self.saw_a_load = False  # since `await_loads`, even one that is over

    async def now(self) -> list[World]:
        with suppress(Failure):  # the app has ended
            browser = self._connections.get("") or await self._connect("", self._address)
            targets = (await browser.send("Target.getTargets"))["targetInfos"]
            urls = {it["targetId"]: it["url"] for it in targets if _is_page(it)}
            self._note(set(urls))
            await asyncio.gather(*(self._follow(it) for it, url in urls.items() if url and it not in self._connections))
            return [*self._worlds.values(), *await self._answering_workers()]
        self._note(set())
        return []

    async def _answering_workers(self) -> list[World]:
        """One that computes, or sleeps in `Atomics.wait`, would hold up the clock."""
        workers = [world for some in self._workers for world in some]
        new = [world for world in workers if world not in self._answers]
        self._answers |= zip(
            new, await asyncio.gather(*(answers(it.evaluate("Promise.resolve()")) for it in new)), strict=True
        )
        return [world for world in workers if self._answers[world]]

    def _note(self, targets: set[str]) -> None:
        new = set() if self._known is None else targets - self._known
        self.saw_a_load |= bool(new)
        self._known, self._opening = targets, (self._opening | new) & targets
        # A frame that moves to another process becomes a target, and its parent hears no more of it.
        self._loading = {frame: it for frame, it in self._loading.items() if it in targets and frame not in new}

    async def await_loads(self, seconds: float) -> bool:
        """Waits for the pages and frames that began to load since our first look. False if it gave up on one."""
        deadline = time.monotonic() + seconds
        while True:
            await self.now()
            for target in self._opening & self._connections.keys():
                if await world_of(self._connections[target]).evaluate("document.readyState") == "complete":
                    self._opening.discard(target)
            loaded = not (self._opening or self._loading)
            if loaded or time.monotonic() > deadline:
                self._opening, self._loading, self.saw_a_load = set(), {}, False
                return loaded
            await asyncio.sleep(_LOOK_SECONDS)

    async def _connect(self, target_id: str, address: str) -> Inspector:
        self._connections[target_id] = await Inspector.connect(address)
        return self._connections[target_id]

    async def _follow(self, target_id: str) -> None:
        def created(event: dict[str, Any]) -> None:
            context = event["context"]
            if context["auxData"]["isDefault"] or context["name"] == PRELOADS:
                self._worlds[target_id, context["uniqueId"]] = world_of(page, context["uniqueId"])

        def destroyed(event: dict[str, Any]) -> None:
            self._worlds.pop((target_id, event["executionContextUniqueId"]), None)

        def cleared(_event: object) -> None:
            self._worlds = {key: world for key, world in self._worlds.items() if key[0] != target_id}

        def began(event: dict[str, Any]) -> None:
            if event.get("disposition", "currentTab") == "currentTab":
                self._loading[event["frameId"]] = target_id
                self.saw_a_load = True

        def ended(event: dict[str, Any]) -> None:
            self._loading.pop(event["frameId"], None)

        with suppress(Failure):  # it has closed
            page = await self._connect(target_id, page_address(self._address, target_id))
            page.listeners["Runtime.executionContextCreated"] = created
            page.listeners["Runtime.executionContextDestroyed"] = destroyed
            page.listeners["Runtime.executionContextsCleared"] = cleared
            page.listeners |= dict.fromkeys(["Page.frameRequestedNavigation", "Page.frameStartedLoading"], began)
            page.listeners |= dict.fromkeys(["Page.frameStoppedLoading", "Page.frameDetached"], ended)
            await asyncio.gather(page.send("Runtime.enable"), page.send("Page.enable"))

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
