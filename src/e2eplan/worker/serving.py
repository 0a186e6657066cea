"""The child's side of the protocol. The end of its input is the order to stop, so it stops if its parent is killed."""

import asyncio
import os
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from e2eplan.base.errors import Blocked, PlanError, UsageError
from e2eplan.base.source import Position
from e2eplan.base.tasks import cancel_all
from e2eplan.plan.project import Project
from e2eplan.session.results import place_of
from e2eplan.system.user_code import THREAD_NAME
from e2eplan.worker.protocol import (
    Cancel,
    ControlMessage,
    Done,
    JobRefused,
    LimitBegan,
    Message,
    StepProgress,
    decode,
    encode,
)


class Parent:
    """It takes standard input and output away, so that a plan's Python cannot disturb them."""

    def __init__(self) -> None:
        self.scratch = Path(sys.argv[1])
        self._orders = os.fdopen(os.dup(0), "rb")
        self._events = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()
        self._number = 0  # of the order that is being carried out
        self.asides = asyncio.Queue[ControlMessage]()

    def tell(self, event: Message) -> None:
        with suppress(OSError):  # the parent is gone, and the end of our input follows
            self._events.write(encode(self._number, event))
            self._events.flush()

    def progress(self, project: Project, doing: str, at: Position | None, seconds: float | None) -> None:
        place = place_of(at, project) if at else None
        self.tell(
            StepProgress(doing=doing, place=place, seconds=seconds) if doing else LimitBegan(seconds=seconds or 0)
        )

    async def serve(self, carry_out: Callable[[Message], Awaitable[None]]) -> None:
        """Carries out one order at a time, until the input ends. It never returns."""
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()
        loop.set_exception_handler(lambda *_: None)  # calls to an app that was killed fail unheard, by design

        def read() -> None:
            for line in self._orders:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

        threading.Thread(target=read, daemon=True).start()
        while line := await lines.get():
            match decode(line):
                case _, ControlMessage() as aside:
                    self.asides.put_nowait(aside)
                case number, Cancel():
                    if task := self._tasks.get(number):
                        task.cancel()
                case number, order:
                    self._tasks[number] = asyncio.create_task(self._carry_out(number, order, carry_out))
                    await asyncio.sleep(0)  # a task that is cancelled before it has begun could not say `Done`
        await cancel_all(self._tasks.values())
        os._exit(0)  # the keeper ends the display and the driver, and removes the scratch folder

    async def _carry_out(self, number: int, order: Message, carry_out: Callable[[Message], Awaitable[None]]) -> None:
        async with self._turn:
            self._number = number
            try:
                with suppress(asyncio.CancelledError):
                    await carry_out(order)
                # A function that outlived its step cannot be ended, except with this process.
                self.tell(Done(spent=any(thread.name == THREAD_NAME for thread in threading.enumerate())))
            except (Blocked, PlanError, UsageError) as error:
                self.tell(JobRefused(reason=str(error)))
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            finally:
                del self._tasks[number]
