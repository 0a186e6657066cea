"""Sets workers off a few at a time, and by default only as many as the machine has room for.

A launch takes a whole core, and the rest of a case mostly waits. Workers that set off together would stay in step,
all launching and then all waiting.
"""

import asyncio
import math
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from e2eplan.base.tasks import cancel_all
from e2eplan.run.core.pool import WorkerProcess
from e2eplan.system.capacity import Capacity

_HEAD_START_SECONDS = 2.0  # an app that takes longer is probably waiting for something
_LOOK_SECONDS = 0.1
_SHORTEST_SPAN = 0.7
_SPARE_CORES = 0.5  # with less than this idle, one more worker only slows the others down
_REPAYING_LAUNCHES = 2
_LEAST_MEMORY = 2**29  # that a worker needs, with its driver, display and app


def most_workers() -> int:
    """By default. Only on Linux does each have a screen, and so a focus and a clipboard, of its own."""
    return min(math.ceil(2 * Capacity().cores), 8) if sys.platform == "linux" else 1


class Room:
    """Tells from what the running workers leave unused whether there is room for another."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity, self._memory_at_first = capacity, capacity.free_memory()
        self._looks: list[tuple[float, ...]] = []
        self._taken: list[
            tuple[float, float]
        ] = []  # when a worker was added, and how many cores it was expected to use

    @property
    def at_first(self) -> int:
        cores = math.ceil(self._capacity.cores)
        return max(1, min(max(min(cores, 2), cores // 2), self._memory_at_first // (2 * _LEAST_MEMORY)))

    def take(self, running: int, now: float, span: float) -> bool:
        """Judges by the last `span` seconds, as if those that were added in that time had run all along."""
        self._looks.append((now, *self._capacity.idle_seconds(now)))
        if not (first := next((it for it in reversed(self._looks) if it[0] <= now - span), None)):
            return False
        seconds, *unused = (new - old for new, old in zip(self._looks[-1], first, strict=True))
        idle = (min(unused) - sum(cores * max(at - first[0], 0) for at, cores in self._taken)) / seconds
        free = self._capacity.free_memory()
        if idle < _SPARE_CORES or free < 2 * max((self._memory_at_first - free) / running, _LEAST_MEMORY):
            return False
        self._taken.append((now, (self._capacity.cores - idle) / running))
        return True


class Stagger:
    def __init__(self) -> None:
        self.started = 0
        self._under_way: dict[WorkerProcess, asyncio.Event] = {}
        self._began, self._launch_seconds = 0.0, 0.0

    async def run(
        self, workers: list[WorkerProcess], work: Callable[[WorkerProcess], Awaitable[None]], sessions: int
    ) -> None:
        """All of them. With only one session for each worker, there is nothing to gain from waiting."""
        at_once = math.ceil(Capacity().cores) if sessions > len(workers) else len(workers)
        self._under_way, self.started = {worker: asyncio.Event() for worker in workers}, len(workers)

        async def in_turn(index: int, worker: WorkerProcess) -> None:
            if index >= at_once:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._under_way[workers[index - at_once]].wait(), _HEAD_START_SECONDS)
            await work(worker)
            self.under_way(worker)

        await asyncio.gather(*(in_turn(index, worker) for index, worker in enumerate(workers)))

    async def run_as_fit(
        self, workers: list[WorkerProcess], work: Callable[[WorkerProcess], Awaitable[None]], waiting: Callable[[], int]
    ) -> None:
        """Begins with a few, and adds one whenever there has been room for as long as a launch takes."""
        room, sessions = Room(Capacity()), waiting()
        self._began, self._launch_seconds = time.monotonic(), 0.0
        tasks = [asyncio.ensure_future(work(worker)) for worker in workers[: room.at_first]]
        try:
            while len(tasks) < len(workers) and (left := waiting()) and not any(task.done() for task in tasks):
                self.started, now = len(tasks), time.monotonic()
                span = self._launch_seconds or now - self._began - 2 * _LOOK_SECONDS
                if self._would_repay(left, sessions, now) and room.take(len(tasks), now, max(span, _SHORTEST_SPAN)):
                    tasks.append(asyncio.ensure_future(work(workers[len(tasks)])))
                await asyncio.wait(tasks, timeout=_LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            self.started = len(tasks)
            await asyncio.gather(*tasks)
        except asyncio.CancelledError:
            await cancel_all(tasks)
            raise

    def _would_repay(self, left: int, sessions: int, now: float) -> bool:
        """Not if the others will have taken all the sessions before a new worker has made up for its launch."""
        seconds_each = (now - self._began - self._launch_seconds) / max(sessions - left, 1)
        return left * seconds_each >= _REPAYING_LAUNCHES * self._launch_seconds

    def under_way(self, worker: WorkerProcess) -> None:
        self._launch_seconds = self._launch_seconds or time.monotonic() - self._began
        if event := self._under_way.get(worker):
            event.set()
