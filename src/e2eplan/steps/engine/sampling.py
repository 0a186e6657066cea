"""Samples what a probe would yield inside the page, so that a state that lasts one frame is not missed."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Self

from e2eplan.apps.core.scripts import called, linked
from e2eplan.base.errors import NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error, suppress_page_gone
from e2eplan.steps.core.step import Probe, Recording
from e2eplan.steps.core.waiting import GRACE_SECONDS
from e2eplan.steps.targets.target import Target, locate, sight_around

if TYPE_CHECKING:
    from playwright.async_api import Frame, Page

_numbers = count()
_STOP = "(name) => document[Symbol.for(name)]?.()"


def _start(order: dict[str, Any]) -> str:
    read = f"(element) => read{order.get('reading', 'count').title()}(element, [])"
    return called(
        linked(f"(order) => startSampling(order, {read})", "steps/engine/sampling", "steps/targets/read"), order
    )


class Sampler:
    """Holds nothing for a probe with no recording and no place in a page, which is then only read at each change."""

    def __init__(self, probe: Probe, context: StepContext) -> None:
        self.probe = probe
        self.context = context
        self._name = f"e2eSample{next(_numbers)}"
        self._page: Page | None = None
        self._order: dict[str, Any] = {}
        self._samples: list[asyncio.Task[Any]] = []
        self._holds_target: dict[Frame, bool] = {}
        self._installed = AsyncExitStack()
        self._recording: Recording | None = None

    async def __aenter__(self) -> Self:
        self._recording = self.probe.recording(self.context)
        try:
            async with asyncio.timeout(5):
                if where := await self.probe.in_page(self.context):
                    await self._begin(*where)
        except Exception as error:
            if not (isinstance(error, NotYet | TimeoutError) or is_playwright_error(error)):
                raise
        return self

    async def _begin(self, page: "Page", order: dict[str, Any]) -> None:
        """Each document that the page loads from now on samples itself, and sends each sample at once."""
        self._order = order
        script = _start(order | {"name": self._name, "frame": bool(order.get("frame"))})
        await self._installed.enter_async_context(await page.expose_binding(self._name, self._take))
        await self._installed.enter_async_context(await page.add_init_script(script))
        await self._in_its_frames(page, script)
        self._page = page

    async def _in_its_frames(self, page: "Page", script: str, given: Any = None) -> None:
        for frame in page.frames[1:] if self._order.get("frame") else [page.main_frame]:
            with suppress_page_gone():  # the next document starts by itself, and the last has sent all
                await frame.evaluate(script, given)

    def _take(self, source: dict[str, Any], text: str) -> None:
        self._samples.append(asyncio.create_task(self._if_it_counts(source["frame"], json.loads(text))))

    async def _if_it_counts(self, frame: "Frame", sample: Any) -> Any:
        """None for one from another frame, or from a page that nobody sees, which the ordinary reads judge."""
        holder: Target | None = self._order.get("frame")
        try:
            if holder and not self._holds_target.get(frame):
                locator, element = (await locate(holder, self.context)).locator, await frame.frame_element()
                self._holds_target[frame] = await locator.evaluate_all("(all, it) => all.includes(it)", element)
            if holder and not self._holds_target[frame]:
                return None
            unseen = self._order.get("by_sight") and (await sight_around(self.probe.argument, self.context)).unseen
        except Exception as error:
            if not (isinstance(error, NotYet) or is_playwright_error(error)):
                raise
            return sample if not holder or self._holds_target.get(frame) else None
        return None if unseen else sample

    async def _end(self, page: "Page") -> None:
        self._page = None
        await self._in_its_frames(page, _STOP, self._name)
        await self._installed.aclose()

    async def values(self) -> list[Any] | None:
        """Each value that the probe had, in order; None if the sampling has a gap, as when the page has closed."""
        if (page := self._page) is None:
            return await self._recording.values() if self._recording else []
        samples = None
        with suppress(Exception):
            async with asyncio.timeout(5 * GRACE_SECONDS):
                await self._end(page)
                samples = [it for it in await asyncio.gather(*self._samples) if it is not None]
        if samples is None or page.is_closed() or any("gap" in sample for sample in samples):
            return None
        return [self.probe.recorded(sample, self.context) for sample in samples]

    async def __aexit__(self, *_: Any) -> None:
        if self._recording:
            self._recording.close()
        with suppress(Exception):
            ending = self._end(self._page) if self._page else self._installed.aclose()
            await asyncio.wait_for(ending, GRACE_SECONDS / 5)
        for task in self._samples:
            task.cancel()
        await asyncio.gather(*self._samples, return_exceptions=True)
