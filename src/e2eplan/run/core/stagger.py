"""Sets workers off a few at a time.

A launch takes a whole core, and the rest of a case mostly waits. Workers that set off together would stay in step,
all launching and then all waiting.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress

from e2eplan.run.core.pool import WorkerProcess

_HEAD_START_SECONDS = 2.0  # an app that takes longer is probably waiting for something


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Stagger:
    def __init__(self) -> None:
        self._under_way: dict[WorkerProcess, asyncio.Event] = {}

    async def run(
        self, workers: list[WorkerProcess], work: Callable[[WorkerProcess], Awaitable[None]], sessions: int
    ) -> None:
        """With only one session for each worker, there is nothing to gain."""
        at_once = cores() if sessions > len(workers) else len(workers)
        self._under_way = {worker: asyncio.Event() for worker in workers}

        async def in_turn(index: int, worker: WorkerProcess) -> None:
            if index >= at_once:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._under_way[workers[index - at_once]].wait(), _HEAD_START_SECONDS)
            await work(worker)
            self.under_way(worker)

        await asyncio.gather(*(in_turn(index, worker) for index, worker in enumerate(workers)))

    def under_way(self, worker: WorkerProcess) -> None:
        if event := self._under_way.get(worker):
            event.set()
