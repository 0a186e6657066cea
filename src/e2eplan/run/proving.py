"""`e2e prove`: shows that claims can fail, by leaving out a case's actions and by breaking the app."""

import re
from collections.abc import Callable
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
from e2eplan.run.runner import Runner
from e2eplan.run.scheduler import Scheduler, Unit
from e2eplan.run.sharding import sessions_of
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
class CaseProof:
    segment: str
    id: str
    outcome: Literal["proven", "proves nothing", "exempt", "failed", "blocked"]
    reason: str | None = None
    still_hold: list[str] = field(default_factory=list)  # claims that hold with the actions left out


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

    def exit_status(self) -> int:
        outcomes = {case.outcome for case in self.cases} | {fault.outcome for fault in self.faults}
        if outcomes & {"proves nothing", "failed", "survived", "caught elsewhere"}:
            return 1
        return 3 if "blocked" in outcomes or not outcomes else 0


def _up_to(case: Case, passed: list[Case]) -> list[Case]:
    return (
        [other for other in passed[: passed.index(case) + 1] if other.plan is case.plan] if case.plan.shared else [case]
    )


class Prover:
    """Goes on from a finished run of the same cases, in its evidence folder."""

    def __init__(self, runner: Runner, on_result: Callable[[str, CaseResult], None]) -> None:
        self.runner = runner
        self._results: dict[str, list[CaseResult]] = {}
        self._on_result = on_result
        self.scheduler: Scheduler = replace(runner.scheduler, on_result=self._add)

    def _add(self, unit: Unit, result: CaseResult) -> None:
        save_result(result, self.runner.folder)
        self.runner.seen_targets.update(result.seen_targets)  # what shows only under a fault is no typo either
        self._results.setdefault(unit.label, []).append(result)
        self._on_result(unit.label, result)

    async def prove(self, faults: list[Fault], *, hollow: bool) -> Proof:
        first = {result.key: result for result in self.runner.run.cases}
        passed = [case for case in self.runner.cases if first[case.key].verdict == "passed"]
        usable = [case for case in self.runner.cases if first[case.key].verdict in ("passed", "known")]
        tried = {case: f"without-actions-{n}" for n, case in enumerate(passed, 1) if hollow and not case.spec.startup}
        units = []
        for case, label in tried.items():
            # A claim gets as long as the whole case took, which was enough for it to come true.
            job = Job(without_actions=max(first[case.key].seconds, 1.0), saved=self.scheduler.saved.get(case.key, {}))
            units.append(Unit(_up_to(case, usable), job=job, label=label))
        faults = [fault for fault in faults if any(map(fault.concerns, self.runner.cases))]
        for fault in faults:
            concerned = [case for case in passed if fault.concerns(case) and planned_apps(case.plan)]
            units += [
                Unit(_up_to(session[-1], usable), job=Job(fault=str(fault.path)), label=fault.label)
                for session in sessions_of(concerned)
            ]
        await self.scheduler.run(units, self.runner.workers)
        proof = Proof(faults=[self._of_fault(fault) for fault in faults])
        for case in self.runner.cases:
            result = first[case.key]
            if case in tried:
                proof.cases.append(_of_hollow(self._results[tried[case]][-1]))
            elif result.verdict in ("failed", "blocked"):
                proof.cases.append(CaseProof(result.segment, result.id, result.verdict, result.reason))
            elif case in passed and hollow:
                proof.cases.append(CaseProof(result.segment, result.id, "exempt", "it checks the start-up state"))
            for target in sorted(set(result.absent_targets) - self.runner.seen_targets):
                proof.never_seen.setdefault(target, []).append(result.key)
        return proof

    def _of_fault(self, fault: Fault) -> FaultProof:
        results = self._results.get(fault.label, [])
        if unbuilt := self.scheduler.readying.refused.get(str(fault.path)):  # no claim has caught that
            return FaultProof(fault.path.name, "blocked", reason=unbuilt, folder=results[0].folder)
        catches = [_caught(fault, result) for result in results if result.failure and result.verdict != "known"]
        if catches:
            return min(catches, key=lambda catch: (catch.outcome != "caught", catch.claim is None))
        blocked = [result.reason for result in results if result.verdict == "blocked"]
        if blocked or not results:
            reason = blocked[0] if blocked else "no case that could catch it passes without it"
            return FaultProof(fault.path.name, "blocked", reason=reason)
        if unreached := self.scheduler.readying.unreached.get(str(fault.path)):
            return FaultProof(fault.path.name, "blocked", reason=f"no case caught it, but {unreached}")
        return FaultProof(fault.path.name, "survived", reason=f"all {len(results)} of its cases still pass")


def _of_hollow(result: CaseResult) -> CaseProof:
    if result.verdict == "blocked":
        return CaseProof(result.segment, result.id, "blocked", result.reason)
    automated = [claim for claim in result.claims if claim.status != "manual"]
    held = [claim.that for claim in automated if claim.status == "held"]
    if len(held) < len(automated) and not any(claim.status == "failed" for claim in automated):
        return CaseProof(result.segment, result.id, "blocked", f"its claims were not reached: {result.reason}", held)
    return CaseProof(
        result.segment, result.id, "proves nothing" if len(held) == len(automated) else "proven", None, held
    )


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
