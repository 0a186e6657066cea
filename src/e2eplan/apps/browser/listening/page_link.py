"""A connection of our own to one page, which hears its changes and reads it.

Through Playwright's driver each message takes twice as long, and is kept for the trace.
"""

import asyncio
import base64
import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Self

from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.core.worlds import World
from e2eplan.apps.rest.asking import in_a_page
from e2eplan.base.errors import Failure

PRELOADS = "Electron Isolated Context"


def page_address(other_address: str, target_id: str) -> str:
    """From the DevTools address of its browser, or of another page."""
    return f"{other_address.partition('/devtools/')[0]}/devtools/page/{target_id}"


class PageLink:
    def __init__(self, inspector: Inspector, address: str) -> None:
        self.address = address
        self._inspector = inspector
        self.send = inspector.send
        self.worlds: dict[str, World] = {}  # of its frames and their preloads
        self.changed_at = 0.0  # on the monotonic clock
        inspector.listeners |= {
            "Runtime.executionContextCreated": lambda event: self._add_world(event["context"]),
            "Runtime.executionContextDestroyed": lambda event: self.worlds.pop(event["executionContextUniqueId"], None),
            "Runtime.executionContextsCleared": lambda _: self.worlds.clear(),
        }

    def _add_world(self, context: dict[str, Any]) -> None:
        if (is_preload := context["name"] == PRELOADS) or context["auxData"]["isDefault"]:
            name, send = "a preload" if is_preload else "the page", partial(self._inspector.send_in, None)
            self.worlds[context["uniqueId"]] = World(name, send, context["uniqueId"])

    @classmethod
    async def connect(cls, browser_address: str, target_id: str) -> Self:
        """Raises Gone if the page has closed."""
        address = page_address(browser_address, target_id)
        return cls(await Inspector.connect(address), address)

    def hear_console(self, heard: Callable[[Inspector, dict[str, Any]], None]) -> None:
        """Before `watch`, at whose start the page tells of its earlier calls too."""
        self._inspector.listeners["Runtime.consoleAPICalled"] = partial(heard, self._inspector)

    async def watch(self, testid_attribute: str, changed: Callable[[list[str], int, list[str]], None]) -> None:
        """Calls `changed` at each change of the page, with new test ids, the number of elements, and new texts."""

        def woken(call: dict[str, Any]) -> None:
            if call["name"] == "e2eWake":
                self.changed_at = time.monotonic()
                changed(*json.loads(call["payload"]))

        send = self._inspector.send
        source = called(linked("watch", "apps/browser/listening/page-link"), "e2eWake", testid_attribute)
        wheel = linked("answerAboutTheWheel(getEventListeners)", "apps/browser/wheel")
        self._inspector.listeners["Runtime.bindingCalled"] = woken
        await asyncio.gather(
            send("Page.enable"),
            send("Runtime.enable"),
            send("Runtime.setCustomObjectFormatterEnabled", enabled=True),  # see `logged-objects.cjs`
            send("Runtime.addBinding", name="e2eWake", executionContextName="e2e"),
            send("Runtime.evaluate", expression=in_a_page()),  # for a page that loaded before we came
        )
        # Only now: a page that moves to a new process meanwhile could get the script ahead of the binding.
        add = partial(send, "Page.addScriptToEvaluateOnNewDocument", runImmediately=True)
        await asyncio.gather(add(source=source, worldName="e2e"), add(source=wheel, includeCommandLineAPI=True))

    async def tell_it_is_on_white(self) -> None:
        """For `sight.cjs`, as a page cannot learn the colour of its window."""
        source = "top === window && addEventListener('e2e:white', (event) => event.preventDefault())"
        await self._inspector.send("Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=True)

    async def hear_failed_loads(self, failed: Callable[[str], None]) -> None:
        """Calls `failed` with the address, if the page is Chromium's error page now or later."""

        def navigated(event: dict[str, Any]) -> None:
            if "unreachableUrl" in (frame := event["frame"]) and "parentId" not in frame:
                failed(frame["unreachableUrl"][:500])

        self._inspector.listeners["Page.frameNavigated"] = navigated
        navigated((await self._inspector.send("Page.getFrameTree"))["frameTree"])

    async def read(self, expression: str) -> Any:
        """The value, or None if the expression throws or the page is going away."""
        with suppress(Failure):
            reply = await self._inspector.send(
                "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
            )
            return None if "exceptionDetails" in reply else reply["result"].get("value")
        return None

    async def jpeg(self) -> bytes:
        """The page's next frame."""
        taken = await self._inspector.send("Page.captureScreenshot", format="jpeg", quality=70, optimizeForSpeed=True)
        return base64.b64decode(taken["data"])

    def close(self) -> None:
        self._inspector.close()
