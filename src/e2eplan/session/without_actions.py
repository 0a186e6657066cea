"""How `e2e prove` runs a case: with the actions of its How left out, to see which claims hold all the same."""

import time
from contextlib import suppress
from typing import Any

from e2eplan.apps.base import QUIT_SECONDS
from e2eplan.base.errors import Failure
from e2eplan.base.source import plain_data
from e2eplan.language.matchers import MATCHERS
from e2eplan.plan.models import Claim
from e2eplan.plan.walk import steps_in
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.settings import Settings
from e2eplan.session.stand_ins import changes, values_in
from e2eplan.steps.base import Probe, Step, Structure
from e2eplan.steps.lifecycle import Start
from e2eplan.steps.structure import Watching


class WithoutActions(Performer):
    """Set-up and teardown run as always. In between no failure ends the case, and all waits share `seconds`."""

    def __init__(
        self, state: CaseState, settings: Settings, progress: Progress, *, seconds: float, saved: dict[str, Any]
    ) -> None:
        """`saved` is what the case saved when it ran whole."""
        super().__init__(state, settings, progress)
        self.pictures.wanted = False
        self._saved = saved
        self._derived: list[tuple[Any, RunContext]] = []  # steps that save what they make of a missing name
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
        kept = isinstance(step, Structure | Start) or (isinstance(step, Probe) and step.save)
        return self._trying and not kept

    async def perform(self, raw: Any, context: RunContext) -> None:
        try:
            await super().perform(raw, context)
        except Failure as failure:
            if not self._trying:
                raise
            self._derived += [(raw, context)] * (failure.in_expression and "save" in raw)

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        if self._trying and isinstance(step, Watching):
            return await context.inside(context.scope).perform(step.do.raw)
        if self._trying and isinstance(step, Start):
            await _make_way(step.start, context)
        return await super().run(step, raw, context)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        """A claim that only lacks a saved name has shown nothing yet. Another value must be able to fail it."""
        try:
            return await super().hold(claim, context)
        except Failure as failure:
            missing = self._saved.keys() - context.scope.shared.keys()
            if not (self._trying and missing and failure.in_expression):
                raise
            unreadable: Failure | None = failure
        for change in changes(_named_by(claim, context)):
            try:
                context.scope.shared.update({name: change(self._saved[name]) for name in missing})
                for raw, its_context in self._derived:
                    with suppress(Failure):
                        await super().perform(raw, its_context)
                await super().hold(claim, context)
                unreadable = None
            except Failure as failure:
                if not failure.in_expression:  # or the value was not of the same shape after all
                    raise
            finally:
                for name in missing:
                    context.scope.shared.pop(name)
        if unreadable:
            raise unreadable
        return None

    def tolerates(self, claim: Claim) -> bool:
        return self._trying

    def never_judged(self, index: int) -> None:
        """The `if` of its `verify` may depend on an action."""


async def _make_way(name: str | None, context: RunContext) -> None:
    """An app is started all the same, or its claims would fail for no better reason than that it is not there."""
    home = context.apps.named(name).planned.home if name and name in context.apps.names else None
    for other in context.apps:
        if home and other.name != name and other.is_running and other.planned.home == home:
            _ = await other.stop("quit", QUIT_SECONDS) or await other.stop("kill", QUIT_SECONDS)


def _named_by(claim: Claim, context: RunContext) -> list[Any]:
    found: list[Any] = []
    for probe in steps_in(claim.expect, context.around.now.case.plan.flows):
        for key in probe.keys() & MATCHERS:
            with suppress(Failure):
                found += values_in(plain_data(context.scope.expand(probe[key])))
    return found
