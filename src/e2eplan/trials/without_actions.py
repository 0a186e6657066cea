"""The trials that leave out what a case does to the app, to see which probes hold all the same."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.app import QUIT_SECONDS
from e2eplan.base.errors import Failure
from e2eplan.base.source import plain_data, values_in
from e2eplan.language.matchers import MATCHERS
from e2eplan.plan.models import Claim
from e2eplan.plan.walk import steps_in
from e2eplan.session.context import RunContext
from e2eplan.steps.core.saving import names_saved_by
from e2eplan.steps.core.step import DEFAULT_SECONDS, Query, Step, Structure
from e2eplan.steps.verbs.lifecycle import Start
from e2eplan.steps.verbs.structure import Watching
from e2eplan.trials.base import TrialPerformer, comes_true, probes_of
from e2eplan.trials.records import Finding
from e2eplan.trials.roles import RESTARTS, is_a_reading, is_action
from e2eplan.trials.stand_ins import changes


class WithoutActions(TrialPerformer):
    """No failure of the How or of a claim ends it, and all their waits share the time that the whole case took."""

    _until = 0.0
    _left = 0.0  # when the present wait began, as its limit counts from then
    _derived: tuple[tuple[Any, RunContext], ...] = ()  # steps that save what they make of a missing name
    _answers: tuple[list[str], ...] = ()  # the names that each action which was left out would have saved

    def begin_phase(self, phase: str) -> None:
        super().begin_phase(phase)
        if phase == "how" and not self._until:
            self._until = time.monotonic() + self.trial.seconds

    def time_allowed(self, seconds: float) -> float:
        """A short limit is stretched, as it no longer has the time that the actions took before it."""
        if not self.is_trying:
            return seconds
        return self._left if self.claim is not None else min(max(seconds, DEFAULT_SECONDS), self._left)

    async def _begin_wait(self, *, reads_once: bool) -> None:
        """What does not wait by itself must not be read sooner than it was in the real run."""
        await asyncio.sleep((self._until - time.monotonic()) * reads_once)
        self._left = max(0.0, self._until - time.monotonic())

    def leaves_out(self, step: Step) -> bool:
        is_left_out = self.is_trying and is_action(type(step)) and not (isinstance(step, Start) or is_a_reading(step))
        self._answers += (names_saved_by(step._source),) * is_left_out
        return is_left_out

    async def perform(self, raw: Any, context: RunContext) -> None:
        try:
            await super().perform(raw, context)
        except Failure as failure:
            if not self.is_trying:
                raise
            self._derived += ((raw, context),) * (failure.in_expression and bool(names_saved_by(raw)))

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        if self.is_trying and isinstance(step, Watching):
            return await context.inside(context.scope).perform(step.do.raw)
        if self.is_trying and isinstance(step, Start):
            await _make_way(step.start, context)
            step = self.as_started(step)
        await self._begin_wait(reads_once=bool(self.is_trying and self._answers and names_saved_by(raw)))
        value = await super().run(step, raw, context)
        if self.phase == "how" and isinstance(step, RESTARTS):  # the app's own timers begin anew
            self._until = time.monotonic() + self.trial.seconds
        return value

    def as_started(self, step: Start) -> Start:
        return step.model_copy(update={"args": [], "env": {}})

    async def hold(self, claim: Claim, context: RunContext) -> None:
        """A probe that only lacks a saved name has shown nothing yet. It must fail with a value in that name's place.

        That is the real value, or a made-up one where the probe is about the value itself.
        """
        if not self.is_trying:
            return await super().hold(claim, context)
        found, unread = await self._try_each_probe(claim, context, lambda _: True)
        missing = self.trial.saved.keys() - context.scope.shared.keys()
        # What was asked before other actions is there to be compared with, as in "it is the same as before".
        results = missing - {name for names in self._answers[:-1] for name in names}

        def is_open(raw: Any, *, made_up: bool) -> bool:
            is_about_it = "expr" in raw or not results.isdisjoint(re.findall(r"\w+", repr(raw)))
            return (is_about_it or not made_up) and all(it.holds or it.at != self.place_of(raw) for it in found)

        for change in (None, *changes(_named_by(claim, context))) if unread and missing else ():
            if any(it.reads_the_app and not it.holds for it in found):
                break
            try:
                saved = self.trial.saved
                context.scope.shared.update({name: change(saved[name]) if change else saved[name] for name in missing})
                for raw, its_context in self._derived:
                    with suppress(Failure):
                        await super().perform(raw, its_context)
                more, still = await self._try_each_probe(claim, context, partial(is_open, made_up=bool(change)))
            finally:
                for name in missing:
                    context.scope.shared.pop(name)
            found += [it for it in more if it not in found]
            unread = [it for it in unread if it.at in {other.at for other in still}]
        return self.report(found + unread)

    async def _try_each_probe(
        self, claim: Claim, context: RunContext, is_wanted: Callable[[Any], bool]
    ) -> tuple[list[Finding], list[Finding]]:
        """What was compared, and what could not be. A probe of the app's that fails makes the rest needless."""
        found, unread, judged = [], [], False
        for raw in claim.expect:
            try:
                for probe, inner in probes_of(raw, context):
                    judged = True
                    if is_wanted(probe._source):
                        await self._begin_wait(reads_once=isinstance(probe, Query))
                        holds = await comes_true(probe, claim, inner)
                        found.append(finding := self.finding(probe._source, inner, probe, holds=holds))
                        if finding.reads_the_app and not holds:
                            return found, []
            except Failure:
                unread.append(self.finding(raw, context, None, holds=False))
        if not (judged or unread):  # an `if` or an empty `each` left nothing, which fails a claim
            unread.append(self.finding(claim.expect[0], context, None, holds=False))
        return found, unread


class WithoutTheSetup(WithoutActions):
    """Also leaves out what `setup` does to the app, to see whether it made what a claim says must stay."""

    phases = ("setup", "how", "oracle")

    def leaves_out(self, step: Step) -> bool:
        return self.phase != "setup" and super().leaves_out(step)

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        is_for_the_app = is_action(type(step)) and not (isinstance(step, Start) or self.roles.is_own(step, context))
        return None if self.phase == "setup" and is_for_the_app else await super().run(step, raw, context)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        if self.claim in self.trial.claims and self.phase != "setup":
            found, _ = await self._try_each_probe(claim, context, lambda raw: "stays" in raw)
            self.report(found)


class FromTheRestart(WithoutActions):
    """Leaves out all that comes before the first restart, set-up included, to see what the app carried across it."""

    phases = ("setup", "how", "oracle")
    _restarted = False
    _is_stuck = False

    def leaves_out(self, step: Step) -> bool:
        if not self.is_trying or isinstance(step, Structure):
            return False
        self._restarted |= self.phase == "how" and isinstance(step, RESTARTS)
        return not self._restarted or self._is_stuck

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        for name, value in self.trial.saved.items():
            context.scope.shared.setdefault(name, value)
        began = time.monotonic()
        try:
            return await super().run(step, raw, context)
        except Failure:
            # Each later action would wait out its time limit too.
            self._is_stuck |= is_action(type(step)) and not isinstance(step, Start)
            raise
        finally:
            self._until += (time.monotonic() - began) * is_action(type(step))

    def as_started(self, step: Start) -> Start:
        return step

    async def hold(self, claim: Claim, context: RunContext) -> None:
        if self._restarted:
            await super().hold(claim, context)

    def report(self, findings: list[Finding]) -> None:
        super().report([it for it in findings if it.reads_the_app or it.at in self._on_saved_values])

    @property
    def _on_saved_values(self) -> set[str]:
        """A file outlasts a restart with no help from the app. A value that was read before it may not."""
        case = self.state.case
        probes = steps_in([probe for claim in case.spec.oracle for probe in claim.expect], case.plan.flows)
        return {self.place_of(probe) for probe in probes if "expr" in probe}


async def _make_way(name: str | None, context: RunContext) -> None:
    """An app is started all the same, or its claims would fail for no better reason than that it is not there."""
    home = context.apps.named(name).planned.home if name and name in context.apps.names else None
    for other in context.apps:
        if home and other.name != name and other.is_running and other.planned.home == home:
            _ = await other.stop("quit", QUIT_SECONDS) or await other.stop("kill", QUIT_SECONDS)


def _named_by(claim: Claim, context: RunContext) -> list[Any]:
    found: list[Any] = []
    for probe in steps_in(claim.expect, context.parts.now.case.plan.flows):
        for key in probe.keys() & MATCHERS:
            with suppress(Failure):
                found += values_in(plain_data(context.scope.expand(probe[key])))
    return found
