"""Decides whether a mutant is caught.

A catch needs a case that fails twice in the same way after entering the emptied function, the last time with
generous time limits, and that then passes a control: a run with those limits and the same scripts rewritten, but
nothing emptied. A case that fails and then passes with the same mutant is flaky, and catches nothing.
"""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from e2eplan.app_code.emptying import harmless
from e2eplan.app_code.mutants import Mutant
from e2eplan.app_code.mutation import MutatedScript
from e2eplan.evidence.records import CaseResult
from e2eplan.prove.mutant_trials import MutantTrial, Trials, Witness
from e2eplan.trials.mutant_run import GAVE_UP

_TRIES = 3
_CRASH = re.compile(r"an uncaught exception|a renderer crashed|(the app|fixture \S+) (exited with|was killed)")


@dataclass(eq=False)
class Candidate:
    mutant: Mutant
    targets: list[MutatedScript]
    witnesses: dict[Witness, set[str]]  # the quickest first, each with the scripts in which it must meet the mutant
    unheard: list[str]  # why other cases that run it can say nothing
    unseen: Callable[[], list[str]]  # why cases that were not seen to run it may need it; slow to find out
    in_states: set[Witness]  # those whose saved state may run it as it is made
    caught_by: Witness | None = None


@dataclass
class _Control:
    """One run serves all who ask before it begins."""

    task: asyncio.Task[None]
    targets: dict[str, MutatedScript] = field(default_factory=dict)


class MutantJudge:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._controls: dict[tuple[Witness, bool], _Control] = {}
        self._searching = asyncio.Lock()

    async def decide(self, candidate: Candidate) -> None:
        """Raises Stopped."""
        mutant, unheard, entered = candidate.mutant, list(candidate.unheard), False
        for witness, scripts in candidate.witnesses.items():
            trial = await self._hear(witness, candidate.targets, witness in candidate.in_states)
            if isinstance(trial, str):
                unheard.append(trial)
            elif trial.result:
                candidate.caught_by = witness
                return _note_catch(mutant, trial.result)
            elif scripts - trial.marks:
                unheard.append(f"its script could not be changed as {witness.results[-1].key} loaded it")
            else:
                entered |= trial.entered
        if not unheard:
            async with self._searching:
                unheard = await asyncio.to_thread(candidate.unseen)
        if unheard or not entered:
            mutant.reason = unheard[0] if unheard else "the emptied function was loaded, but no case entered it again"
        else:
            mutant.outcome, mutant.reason = "survived", None
        return None

    async def _hear(self, witness: Witness, targets: list[MutatedScript], in_states: bool) -> MutantTrial | str:
        """A run that passed, or one that caught the mutant, or else why there is neither."""
        tried: list[MutantTrial] = []
        heard: MutantTrial | str = ""
        try:
            while not witness.doubt and len(tried) < _TRIES and isinstance(heard, str):
                trial = await self._trials.run(witness, lambda: targets, quick_try=not tried, in_states=in_states)
                heard = _why_no_answer(trial, tried) or trial
                tried.append(trial)
            failed = [it.result for it in tried if it.result and it.result.failure]
            outright = next((it for it in failed if it.failures[0].message != GAVE_UP), None)
            if outright and not tried[-1].result and not witness.doubt:
                witness.doubt = f"{outright.key} is no witness, as it is flaky: it failed and then passed"
                witness.doubt += f" with the same mutant: {outright.reason}"
            elif failed and tried[-1].result and not witness.doubt:
                await self._control(witness, targets, in_states)
            heard = witness.doubt or heard
            if isinstance(heard, MutantTrial) and heard.result:
                tried.pop()  # its evidence shows the catch
            return heard
        finally:
            for trial in tried:
                trial.discard()

    async def _control(self, witness: Witness, targets: list[MutatedScript], in_states: bool) -> None:
        if (witness, in_states) not in self._controls:
            self._controls[witness, in_states] = _Control(asyncio.create_task(self._run_control(witness, in_states)))
        control = self._controls[witness, in_states]
        control.targets |= {target.script: harmless(target) for target in targets}
        await control.task

    async def _run_control(self, witness: Witness, in_states: bool) -> None:
        def targets() -> list[MutatedScript]:
            return list(self._controls.pop((witness, in_states)).targets.values())

        trial = await self._trials.run(witness, targets, in_states=in_states)
        if result := trial.result:
            witness.doubt = f"{result.key} is no witness, as it also {'failed' if result.failure else 'was blocked'}"
            witness.doubt += f" with no function emptied: {result.reason}"
        else:
            trial.discard()


def _why_no_answer(trial: MutantTrial, earlier: list[MutantTrial]) -> str | None:
    if (result := trial.result) is None:
        return None
    if not result.failure:
        return f"{result.key} was blocked: {result.reason}"
    if not trial.entered:
        return f"{result.key} failed without entering the emptied function: {result.reason}"
    if not any(it.entered and it.result and it.result.failure and trial.repeats(it) for it in earlier):
        return f"{result.key} failed, but not twice in the same way: {result.reason}"
    return None


def _note_catch(mutant: Mutant, result: CaseResult) -> None:
    failure = result.failures[0]
    mutant.outcome, mutant.case, mutant.folder, mutant.reason = "caught", result.key, result.folder, result.reason
    if _CRASH.search(failure.message):
        mutant.by = "crash"
    elif failure.claim is not None and result.verdict == "failed":
        claim = result.claims[failure.claim]
        mutant.by, mutant.claim = "claim", claim.name or claim.that
    else:
        mutant.by, mutant.step = "step", failure.place
