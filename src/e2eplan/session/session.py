"""The one way to run steps against apps: open, perform, give the verdict, close."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from e2eplan.app_code.mutation import Mutation
from e2eplan.base.errors import Blocked, Crash, Failure, Skipped, about_app
from e2eplan.base.patience import stretched
from e2eplan.base.source import Position
from e2eplan.base.spec import show_duration
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import CaseEvidence, capped
from e2eplan.fixtures.base import Startable
from e2eplan.plan.models import CASE_SECONDS
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import fixtures_of, uses_the_app
from e2eplan.session.apps import SessionApps
from e2eplan.session.case_state import CaseState
from e2eplan.session.context import RunContext
from e2eplan.session.fixtures import Fixtures
from e2eplan.session.last_words import add_last_words
from e2eplan.session.machine import Machine
from e2eplan.session.network import SessionNetwork, needs_of
from e2eplan.session.owed_teardown import OwedTeardown
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.rest import Rest
from e2eplan.session.settings import Settings
from e2eplan.session.shared import SessionParts
from e2eplan.session.state_files import StateFiles, quit_each, start_again
from e2eplan.session.verdict import OutOfTime, conclude, log_error
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.core.waiting import until
from e2eplan.steps.engine.resting import until_at_rest
from e2eplan.system.sandbox import Sandbox
from e2eplan.system.user_code import call_user_function

TEARDOWN_SECONDS = 30.0
_LATE_REQUEST_SECONDS = 2.0
CODE_SECONDS = 60.0

Work = Coroutine[Any, Any, None]


class Session:
    """One sandbox with its fixtures and apps: the life of a fresh case, or of the cases that share them.

    `open`, `perform` and `settle` return None if all went well, and otherwise the case's result, which says why not.
    """

    _performer: Performer

    def __init__(
        self,
        machine: Machine,
        settings: Settings,
        cases: list[Case],
        progress: Progress,
        *,
        fault: Path | None = None,
        state: Path | None = None,
        mutation: Mutation | None = None,
        copies: Mapping[str, str],
        owed: OwedTeardown | None = None,
    ) -> None:
        """`fault` is a patch for the app, and `state` a folder that an earlier session has filled in `keep`.

        `copies` has, by an app's name, the path that takes the place of its own. With `owed`, the session gets
        the sandbox of a killed worker, for `take_over`.
        """
        self._machine, self._cases, self._tell, self._fault = machine, cases, progress, fault
        self._copies, self._owed = copies, owed
        self.after: list[Case] = []  # the cases that have handed it on, if it is a `ReusedSession`
        left = Path(owed.record.sandbox) if owed else None
        sandbox = Sandbox(left.parent, left.name) if left else machine.take_sandbox()
        self._parts = SessionParts(sandbox, settings, cases[0].plan, mutation)
        self._files = StateFiles(self._parts, state)
        self._fixtures = Fixtures(
            self._parts, lambda function, **named: call_user_function(function, self.context, named)
        )
        self._apps = SessionApps(copies)
        self._rest = Rest(self._parts, self._apps, self._fixtures)
        self._is_set_up = self._is_torn_down = False
        self._ended_early: list[str | None] | None = None  # the apps and fixtures that ended before `teardown`
        self._kept: Path | None = None
        self._seconds, self._deadline = CASE_SECONDS, 0.0

    @property
    def context(self) -> RunContext:
        """For reading the session as a step does."""
        return RunContext(self._parts, self._fixtures, self._apps, self._rest, self._parts.scope, self._performer)

    @property
    def value(self) -> Any:
        """What the last step yielded."""
        return self._performer.value

    @property
    def usable(self) -> bool:
        """Whether the next case would find what it expects. A known claim that fails leaves every step run."""
        return self._is_green and (self._is_set_up or self._parts.now.result.verdict != "skipped")

    @property
    def _is_green(self) -> bool:
        """A known claim excuses nothing but itself."""
        verdict, known = self._parts.now.result.verdict, self._parts.now.known
        return verdict in ("passed", "skipped") or (verdict == "known" and bool(known and known.claim))

    @property
    def saved(self) -> dict[str, Any]:
        """What steps have saved, redacted."""
        values: dict[str, Any] = capped(self._parts.now.evidence.redactor.data(self._parts.saved))
        return values

    async def open(
        self, case: Case, evidence: CaseEvidence, performer: Callable[..., Performer] = Performer
    ) -> CaseResult | None:
        """Begins a case. For the first, that is the fixtures, `prepare`, the apps and `setup`."""
        if self.after:
            self._parts.forget()
        try:
            self._enter(case, evidence, performer)
        except (Failure, Blocked) as early:
            return await conclude(self.context, self._performer, early)
        return await self._attempt(self._join() if case in self._cases[1:] else self._start(case))

    def revise(self, case: Case) -> None:
        """Goes on as `case`, a new version of the running one, with a new time limit. For writing a case live."""
        self._performer.passing.stop()
        self._begin(CaseState(case, self._parts.now.evidence, self._parts.settings), Performer)
        self._parts.now = self._performer.state  # its names and gates stay
        self._start_clock()

    async def perform(self, steps: list[Any]) -> CaseResult | None:
        return await self._attempt(self._phase("how", steps))

    async def settle(self) -> CaseResult | None:
        """Waits until each app has shown that it is alive, and all that it reported before has arrived."""
        return await self._attempt(self._settle())

    async def give_verdict(self) -> CaseResult:
        """Judges the claims that are left, and gives the verdict. Only this can make it `passed`."""
        return await self._attempt(self._check_the_end()) or await conclude(self.context, self._performer, None)

    async def keep(self, folder: Path) -> CaseResult:
        """In place of `give_verdict`, for the making of a state: ends the apps, and copies what they leave."""
        return await self._attempt(self._keep(folder)) or await conclude(self.context, self._performer, None)

    async def take_over(self, evidence: CaseEvidence) -> None:
        """In place of `open`: gets ready for the teardown that a killed worker owed, which `close` then runs."""
        assert self._owed
        self._ended_early = self._owed.record.apps_up
        try:
            self._enter(self._cases[0], evidence, Performer)
        except (Failure, Blocked) as error:
            self._remark(error)
        self._parts.scope.shared.update(self._owed.record.value_of("saved"))
        self._remark(await self._guarded(self._start_fixtures()))

    async def close(self) -> None:
        """Runs `teardown`, and ends everything. What goes wrong here still fails a case that had passed."""
        parts, state = self._parts, self._parts.now
        await self._end_the_case()
        self._performer.begin("ending the session", None, CODE_SECONDS if parts.code else 30)
        passed = state.result.verdict == "passed"
        async with parts.ending_a_part():
            await asyncio.gather(*(hosted.end(passed=passed) for hosted in self._apps))
            self._late(await self._fixtures.stop(passed=passed), "ending the session")
            if parts.gateway:
                await parts.gateway.stop()
            await asyncio.gather(*(process.stop() for process in parts.processes))
        if state.case not in self.after:
            await self._keep_the_last_evidence()
        if parts.code:
            parts.code.close()
        if not parts.settings.keep:  # a case that did not pass may have filled the disk, and the next one needs room
            await self._machine.remove(parts.sandbox, wait=not passed)

    async def _end_the_case(self) -> None:
        state, is_due, self._is_torn_down = self._parts.now, not self._is_torn_down, True
        self._performer.passing.stop()
        self._parts.take_alarm()
        if is_due and state.case.plan.spec.teardown:
            failed_before = state.result.failure
            await self._tear_down()
            if state.result.failure and state.result.failure is not failed_before:
                await add_last_words(state.result.failure, self._apps)
            if self._is_green:
                self._late(state.strict_failure(), "teardown")
        if owed := self._owed:
            self._owed = None
            owed.end()

    async def _keep_the_last_evidence(self) -> None:
        parts = self._parts
        await self.note_code()
        if parts.loaded:
            parts.loaded.save(parts.now.evidence)
        for hosted in self._apps:
            hosted.copy_logs()
        if parts.settings.keep:
            parts.now.note(f"the sandbox is kept at {parts.sandbox.root}")

    async def note_code(self) -> None:
        """Adds to the running case's evidence what of the app's code the session has run. `close` does so too."""
        if self._parts.code:
            self._performer.begin("taking the code coverage", None, CODE_SECONDS)
            await self._parts.code.save(self._parts.now.evidence, self._kept)

    def finish(self, *, fails_on_lint: bool = False) -> CaseResult:
        """The running case's last result. Its evidence is closed, and if it passed, its pending files are written."""
        return self._parts.now.finish(fails_on_lint=fails_on_lint)

    def _progress(self, doing: str, at: Position | None, seconds: float | None) -> None:
        """Before anything begins, the record of the teardown has all that was saved so far."""
        if self._owed:
            up = [hosted.name for hosted in self._apps.in_use]
            to_start = [name for name in self._ended_early or () if name not in self._fixtures.running]
            self._owed.update(self._parts, up or to_start)
        self._tell(doing, at, seconds)

    def _begin(self, state: CaseState, performer: Callable[..., Performer]) -> None:
        self._performer = performer(state, self._parts.settings, self._progress)

    def _enter(self, case: Case, evidence: CaseEvidence, performer: Callable[..., Performer]) -> None:
        self._begin(state := CaseState(case, evidence, self._parts.settings, self.after), performer)
        self._parts.enter(state)
        self._start_clock()

    def _start_clock(self, seconds: float | None = None) -> None:
        case = self._parts.now.case
        timeout = case.spec.timeout or case.plan.spec.timeout
        self._seconds = stretched(seconds or (timeout.resolve(self._parts.scope) if timeout else CASE_SECONDS))
        self._seconds += 0 if seconds else self._performer.extra_seconds
        self._deadline = time.monotonic() + self._seconds
        self._progress("", None, self._seconds)

    async def _start(self, case: Case) -> None:
        parts = self._parts
        if case.plan.prepares:
            await self._machine.desktop.discard_ahead()  # it was launched for another plan
        if inbox := parts.settings.code_inbox:
            from e2eplan.apps.instrument.code_coverage.collector import Collector

            parts.code = Collector(parts.sandbox, parts.now.evidence, Path(inbox), self._files.start_from)
        self._owe_the_teardown()
        await self._prepare(case)
        await self._launch()
        await self._set_up()

    async def _launch(self) -> None:
        performer = self._performer
        starting = [hosted for hosted in self._apps if hosted.planned.starts]
        for hosted in starting:
            performer.begin(about_app(hosted.name, "waiting for the app to start and show a window"), hosted.planned.at)
            with performer.journalled("start the app", hosted.planned.at) as entry:
                entry |= {"app": hosted.name} if hosted.name else {}
                with self._parts.changes.lull_if_slow() if hosted is starting[-1] else nullcontext():
                    await performer.in_time(hosted.start(), self._rest)
        for window in self._apps.windows:
            if window.clock:
                window.clock.remember()

    def _owe_the_teardown(self) -> None:
        parts, case, self._is_torn_down = self._parts, self._parts.now.case, False
        if case.plan.spec.teardown:
            self._owed = OwedTeardown.begin(self._machine.scratch, parts, case, self._copies, self._files.start_from)

    async def _set_up(self) -> None:
        await self._set_up_the_plan()
        self._is_set_up = True
        await self._phase("setup", self._parts.now.case.spec.setup)

    async def _set_up_the_plan(self) -> None:
        case = self._parts.now.case
        await self._phase("setup", [] if case.makes else case.plan.spec.setup)
        for hosted in self._apps.in_use:
            hosted.answers.keep_for_the_session()

    async def _start_fixtures(self) -> None:
        parts, case = self._parts, self._cases[0]
        self._performer.begin("starting the fixtures", case.plan.spec.at("fixtures"))
        self._files.learn_tokens()
        self._apps.host(parts, self._machine.desktop, self._fault)
        fixtures = fixtures_of(self._cases, [[it.keys, it.planned.additions] for it in self._apps])
        needs = needs_of(self._cases, fixtures)
        if any(needs := needs._replace(loopback=needs.loopback or (parts.settings.is_open_ended and not case.makes))):
            self._fixtures.network = SessionNetwork(parts, self._machine.take_gateway(needs))
        await self._fixtures.start(fixtures)
        self._apps.tap(self._fixtures.running.values())
        self._fixtures.extend(case.spec.fixtures if case.plan.shared else {})

    async def _prepare(self, case: Case) -> None:
        """The plan's `prepare`, the state over that, and the case's `prepare`.

        A fixture's program reads its files when it starts, so it does not run while the state is laid.
        """
        steps, paused = case.plan.spec.prepare, list[str | None]()
        if case.state and not steps:
            await self._lay_state(case)
        await self._start_fixtures()
        await self._phase("prepare", steps)
        if case.makes and steps:
            await self._files.note_prepared()
        if case.state and steps:
            paused = await quit_each(self.context, reversed(self._fixtures.startable), or_kill=True)
            await self._lay_state(case)
        await self._files.correct_addresses()
        await start_again(self.context, reversed(paused))
        await self._phase("prepare", case.spec.prepare)

    async def _lay_state(self, case: Case) -> None:
        self._performer.begin(copying := f"copy the state `{case.state}`", None)
        with self._performer.journalled(copying, None):
            await self._files.lay()

    async def _tear_down(self) -> None:
        """After the making of a state or a kill, a step may miss what `setup` or a case does. So each is tried."""
        case, owed = self._parts.now.case, self._owed
        steps = case.plan.spec.teardown[owed.record.done if owed else 0 :]
        tries_each = bool(case.makes) or self._ended_early is not None
        if ended := self._ended_early:
            apps = [hosted.name for hosted in self._apps] if uses_the_app(steps, case.plan.flows) else []
            needed = [name for name in (*self._fixtures.startable, *apps) if name in ended]
            self._start_clock()
            self._performer.begin("starting what the teardown needs", None)
            self._remark(await self._guarded(start_again(self.context, needed)))
        self._start_clock(TEARDOWN_SECONDS)
        given_up = None  # the file whose steps are over; those of `e2e.yaml` still follow the plan's
        for step in steps:
            error = None if step.at.source is given_up else await self._guarded(self._phase("teardown", [step]))
            if owed:
                owed.record.done += 1
            self._remark(error) if tries_each else self._late(error, "teardown")
            if isinstance(error, OutOfTime):
                break
            if error and (not tries_each or isinstance(error, Skipped)):
                given_up = step.at.source

    def _remark(self, error: Failure | Blocked | None) -> None:
        if error and not isinstance(error, Skipped):
            state, at = self._parts.now, error.at if isinstance(error, Failure) else None
            when = f" after the making of `{state.case.makes}`" if state.case.makes else ""
            cause = ": ".join(line.strip() for line in str(error).splitlines()[:2])
            state.warn(f"teardown failed{when}: {about_app(error.app, cause)}", at)

    async def _join(self) -> None:
        self._fixtures.begin_case()
        self._fixtures.extend(self._parts.now.case.spec.fixtures)
        for window in self._apps.windows:
            await window.begin_case()
        await self._phase("setup", self._parts.now.case.spec.setup)

    async def _phase(self, phase: str, steps: list[Any]) -> None:
        self._performer.begin_phase(phase)
        await self.context.perform(steps)
        self._performer.begin_phase(phase)

    async def _settle(self) -> None:
        parts: list[Startable] = [*self._apps, *self._fixtures.startable.values()]
        for part in parts:
            await part.settle()

    async def _come_to_rest(self) -> None:
        if not self._rest.was_given_up:
            await until_at_rest(self.context, generous_limit(self.context))

    async def _keep(self, folder: Path) -> None:
        self._performer.begin("ending the apps, to keep the state", self._parts.now.case.raw.at)
        await self._come_to_rest()
        await self._settle()
        for hosted in self._apps.in_use:
            hosted.end_case(last=False)
        self._kept = folder
        parts = [*(hosted.name for hosted in self._apps), *reversed(self._fixtures.startable)]
        self._ended_early = await quit_each(self.context, parts)
        await self._files.save(folder)

    async def _check_the_end(self) -> None:
        performer, state = self._performer, self._parts.now
        await performer.check_remaining_claims(self.context)
        performer.begin("checking that the app is alive and the fixtures are content", state.case.raw.value_at["id"])
        await self._come_to_rest()
        await self._settle()
        if not (performer.tolerated or state.result.other_failures):
            await until(self._parts.changes, self._fixtures.check_case, lambda: stretched(_LATE_REQUEST_SECONDS))
            for hosted in self._apps:
                hosted.end_case(last=state.is_last)

    async def _attempt(self, work: Work) -> CaseResult | None:
        error = await self._guarded(work)
        return await conclude(self.context, self._performer, error) if error else None

    async def _guarded(self, work: Work) -> Failure | Blocked | None:
        """Does `work` until it ends, the time runs out, or an app or a fixture raises the alarm."""
        alarm, task = self._parts.alarm, asyncio.create_task(work)
        try:
            left = self._deadline - time.monotonic()
            racing: list[asyncio.Future[Any]] = [task, alarm]
            in_time, _ = await asyncio.wait(racing, timeout=left, return_when=asyncio.FIRST_COMPLETED)
        finally:
            task.cancel()
            await asyncio.wait([task], timeout=5)
        error = task.exception() if task.done() and not task.cancelled() else None
        if task in in_time and task.cancelled():  # from within, and so before its end
            error = Failure("a step ended in a CancelledError", [f"it was at: {self._performer.doing}"])
        if not in_time:
            limit = show_duration(self._seconds)
            return OutOfTime(f"the case ran out of its {limit}", [f"it was at: {self._performer.doing}"])
        if error and self._apps.in_use:
            await asyncio.wait([alarm], timeout=0.2)  # a crash breaks a step a moment before it is known as one
        if alarm.done():
            if isinstance(raised := self._parts.take_alarm(), Failure) and raised.explain:
                raised.details += await raised.explain()
            return raised
        if error is None or isinstance(error, Failure | Blocked):
            return error
        log_error(self._parts.now.evidence, error)
        return Crash(f"{type(error).__name__}: {error}".splitlines()[0], ["see logs/runner.log in the evidence"])

    def _late(self, error: Failure | Blocked | None, when: str) -> None:
        state = self._parts.now
        if isinstance(error, Skipped):
            return
        if isinstance(error, Failure) and self._is_green:
            error.at = error.at or self._performer.at
            state.fail(error, None, self._performer.called_from)
        elif error and state.result.verdict == "passed":
            state.decide("blocked", f"{when}: {about_app(error.app, str(error))}")
        elif error:
            state.note(f"{when} failed too: {about_app(error.app, str(error).splitlines()[0])}")
