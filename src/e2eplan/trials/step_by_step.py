"""The trials that look at the claims between the steps, to see which probes were false on the way."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from e2eplan.apps.core.app import QUIT_SECONDS
from e2eplan.base.errors import Blocked, Failure, NotYet, Unreadable
from e2eplan.base.source import plain_data
from e2eplan.fixtures.base import Startable
from e2eplan.language.doubts import Doubts
from e2eplan.language.expressions import Scope
from e2eplan.plan.models import Claim
from e2eplan.plan.walk import referred_to, steps_in
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Progress, summarise
from e2eplan.session.settings import Settings
from e2eplan.steps.core.saving import names_saved_by
from e2eplan.steps.core.step import DEFAULT_SECONDS, Probe, Query, Step, Yields, kind_of_step, verbs_in
from e2eplan.steps.core.waiting import GRACE_SECONDS, POLL_SECONDS
from e2eplan.steps.engine.checking import check
from e2eplan.steps.engine.judging import ask, watched
from e2eplan.steps.engine.wording import check_in_words
from e2eplan.steps.verbs.page import Eval, Goto
from e2eplan.steps.verbs.structure import Sometime, Verify, Watching
from e2eplan.trials.base import TrialPerformer, comes_true, probes_of
from e2eplan.trials.records import Trial
from e2eplan.trials.roles import DIRECT, RESTARTS, is_action, reads_back
from e2eplan.trials.scripts import assigned_by, only_reads

_PAUSE_SECONDS = 0.5  # for an action to take effect, while the case's outcome depends on seeing that
_LASTING_SECONDS = 1.0  # what is false for less than this could as well have been missed


class _Key(NamedTuple):
    """One probe, with the values that its expressions have."""

    claim: int
    at: str
    words: str
    app: str | None


class StepByStep(TrialPerformer):
    """Runs the whole case. A probe that holds in the end, and was false on the way, depends on the steps between."""

    def __init__(self, state: CaseState, settings: Settings, progress: Progress, *, trial: Trial) -> None:
        super().__init__(state, settings, progress, trial=trial)
        self._open = set(trial.claims)
        self._false: dict[_Key, str] = {}  # with the moment
        self._turned: dict[_Key, str] = {}  # it has come true since, and not by a step of the plan's own
        self._is_loading = True
        self._is_decisive = trial.decisive
        self._pauses_left = max(trial.seconds, DEFAULT_SECONDS)
        self._how = sorted(steps_in(state.case.spec.how, state.case.plan.flows), key=lambda raw: raw.at.line)
        self._root: RunContext | None = None

    def leaves_out(self, step: Step) -> bool:
        return self.is_trying and not self._open

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        work = partial(super().run, step, raw, context)
        if not self.is_trying:
            return await work()
        self._root = self._root or replace(context, chosen=None)
        moment = f"`{summarise(raw, context.scope)}`"
        if is_action(type(step)):
            await self.before_action(f"before {moment}", context)
            value = await work()
            self._is_loading = isinstance(step, (*RESTARTS, Goto))
            if self.roles.is_own(step, context):
                await self._look(context, partial(self._may_be_made_true_by, step, context), None)
            elif isinstance(step, Eval) and (assigned := assigned_by(step.eval)):
                await self._look(context, lambda _, probe: reads_back(probe, assigned), None)
            return value
        # Where the plan itself checks the same thing, even a moment counts.
        subjects = self._subjects_of(step, raw)
        look = partial(self._look_at_subjects, subjects, f"at {moment}", context)
        value = await (watched(work(), look, context) if isinstance(step, Sometime) else work())
        await look()
        if (
            isinstance(step, Verify)
            and context.depth == len(context.groups)
            and referred_to(self._how, "claim").count(step.verify) == 1
        ):
            self._open -= {index for index, claim in enumerate(self.claims) if claim.name == step.verify}
        return value

    def _may_be_made_true_by(self, own: Step, context: RunContext, key: _Key, probe: Yields) -> bool:
        """A command may as well have asked the app to do it, unless it did the same with the app ended."""
        is_direct = isinstance(own, DIRECT) and not self.roles.reads_the_app(probe, context)
        return key in self._false and (is_direct or key.at in self.trial.own_probes)

    async def before_action(self, moment: str, context: RunContext) -> None:
        """Notes the probes that are false and stay so. An app that is loading gets as long as the whole case took."""
        if not self._is_loading:
            pause = min(_PAUSE_SECONDS if self._is_decisive else POLL_SECONDS, self._pauses_left)
            self._pauses_left -= pause
            await asyncio.sleep(pause)
        await self.note_false(moment, context, self.trial.seconds if self._is_loading else _LASTING_SECONDS)

    async def note_false(self, moment: str, context: RunContext, seconds: float) -> None:
        until = time.monotonic() + seconds
        false = await self._look(context, lambda *_: True, self._turned) - self._false.keys()
        while any(key.at not in self.trial.own_probes for key in false) and time.monotonic() < until:
            await asyncio.sleep(POLL_SECONDS)
            false = await self._look(context, partial(_is_among, false), self._turned)
        self._false |= dict.fromkeys(false, moment)

    def _subjects_of(self, step: Step, raw: Any) -> list[Any]:
        plan, oracle = self.state.case.plan, self.state.case.spec.oracle
        if isinstance(step, Verify):
            raw = [probe for claim in oracle if claim.name == step.verify for probe in claim.expect]
        elif isinstance(step, Sometime):
            raw = step.sometime.raw
        elif not isinstance(step, Probe):
            return []
        return list(map(_subject, steps_in(raw, plan.flows)))

    async def _look_at_subjects(self, subjects: list[Any], moment: str, context: RunContext) -> None:
        def is_meant(_: _Key, probe: Yields) -> bool:
            return isinstance(probe, Probe) and _subject(probe._source) in subjects

        if subjects:
            self._false = dict.fromkeys(await self._look(context, is_meant, self._turned), moment) | self._false

    async def _look(
        self, context: RunContext, is_wanted: Callable[[_Key, Yields], bool], turned: dict[_Key, str] | None
    ) -> set[_Key]:
        """The probes that are false now. One that was false and now holds goes to `turned`."""
        false, placed = set(), referred_to(self._how, "claim")
        for index in sorted(self._open):
            claim = self.state.case.spec.oracle[index]
            placed_in = context if claim.name in placed or not self._root else self._root
            # A copy, so that what a look saves is not seen by the steps.
            placed_in = replace(placed_in, scope=Scope(dict(placed_in.scope.shared), placed_in.scope.local))
            await self._save_ahead(placed_in)
            for raw in claim.expect:
                with suppress(Failure, Blocked):
                    on_app = placed_in.on_app(claim.app.resolve(placed_in.scope), None) if claim.app else placed_in
                    for probe, inner in probes_of(raw, on_app):
                        key = self._key(index, probe, inner)
                        wanted = key not in self._turned and is_wanted(key, probe)
                        holds = await _holds_now(probe, inner) if wanted or names_saved_by(probe._source) else None
                        if wanted and holds is False:
                            false.add(key)
                        elif wanted and holds and (moment := self._false.pop(key, None)) and turned is not None:
                            turned[key] = moment
        return false

    async def _save_ahead(self, context: RunContext) -> None:
        """What a later probe will save, as it would be if the case had no more actions."""
        for raw in self._how:
            if set(names_saved_by(raw)) - context.scope.shared.keys() and _is_a_look(raw):
                with suppress(Failure, Blocked):
                    for probe, inner in probes_of(raw, context):
                        await _holds_now(probe, inner)

    def _key(self, index: int, probe: Yields, context: RunContext) -> _Key:
        raw, app = probe._source, context.app_name(needed=bool(probe.needs))
        return _Key(index, self.place_of(raw), check_in_words(raw, context.scope), app)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        if self.claim is None or not self.is_trying or self.claim not in self._open:
            return await super().hold(claim, context) if self._open or not self.is_trying else None
        found = []
        for raw in claim.expect:
            try:
                for probe, inner in probes_of(raw, context):
                    key, holds = self._key(self.claim, probe, inner), await comes_true(probe, claim, inner)
                    found.append(finding := self.finding(probe._source, inner, probe, holds=holds))
                    finding.was_false = self._turned.get(key) or self._false.get(key)
            except Failure:
                found.append(self.finding(raw, context, None, holds=False))
        return self.report(found)


class WithoutTheApp(StepByStep):
    """Runs only the plan's own steps, with the app ended before the first. What holds then is none of its doing."""

    _ended: list[Startable] | None = None

    def time_allowed(self, seconds: float) -> float:
        return min(seconds, GRACE_SECONDS if self._ended is None else POLL_SECONDS) if self.is_trying else seconds

    async def perform(self, raw: Any, context: RunContext) -> None:
        with suppress(*(Failure,) * self.is_trying):
            await super().perform(raw, context)

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        if self.is_trying and isinstance(step, Watching):
            return await context.inside(context.scope).perform(step.do.raw)
        if self.is_trying and is_action(type(step)) and not self.roles.is_own(step, context):
            return None
        return await super().run(step, raw, context)

    async def before_action(self, moment: str, context: RunContext) -> None:
        if self._ended is None:
            fixtures = [] if self.roles.has_an_app else context.fixtures.startable.values()
            parts: list[Startable] = [*context.apps, *fixtures]
            self._ended = [part for part in parts if part.is_running]
            async with context.parts.ending_a_part():
                for part in self._ended:
                    await part.stop("kill", QUIT_SECONDS)
        await self.note_false(moment, context, 0)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        if self.claim in self._open or not self.is_trying:
            await super().hold(claim, context)

    async def check_remaining_claims(self, context: RunContext) -> None:
        try:
            await super().check_remaining_claims(context)
        except Blocked:  # as each trial ends
            for part in reversed(self._ended or []) if self.state.case.plan.spec.teardown else ():
                await part.start([], {})
            raise


def _is_among(keys: set[_Key], key: _Key, _probe: Yields) -> bool:
    return key in keys


def _is_a_look(raw: Any) -> bool:
    return only_reads(str(raw["eval"])) if "eval" in raw else issubclass(kind_of_step(raw) or Step, Probe)


def _subject(raw: Any) -> Any:
    """What a probe reads, such as its target. `visible` and `hidden` may have the same."""
    return plain_data(raw[verbs_in(raw)[0]])


async def _holds_now(probe: Yields, context: RunContext) -> bool | None:
    """None if there is no telling, as when the app is not running."""
    try:
        if isinstance(probe, Probe):
            await check(probe, context.limited(GRACE_SECONDS), Doubts())
            return True
        assert isinstance(probe, Query)
        value = await ask(probe.model_copy(update={"poll": False}), context)
    except Failure as failure:
        if failure.in_expression or isinstance(failure, Unreadable):
            return None
        is_its_answer = isinstance(probe, Query) and probe.checks_itself and not probe.needs  # such as an exit code
        return False if isinstance(failure, NotYet) or is_its_answer else None
    return value is not False or bool(probe.given or probe.save)
