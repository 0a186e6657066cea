"""The server's side: it starts a child, calls it, hears it, and turns its loss into an answer."""

import asyncio
import itertools
import math
from collections.abc import Awaitable, Callable
from functools import partial

from e2eplan.authoring.children.messages import Answered, Request
from e2eplan.base.errors import Blocked
from e2eplan.worker.child_process import QUIET_SECONDS, ChildProcess, WorkerLost
from e2eplan.worker.child_start import start_child
from e2eplan.worker.protocol import Cancel, ControlMessage, Message

LAST_TEARDOWN_SECONDS = 5  # for a plan's `teardown`, when the server itself is ending
_GRACE_SECONDS = 5  # in which the keepers of a run's workers remove their sandboxes

Listener = Callable[[Message], Awaitable[None]]


class AuthoringChild:
    """It starts with the first order, and again after it was lost. `module` runs an `Answerer`."""

    def __init__(self, module: str) -> None:
        self.process = ChildProcess(partial(start_child, module, stderr=None, grace=_GRACE_SECONDS))
        self._tickets = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Answered]] = {}
        self._listens = asyncio.Event()
        self._holding: asyncio.Task[None] | None = None

    async def call(self, order: Message, listener: Listener | None = None) -> Answered:
        """An order that has a listener may take any time. Any other is held to its time limits."""
        answered = Answered()
        try:
            async for event in self.process.ask(order, math.inf if listener else QUIET_SECONDS):
                self._listens.set()
                if isinstance(event, Answered) and event.ticket:
                    self._waiting.pop(event.ticket).set_result(event)
                elif isinstance(event, Answered):
                    answered = event
                elif listener:
                    await listener(event)
        except (WorkerLost, Blocked, OSError) as error:
            return Answered(error=str(error), outcome="failed" if isinstance(error, WorkerLost) else "blocked")
        return answered

    def hold(self, order: Message, listener: Listener, on_error: Callable[[str], None]) -> None:
        """Gives it an order that lasts until `end`, and to which `tell` and `ask` speak."""

        async def follow() -> None:
            try:
                if error := (await self.call(order, listener)).error:
                    on_error(error)
            finally:
                self._listens.set()
                await self.process.kill()

        self._listens.clear()
        self._holding = asyncio.create_task(follow())

    @property
    def is_held(self) -> bool:
        return bool(self._holding and not self._holding.done())

    async def tell(self, message: ControlMessage) -> None:
        await self._listens.wait()
        self.process.send(message)

    async def ask(self, request: Request) -> Answered:
        holding = self._holding
        assert holding
        self._waiting[ticket := next(self._tickets)] = answer = asyncio.get_running_loop().create_future()
        await self.tell(request.model_copy(update={"ticket": ticket}))
        await asyncio.wait([answer, holding], return_when=asyncio.FIRST_COMPLETED)
        return answer.result() if answer.done() else Answered(error="the process that was asked has ended")

    async def end(self, seconds: float = 0) -> None:
        """An order that it holds gets `seconds` for a plan's `teardown`, unless it has not begun."""
        if holding := self._holding:
            if self._listens.is_set():
                self.process.send(Cancel())
                await asyncio.wait([holding], timeout=seconds)
            holding.cancel()
            await asyncio.wait([holding])
        await self.process.kill()
