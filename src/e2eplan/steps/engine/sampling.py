"""Samples what a probe would yield inside the page, so that a state that lasts one frame is not missed."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error
from e2eplan.steps.core.step import Probe, Recording
from e2eplan.steps.core.waiting import GRACE_SECONDS

if TYPE_CHECKING:
    from playwright.async_api import JSHandle


def _start(order: dict[str, Any]) -> str:
    read = f"read{order.get('reading', 'count').title()}"
    return linked(f"(order) => startSampling(order, {read})", "steps/engine/sampling", "steps/targets/read")


class Sampler:
    """Holds nothing for a probe with no recording and no place in a page, which is then only read at each change."""

    def __init__(self, probe: Probe, context: StepContext) -> None:
        self.probe = probe
        self.context = context
        self._handle: JSHandle | None = None
        self._recording: Recording | None = None

    async def __aenter__(self) -> Self:
        self._recording = self.probe.recording(self.context)
        try:
            async with asyncio.timeout(5):
                if where := await self.probe.in_page(self.context):
                    self._handle = await where[0].evaluate_handle(_start(where[1]), where[1])
        except Exception as error:
            if not (isinstance(error, NotYet | TimeoutError) or is_playwright_error(error)):
                raise
        return self

    async def values(self) -> list[Any] | None:
        """Each value that the probe had, in order; None if the sampling has a gap, as after a reload."""
        if self._handle is None:
            return await self._recording.values() if self._recording else []
        handle, self._handle = self._handle, None
        frames = None
        with suppress(Exception):
            frames = await asyncio.wait_for(handle.evaluate("(stop) => stop()"), 5 * GRACE_SECONDS)
        return None if frames is None else [self.probe.recorded(frame, self.context) for frame in frames]

    async def __aexit__(self, *_: Any) -> None:
        if self._recording:
            self._recording.close()
        if self._handle:
            with suppress(Exception):
                await asyncio.wait_for(self._handle.evaluate("(stop) => { stop(); }"), GRACE_SECONDS / 5)
