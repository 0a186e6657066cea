"""Which trials a case needs, and what they show about each of its claims."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from e2eplan.evidence.reader import read_journal
from e2eplan.evidence.records import CaseResult
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_in
from e2eplan.trials.records import FINDINGS, Finding, Trial, TrialKind
from e2eplan.trials.roles import Roles

CURE = (
    "claim something that its actions make the app do; if they must leave alone what `setup` did, say so with `stays`; "
    "if it only checks the start-up state, say `startup: true`"
)
TRIALS: tuple[TrialKind, ...] = get_args(TrialKind)
# These run without the earlier cases of a shared session. Each has the words for a probe that fails in it.
WITHOUT_THE_PAST: dict[TrialKind, str] = {
    "from-the-restart": "fails without what came before the restart",
    "without-the-setup": "must stay as it was set up, and fails without that set-up",
}


@dataclass
class ClaimProof:
    that: str
    name: str | None
    outcome: Literal["proven", "guard", "not the app", "undecided"]
    why: str
    probe: str | None = None  # the one that showed it, in words
    at: str | None = None

    @property
    def explanation(self) -> str:
        return f"{self.probe} ({self.at}): {self.why}" if self.probe else self.why


@dataclass
class CaseProof:
    segment: str
    id: str
    outcome: Literal["proven", "proves nothing", "exempt", "failed", "blocked"]
    reason: str | None = None
    still_hold: list[str] = field(default_factory=list)  # claims that do not depend on what was done to the app
    claims: list[ClaimProof] = field(default_factory=list)


def unproven_run(result: CaseResult) -> CaseProof | None:
    """For a case that gets no trials, as its own run went wrong."""
    verdict = result.verdict
    return CaseProof(result.segment, result.id, verdict, result.reason) if verdict in ("failed", "blocked") else None


class CaseTrials:
    """Of a case that has passed. A trial runs only for the claims that those before it left open."""

    def __init__(
        self,
        case: Case,
        passed: CaseResult,
        saved: dict[str, Any],
        *,
        has_earlier_cases: bool,
        doubts_input: bool = False,
    ) -> None:
        self._passed, self._saved, self._roles = passed, saved, Roles(case)
        self._doubts_input = doubts_input
        self._is_set_up = bool(has_earlier_cases or case.setup)
        self._stays = [
            any("stays" in it for it in steps_in(claim.expect, case.plan.flows)) for claim in case.spec.oracle
        ]
        self._claims = [index for index, claim in enumerate(passed.claims) if claim.status != "manual"]
        self._asked: dict[TrialKind, list[int]] = {}
        self._findings: dict[TrialKind, list[Finding]] = {}
        self._reasons: dict[TrialKind, str | None] = {}

    def next_trial(self, kind: TrialKind) -> Trial | None:
        unproven = [index for index in self._claims if self._of_claim(index).outcome != "proven"]
        claims = [index for index in self._claims if self._needs(kind, index, proven=index not in unproven)]
        if not claims:
            return None
        self._asked[kind] = claims
        return Trial(
            kind=kind,
            seconds=1.25 * self._passed.seconds + 1,
            saved=self._saved,
            claims=claims,
            own_probes=[it.at for it in self._findings.get("without-the-app", ()) if it.holds and it.was_false],
            decisive=unproven == self._claims,
            doubts_input=self._doubts_input,
        )

    def _needs(self, kind: TrialKind, index: int, *, proven: bool) -> bool:
        if kind == "without-actions":
            return True
        found, roles = self._found("without-actions", index), self._roles
        if kind == "without-the-app":
            shown_by_the_app = any(it.reads_the_app and not it.holds for it in found)
            only_the_app = bool(found) and all(it.reads_the_app for it in found)
            return roles.may_have_own_steps and not (shown_by_the_app or only_the_app)
        if kind == "from-the-restart":
            return not proven and roles.restarts and (self._is_set_up or bool(self._saved))
        is_left_alone = self._is_set_up and self._stays[index] and all(it.holds for it in found)
        return not proven and roles.has_actions and (kind == "step-by-step" or is_left_alone)

    def add(self, kind: TrialKind, result: CaseResult, evidence: Path) -> None:
        entries = read_journal(evidence / result.folder / FINDINGS)
        self._findings[kind] = [Finding.model_validate(entry) for entry in entries if "claim" in entry]
        self._reasons[kind] = None if result.verdict == "skipped" else result.reason

    def _found(self, kind: TrialKind, index: int) -> list[Finding]:
        return [finding for finding in self._findings.get(kind, ()) if finding.claim == index]

    def _of_claim(self, index: int) -> ClaimProof:
        claim = self._passed.claims[index]

        def shown(outcome: Literal["proven", "not the app"], why: str, finding: Finding) -> ClaimProof:
            return ClaimProof(claim.that, claim.name, outcome, why, finding.words, finding.at)

        def undecided(kind: TrialKind) -> ClaimProof:
            reason = self._reasons.get(kind) or "it was not reached, or did not hold"
            return ClaimProof(claim.that, claim.name, "undecided", f"in the trial {kind}: {reason}")

        alone = self._found("without-the-app", index)
        needs_no_app = {it.at for it in alone} - {it.at for it in alone if not it.holds}
        is_cut_short = not alone and bool(self._reasons.get("without-the-app"))
        failing = [it for it in self._found("without-actions", index) if not it.holds]
        for finding in sorted(failing, key=lambda it: not it.reads_the_app):
            if finding.reads_the_app or not (finding.reads_back or finding.at in needs_no_app or is_cut_short):
                return shown("proven", "fails without the actions", finding)
        if is_cut_short and index in self._asked["without-the-app"]:
            return undecided("without-the-app")
        stepped = self._found("step-by-step", index)
        for finding in stepped:
            if finding.holds and finding.was_false:
                return shown("proven", f"was false {finding.was_false}", finding)
        for kind, why in WITHOUT_THE_PAST.items():
            for finding in self._found(kind, index):
                if not finding.holds:
                    return shown("proven", why, finding)
        last: TrialKind = "step-by-step" if self._roles.has_actions else "without-actions"
        if not (found := self._found(last, index)) or not all(it.holds for it in found):
            return undecided(last)
        for kind in WITHOUT_THE_PAST:
            if index in self._asked.get(kind, ()) and self._reasons.get(kind):
                return undecided(kind)
        if failing:
            by_input = "by assigning it" + " or entering it" * self._doubts_input
            how = by_input if failing[0].reads_back else "with the app ended"
            return shown("not the app", f"the plan's own steps make it true, {how}", failing[0])
        return ClaimProof(claim.that, claim.name, "guard", "holds whether or not the steps are taken")

    def proof(self) -> CaseProof:
        claims = list(map(self._of_claim, self._claims))
        held = [claim.that for claim in claims if claim.outcome in ("guard", "not the app")]
        proof = CaseProof(self._passed.segment, self._passed.id, "proves nothing", None, held, claims)
        if any(claim.outcome == "proven" for claim in claims):
            proof.outcome = "proven"
        elif len(held) < len(claims):
            proof.outcome, proof.reason = "blocked", "no claim is proven, and not all could be tried"
        return proof
