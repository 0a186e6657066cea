"""The parent's side of the protocol: it hands over orders, and enforces the deadlines that a child could miss."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.patience import stretched
from e2eplan.evidence.records import Place
from e2eplan.system.processes import Owned, describe_exit
from e2eplan.worker.child_start import Child
from e2eplan.worker.protocol import Cancel, Done, JobRefused, LimitBegan, Message, StepProgress, decode, encode

QUIET_SECONDS = 120.0  # for work that has no time limit of its own
_OVERRUN_SECONDS = 10.0  # past a time limit that the child should have enforced itself


class WorkerLost(Failure):
    """The child died or hung. It has been ended with all that it started."""

    place: Place | None = None
    scratch: Path | None = None  # which is still there if it owed a teardown


class ChildProcess:
    """It starts with the first order, and again after it was lost."""

    def __init__(self, start: Callable[[], Awaitable[Child]], early: Child | None = None) -> None:
        self.doing = ""
        self.spent = False
        self._start = start
        self._child = early
        self._number = 0
        self._printed = b""
        self._aborted = False
        self._listener: asyncio.Task[None] | None = None

    @property
    def started(self) -> bool:
        return self._child is not None

    @property
    def has_ended(self) -> bool:
        return self._child is not None and self._child.process.returncode is not None

    def send(self, message: Message) -> None:
        if self._child and (stdin := self._child.process.stdin) and not stdin.is_closing():
            stdin.write(encode(self._number, message))

    async def ask(self, order: Message, quiet_seconds: float = QUIET_SECONDS) -> AsyncIterator[Message]:
        """The order's events, less those about time. Raises WorkerLost, or Blocked if the child refuses."""
        self._child = self._child or await self._start()
        process, place = self._child.process, None
        self._listener = self._listener or asyncio.create_task(self._listen(process))
        self._number, self.doing = self._number + 1, "starting"
        self.send(order)
        quiet_seconds, overrun = (max(it, stretched(it)) for it in (quiet_seconds, _OVERRUN_SECONDS))
        case_deadline = deadline = time.monotonic() + quiet_seconds
        while True:
            match event := await self._next(process, deadline, place):
                case Done():
                    self.spent = event.spent
                    return
                case JobRefused():
                    await self.kill()
                    raise Blocked(event.reason)
                case LimitBegan():
                    case_deadline = deadline = time.monotonic() + event.seconds + overrun
                case StepProgress():
                    self.doing, place = event.doing, event.place
                    own = case_deadline if event.seconds is None else time.monotonic() + event.seconds + overrun
                    deadline = min(own, case_deadline) if place else own
                case _:
                    yield event
                    deadline = time.monotonic() + quiet_seconds

    async def _next(self, process: Owned, deadline: float, place: Place | None) -> Message:
        assert process.stdout
        lost = None
        try:
            async with asyncio.timeout(None if deadline == math.inf else max(deadline - time.monotonic(), 1)):
                while (line := await process.stdout.readline()).endswith(b"\n"):
                    number, event = decode(line)
                    if number == self._number:  # the others are about an order that was cancelled
                        return event
        except TimeoutError:
            cause = "Python code of a plan or a plugin that blocks the event loop is the usual cause"
            lost = WorkerLost(f"the worker hung past its time limit, and was killed at: {self.doing}", [cause])
        except asyncio.CancelledError:
            self.send(Cancel())
            raise
        scratch = self._child.scratch if self._child else None
        await self.kill()
        last_words = [f"it was at: {self.doing}", *self._printed.decode(errors="replace").strip().splitlines()[-1:]]
        lost = lost or WorkerLost(f"the worker {describe_exit(process.returncode)}", last_words)
        lost.place, lost.scratch = place, scratch
        raise lost

    async def _listen(self, process: Owned) -> None:
        self._printed = b""
        while process.stderr and (chunk := await process.stderr.read(2**16)):
            self._printed = (self._printed + chunk)[-4096:]

    def abort(self) -> None:
        """Ends it at once, and skips any teardown."""
        if self._child:
            self._aborted = True
            self._child.kill()

    async def kill(self) -> None:
        (child, listener), self._child, self._listener = (self._child, self._listener), None, None
        if child:
            skip_teardown, self._aborted = self._aborted, False
            await child.end(skip_teardown=skip_teardown)
        if listener:
            with suppress(TimeoutError):
                await asyncio.wait_for(listener, 1)
