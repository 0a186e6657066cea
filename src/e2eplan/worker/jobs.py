"""A worker process: it runs one session for each job, or goes on in the one that the last job has kept."""

import asyncio
import gc
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Blocked, PlanError
from e2eplan.base.source import SourceFile
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.evidence.written import remove_case
from e2eplan.plan.outline import save_outline
from e2eplan.plan.plans import Case, load_plan
from e2eplan.plan.project import Project, forget_plugins, load_project
from e2eplan.plan.secrets import redactor_for, secrets_of
from e2eplan.plan.states import making
from e2eplan.session.machine import Machine
from e2eplan.session.owed_teardown import OwedTeardown, read_owed
from e2eplan.session.performer import Performer
from e2eplan.session.reuse import ReusedSession
from e2eplan.session.session import Session, Work
from e2eplan.session.settings import Settings
from e2eplan.system.sandbox import no_room
from e2eplan.trials.mutant_run import MutantRun
from e2eplan.trials.performers import PERFORMERS
from e2eplan.worker.ahead import launch_ahead
from e2eplan.worker.protocol import (
    CaseBegan,
    CaseEnded,
    CaseOpened,
    CasePaused,
    Job,
    LoadPlan,
    LoadProject,
    Message,
    TearDown,
)
from e2eplan.worker.serving import Parent


async def _to_its_end(work: Work) -> None:
    """Even if the order is cancelled."""
    try:
        await asyncio.shield(task := asyncio.create_task(work))
    finally:
        await task


class Worker:
    _project: Project

    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._settings = Settings()
        self._machine = Machine(parent.scratch, self._settings)
        self._cases: dict[str, Case] = {}
        self._kept: ReusedSession | None = None

    async def carry_out(self, order: Message) -> None:
        if not (isinstance(order, Job) and order.reuses and self._kept and self._kept.is_unharmed):
            await self._drop_the_kept()
        match order:
            case LoadProject():
                forget_plugins()
                self._project = load_project(Path(order.config) if order.config else None, Path(order.root), order.text)
                self._settings = order.settings
                ahead = self._machine.desktop.ahead
                if not (order.settings.watch and ahead and await ahead.outlasts_changes()):
                    await self._machine.desktop.discard_ahead()
                if not self._machine.suits(order.settings):
                    await self._machine.stop()
                    self._machine = Machine(self._parent.scratch, order.settings)
            case LoadPlan():
                plan = load_plan(self._project, Path(order.path), SourceFile(Path(order.path), order.text))
                if plan.problems:
                    raise PlanError(*plan.problems)
                self._cases = {case.id: case for case in plan.cases}
                gc.freeze()
            case Job():
                await self._run(order)
            case TearDown():
                await _to_its_end(self._tear_down(order))

    async def _drop_the_kept(self) -> None:
        if kept := self._kept:
            self._kept = None
            await _to_its_end(kept.close())

    async def _tear_down(self, order: TearDown) -> None:
        if not (record := read_owed(scratch := Path(order.scratch))):
            return
        first = next(iter(self._cases.values()))  # it stands in for a case that the plan does not hold, or no longer
        case = self._cases.get(record.case) or replace(first, id=record.case, matrix=record.value_of("matrix"))
        case = making(case, record.makes) if record.makes in case.plan.states else case
        copies = {name: copy for name, copy in record.copies.items() if Path(copy).exists()}
        state = Path(record.state) if record.state else None
        session = self._new(Session, [case], state=state, copies=copies, owed=OwedTeardown(scratch, record))
        await session.take_over(CaseEvidence(Path(order.evidence), redactor_for([case], self._settings.vars)))
        await session.close()
        self._parent.tell(CaseEnded(result=session.finish()))

    def _new(self, kind: type[Session], cases: list[Case], **options: Any) -> Session:
        try:
            return kind(self._machine, self._settings, cases, partial(self._parent.progress, self._project), **options)
        except OSError as error:
            raise Blocked(no_room(error)) from None

    def _session_for(self, job: Job, cases: list[Case]) -> tuple[Session, Redactor]:
        if kept := self._kept:
            self._kept, redactor = None, kept.context.parts.now.evidence.redactor  # it knows the app's tokens
            redactor.add(*secrets_of(cases, self._settings.vars))
            return kept, redactor
        fault, state = (Path(given) if given else None for given in (job.fault, job.state))
        kind = ReusedSession if job.keeps else Session
        session = self._new(kind, cases, fault=fault, state=state, mutation=job.mutation, copies=job.copies)
        return session, redactor_for(cases, self._settings.vars)

    async def _end(self, session: Session, job: Job) -> None:
        if not (job.keeps and isinstance(session, ReusedSession)) or job.failing_on_lint:
            await session.close()
        elif await session.hand_on():
            self._kept = session

    async def _run(self, job: Job, note: str | None = None) -> None:
        parent, make, fault = self._parent, job.making, job.fault
        cases = [making(self._cases[make.case], make.state)] if make else [self._cases[name] for name in job.folders]
        session, redactor = self._session_for(job, cases)
        each = Performer if job.haste is None else partial(MutantRun, limits=job.haste)
        last = partial(PERFORMERS[job.trial.kind], trial=job.trial) if job.trial else each
        finish = partial(session.keep, Path(make.into)) if make else session.give_verdict
        ahead = [asyncio.create_task(launch_ahead(self._machine, session))] if job.more and not fault else []
        swayed = None
        for case in cases:
            parent.tell(CaseBegan(id=case.id, after=[it.id for it in session.after]))
            evidence, closing = CaseEvidence(Path(job.folders[case.id]), redactor), None
            try:
                ended = await session.open(case, evidence, last if case is cases[-1] else each)
                parent.tell(CaseOpened())
                result = ended or await session.perform(case.spec.how) or await finish()
                swayed = await session.withdraw_a_swayed_verdict() if isinstance(session, ReusedSession) else None
                if result.verdict == "failed" and self._settings.pause and not swayed:
                    parent.tell(CasePaused(result=result))
                    await parent.asides.get()
                if case is cases[-1] or not session.usable:
                    await asyncio.gather(*ahead)
                    await asyncio.shield(closing := asyncio.create_task(self._end(session, job)))
                    break
                await session.note_code()
            except asyncio.CancelledError:
                swayed = None
                for task in ahead:
                    task.cancel()
                await (closing or session.close())  # teardown runs once, and to its end
                raise
            finally:
                result = session.finish(fails_on_lint=case.id in job.failing_on_lint)
                with suppress(OSError):  # the parent tries too, and reports it
                    save_outline(case, self._settings.vars, redactor, evidence.folder)
                result.notes += [note] if note else []
                if not swayed:
                    parent.tell(CaseEnded(result=result, saved=session.saved if job.tells_saved else {}))
        if swayed:
            with suppress(OSError):  # then the next run cannot write there either, and says so
                remove_case(evidence.folder)
            await self._run(job, redactor.text(swayed))
            return
        if result.verdict != "passed":  # it may have failed only as its files were written
            await self._drop_the_kept()
        if self._settings.watch and not (job.more or job.keeps or fault):
            await launch_ahead(self._machine, session)  # for the next run, once this one has its verdict


async def main() -> None:
    parent = Parent()
    await parent.serve(Worker(parent).carry_out)
