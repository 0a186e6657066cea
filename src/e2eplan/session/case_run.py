"""Runs one case in its session, and decides its verdict."""

import asyncio
import json
import time
import traceback
from collections.abc import Coroutine
from functools import partial
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.spec import show_duration
from e2eplan.evidence.records import CaseResult, FailureRecord
from e2eplan.evidence.writer import CaseEvidence, to_json
from e2eplan.language.picks import Missing
from e2eplan.plan.models import CASE_SECONDS
from e2eplan.plan.plans import Case
from e2eplan.session.fixture_host import SessionHost
from e2eplan.session.performer import Performer, Progress
from e2eplan.session.results import applies, blank_result, place_of, redacted
from e2eplan.session.session import DRIVER_LOST, Session
from e2eplan.session.user_code import still_running
from e2eplan.session.warning import strict_failure
from e2eplan.steps.base import DEFAULT_SECONDS
from e2eplan.steps.waiting import bounded, until
from e2eplan.system.sandbox import why_no_room

TEARDOWN_SECONDS = 30.0
_LATE_REQUEST_SECONDS = 2.0
_LOG_TAIL_LINES = 12


class CaseRun:
    def __init__(self, session: Session, case: Case, evidence: CaseEvidence, progress: Progress) -> None:
        self.session = session
        self.case = case
        self.evidence = evidence
        self.result = blank_result(case, session.settings)
        self.performer = Performer(session, self.result.claims, progress)
        self.known = case.spec.known if applies(case.spec.known, case, session.settings.vars) else None
        self._started = time.monotonic()
        self.concluded = False
        self._timed_out = False
        if self.known and self.known.claim:
            self.performer.tolerated = {
                i: None for i, claim in enumerate(case.spec.oracle) if claim.name == self.known.claim
            }

    @property
    def leaves_session_usable(self) -> bool:
        """A known claim that fails leaves every step run, so the next case finds what it expects."""
        return self.result.verdict == "passed" or (
            self.result.verdict == "known" and bool(self.known and self.known.claim)
        )

    async def guarded(self, work: Coroutine[Any, Any, Any], seconds: float) -> Failure | Blocked | None:
        """Does `work` until it ends, its time runs out, or the app or a fixture raises the alarm."""
        alarm, task = self.session.alarm, asyncio.create_task(work)
        try:
            await asyncio.wait([task, alarm], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            self._timed_out = not task.done() and not alarm.done()
        finally:
            task.cancel()
            await asyncio.wait([task], timeout=5)
        error = task.exception() if task.done() and not task.cancelled() else None
        if self._timed_out:
            return Failure(f"the case ran out of its {show_duration(seconds)}", [f"it was at: {self.performer.doing}"])
        if error and self.session.app:
            await asyncio.wait([alarm], timeout=0.2)  # a crash breaks a step a moment before it is known as one
        if alarm.done():
            self.session.alarm = asyncio.get_running_loop().create_future()
            return alarm.result()
        if error is None or isinstance(error, Failure | Blocked):
            return error
        self._log_error(error)
        return Failure(f"{type(error).__name__}: {error}".splitlines()[0], ["see logs/runner.log in the evidence"])

    def _log_error(self, error: BaseException) -> None:
        self.evidence.log("logs/runner.log", "".join(traceback.format_exception(error)).encode(errors="replace"))

    async def start_session(self) -> None:
        """Fixtures, `prepare`, the app and `setup`."""
        session, performer, plan = self.session, self.performer, self.case.plan.spec
        performer.begin("starting the fixtures", plan.at("fixtures"))
        await session.start_fixtures(partial(SessionHost, session))
        self._extend_fixtures()
        await performer.phase_steps("prepare", [*plan.prepare, *self.case.spec.prepare])
        if plan.app is not None:
            performer.begin("waiting for the app to start and show a window", plan.at("app"))
            with performer.journalled("start the app", plan.at("app")):
                await session.start_app()
        await performer.phase_steps("setup", plan.setup)
        if session.app:
            session.app.end_setup()

    def _extend_fixtures(self) -> None:
        for name, raw in self.case.spec.fixtures.items() if self.case.plan.shared else ():
            self.session.fixtures[name].extend(self.session.fixture_spec(raw))

    async def join_session(self) -> None:
        """For each case of a shared session but the first."""
        self._extend_fixtures()
        if self.session.app:
            await self.session.app.begin_case()

    async def _body(self, hollow_seconds: float | None) -> None:
        session, performer = self.session, self.performer
        if self.case is session.cases[0]:
            await self.start_session()
        else:
            await self.join_session()
        if hollow_seconds is not None:
            performer.hollow_until = time.monotonic() + hollow_seconds
            performer.tolerated = dict.fromkeys(range(len(self.result.claims)))
        await performer.phase_steps("how", self.case.spec.how)
        await performer.judge_the_rest()
        if hollow_seconds is None:
            await self.check_the_end()

    async def check_the_end(self) -> None:
        session = self.session
        self.performer.called_from = ()
        self.performer.begin(
            "checking that the app is alive and the fixtures are content", self.case.raw.value_at["id"]
        )
        if session.app:
            await bounded(session.app.settle(), DEFAULT_SECONDS, lambda: Failure("the app is frozen at the case's end"))

        async def fixtures_content() -> None:
            for fixture in session.fixtures.values():
                fixture.check_case()

        if not any(self.performer.tolerated.values()):
            await until(session.changes, fixtures_content, lambda: _LATE_REQUEST_SECONDS)
            if session.app:
                session.app.end_case(last=not self.case.plan.shared or self.case.id == self.case.plan.cases[-1].id)

    async def run(self, hollow_seconds: float | None) -> None:
        """Runs the case and captures the app's state."""
        error: Failure | Blocked | None
        try:
            self.session.enter(self.case, self.evidence)
            timeout = self.case.spec.timeout or self.case.plan.spec.timeout
            seconds = timeout.resolve(self.session.scope) if timeout else CASE_SECONDS
        except (Failure, Blocked) as early:
            error = early
        else:
            self.performer.progress("", None, seconds)
            error = await self.guarded(self._body(hollow_seconds), seconds)
        self.performer.hollow_until = None
        await self.conclude(error, hollow=hollow_seconds is not None)

    def _stuck(self) -> list[str]:
        """What a step that ran out of time may have been waiting for."""
        stopped = [f"{name} is stopped by a signal" for name in self.session.suspended()]
        owed = [
            f"fixture `{name}` has not answered {request}"
            for name, fixture in self.session.fixtures.items()
            for request in fixture.unanswered()
        ]
        return [*stopped[:5], *owed[:5], *still_running()[:5]]

    async def conclude(self, error: Failure | Blocked | None, *, hollow: bool = False) -> None:
        expected = next(((i, failure) for i, failure in self.performer.tolerated.items() if failure), None)
        if cause := why_no_room(self.session.sandbox.private) or (error and await self._broken_machine()):
            error = Blocked(cause)
        if not (error or hollow) and self.session.warnings and (self.session.settings.strict or self.case.plan.strict):
            error = strict_failure(list(self.session.warnings), next(iter(self.session.warnings.values())))
        self.result.verdict, self.result.reason, self.concluded = "passed", None, True
        if isinstance(error, Blocked):
            self.result.verdict, self.result.reason = "blocked", str(error)
        elif error:
            error.details += self._stuck()
            self._record(error, self.performer.claim)
            if self.known and not self.known.claim:
                self.result.verdict, self.result.reason = "known", self.known.reason
        elif self.known and not hollow:
            self._record_known(expected)
        if self.session.app:
            self.performer.begin("saving the evidence", None, 15)
            try:
                await self.session.app.capture(self.evidence, failed=self.result.failure is not None)
            except Exception as lost:  # the verdict stands, whatever state the app or the driver is in
                self._log_error(lost)
            if self.result.failure and (self.evidence.folder / "screenshots/failure.png").exists():
                self.result.failure.images["screen"] = "screenshots/failure.png"

    def _record_known(self, expected: tuple[int, Failure] | None) -> None:
        assert self.known
        if expected:
            self._record(expected[1], expected[0])
            self.result.verdict, self.result.reason = "known", self.known.reason
        else:
            message = f"the case passed, but `known` says that it fails: {self.known.reason}"
            self._record(Failure(message, ["if it is fixed, remove `known`"], self.case.spec.at("known")), None)

    async def _broken_machine(self) -> str | None:
        desktop, spec = self.session.desktop, self.session.app_spec
        if spec is None or spec.stdio:
            return None
        if desktop.display.died and not spec.web:
            await desktop.discard_ahead()
            return "Xvfb, the display, ended in mid-case"
        return DRIVER_LOST if await desktop.driver_is_dead() else None

    def _record(self, failure: Failure, claim: int | None) -> None:
        project, at = self.case.plan.project, failure.at or self.performer.at
        record = FailureRecord(message=failure.message, details=failure.details, time=time.time(), claim=claim)
        record.place = place_of(at, project) if at else None
        record.called_from = [place_of(caller, project) for caller in self.performer.called_from]
        if claim is not None:
            self.result.claims[claim].status = "failed"
            record.hint = self.result.claims[claim].hint
        if failure.compared and not isinstance(failure.compared[1], Missing):
            record.compared, (record.expected, record.actual) = True, map(self._storable, failure.compared)
        record.images = {
            name: self.evidence.save_image(f"screenshots/{name}", png) for name, png in failure.images.items()
        }
        if (app := self.session.app) and (not app.is_up or self._timed_out):
            record.log_tail = app.log_tail(_LOG_TAIL_LINES)
        self.result.verdict, self.result.failure = "failed", record
        self.result.reason = " ".join([failure.message + ":" * bool(failure.details), *failure.details[:2]])
        if claim is not None:
            self.result.reason = f"{self.result.claims[claim].that} ({self.result.reason})"

    def _storable(self, value: Any) -> Any:
        data = to_json(self.session.redactor.data(value))
        return json.loads(data) if len(data) < 2**18 else data[: 2**18].decode(errors="replace") + "…"

    async def end_session(self) -> None:
        performer = self.performer
        performer.claim, performer.called_from = None, ()
        self.session.alarm = asyncio.get_running_loop().create_future()
        if steps := self.case.plan.spec.teardown:
            performer.progress("", None, TEARDOWN_SECONDS)
            self._late(await self.guarded(performer.phase_steps("teardown", steps), TEARDOWN_SECONDS), "teardown")
        performer.begin("ending the session", None, 30)
        self._late(await self.session.stop(passed=self.result.verdict == "passed"), "ending the session")

    def _late(self, error: Failure | Blocked | None, when: str) -> None:
        if isinstance(error, Failure) and self.result.verdict == "passed":
            self._record(error, None)
        elif error:
            self.session.note(f"{when} failed too: {str(error).splitlines()[0]}")

    def finish(self) -> CaseResult:
        """The result, redacted. The case's evidence is closed."""
        session, result = self.session, self.result
        self.evidence.close()
        if (error := self.evidence.error) and result.verdict == "passed":
            result.verdict, result.reason = "blocked", f"its evidence could not be written: {error.strerror}"
        elif error:
            session.note(f"its evidence could not be written whole: {error.strerror}")
        result.seconds = round(time.monotonic() - self._started, 3)
        result.notes, result.warnings = session.notes, list(session.warnings)
        result.absent_targets = sorted(session.absent_targets)
        result.seen_targets = sorted(session.seen_targets)
        return redacted(result, session.redactor)
