"""How `e2e prove` runs a case: with the actions of its How left out, to see which claims hold all the same."""

import time
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.plan.models import Claim
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.settings import Settings
from e2eplan.steps.base import Probe, Step, Structure
from e2eplan.steps.structure import Watching


class WithoutActions(Performer):
    """Set-up and teardown run as always. In between no failure ends the case, and all waits share `seconds`."""

    def __init__(self, state: CaseState, settings: Settings, progress: Progress, *, seconds: float) -> None:
        super().__init__(state, settings, progress)
        self._seconds = seconds
        self._until = 0.0

    @property
    def _trying(self) -> bool:
        return self.phase in ("how", "oracle")

    def begin_phase(self, phase: str) -> None:
        super().begin_phase(phase)
        if phase == "how":
            self._until = time.monotonic() + self._seconds

    def patience(self, seconds: float) -> float:
        return min(seconds, max(0.0, self._until - time.monotonic())) if self._trying else seconds

    def leaves_out(self, step: Step) -> bool:
        return self._trying and not (isinstance(step, Structure) or (isinstance(step, Probe) and step.save))

    async def perform(self, raw: Any, context: RunContext) -> None:
        with suppress(*[Failure] * self._trying):
            await super().perform(raw, context)

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        if self._trying and isinstance(step, Watching):
            return await context.inside(context.scope).perform(step.do.raw)
        return await super().run(step, raw, context)

    def tolerates(self, claim: Claim) -> bool:
        return self._trying

    def never_judged(self, index: int) -> None:
        """The `if` of its `verify` may depend on an action."""
