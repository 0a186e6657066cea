"""How a case is performed under a mutant: a step that takes far longer than it did without one is not waited for."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.plan.models import Claim
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.rest import Rest
from e2eplan.session.settings import Settings
from e2eplan.steps.core.step import Probe, Step, Structure

GAVE_UP = "it took far longer than without the mutant"
_LOOK_SECONDS = 0.1
_IDLE_LOOKS = 4

Limits = dict[str, tuple[float, float]]  # by `file:line`, the seconds for an app that is at rest, and for a busy one


class MutantRun(Performer):
    def __init__(self, state: CaseState, settings: Settings, progress: Progress, *, limits: Limits) -> None:
        super().__init__(state, settings, progress)
        self._limits = limits

    async def in_time(self, work: Awaitable[Any], rest: Rest | None) -> Any:
        at, project = self.at, self.state.case.plan.project
        if not (limits := self._limits.get(f"{project.relative(at.source.path)}:{at.line}") if at else None):
            return await work
        at_rest, busy = limits
        limit = asyncio.timeout(busy)

        async def cut_short() -> None:
            if rest:
                await _until_idle(rest, at_rest, busy)
                limit.reschedule(0)

        watching = asyncio.create_task(cut_short())
        try:
            async with limit:
                return await work
        except TimeoutError:
            if limit.expired():
                raise Failure(GAVE_UP) from None
            raise
        finally:
            watching.cancel()

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        work, waits_for_the_app = super().run(step, raw, context), isinstance(step, Probe) or step.needs
        if isinstance(step, Structure):
            return await work
        return await self.in_time(work, context.rest if waits_for_the_app else None)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        await self.in_time(super().hold(claim, context), context.rest)


async def _until_idle(rest: Rest, at_rest: float, busy: float) -> None:
    last, looks = time.monotonic() + busy, 0
    await asyncio.sleep(at_rest - _IDLE_LOOKS * _LOOK_SECONDS)
    while looks < _IDLE_LOOKS:
        await asyncio.sleep(_LOOK_SECONDS)
        looks = looks + 1 if await rest.is_idle_until(last) else 0
