"""`e2e prove --mutate`: goes on from a run with code coverage, and tries each mutant on the cases that run it."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from e2eplan.app_code.model import Code, Function
from e2eplan.app_code.mutants import FILE, Mutant
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.prove.mutant_choice import Choice, Chosen
from e2eplan.prove.mutant_judging import Candidate, MutantJudge
from e2eplan.prove.mutant_trials import Stopped, Trials, Witness
from e2eplan.report.html import write_html
from e2eplan.run.core.runner import Runner
from e2eplan.run.core.sharding import sessions_of
from e2eplan.session.settings import INTERRUPTED

# Mutants take turns. So a failure and its repeat lie apart in time, and one control serves many catches.
_AT_ONCE_PER_WORKER = 8
_SECONDS_PER_MUTANT = 20  # a guess, by which fewer are begun as the budget runs out
OUT_OF_BUDGET = "the budget ran out"


class Mutator:
    def __init__(self, runner: Runner, code: Code, choice: Choice, deadline: float = math.inf) -> None:
        """Raises PlanError for a bad excuse, and UsageError for a bad choice. `deadline` is on the monotonic clock."""
        self._runner, self._code, self._deadline = runner, code, deadline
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
        self._candidates = list(map(self._candidate, chosen))

    def _candidate(self, chosen: Chosen) -> Candidate:
        function, mutant, targets, unseen = chosen
        witnesses: dict[Witness, set[str]] = {}
        for witness in self._witnesses:
            reaching = [result.key for result in witness.results if result.key in mutant.cases]
            loaded = {script for key in reaching for script in self._code.cases[key].scripts}
            witnesses |= {witness: loaded & {target.script for target in targets}} if reaching else {}
        witnesses |= {it: set() for it in self._witnesses if it not in witnesses and self._may_run(it, function)}
        others = (self._first[key] for key in mutant.cases if key in self._first)
        broken = [result for result in others if result.verdict in ("failed", "blocked")]
        unheard = [f"{result.key} runs it, and does not pass even with no mutant" for result in broken]
        if not witnesses:
            unheard.append("no case that passes runs it")
        return Candidate(mutant, targets, witnesses, unheard + unseen)

    def _may_run(self, witness: Witness, function: Function) -> bool:
        reaches = filter(None, (self._code.cases.get(result.key) for result in witness.results))
        return any(gap.files is None or function.file in gap.files for reach in reaches for gap in reach.gaps)

    async def run(self, on_outcome: Callable[[Mutant], None]) -> None:
        scheduler, workers = self.scheduler, self._runner.workers
        trials, waiting = Trials(scheduler, workers), deque(self._candidates)
        judge, loop = MutantJudge(trials), asyncio.get_running_loop()
        timer = loop.call_later(min(self._deadline - time.monotonic(), 1e8), self._stop_for_the_budget)
        running: dict[asyncio.Task[None], Candidate] = {}
        try:
            if waiting and not scheduler.stopped_by:
                await scheduler.readying.prepare((witness.cases[0], None) for witness in self._witnesses)
            while running or (waiting and not scheduler.stopped_by):
                room = min(_AT_ONCE_PER_WORKER, max(1, (self._deadline - time.monotonic()) / _SECONDS_PER_MUTANT))
                while waiting and len(running) < room * workers and not scheduler.stopped_by:
                    running[asyncio.create_task(judge.decide(waiting[0]))] = waiting[0]
                    waiting.popleft()
                for task in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
                    candidate = running.pop(task)
                    with suppress(Stopped):
                        task.result()
                        on_outcome(candidate.mutant)
                waiting += self._withdraw_catches()
                self._save(trials)
        finally:
            timer.cancel()
            await scheduler.readying.remove()
        for mutant in self.outcome.mutants:
            if mutant.outcome == "untried" and not mutant.reason:
                mutant.reason = OUT_OF_BUDGET if self.out_of_budget else INTERRUPTED
        self.outcome.notes += [witness.doubt for witness in self._witnesses if witness.doubt]
        self._save(trials)
        with suppress(OSError):
            write_html(self._runner.run, self._runner.folder)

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
