"""What all trials share: each probe of a claim is judged by itself, and what became of it is written down."""

from collections.abc import Iterator
from typing import Any

from e2eplan.base.errors import Failure, Skipped
from e2eplan.base.patience import stretched
from e2eplan.base.source import Position
from e2eplan.plan.models import Claim
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.settings import Settings
from e2eplan.steps.core.step import DEFAULT_SECONDS, Query, Step, Yields, verbs_in
from e2eplan.steps.engine.checking import flattened
from e2eplan.steps.engine.judging import Expectation, ask
from e2eplan.steps.engine.wording import check_in_words
from e2eplan.trials.entered import may_read_back
from e2eplan.trials.records import FINDINGS, Finding, Trial
from e2eplan.trials.roles import Roles, reads_back


class TrialPerformer(Performer):
    phases: tuple[str, ...] = ("how", "oracle")  # outside of these, steps run as always

    def __init__(self, state: CaseState, settings: Settings, progress: Progress, *, trial: Trial) -> None:
        super().__init__(state, settings, progress)
        self.pictures.wanted = False
        self.trial, self.roles = trial, Roles(state.case)
        self.entering: list[Step] = []  # the steps that were left out, and may have entered something into this page
        self.extra_seconds = 3 * max(trial.seconds, stretched(DEFAULT_SECONDS))

    @property
    def is_trying(self) -> bool:
        return self.phase in self.phases

    def begin(self, doing: str, at: Position | None, seconds: float | None = None) -> None:
        """A trial also waits before a step, for as long as the case took. So only the case's limit tells a hang."""
        super().begin(doing, at, None if self.is_trying else seconds)

    def tolerates(self, claim: Claim, failure: Failure) -> bool:
        return self.is_trying

    def never_judged(self, index: int) -> None:
        """The `if` of its `verify` may depend on an action."""

    async def check_remaining_claims(self, context: RunContext) -> None:
        await super().check_remaining_claims(context)
        raise Skipped(f"a trial of `e2e prove` has no verdict; see {FINDINGS}")

    def place_of(self, raw: Any) -> str:
        at = raw.key_at[verbs_in(raw)[0]]
        return f"{self.state.case.plan.project.relative(at.source.path)}:{at.line}:{at.column}"

    def finding(self, raw: Any, context: RunContext, probe: Yields | None, *, holds: bool) -> Finding:
        """Of the claim that is being judged. There is no `probe` if `raw` has an expression with no value."""
        assert self.claim is not None
        is_echo = reads_back(probe, self.roles.assigned) or may_read_back(probe, self.entering)
        return Finding(
            claim=self.claim,
            at=self.place_of(raw),
            words=check_in_words(raw, context.scope),
            reads_the_app=bool(probe and not is_echo and self.roles.reads_the_app(probe, context)),
            reads_back=is_echo,
            holds=holds,
        )

    def report(self, findings: list[Finding]) -> None:
        for finding in findings:
            self.state.evidence.record(FINDINGS, finding.model_dump())
        for finding in findings:
            if not finding.holds:
                raise Failure("did not hold", [finding.words])


def probes_of(raw: Any, context: RunContext) -> Iterator[tuple[Yields, RunContext]]:
    """Those that one item of `expect` stands for. Raises Failure where an expression has no value."""
    return ((probe, inner) for probe, inner, _ in flattened([raw], context) if isinstance(inner, RunContext))


async def comes_true(probe: Yields, claim: Claim, context: RunContext) -> bool:
    """Raises Failure if an expression has no value, so that nothing was compared."""
    seconds = claim.within.resolve(context.scope) if claim.within else None
    try:
        if isinstance(probe, Query):
            return await ask(probe, context, seconds) is not False or bool(probe.given or probe.save)
        await Expectation([probe._source], context, seconds, is_claim=True).hold()
    except Failure as failure:
        if failure.in_expression:
            raise
        return False
    return True
