"""A worker process: takes jobs on its standard input, and reports on its standard output, one line of JSON each.

The end of its input is the order to stop, so it also stops when its parent is killed.
"""

import asyncio
import gc
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.source import Position, SourceFile
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.plan.plans import Case, Plan, load_plan
from e2eplan.plan.project import load_project
from e2eplan.session.case_run import CaseRun
from e2eplan.session.machine import Machine
from e2eplan.session.results import place_of, redacted
from e2eplan.session.session import Session
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.session.user_code import THREAD_NAME
from e2eplan.system.sandbox import no_room
from e2eplan.worker.ahead import launch_ahead
from e2eplan.worker.child import Parent
from e2eplan.worker.protocol import Job


class Worker:
    def __init__(self, parent: Parent) -> None:
        hello = parent.first_order()
        self.parent = parent
        self.project = load_project(Path(hello["config"]) if hello["config"] else None, Path(hello["root"]))
        self.machine = Machine(parent.scratch, Settings.model_validate(hello["settings"]))
        self.orders: asyncio.Queue[Any] = asyncio.Queue()
        self._plans: dict[str, tuple[Plan, dict[str, Case]]] = {}

    def tell(self, event: str, **facts: Any) -> None:
        self.parent.tell(event=event, **facts)

    def progress(self, doing: str, at: Position | None, seconds: float | None) -> None:
        place = place_of(at, self.project).model_dump() if at else None
        self.tell("step" if doing else "deadline", doing=doing, place=place, seconds=seconds)

    async def serve(self) -> None:
        while True:
            order = await self.orders.get()
            if "source" in order:  # the text that the parent linted, even if the file has changed since
                path = Path(order["plan"])
                plan = load_plan(self.project, path, SourceFile(path, order["source"]))
                self._plans = {order["plan"]: (plan, {case.id: case for case in plan.cases})}
                gc.freeze()
            else:
                await self.run(Job.model_validate(order))
                # A function that outlived its step cannot be ended, except with this process.
                self.tell("done", spent=any(thread.name == THREAD_NAME for thread in threading.enumerate()))

    async def run(self, job: Job) -> None:
        plan, by_id = self._plans[job.plan]
        cases = [by_id[name] for name in job.folders]
        redactor = Redactor(plan.secrets.values())
        evidences = [CaseEvidence(Path(folder), redactor) for folder in job.folders.values()]
        try:
            session = Session(self.machine, cases, evidences[0], Path(job.fault) if job.fault else None)
        except OSError as error:
            self.tell("blocked", reason=no_room(error))
            return

        ahead = asyncio.create_task(launch_ahead(session)) if job.more else None
        for case, evidence in zip(cases, evidences, strict=True):
            self.tell("case", id=case.id)
            run = CaseRun(session, case, evidence, self.progress)
            ending: asyncio.Task[None] | None = None
            try:
                await run.run(job.hollow_seconds if case is cases[-1] else None)
                if run.result.verdict == "failed" and session.settings.pause:
                    self.tell("paused", result=redacted(run.result, redactor).model_dump())
                    await self.orders.get()
                if case is cases[-1] or not run.leaves_session_usable:
                    session.changes.lull.set()
                    await asyncio.gather(*filter(None, [ahead]))
                    await asyncio.shield(ending := asyncio.create_task(run.end_session()))
            except asyncio.CancelledError:
                if not run.concluded:
                    run.result.verdict, run.result.reason = "blocked", INTERRUPTED
                await (ending or run.end_session())  # teardown runs once, and to its end
                raise
            finally:
                self.tell("result", result=run.finish().model_dump())
            if ending:
                return


async def main() -> None:
    worker, loop = Worker(Parent()), asyncio.get_running_loop()
    serving = asyncio.create_task(worker.serve())
    worker.parent.listen(worker.orders.put_nowait, lambda: loop.call_soon_threadsafe(serving.cancel))
    with suppress(asyncio.CancelledError):
        await serving
    os._exit(0)  # the keeper ends the display and the driver, and removes the scratch folder
