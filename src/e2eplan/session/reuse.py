"""A session that is handed on from case to case, and what a case may leave that ends the sharing."""

import asyncio
from contextlib import suppress

from e2eplan.apps.core.work import Question
from e2eplan.base.errors import Blocked, Failure
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.walk import steps_in, steps_of
from e2eplan.session.left_work import LeftWork
from e2eplan.session.session import CODE_SECONDS, TEARDOWN_SECONDS, Session
from e2eplan.session.settings import INTERRUPTED


class ReusedSession(Session):
    _is_prepared_for_one = False
    _windows = _showing = 0  # as `setup` left them
    _left: LeftWork | None = None  # by the case before

    @property
    def is_unharmed(self) -> bool:
        """Whether nothing has gone wrong in it since it was handed on."""
        return not self._parts.alarm.done() and all(hosted.is_running for hosted in self._apps.in_use)

    async def withdraw_a_swayed_verdict(self) -> str | None:
        """If an earlier case's late work may have decided it. Says why, and the case must then run in a fresh app."""
        state = self._parts.now
        if not (self._left and (work := await self._left.doubt(state))):
            return None
        why = f"it was run again in a fresh app, as an earlier case had left work that ended during it: {work}"
        why += f"; it had failed with: {state.result.failure.message}" if state.result.failure else ""
        state.decide("blocked", INTERRUPTED)
        return why

    async def hand_on(self) -> bool:
        """Runs `teardown`, and then does as `close` does, unless another case can follow. Says whether one can."""
        state, alarm = self._parts.now, self._parts.take_alarm()
        await self._end_the_case()
        if state.result.verdict == "passed":
            self._start_clock(TEARDOWN_SECONDS)
            if not (why := alarm or await self._guarded(self._clear_the_way())):
                await self._keep_the_last_evidence()
                self.after.append(state.case)
                return True
            state.note(f"the next case gets a fresh app, as {str(why).splitlines()[0]}")
        await self.close()
        return False

    async def _start(self, case: Case) -> None:
        if not self.after:
            return await super()._start(case)
        self._performer.begin("forgetting the case before", case.plan.spec.at("session"))
        await asyncio.gather(*(hosted.forget() for hosted in self._apps))
        self._fixtures.forget()
        self._owe_the_teardown()
        return await self._set_up()

    async def _launch(self) -> None:
        """Notes what each later case goes back to."""
        parts = self._parts
        parts.remember()
        self._fixtures.remember()
        is_armed = any(answers for hosted in self._apps for answers in hosted.answers.values())
        self._is_prepared_for_one = is_armed or any(gate.is_set() for gate in parts.gates.values())
        await super()._launch()
        if parts.code:
            self._performer.begin("taking the code coverage", None, CODE_SECONDS)
            await parts.code.remember()

    async def _set_up_the_plan(self) -> None:
        await super()._set_up_the_plan()
        with suppress(Failure):  # a window is opening, and the case's own steps will wait for it
            self._windows, self._showing = await self._count_windows()
        if self._left:
            await self._left.follow()

    async def _clear_the_way(self) -> None:
        """Raises Blocked if the case has left an obstacle. What it has set off must not arrive in the next one."""
        self._performer.begin("getting the app ready for the next case", None)
        await asyncio.gather(*(process.stop() for process in self._parts.commands))
        if self._parts.now.case.plan.spec.teardown:
            await self._come_to_rest()
            await self._settle()
        if why := await self._obstacle():
            raise Blocked(why)
        await asyncio.gather(*(window.clock.put_back() for window in self._apps.windows if window.clock))
        self._left = LeftWork(self._rest, self._apps, self._parts.sandbox.workspace)
        await self._left.note()

    async def _obstacle(self) -> str | None:
        """What the case has left that the next one could neither forget nor expect."""
        parts, case = self._parts, self._parts.now.case
        if self._is_prepared_for_one:
            return "`prepare` leaves an `answer` or a `release`, which serves only one case"
        if self._rest.was_given_up:
            return "the app has not come to rest"
        if parts.gateway and parts.gateway.rules and parts.gateway.rules.offline:
            return "the network is offline"
        own = list(steps_in([*case.spec.setup, *case.spec.how], case.plan.flows))
        if any("resize" in step for step in own):
            return "this one has resized the window"
        if any("media" in step for step in own):
            return "this one has changed the `media`"
        if any(hosted.terminal for hosted in self._apps) and _reads_a_log(case.plan):
            return "the `log` of a terminal would hold what this one has left on the screen"
        if held := next((it for it in parts.fixtures_work.report(Question(0)) if it.pending), None):
            return f"a reply is still waiting: {held.what}"
        if unanswered := next(self._fixtures.unanswered(), None):
            return unanswered
        for name, fixture in self._fixtures.running.items():
            if why := fixture.why_not_reusable():
                return f"the fixture `{name}` {why}"
        for hosted in self._apps:
            if why := await hosted.why_not_reusable():
                return f"{f'`{hosted.name}`' if hosted.name else 'the app'} {why}"
        windows, showing = await self._count_windows()
        if windows > self._windows or showing > self._showing:
            return "this one has left a window open"
        return "this one has left no window open" if self._showing and not showing else None

    async def _count_windows(self) -> tuple[int, int]:
        """All of them, and those that show."""
        listed = [facts for app in self._apps.windows if app.is_up for facts in await app.windows.listed()]
        windows = [facts for facts in listed if facts.get("kind", "window") == "window"]
        # Without the hooks, a window does not tell whether it is visible.
        return len(windows), sum(facts.get("visible", True) for facts in windows)


def _reads_a_log(plan: Plan) -> bool:
    return any("log" in step for case in plan.cases for step in steps_of(case, with_states=False))
