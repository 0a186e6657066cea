"""`e2e prove`: shows that claims can fail, by trials of each case and by breaking the app."""

import asyncio
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from e2eplan.base.errors import PlanError, Problem, UsageError, unknown
from e2eplan.base.source import Position
from e2eplan.base.yaml_file import read_source
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import save_result
from e2eplan.plan.apps import planned_apps
from e2eplan.plan.plans import Case, Plan
from e2eplan.prove.claim_proofs import TRIALS, WITHOUT_THE_PAST, CaseProof, CaseTrials, unproven_run
from e2eplan.prove.testid_search import unknown_test_ids
from e2eplan.run.build.app_files import folders_of_apps
from e2eplan.run.core.runner import Runner
from e2eplan.run.core.scheduler import Scheduler, Unit
from e2eplan.run.core.sharding import sessions_of
from e2eplan.worker.protocol import Job

_HEADER = re.compile(r"(fault|segment|claim):\s*(.*\S)", re.IGNORECASE)


@dataclass
class Fault:
    """A patch. The lines `Segment: NAME` and `Claim: NAME` above its diff say who must catch it."""

    path: Path
    label: str  # of its runs
    segment: str | None = None
    claim: str | None = None

    def concerns(self, case: Case) -> bool:
        named = self.claim is None or any(claim.name == self.claim for claim in case.spec.oracle)
        return named and self.segment in (None, case.plan.segment)


def read_faults(folder: Path, plans: list[Plan]) -> list[Fault]:
    """`plans` are all of the project's, so that a misspelt header cannot pass for a deselected one."""
    if not (paths := sorted(path for path in folder.glob("*") if path.suffix in (".patch", ".diff"))):
        raise UsageError(f"there is no .patch file in {folder}")
    faults = []
    for path in paths:
        has_a_twin = any(other.stem == path.stem for other in paths if other != path)
        source, fault = read_source(path), Fault(path.absolute(), f"with-{path.name if has_a_twin else path.stem}")
        for number, line in enumerate(source.lines, 1):
            if line.startswith(("--- ", "diff ")):
                break
            if (header := _HEADER.match(line)) and (key := header[1].lower()) != "fault":
                cases = [case for plan in plans if fault.segment in (None, plan.segment) for case in plan.cases]
                claims = [claim.name for case in cases for claim in case.spec.oracle if claim.name]
                if header[2] not in (known := [plan.segment for plan in plans] if key == "segment" else claims):
                    at = Position(source, number, header.start(2) + 1, len(header[2]))
                    raise PlanError(Problem(at, "invalid", unknown(key, header[2], known)))
                setattr(fault, key, header[2])
        faults.append(fault)
    return faults


@dataclass
class FaultProof:
    fault: str
    outcome: Literal["caught", "caught elsewhere", "survived", "blocked"]
    case: str | None = None
    claim: str | None = None  # its name, or else its words
    reason: str | None = None
    hint: str | None = None
    folder: str | None = None


@dataclass
class Proof:
    cases: list[CaseProof] = field(default_factory=list)
    faults: list[FaultProof] = field(default_factory=list)
    never_seen: dict[str, list[str]] = field(default_factory=dict)  # a target, and the cases that want it absent
    unknown_test_ids: list[str] = field(default_factory=list)  # those of `never_seen` that the app's files lack too

    def unseen_targets(self) -> Iterator[tuple[str, str, str]]:
        """Each one's outcome, the target, and why."""
        for target, cases in self.never_seen.items():
            wanted = f"{', '.join(cases)} wants it absent, but it matched nothing anywhere"
            if target in self.unknown_test_ids:
                why = f"{wanted}, and none of the app's files holds it: is it misspelt or renamed?"
                yield "unknown test id", target, why
            else:
                yield "never seen", target, f"{wanted}: a typo?"

    def exit_status(self) -> int:
        outcomes = {case.outcome for case in self.cases} | {fault.outcome for fault in self.faults}
        if self.unknown_test_ids or outcomes & {"proves nothing", "failed", "survived", "caught elsewhere"}:
            return 1
        return 3 if "blocked" in outcomes or not outcomes else 0


def _up_to(case: Case, passed: list[Case]) -> list[Case]:
    earlier = passed[: passed.index(case)] if case.plan.shared else []
    return [*(other for other in earlier if other.plan is case.plan), case]


class Prover:
    """Goes on from a finished run of the same cases, in its evidence folder."""

    def __init__(
        self, runner: Runner, on_result: Callable[[str, CaseResult], None], *, doubts_input: bool = False
    ) -> None:
        self.runner, self._doubts_input = runner, doubts_input
        self._results: dict[str, list[CaseResult]] = {}
        self._trials: dict[Case, CaseTrials] = {}
        self._usable: list[Case] = []
        self._on_result = on_result
        self.scheduler: Scheduler = replace(runner.scheduler, on_result=self._add)

    def _add(self, unit: Unit, result: CaseResult) -> None:
        save_result(result, self.runner.folder)
        self.runner.seen_targets.update(result.seen_targets)  # what shows only under a fault is no typo either
        self._on_result(unit.label, result)
        if not (trial := unit.job.trial):
            self._results.setdefault(unit.label, []).append(result)
        elif result.key == (case := unit.cases[-1]).key:
            self._trials[case].add(trial.kind, result, self.runner.folder)
            for following in self._next_trial(case, TRIALS.index(trial.kind) + 1):
                self.scheduler.add(following)

    def _next_trial(self, case: Case, start: int) -> list[Unit]:
        for kind in TRIALS[start:]:
            if trial := self._trials[case].next_trial(kind):
                cases = [case] if kind in WITHOUT_THE_PAST else _up_to(case, self._usable)
                number = f"-{self._usable.index(case) + 1}" * case.plan.shared  # the earlier cases run in many
                return [Unit(cases, job=Job(trial=trial), label=kind + number)]
        return []

    async def prove(self, faults: list[Fault], *, trials: bool) -> Proof:
        first = {result.key: result for result in self.runner.run.cases}
        passed = [case for case in self.runner.cases if first[case.key].verdict == "passed"]
        self._usable = [case for case in self.runner.cases if first[case.key].verdict in ("passed", "known")]
        units = []
        for case in (case for case in passed if trials and not case.spec.startup):
            saved, has_earlier_cases = self.scheduler.saved.get(case.key, {}), _up_to(case, self._usable) != [case]
            self._trials[case] = CaseTrials(
                case, first[case.key], saved, has_earlier_cases=has_earlier_cases, doubts_input=self._doubts_input
            )
            units += self._next_trial(case, 0)
        faults = [fault for fault in faults if any(map(fault.concerns, self.runner.cases))]
        for fault in faults:
            concerned = [case for case in passed if fault.concerns(case) and planned_apps(case.plan)]
            units += [
                Unit(_up_to(session[-1], self._usable), job=Job(fault=str(fault.path)), label=fault.label)
                for session in sessions_of(concerned)
            ]
        await self.scheduler.run(units, self.runner.workers)
        proof = Proof(faults=[self._of_fault(fault) for fault in faults])
        for case in self.runner.cases:
            result = first[case.key]
            if case in self._trials:
                proof.cases.append(self._trials[case].proof())
            elif unproven := unproven_run(result):
                proof.cases.append(unproven)
            elif result.verdict == "passed" and trials:
                proof.cases.append(CaseProof(result.segment, result.id, "exempt", "it checks the start-up state"))
        await asyncio.to_thread(self._add_unseen_targets, proof, first)
        return proof

    def _add_unseen_targets(self, proof: Proof, first: dict[str, CaseResult]) -> None:
        seen = self.runner.seen_targets
        by_app: dict[frozenset[Path], set[str]] = {}
        for case in self.runner.cases:
            for target in sorted(set(first[case.key].absent_targets) - seen):
                proof.never_seen.setdefault(target, []).append(case.key)
                if _is_a_test_id(target):
                    by_app.setdefault(folders_of_apps(case, self.scheduler.settings), set()).add(target)
        unknown: set[str] = set()
        unsure: set[str] = set()
        for folders, wanted in by_app.items():
            missing = unknown_test_ids(wanted, set(filter(_is_a_test_id, seen)), folders)
            unknown, unsure = unknown | (missing or set()), unsure | (wanted if missing is None else set())
        proof.unknown_test_ids = sorted(unknown)
        for held_by_a_file in set(filter(_is_a_test_id, proof.never_seen)) - unknown - unsure:
            del proof.never_seen[held_by_a_file]

    def _of_fault(self, fault: Fault) -> FaultProof:
        results = self._results.get(fault.label, [])
        if unbuilt := self.scheduler.readying.refused.get(str(fault.path)):  # no claim has caught that
            return FaultProof(fault.path.name, "blocked", reason=unbuilt, folder=results[0].folder)
        failed = [result for result in results if result.failure and result.verdict != "known"]
        unstarted = [result for result in failed if result.failure and result.failure.at_launch]
        if catches := [_caught(fault, result) for result in failed if result not in unstarted]:
            return min(catches, key=lambda catch: (catch.outcome != "caught", catch.claim is None))
        if unstarted:  # any case would fail, whatever it claims
            cause = f"the app does not start with it, so no case was put to the test: {unstarted[0].reason}"
            return FaultProof(fault.path.name, "blocked", reason=cause, folder=unstarted[0].folder)
        blocked = [result.reason for result in results if result.verdict == "blocked"]
        if blocked or not results:
            reason = blocked[0] if blocked else "no case that could catch it passes without it"
            return FaultProof(fault.path.name, "blocked", reason=reason)
        if unreached := self.scheduler.readying.unreached.get(str(fault.path)):
            return FaultProof(fault.path.name, "blocked", reason=f"no case caught it, but {unreached}")
        return FaultProof(fault.path.name, "survived", reason=f"all {len(results)} of its cases still pass")


def _is_a_test_id(target: str) -> bool:
    return not target.startswith("{")


def _caught(fault: Fault, result: CaseResult) -> FaultProof:
    indexes = [failure.claim for failure in result.failures]
    named = [index for index in indexes if index is not None and result.claims[index].name == fault.claim]
    index = next(iter(named + indexes), None)
    claim = None if index is None else result.claims[index]
    expected = fault.claim is None or (claim is not None and claim.name == fault.claim)
    reason = result.reason if expected else f"`{fault.claim}` should have caught it; {result.reason}"
    outcome: Literal["caught", "caught elsewhere"] = "caught" if expected else "caught elsewhere"
    name, hint = (claim.name or claim.that, claim.hint) if claim else (None, None)
    return FaultProof(fault.path.name, outcome, result.key, name, reason, hint, result.folder)
