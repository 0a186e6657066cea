"""Which cases of a `reused` plan may share an app, and what a case may leave that ends the sharing."""

import json
from contextlib import suppress

from e2eplan.apps.core.work import Question
from e2eplan.base.errors import Failure
from e2eplan.plan.apps import possible_apps
from e2eplan.plan.fingerprint import canonical
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.walk import fixtures_of, steps_in, steps_of
from e2eplan.plan.words import bare_expressions, expressions_among, python_of, words_in
from e2eplan.session.context import RunContext
from e2eplan.session.left_work import LeftWork
from e2eplan.session.network import needs_of

# An error of the launch must fail each case that does not allow it.
_OF_THE_LAUNCH = ("env", "fixtures", "prepare", "allow_errors")


def launch_of(case: Case) -> str | None:
    """Cases for which this is equal would be given the same sandbox, fixtures and apps. None shares with no other."""
    plan = case.plan
    if plan.spec.session != "reused" or case.spec.live:
        return None
    fixtures, words = fixtures_of([case], None), set()
    if case.matrix:
        steps = list(steps_in([*plan.spec.prepare, *case.spec.prepare], plan.flows))
        written = [*steps, *possible_apps(plan), fixtures, plan.written_vars, plan.raw.get("env"), case.raw.get("env")]
        words = words_in([*expressions_among([written, *bare_expressions(steps)]), *python_of(case, written)])
    matrix = {name: value for name, value in case.matrix.items() if name in words}
    own = [case.raw.get(key) for key in _OF_THE_LAUNCH]
    facts = [str(plan.path), case.state, list(fixtures), needs_of([case], fixtures), matrix, own]
    return json.dumps(canonical(facts), default=repr)


class Reuse:
    """What a session must know of its launch and of its case, to tell whether another case can follow."""

    def __init__(self) -> None:
        self.cases: list[Case] = []  # that have passed in it
        self._is_prepared_for_one = False
        self._windows = self._showing = 0
        self.left: LeftWork | None = None  # by the case before

    def note_the_preparing(self, context: RunContext) -> None:
        context.parts.remember()
        context.fixtures.remember()
        is_armed = any(answers for hosted in context.apps for answers in hosted.answers.values())
        self._is_prepared_for_one = is_armed or any(gate.is_set() for gate in context.parts.gates.values())

    async def note_the_setup(self, context: RunContext) -> None:
        with suppress(Failure):  # a window is opening, and the case's own steps will wait for it
            self._windows, self._showing = await _count_windows(context)
        if self.left:
            await self.left.follow()

    async def obstacle(self, context: RunContext) -> str | None:
        """What the case has left that the next one could neither forget nor expect."""
        parts, case = context.parts, context.parts.now.case
        if self._is_prepared_for_one:
            return "`prepare` leaves an `answer` or a `release`, which serves only one case"
        if context.rest.was_given_up:
            return "the app has not come to rest"
        if parts.gateway and parts.gateway.rules and parts.gateway.rules.offline:
            return "the network is offline"
        own = list(steps_in([*case.spec.setup, *case.spec.how], case.plan.flows))
        if any("resize" in step for step in own):
            return "this one has resized the window"
        if any("media" in step for step in own):
            return "this one has changed the `media`"
        if any(hosted.terminal for hosted in context.apps) and _reads_a_log(case.plan):
            return "the `log` of a terminal would hold what this one has left on the screen"
        if held := next((it for it in parts.fixtures_work.report(Question(0)) if it.pending), None):
            return f"a reply is still waiting: {held.what}"
        if unanswered := next(context.fixtures.unanswered(), None):
            return unanswered
        for name, fixture in context.fixtures.running.items():
            if why := fixture.why_not_reusable():
                return f"the fixture `{name}` {why}"
        for hosted in context.apps:
            if why := await hosted.why_not_reusable():
                return f"{f'`{hosted.name}`' if hosted.name else 'the app'} {why}"
        windows, showing = await _count_windows(context)
        if windows > self._windows or showing > self._showing:
            return "this one has left a window open"
        return "this one has left no window open" if self._showing and not showing else None


def _reads_a_log(plan: Plan) -> bool:
    return any("log" in step for case in plan.cases for step in steps_of(case, with_states=False))


async def _count_windows(context: RunContext) -> tuple[int, int]:
    """All of them, and those that show."""
    listed = [facts for app in context.apps.windows if app.is_up for facts in await app.windows.listed()]
    windows = [facts for facts in listed if facts.get("kind", "window") == "window"]
    # Without the hooks, a window does not tell whether it is visible.
    return len(windows), sum(facts.get("visible", True) for facts in windows)
