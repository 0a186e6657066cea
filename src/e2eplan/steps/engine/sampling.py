"""Samples what a probe would yield inside the page, so that a state that lasts one frame is not missed."""

import asyncio
import json
from contextlib import ExitStack, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Self

from e2eplan.apps.core.scripts import called, linked
from e2eplan.base.errors import NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error, suppress_page_gone
from e2eplan.steps.core.step import Probe, Recording
from e2eplan.steps.core.waiting import GRACE_SECONDS
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.reading import READERS, sight_around

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.core.inspector import Inspector

_numbers = count()


def _start(order: dict[str, Any]) -> str:
    read = f"(element) => read{order.get('reading', 'count').title()}(element, [])"
    return called(linked(f"(order) => startSampling(order, {read})", "steps/engine/sampling", *READERS), order)


class Sampler:
    """Holds nothing for a probe with no recording and no place in a page, which is then only read at each change."""

    def __init__(self, probe: Probe, context: StepContext) -> None:
        self.probe = probe
        self.context = context
        self._name = f"e2eSample{next(_numbers)}"
        self._own = f"document[Symbol.for('{self._name}')]"
        self._page: Page | None = None
        self._order: dict[str, Any] = {}
        self._samples: list[asyncio.Task[Any]] = []
        self._documents: set[str] = set()  # the marks of those that the target's frame has held
        self._worlds: list[dict[str, Any]] = []
        self._began_late = False
        self._link: Inspector | None = None
        self._ending = ExitStack()
        self._recording: Recording | None = None

    async def __aenter__(self) -> Self:
        self._recording = self.probe.recording(self.context)
        try:
            async with asyncio.timeout(5):
                if where := await self.probe.in_page(self.context):
                    await self._begin(*where)
        except TimeoutError:
            self._began_late = True
        except Exception as error:
            if not (isinstance(error, NotYet) or is_playwright_error(error)):
                raise
        return self

    async def _begin(self, page: "Page", order: dict[str, Any]) -> None:
        """Until we give the connection back, each document that the page loads samples itself."""
        from e2eplan.apps.browser.listening.spare_links import borrow, give_back

        self._order = order
        script = _start(order | {"name": self._name, "frame": bool(order.get("frame"))})
        address = self.context.window_app.pages.link_to(page).address
        self._link = link = await borrow(address)
        self._ending.callback(give_back, link, address)
        link.listeners["Runtime.bindingCalled"] = lambda call: self._take(page, call["payload"])
        link.listeners["Runtime.executionContextCreated"] = lambda event: self._worlds.append(event["context"])
        await asyncio.gather(
            link.send("Page.enable"),
            link.send("Runtime.enable"),
            link.send("Runtime.addBinding", name=self._name),
            link.send("Page.addScriptToEvaluateOnNewDocument", source=script),
        )
        await self._in_its_document(page, script)
        self._page = page

    async def _in_its_document(self, page: "Page", script: str) -> Any:
        """A list of the script's value, which is empty while the target's frame is not there."""
        with suppress_page_gone():  # the next document starts by itself, and the last has sent all
            if frame := self._order.get("frame"):
                root = (await locate(frame, self.context)).locator.content_frame.locator(":root")
                return await root.evaluate_all(f"(roots) => roots.map(() => {script})")
            return [await page.evaluate(script)]
        return []

    def _take(self, page: "Page", text: str) -> None:
        self._samples.append(asyncio.create_task(self._if_it_counts(page, *json.loads(text))))

    async def _if_it_counts(self, page: "Page", mark: str, sample: Any) -> Any:
        """None for one from another frame, or from a page that nobody sees, which the ordinary reads judge."""
        is_framed, unseen = self._order.get("frame"), ""
        try:
            if is_framed and mark not in self._documents:
                self._documents.update(await self._in_its_document(page, f"{self._own}?.mark"))
            if self._order.get("by_sight"):
                unseen = (await sight_around(self.probe.argument, self.context)).unseen
        except Exception as error:
            if not (isinstance(error, NotYet) or is_playwright_error(error)):
                raise
        return None if unseen or (is_framed and mark not in self._documents) else sample

    async def _end(self, page: "Page") -> bool:
        """False if the document that is there now was not sampled."""
        assert self._link
        self._page, stop = None, f"{self._own}?.stop()"
        kept = await self._in_its_document(page, stop)
        for text in (text for unsent in kept for text in unsent or ()):
            self._take(page, text)
        # Other frames may be sampling too. All that was sent has arrived by the replies.
        worlds = [world["id"] for world in self._worlds if world["auxData"]["isDefault"]]
        stopping = (self._link.send("Runtime.evaluate", expression=stop, contextId=it) for it in worlds)
        await asyncio.gather(*stopping, return_exceptions=True)  # some have gone
        return None not in kept

    async def values(self) -> list[Any] | None:
        """Each value that the probe had, in order; None if the sampling has a gap, as when the page has closed."""
        if self._began_late:
            return None
        if (page := self._page) is None:
            return await self._recording.values() if self._recording else []
        samples = None
        with suppress(Exception):
            async with asyncio.timeout(5 * GRACE_SECONDS):
                if await self._end(page):
                    samples = [it for it in await asyncio.gather(*self._samples) if it is not None]
        if samples is None or page.is_closed() or any("gap" in sample for sample in samples):
            return None
        return [self.probe.recorded(sample, self.context) for sample in samples]

    async def __aexit__(self, *_: Any) -> None:
        if self._recording:
            self._recording.close()
        if self._page:
            with suppress(Exception):
                await asyncio.wait_for(self._end(self._page), GRACE_SECONDS / 5)
        self._ending.close()
        for task in self._samples:
            task.cancel()
        await asyncio.gather(*self._samples, return_exceptions=True)
