"""The workers, which outlive a run. Each is told what has changed before it gets a job."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from e2eplan.base.errors import Blocked
from e2eplan.plan.plans import Plan
from e2eplan.plan.project import Project
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.worker.child_process import ChildProcess, WorkerLost
from e2eplan.worker.child_start import Child, start_worker
from e2eplan.worker.protocol import Cancel, EndSession, Job, LoadPlan, LoadProject, Message, TearDown


class WorkerProcess(ChildProcess):
    def __init__(self, start: Callable[[], Awaitable[Child]], early: Child | None = None) -> None:
        super().__init__(start, early)
        self._project: tuple[int, Settings] | None = None
        self._plan: Plan | None = None  # which also keeps its project, and so that project's id, in use
        self._cancelled = False

    async def run(self, plan: Plan, settings: Settings, job: Job | TearDown) -> AsyncIterator[Message]:
        """Raises WorkerLost or Blocked."""
        self._cancelled = False
        if self._plan and self.has_ended:  # while it was idle, which is no fault of this job
            await self.kill()
        loads: list[Message] = [_load(plan.project, settings)] * ((id(plan.project), settings) != self._project)
        if loads or plan is not self._plan:
            loads.append(LoadPlan(path=str(plan.path), text=plan.raw.at.source.text))
        self._project = self._plan = None
        for order in (*loads, job):
            if self._cancelled:
                raise Blocked(INTERRUPTED)
            if order is job:
                self._project, self._plan = (id(plan.project), settings), plan
            async for event in self.ask(order):
                yield event
        if self.spent:
            await self.kill()

    async def end_session(self) -> None:
        with suppress(WorkerLost):  # and its session with it
            if self.started:
                async for _ in self.ask(EndSession()):
                    pass

    def cancel(self) -> None:
        self._cancelled = True
        self.send(Cancel())

    async def kill(self) -> None:
        self._project = self._plan = None
        await super().kill()


def _load(project: Project, settings: Settings) -> LoadProject:
    source = project.raw.at.source if project.raw is not None else None
    return LoadProject(
        root=str(project.root), config=source and str(source.path), text=source and source.text, settings=settings
    )


class Pool:
    def __init__(self, early: Child | None = None, start: Callable[[], Awaitable[Child]] = start_worker) -> None:
        self._start = start
        self._workers = [WorkerProcess(start, early)]

    def take(self, count: int) -> list[WorkerProcess]:
        self._workers += [WorkerProcess(self._start) for _ in range(count - len(self._workers))]
        return self._workers[: max(count, 1)]

    async def aclose(self) -> None:
        """Each worker starts again with its next job."""
        await asyncio.gather(*(worker.kill() for worker in self._workers))
