"""The parent's side of a worker: it hands over jobs, and enforces deadlines that the worker could miss."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.evidence.records import Place
from e2eplan.plan.plans import Plan
from e2eplan.plan.project import Project
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.system.processes import Owned, describe_exit
from e2eplan.worker.child import OVERRUN_SECONDS, send_to
from e2eplan.worker.child_start import Child, start_worker
from e2eplan.worker.protocol import Job

_START_SECONDS = 120.0


class WorkerLost(Failure):
    """The worker died or hung. It has been ended with all that it started."""

    place: Place | None = None


class WorkerProcess:
    def __init__(self, project: Project, settings: Settings, early: Child | None = None) -> None:
        self.project = project
        self.settings = settings
        self.doing = ""
        self._early = early  # already started, but told nothing yet
        self._child: Child | None = None
        self._plan: Plan | None = None
        self._printed = b""
        self._listener: asyncio.Task[None] | None = None
        self._stopping = False

    @property
    def _process(self) -> Owned | None:
        return self._child.process if self._child else None

    async def _start(self) -> Owned:
        self._child, self._early = self._early or await start_worker(), None
        process, self._plan, self._printed = self._child.process, None, b""
        self._listener = asyncio.create_task(self._listen(process))
        config = self.project.config_path
        self.send(
            {
                "config": config and str(config),
                "root": str(self.project.root),
                "settings": self.settings.model_dump(),
            }
        )
        return process

    async def _listen(self, process: Owned) -> None:
        while process.stderr and (chunk := await process.stderr.read(2**16)):
            self._printed = (self._printed + chunk)[-4096:]

    def send(self, order: dict[str, Any]) -> None:
        send_to(self._process, order)

    async def run(self, plan: Plan, job: Job) -> AsyncIterator[dict[str, Any]]:
        """The job's `case`, `paused` and `result` events. Raises WorkerLost or Blocked."""
        process = self._process or await self._start()
        if self._stopping:  # asked while there was no process to tell
            raise Blocked(INTERRUPTED)
        if plan is not self._plan:
            self._plan = plan
            self.send({"plan": job.plan, "source": plan.raw.at.source.text})
        self.send(job.model_dump())
        case_deadline = deadline = time.monotonic() + _START_SECONDS
        place, self.doing = None, "starting"
        while True:
            if (event := await self._next(process, deadline)) is None or isinstance(event, WorkerLost):
                await self.kill()
                lost = event or WorkerLost(f"the worker {describe_exit(process.returncode)}", self._last_words())
                lost.place = Place.model_validate(place) if place else None
                raise lost
            now = time.monotonic()
            match event["event"]:
                case "done":
                    if event["spent"]:
                        await self.kill()
                    return
                case "blocked":
                    await self.kill()
                    raise Blocked(event["reason"])
                case "deadline":
                    case_deadline = deadline = now + event["seconds"] + OVERRUN_SECONDS
                case "step":
                    self.doing, place = event["doing"], event["place"]
                    deadline = case_deadline if event["seconds"] is None else now + event["seconds"] + OVERRUN_SECONDS
                    deadline = min(deadline, case_deadline) if place else deadline
                case _:
                    yield event
                    deadline = time.monotonic() + _START_SECONDS

    async def _next(self, process: Owned, deadline: float) -> dict[str, Any] | WorkerLost | None:
        assert process.stdout
        try:
            line = await asyncio.wait_for(process.stdout.readline(), max(deadline - time.monotonic(), 1))
        except TimeoutError:
            cause = "Python code of a plan or a plugin that blocks the event loop is the usual cause"
            return WorkerLost(f"the worker hung past its time limit, and was killed at: {self.doing}", [cause])
        return json.loads(line) if line.endswith(b"\n") else None

    def _last_words(self) -> list[str]:
        return [f"it was at: {self.doing}", *self._printed.decode(errors="replace").strip().splitlines()[-1:]]

    def ask_to_stop(self) -> None:
        """A running case is dropped, torn down and reported."""
        self._stopping = True
        if self._process and self._process.stdin:
            self._process.stdin.close()

    def abort(self) -> None:
        if self._process:
            self._process.kill()

    async def kill(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.end()
        if self._listener:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._listener, 1)
