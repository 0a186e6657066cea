"""What follows a save, in the studio and in `e2e mcp`: the case runs in a fresh app, and is then proven."""

from collections.abc import Sequence
from dataclasses import replace

from e2eplan.plan.plans import Case
from e2eplan.prove.claim_proofs import CaseProof, unproven_run
from e2eplan.prove.proving import Proof, Prover
from e2eplan.run.core.selection import Selection, with_earlier_cases

SOUND = ("proven", "exempt")


def affected_by(saved: Case, selection: Selection) -> tuple[Selection, list[Case]]:
    """What to run, and what to prove. The case stands for each cell of its matrix, and a shared session runs whole."""
    cells = [case for case in selection.cases if case.raw is saved.raw]
    return replace(selection, cases=saved.plan.cases if saved.plan.shared else cells), cells


async def weakest_proof(prover: Prover, cells: Sequence[Case]) -> tuple[CaseProof | None, Proof]:
    """Goes on from their run. There is none if the cells were skipped or are `todo`, or the trials were stopped."""
    if unproven := next(filter(None, map(unproven_run, prover.runner.run.cases)), None):
        return unproven, Proof()
    prover.runner.cases = with_earlier_cases(list(cells))
    whole = await prover.prove([], trials=True)
    proofs = [it for it in whole.cases if it.id in {case.id for case in cells} and not prover.scheduler.stopped_by]
    return min(proofs, key=lambda proof: proof.outcome in SOUND, default=None), whole


def findings(case: CaseProof, whole: Proof) -> list[str]:
    lines = [f"“{claim.that}” {claim.outcome}: {claim.explanation}." for claim in case.claims]
    return lines + [f"`{target}`: {why}" for _, target, why in whole.unseen_targets()]


def outcome_of(case: CaseProof, whole: Proof) -> str:
    return "unknown test id" if whole.unknown_test_ids and case.outcome in SOUND else case.outcome
