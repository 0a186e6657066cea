"""Tasks that run beside their owner, and end with it."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any


async def cancel_all(tasks: Iterable[asyncio.Future[Any]]) -> None:
    """Returns once they have ended, however they do."""
    for task in (tasks := list(tasks)):
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


class BackgroundTasks(set[asyncio.Task[None]]):
    """Those that are still running. The event loop alone would not keep them alive."""

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self.add(task := asyncio.create_task(work))
        task.add_done_callback(self.discard)
        return task
