"""`e2e prove --mutate`: goes on from a run with code coverage, and tries each mutant on the cases that run it."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from e2eplan.app_code.model import Code, Function, Reach
from e2eplan.app_code.mutants import FILE, Mutant
from e2eplan.base.errors import counted
from e2eplan.base.spec import show_duration
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.prove.mutant_choice import Choice, Chosen
from e2eplan.prove.mutant_judging import Candidate, MutantJudge
from e2eplan.prove.mutant_trials import Stopped, Trials, Witness
from e2eplan.report.html import write_html
from e2eplan.run.core.runner import Runner
from e2eplan.run.core.sharding import sessions_of
from e2eplan.session.settings import INTERRUPTED
from e2eplan.system.capacity import Capacity

# Mutants take turns. So a failure and its repeat lie apart in time, and one control serves many catches.
_AT_ONCE_PER_WORKER = 8
_RUNS_PER_MUTANT = 6  # with room to spare; by this, fewer are begun as the budget runs out
_VALUE_WEIGHT = 3  # a value that goes missing is noticed far more often than an effect
_SPAN_SECONDS = 5  # a smaller difference between cases is mostly chance, and must not change the order
_QUIET_SECONDS = 10.0
OUT_OF_BUDGET = "the budget ran out"


class _Ran:
    def __init__(self, reach: Reach) -> None:
        self.functions, self.scripts = set(reach.functions), set(reach.scripts)
        self._lost = {file for gap in reach.gaps for file in gap.files or ()}
        self._lost_any = any(gap.files is None for gap in reach.gaps)

    def may_include(self, function: Function) -> bool:
        return function.id in self.functions or function.file in self._lost or self._lost_any


def _may_run(ran: dict[str, _Ran], witness: Witness, function: Function) -> bool:
    return any(ran[result.key].may_include(function) for result in witness.results if result.key in ran)


def _unlikeliness(candidate: Candidate, function: Function) -> tuple[int, int, int]:
    """That it survives. Each launch with it is a chance to catch it, and so are the length of those and its own."""
    launches = len(candidate.witnesses) + sum(bool(it.cases[0].state) for it in candidate.in_states)
    spans = int(sum(it.seconds for it in candidate.witnesses) / _SPAN_SECONDS)
    return launches * (_VALUE_WEIGHT if function.gives_a_value else 1), spans, function.last_line - function.line


class Mutator:
    def __init__(self, runner: Runner, choice: Choice, deadline: float = math.inf) -> None:
        """Raises PlanError for a bad excuse, and UsageError for a bad choice. `deadline` is on the monotonic clock."""
        self._runner, self._deadline, code = runner, deadline, runner.code or Code()
        quick = runner.scheduler.settings.model_copy(update={"trace": False, "code_inbox": None})
        self.scheduler = replace(runner.scheduler, settings=quick, on_result=lambda *_: None, _workers=[])
        self.out_of_budget = False
        self._first = {result.key: result for result in runner.run.cases}
        usable = [case for case in runner.cases if self._first[case.key].verdict in ("passed", "known")]
        sessions = (Witness(cases, [self._first[case.key] for case in cases]) for cases in sessions_of(usable))
        passing = (it for it in sessions if any(result.verdict == "passed" for result in it.results))
        self._witnesses = sorted(passing, key=lambda witness: witness.seconds)
        self.outcome, chosen = choice.made_from(code)
        self.outcome.suite_seconds = round(sum(result.seconds for result in runner.run.cases), 3)
        self._states = {key: _Ran(it.of_the_state) for key, it in code.cases.items() if it.of_the_state}
        self._ran = {key: _Ran(reach) for key, reach in code.cases.items()}
        ranked = ((self._candidate(it), it.function) for it in chosen)
        self._candidates = [candidate for candidate, _ in sorted(ranked, key=lambda it: _unlikeliness(*it))]
        self._candidates.sort(key=lambda it: it.mutant.file in code.built)  # much of a bundle is other people's code

    def _candidate(self, chosen: Chosen) -> Candidate:
        function, mutant, targets, unseen = chosen
        witnesses: dict[Witness, set[str]] = {}
        cases, scripts = set(mutant.cases), {target.script for target in targets}
        for witness in self._witnesses:
            if reaching := [result.key for result in witness.results if result.key in cases]:
                witnesses[witness] = {it for key in reaching for it in scripts if it in self._ran[key].scripts}
        witnesses |= {it: set() for it in self._witnesses if it not in witnesses and _may_run(self._ran, it, function)}
        in_states = {it for it in witnesses if len(scripts) > 1 or _may_run(self._states, it, function)}
        others = (self._first[key] for key in mutant.cases if key in self._first)
        broken = [result for result in others if result.verdict in ("failed", "blocked")]
        unheard = [f"{result.key} runs it, and does not pass even with no mutant" for result in broken]
        if not witnesses:
            unheard.append("no case that passes runs it")
        return Candidate(mutant, targets, witnesses, unheard, unseen, in_states)

    async def run(self, on_outcome: Callable[[Mutant], None], on_progress: Callable[[str], None]) -> None:
        scheduler, workers = self.scheduler, self._workers()
        trials, waiting = Trials(scheduler, workers), deque(self._candidates)
        judge, loop = MutantJudge(trials), asyncio.get_running_loop()
        timer = loop.call_later(min(self._deadline - time.monotonic(), 1e8), self._stop_for_the_budget)
        running: dict[asyncio.Task[None], Candidate] = {}
        told = time.monotonic()
        per_mutant = _RUNS_PER_MUTANT * max(0.1, fmean([it.seconds for it in self._witnesses] or [0]))
        try:
            if waiting and not scheduler.stopped_by:
                on_progress(f"trying {counted(len(waiting), 'mutant')}, the likeliest survivors first")
                await scheduler.readying.prepare((witness.cases[0], None) for witness in self._witnesses)
            while running or (waiting and not scheduler.stopped_by):
                room = min(_AT_ONCE_PER_WORKER, max(1, (self._deadline - time.monotonic()) / per_mutant))
                while waiting and len(running) < room * workers and not scheduler.stopped_by:
                    running[asyncio.create_task(judge.decide(waiting[0]))] = waiting[0]
                    waiting.popleft()
                done, _ = await asyncio.wait(running, timeout=_QUIET_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    candidate = running.pop(task)
                    with suppress(Stopped):
                        task.result()
                        on_outcome(candidate.mutant)
                waiting += self._withdraw_catches()
                self._save(trials)
                if time.monotonic() - told > _QUIET_SECONDS and not scheduler.stopped_by:
                    told = time.monotonic()
                    on_progress(self._progress(len(waiting), len(running), trials.runs))
        finally:
            timer.cancel()
            await trials.unchanged_states.remove()
            await scheduler.readying.remove()
        for mutant in self.outcome.mutants:
            if mutant.outcome == "untried" and not mutant.reason:
                mutant.reason = OUT_OF_BUDGET if self.out_of_budget else INTERRUPTED
        self.outcome.notes += [witness.doubt for witness in self._witnesses if witness.doubt]
        self._save(trials)
        with suppress(OSError):
            write_html(self._runner.run, self._runner.folder, self._runner.code)

    def _workers(self) -> int:
        """As many as there was room for in the first run, whose times are the limits. It may have had few cases."""
        return min(self._runner.workers, max(self._runner.run.workers, math.ceil(Capacity().cores)))

    def _progress(self, waiting: int, running: int, runs: int) -> str:
        total, left = len(self._candidates), self._deadline - time.monotonic()
        tried = f"{total - waiting - running} of {counted(total, 'mutant')} tried in {counted(runs, 'run')}"
        budget = f", and {show_duration(round(left))} of the budget left" if math.isfinite(left) else ""
        return f"{tried}, with {running} under way{budget}"

    def _stop_for_the_budget(self) -> None:
        if not self.scheduler.stopped_by:
            self.out_of_budget = True
            self.scheduler.interrupt()

    def _withdraw_catches(self) -> list[Candidate]:
        """Those of a case that has since proved flaky are tried again without it."""
        doubted = [it for it in self._candidates if it.caught_by and it.caught_by.doubt]
        for candidate in doubted:
            candidate.caught_by, mutant = None, candidate.mutant
            mutant.outcome = "untried"
            mutant.reason = mutant.by = mutant.case = mutant.claim = mutant.step = mutant.folder = None
        return doubted

    def _save(self, trials: Trials) -> None:
        self.outcome.mutant_seconds = round(trials.seconds, 3)
        with suppress(OSError):  # it is still printed
            write_whole(self._runner.folder / FILE, to_json(self.outcome.model_dump()) + b"\n")
