"""Runs sessions on workers: in order, alone where they must be, and again where they may be."""

import itertools
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Blocked
from e2eplan.evidence.records import CaseResult, FailureRecord, Verdict
from e2eplan.evidence.writer import file_name, save_result
from e2eplan.plan.plans import Case
from e2eplan.plan.secrets import redactor_for
from e2eplan.run.build.readying import Readying
from e2eplan.run.core.left_behind import after_a_lost_worker, after_killed_runs
from e2eplan.run.core.pool import Pool, WorkerProcess
from e2eplan.run.core.stagger import Stagger
from e2eplan.run.core.states import MadeState, States
from e2eplan.run.core.tries import after_retries, best_of
from e2eplan.session.launches import Launch
from e2eplan.session.results import blank_result, redacted
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.worker.child_process import WorkerLost
from e2eplan.worker.protocol import CaseBegan, CaseEnded, CaseOpened, CasePaused, Job, Making, Resume


@dataclass(eq=False)
class Unit:
    """One session, in one round of --repeat."""

    cases: list[Case]
    repeat: int = 1
    job: Job = field(default_factory=Job)  # what it has to say besides its cases
    label: str = ""  # sets its folders apart from other runs of the same cases
    states: States | None = None  # its own, in place of the run's
    launch: Launch | None = None  # under `session: reused`: the units that agree in this may share an app
    mutates_states: bool = True  # its job's mutation applies to their making too

    @property
    def exclusive(self) -> bool:
        return any(case.spec.exclusive for case in self.cases)

    def may_follow(self, other: "Unit | None") -> bool:
        """In the same app. That is always in the plan's order, so that one worker can repeat it."""
        if not (self.launch and other and (self.launch, self.repeat) == (other.launch, other.repeat)):
            return False
        case, cases = self.cases[0], self.cases[0].plan.cases
        return not case.spec.startup and cases.index(case) > cases.index(other.cases[0])


class Folders:
    """Gives each case its own folder, even where names differ only in ways that a file system ignores."""

    def __init__(self) -> None:
        self._given: dict[tuple[Case, int, str], str] = {}
        self._taken: set[str] = set()

    def of(self, case: Case, repeat: int = 1, label: str = "") -> str:
        if (case, repeat, label) not in self._given:
            name = f"{file_name(case.plan.segment)}/{file_name(case.id)}"
            name += (f".round-{repeat}" if repeat > 1 else "") + (f".{file_name(label)}" if label else "")
            names = (name if number == 1 else f"{name}~{number}" for number in itertools.count(1))
            self._given[case, repeat, label] = free = next(name for name in names if name.lower() not in self._taken)
            self._taken.add(free.lower())
        return self._given[case, repeat, label]


@dataclass
class Scheduler:
    pool: Pool
    settings: Settings
    evidence: Path
    on_result: Callable[[Unit, CaseResult], None]
    readying: Readying
    on_pause: Callable[[CaseResult], Awaitable[None]] | None = None
    on_ready: Callable[[], None] = lambda: None  # between the builds and the first case
    on_done: Callable[[], Awaitable[None]] | None = None  # after the last case, while the apps' copies are there
    say: Callable[[str], None] = lambda _: None
    retries: int = 0
    fail_fast: bool = False
    fits_the_machine: bool = False  # `run` starts only as many of its workers as there is room for
    kept_states: Path | None = None  # where saved states outlive a run
    folders: Folders = field(default_factory=Folders)
    running: dict[WorkerProcess, str] = field(default_factory=dict)  # the key of each worker's case
    saved: dict[str, dict[str, Any]] = field(default_factory=dict)  # by case, if its job asked for that
    stopped_by: str | None = None
    _states: States = field(default_factory=States)
    _workers: list[WorkerProcess] = field(default_factory=list)
    _queue: deque[Unit] = field(default_factory=deque)
    _kept: dict[WorkerProcess, Unit] = field(default_factory=dict)  # the unit whose app each worker was told to keep
    _after: dict[WorkerProcess, list[str]] = field(default_factory=dict)  # as its last `CaseBegan` said
    _stagger: Stagger = field(default_factory=Stagger)

    async def run(self, units: list[Unit], workers: int) -> None:
        """Exclusive sessions come last, on one worker, when all the others have ended."""
        together, alone = [unit for unit in units if not unit.exclusive], [unit for unit in units if unit.exclusive]
        self._workers = self.pool.take(min(workers, len(together)))
        self._queue, self._states = deque(together), States(self.kept_states)
        try:
            project = units[0].cases[0].plan.project if units else None
            async for line in after_killed_runs(self._workers[0], project, self.evidence, lambda: self.stopped_by):
                self.say(line)
            await self.readying.prepare((unit.cases[0], unit.job.fault) for unit in units)
            self.on_ready()
            if self.fits_the_machine:
                await self._stagger.run_as_fit(self._workers, self._work, self._queue.__len__)
            else:
                await self._stagger.run(self._workers, self._work, len(together))
            self._queue = deque(alone)
            await self._work(self._workers[0])
            if self.on_done:
                await self.on_done()
        finally:
            await self._states.remove()
            await self.readying.remove()

    @property
    def workers_started(self) -> int:
        return self._stagger.started

    def add(self, unit: Unit) -> None:
        """For `on_result`: a unit that follows from the result, and is as exclusive as the one that gave it."""
        self._queue.appendleft(unit)

    async def run_on(self, worker: WorkerProcess, unit: Unit) -> list[CaseResult]:
        """For a caller that orders sessions itself, and has made their apps ready.

        Saved states are made afresh, unless the unit has its own.
        """
        self._workers += [worker] * (worker not in self._workers)
        states = States()
        try:
            return await self._once(worker, replace(unit, states=unit.states or states))
        finally:
            await states.remove()

    def interrupt(self) -> None:
        """The first call lets each running case tear down; the second does not."""
        again, self.stopped_by = self.stopped_by == INTERRUPTED, INTERRUPTED
        self.readying.interrupt()
        for worker in self._workers:
            worker.abort() if again else worker.cancel()

    async def _work(self, worker: WorkerProcess) -> None:
        while self._queue:
            self._queue.remove(unit := self._next_for(worker))
            live = max((case.spec.live for case in unit.cases if case.spec.live), key=lambda it: it.runs, default=None)
            if live and live.runs > 1:
                await self._best_of(worker, unit, live.runs)
            else:
                await self._with_retries(worker, unit, partial(self._report, unit))
        if self._kept.pop(worker, None):
            await worker.end_session()

    def _next_for(self, worker: WorkerProcess) -> Unit:
        """What can reuse its app. Else what no other worker has an app for, as a launch is due either way."""
        kept, taken = self._kept.get(worker), {unit.launch for unit in self._kept.values()}
        following = (unit for unit in (self._queue if kept else ()) if unit.may_follow(kept))
        return next(itertools.chain(following, (it for it in self._queue if it.launch not in taken), self._queue))

    def _report(self, unit: Unit, result: CaseResult) -> None:
        if self.fail_fast and result.verdict == "failed":
            self.stopped_by = self.stopped_by or f"--fail-fast stopped the run after {result.key} failed"
        self.on_result(unit, result)

    async def _with_retries(self, worker: WorkerProcess, unit: Unit, report: Callable[[CaseResult], None]) -> None:
        if not self.retries:
            await self._once(worker, unit, report)
            return
        tries = await self._tried(
            worker, unit, self.retries + 1, lambda last: any(it.verdict == "failed" for it in last)
        )
        for results in tries:
            report(after_retries(results))

    async def _best_of(self, worker: WorkerProcess, unit: Unit, runs: int) -> None:
        tries = await self._tried(worker, unit, runs, lambda last: last[0].verdict != "blocked")
        for case, results in zip(unit.cases, tries, strict=True):
            self._report(unit, best_of(results, (case.spec.live and case.spec.live.passes) or runs, self.stopped_by))

    async def _tried(
        self, worker: WorkerProcess, unit: Unit, most: int, goes_on: Callable[[list[CaseResult]], bool]
    ) -> list[tuple[CaseResult, ...]]:
        """For each case, its result in each try."""
        tries = [await self._once(worker, unit)]
        while len(tries) < most and not self.stopped_by and goes_on(tries[-1]):
            self._set_aside(tries[-1], len(tries))
            tries.append(await self._once(worker, unit))
        return list(zip(*tries, strict=True))

    def _set_aside(self, results: list[CaseResult], number: int) -> None:
        for result in results:
            names = (f"{result.folder}.try-{number}{'~' * taken}" for taken in itertools.count())
            kept = next(name for name in names if not (self.evidence / name).exists())  # by a file of the user's
            with suppress(OSError):
                (self.evidence / result.folder).rename(self.evidence / kept)
                result.folder = kept
                save_result(result, self.evidence)

    async def _once(
        self, worker: WorkerProcess, unit: Unit, as_they_come: Callable[[CaseResult], None] | None = None
    ) -> list[CaseResult]:
        """One result for each case, whatever happens."""
        results: list[CaseResult] = []
        made: MadeState | None = None
        ready = self.readying.of(unit.cases[0], unit.job.fault)

        def add(result: CaseResult) -> None:
            result.repeat = unit.repeat
            result.folder = self.folders.of(unit.cases[len(results)], unit.repeat, unit.label)
            if ready.reason and result.reason == ready.reason:
                ready.block(result, self.evidence)
            if made:
                made.pass_on(result) if made.usable else made.block(result, self.evidence)
            results.append(result)
            if as_they_come:
                as_they_come(result)

        started, why = time.time(), self.stopped_by or ready.reason
        try:
            if not why and unit.cases[0].state:
                made = await (unit.states or self._states).of(
                    unit.cases[0], unit.job.fault, partial(self._make, worker, unit)
                )
                started, why = time.time(), self.stopped_by if made.usable else made.result.reason
            if not why:
                await self._talk(worker, unit, made and str(made.folder), add)
        except WorkerLost as lost:
            index = min(len(results), len(unit.cases) - 1)
            hit = self._lost(
                unit, index, lost, self._after.get(worker, []), started + sum(result.seconds for result in results)
            )
            folder = self.evidence / self.folders.of(unit.cases[index], unit.repeat, unit.label)
            hit.notes += await after_a_lost_worker(worker, lost.scratch, unit.cases[0].plan, folder)
            if self.stopped_by != INTERRUPTED and len(results) < len(unit.cases):
                add(hit)
        except (Blocked, OSError) as error:
            why = str(error)
        finally:
            self.running.pop(worker, None)
            self._after.pop(worker, None)
        why = why or (INTERRUPTED if self.stopped_by == INTERRUPTED or not results else None)
        verdict: Verdict = "blocked"
        if not why and results[-1].verdict == "skipped":  # in the session's set-up, which the others need too
            verdict, why = "skipped", results[-1].reason
        why = why or f"{results[-1].id}, earlier in the shared session, did not pass"
        for case in unit.cases[len(results) :]:
            add(blank_result(case, self.settings, verdict, why))
        return results

    async def _make(self, worker: WorkerProcess, needing: Unit, maker: Case, folder: Path) -> CaseResult:
        case = needing.job.making.case if needing.job.making else needing.cases[0].id
        job = Job(making=Making(state=str(maker.makes), case=case, into=str(folder)), fault=needing.job.fault)
        label = needing.label if needing.job.mutation else ""
        if needing.mutates_states:
            job.mutation, job.haste = needing.job.mutation, needing.job.haste
        unit = Unit([maker], job=job, label=label, states=needing.states, mutates_states=needing.mutates_states)
        results: list[CaseResult] = []
        await self._with_retries(worker, unit, results.append)
        results[0].rerun = blank_result(needing.cases[0], self.settings).rerun
        with suppress(OSError):
            save_result(results[0], self.evidence)
        return results[0]

    async def _talk(
        self, worker: WorkerProcess, unit: Unit, state: str | None, add: Callable[[CaseResult], None]
    ) -> None:
        plan = unit.cases[0].plan
        folders = {case.id: str(self.evidence / self.folders.of(case, unit.repeat, unit.label)) for case in unit.cases}
        workers = self.workers_started or len(self._workers)
        more = len(self._queue) >= workers and self._queue[workers - 1].cases[0].plan is plan
        self.running[worker] = unit.cases[0].key
        copies = self.readying.of(unit.cases[0], unit.job.fault).copies
        job = unit.job.model_copy(update={"folders": folders, "state": state, "copies": copies})
        job.reuses = unit.may_follow(self._kept.pop(worker, None))
        job.keeps = bool(unit.launch) and any(it.may_follow(unit) for it in self._queue)
        job.more = more and not job.keeps
        self._kept |= {worker: unit} if job.keeps else {}
        async for event in worker.run(plan, self.settings, job):
            match event:
                case CaseBegan():
                    self.running[worker] = f"{plan.segment}/{event.id}"
                    self._after[worker] = event.after
                case CaseOpened():
                    self._stagger.under_way(worker)
                case CaseEnded():
                    self.saved |= {event.result.key: event.saved} if event.saved else {}
                    add(event.result)
                case CasePaused():
                    if self.on_pause:
                        await self.on_pause(event.result)
                    worker.send(Resume())

    def _lost(self, unit: Unit, index: int, lost: WorkerLost, after: list[str], started: float) -> CaseResult:
        case = unit.cases[index]
        if unit.job.mutation or unit.job.fault:  # which no claim has caught
            return blank_result(case, self.settings, "blocked", lost.message)
        result = blank_result(case, self.settings, "failed", lost.message, after)
        result.failure = FailureRecord(message=lost.message, details=lost.details, place=lost.place, time=time.time())
        result.started, result.seconds = started, round(time.time() - started, 3)
        return redacted(result, redactor_for([case], self.settings.vars))
