"""One of the studio's child processes, as the server sees it. Apps, plugins and a plan's Python live only there."""

import asyncio
import itertools
import math
from collections.abc import Callable
from functools import partial

from e2eplan.authoring.studio.messages import Answered, PageRequest
from e2eplan.base.errors import Blocked
from e2eplan.session.session import TEARDOWN_SECONDS
from e2eplan.worker.child_process import ChildProcess, WorkerLost
from e2eplan.worker.child_start import start_child
from e2eplan.worker.protocol import Cancel, ControlMessage, Message

_GRACE_SECONDS = 5  # in which the keepers of a run's workers remove their sandboxes


class StudioChild:
    def __init__(self, module: str, order: Message, told: Callable[[Message], None], lost: Callable[[str], None]):
        self._process = ChildProcess(partial(start_child, module, stderr=None, grace=_GRACE_SECONDS))
        self._tickets = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Answered]] = {}
        self._listens = asyncio.Event()
        self._task = asyncio.create_task(self._follow(order, told, lost))

    @property
    def has_ended(self) -> bool:
        return self._task.done()

    async def _follow(self, order: Message, told: Callable[[Message], None], lost: Callable[[str], None]) -> None:
        try:
            async for event in self._process.ask(order, math.inf):
                self._listens.set()
                if not isinstance(event, Answered):
                    told(event)
                elif not (waiting := self._waiting.pop(event.ticket)).done():
                    waiting.set_result(event)
        except (WorkerLost, Blocked, OSError) as error:
            lost(str(error))
        finally:
            self._listens.set()
            await self._process.kill()

    async def tell(self, aside: ControlMessage) -> None:
        await self._listens.wait()
        self._process.send(aside)

    async def ask(self, request: PageRequest) -> Answered:
        self._waiting[ticket := next(self._tickets)] = answer = asyncio.get_running_loop().create_future()
        await self.tell(request.model_copy(update={"ticket": ticket}))
        await asyncio.wait([answer, self._task], return_when=asyncio.FIRST_COMPLETED)
        return (
            answer.result() if answer.done() else Answered(ticket=ticket, error="the process that was asked has ended")
        )

    async def end(self, seconds: float = TEARDOWN_SECONDS) -> None:
        """Leaves it time for a plan's `teardown`, unless it has not begun."""
        if self._listens.is_set():
            self._process.send(Cancel())
            await asyncio.wait([self._task], timeout=seconds)
        self._task.cancel()
        await asyncio.wait([self._task])
        await self._process.kill()
