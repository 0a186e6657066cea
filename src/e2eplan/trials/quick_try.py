"""How a mutant is first tried: a step that takes far longer than it did without the mutant is not waited for."""

from collections.abc import Awaitable
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.plan.models import Claim
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.settings import Settings
from e2eplan.steps.core.step import Step, Structure
from e2eplan.steps.core.waiting import bounded

GAVE_UP = "it took far longer than without the mutant"


class QuickTry(Performer):
    """Its failures are only suspicions, which a run with the plan's own time limits must confirm."""

    def __init__(self, state: CaseState, settings: Settings, progress: Progress, *, limits: dict[str, float]) -> None:
        super().__init__(state, settings, progress)
        self._limits = limits

    async def in_time(self, work: Awaitable[Any]) -> Any:
        at, project = self.at, self.state.case.plan.project
        seconds = self._limits.get(f"{project.relative(at.source.path)}:{at.line}") if at else None
        return await (bounded(work, seconds, lambda: Failure(GAVE_UP)) if seconds else work)

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        work = super().run(step, raw, context)
        return await (work if isinstance(step, Structure) else self.in_time(work))

    async def hold(self, claim: Claim, context: RunContext) -> None:
        await self.in_time(super().hold(claim, context))
