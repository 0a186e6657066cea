"""Playwright's traces of one case: one for each start of the app."""

import asyncio
from contextlib import suppress
from pathlib import Path

from playwright.async_api import BrowserContext, Error

from e2eplan.apps.browser.host import WindowHost
from e2eplan.evidence.writer import CaseEvidence

CAPTURE_SECONDS = 3


class Traces:
    def __init__(self, host: WindowHost) -> None:
        self._host = host
        self._context: BrowserContext | None = None
        self._running = False
        self._kept: dict[int, Path] = {}
        self._restarts = 0

    async def start(self, context: BrowserContext) -> None:
        if self._host.desktop.trace:
            self._context, self._running = context, True
            await context.tracing.start(snapshots=True)

    async def begin_case(self) -> None:
        self._kept.clear()
        self._restarts = 0
        if self._context:
            with suppress(Error):
                await self._context.tracing.start_chunk()
                self._running = True

    async def stop(self, why: str | None = None) -> None:
        """Keeps what has been traced. `why` is for a stop in mid-case."""
        if not (self._context and self._running):
            return
        self._running = False
        if why:
            self._host.note(f"the trace ends early, as {why}")
        path = self._host.sandbox.private / f"trace-{self._restarts}.zip"
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._context.tracing.stop_chunk(path=path), CAPTURE_SECONDS)
            self._kept[self._restarts] = path

    async def restart(self) -> None:
        await self.stop()
        self._restarts += 1

    async def save(self, evidence: CaseEvidence) -> None:
        await self.stop()
        for index, path in self._kept.items():
            name = f"trace-before-restart-{index + 1}.zip" if index < self._restarts else "trace.zip"
            if not evidence.save_trace(name, path):
                self._host.note(f"{name} could not be scrubbed of secrets, so it is not kept")

    def disconnect(self) -> None:
        self._context = None
