"""Single runs of a session with a mutation, on whichever worker is free, and what each showed."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from e2eplan.app_code.mutation import ENTERED, MutatedScript, Mutation
from e2eplan.evidence.reader import read_journal
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import save_result
from e2eplan.evidence.written import remove_case
from e2eplan.plan.plans import Case
from e2eplan.run.core.scheduler import Scheduler, Unit
from e2eplan.run.core.states import States
from e2eplan.trials.mutant_run import Limits
from e2eplan.worker.protocol import Job

# A step gets some seconds and a multiple of its time in the passing run: for an app at rest, and for a busy one.
_QUICK, _PATIENT = ((0.5, 1.5), (1.0, 3)), ((2.0, 2), (10.0, 5))


class Stopped(Exception):
    """By Ctrl-C, or by the budget."""


@dataclass(eq=False)
class Witness:
    """A session that passed with no mutant."""

    cases: list[Case]
    results: list[CaseResult]
    doubt: str | None = None  # why its failures no longer count

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.results)


@dataclass
class MutantTrial:
    marks: set[str]
    result: CaseResult | None = None  # the first that failed or was blocked
    step: tuple[Any, Any] | None = None  # the file and line at which it failed
    folders: list[Path] = field(default_factory=list)

    @property
    def entered(self) -> bool:
        return ENTERED in self.marks

    def repeats(self, other: "MutantTrial") -> bool:
        mine, theirs = self.result, other.result
        assert mine and theirs
        same_step = self.step is not None and self.step == other.step
        return mine.key == theirs.key and (same_step or mine.reason == theirs.reason)

    def discard(self) -> None:
        for folder in self.folders:
            with suppress(OSError):
                remove_case(folder)


class Trials:
    def __init__(self, scheduler: Scheduler, workers: int) -> None:
        self.seconds, self.runs = 0.0, 0
        self._scheduler = scheduler
        self._free = list(scheduler.pool.take(workers))
        self._workers = workers
        self._turns, self._gathering = asyncio.Semaphore(workers), asyncio.Lock()
        self._numbers = itertools.count(1)
        self.unchanged_states = States()  # for the mutants that their making does not run
        journals = scheduler.evidence.glob("*/*/steps.jsonl")
        steps = sorted((step for path in journals for step in _steps(path)), key=lambda it: it["ms"])
        self._longest = {f"{it['file']}:{it['line']}": it["ms"] / 1000 for it in steps}

    @asynccontextmanager
    async def _turn(self, *, alone: bool) -> AsyncIterator[None]:
        """First come, first served."""
        async with AsyncExitStack() as held:
            async with self._gathering:
                for _ in range(self._workers if alone else 1):
                    await held.enter_async_context(self._turns)
            yield

    async def run(
        self,
        witness: Witness,
        targets: Callable[[], list[MutatedScript]],
        *,
        quick_try: bool = False,
        in_states: bool = True,
    ) -> MutantTrial:
        """`targets` is asked when its turn has come. Raises Stopped."""
        scheduler, states = self._scheduler, None if in_states else self.unchanged_states
        unit = Unit(witness.cases, states=states, mutates_states=in_states)
        async with self._turn(alone=unit.exclusive):
            if scheduler.stopped_by:
                raise Stopped
            unit.label = f"mutant-{next(self._numbers)}"
            mutation = Mutation(targets=targets(), marks=str((scheduler.evidence / f"{unit.label}.marks").absolute()))
            unit.job = Job(mutation=mutation, haste=self._limits(_QUICK if quick_try else _PATIENT))
            worker, started = self._free.pop(), time.monotonic()
            try:
                results = await scheduler.run_on(worker, unit)
            finally:
                self._free.append(worker)
        trial = MutantTrial(mutation.take_marks(), folders=list(scheduler.evidence.glob(f"*/*.{unit.label}")))
        if scheduler.stopped_by:
            trial.discard()
            raise Stopped
        self.seconds += time.monotonic() - started
        self.runs += 1
        trial.result = next((result for result in results if result.verdict in ("failed", "blocked")), None)
        if trial.result:
            with suppress(OSError):
                save_result(trial.result, scheduler.evidence)
            steps = _steps(scheduler.evidence / trial.result.folder / "steps.jsonl")
            failed = (step for step in steps if step["status"] == "failed" and "in_a_try" not in step)
            trial.step = next(((step["file"], step["line"]) for step in failed), None)
        return trial

    def _limits(self, rules: tuple[tuple[float, float], tuple[float, float]]) -> Limits:
        (rest, rest_factor), (busy, busy_factor) = rules
        return {at: (rest + rest_factor * took, busy + busy_factor * took) for at, took in self._longest.items()}


def _steps(journal: Path) -> Iterator[dict[str, Any]]:
    return (step for step in read_journal(journal) if {"file", "line", "ms", "status"} <= step.keys())
