"""An open app: the runner's own session, fed one step at a time."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from e2eplan.base.errors import Blocked, Failure, UsageError
from e2eplan.base.source import Position
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.compare import shortened
from e2eplan.language.matchers import MATCHERS
from e2eplan.language.picks import Missing
from e2eplan.mcp_server import tools
from e2eplan.mcp_server.draft import Draft, Entry, read_steps
from e2eplan.mcp_server.portable import portable
from e2eplan.mcp_server.reply import Reply, paged
from e2eplan.plan.models import CASE_SECONDS
from e2eplan.plan.plans import Case
from e2eplan.report.text import as_json
from e2eplan.session.case_run import CaseRun
from e2eplan.session.machine import Machine
from e2eplan.session.performer import summarise
from e2eplan.session.results import why_not_run
from e2eplan.session.session import Session
from e2eplan.session.settings import Settings
from e2eplan.steps.base import DEFAULT_SECONDS, STEPS, Probe, Yields, verbs_in
from e2eplan.steps.waiting import bounded

_VALUE_CHARACTERS = 2000
_CAPTURE_SECONDS = 15


def _only_reads(step: Any) -> bool:
    kind = STEPS[verbs[0]] if isinstance(step, dict) and len(verbs := verbs_in(step)) == 1 else None
    return bool(kind and issubclass(kind, Probe) and not kind.self_evident and not step.keys() & {*MATCHERS, "save"})


class Recorder:
    def __init__(self, draft: Draft, scratch: Path, expect_quiet: Callable[[float], None], *, headed: bool) -> None:
        """`expect_quiet` is told how long the next piece of work may take."""
        self.draft = draft
        self.evidence = CaseEvidence(scratch / "evidence", draft.redactor)
        self.troubles: list[str] = []  # what the app or a fixture raised the alarm about
        self._expect_quiet = expect_quiet
        self._opened = False
        self._served_at: str | None = None  # a web folder's address, which differs from run to run
        settings, plan = Settings(headed=headed, trace=False), draft.case.plan
        earlier = [case for case in plan.cases[:-1] if plan.shared and not why_not_run(case, settings)]
        self.session = Session(Machine(scratch, settings), [*earlier, draft.case], self.evidence)
        self.run = self._run_of(draft.case)

    @property
    def app_exit(self) -> int | None:
        app = self.session.app
        return app.process.returncode if app and app.process else None

    def _run_of(self, case: Case) -> CaseRun:
        return CaseRun(self.session, case, self.evidence, self._progress)

    def _progress(self, _doing: str, _at: Position | None, seconds: float | None) -> None:
        self._expect_quiet((seconds or self._case_seconds()) + _CAPTURE_SECONDS)

    def _case_seconds(self) -> float:
        timeout = self.session.case.spec.timeout or self.session.plan.spec.timeout
        return timeout.resolve(self.session.scope) if timeout else CASE_SECONDS

    def _go_on_as(self, case: Case) -> None:
        """Each call lengthens the case, while the session and its saved names go on."""
        self.session.case, self.session.plan, self.run = case, case.plan, self._run_of(case)

    async def attempt(self, work: Coroutine[Any, Any, Any]) -> str | None:
        """Does the work. If it does not succeed, returns the runner's verdict and the cause."""
        alarm = self.session.alarm
        error = await self.run.guarded(work, self._case_seconds())
        if error and alarm.done():
            self.troubles.append(str(error).splitlines()[0])
        return await self._verdict(error) if error else None

    async def _verdict(self, error: Failure | Blocked) -> str:
        await self.run.conclude(error)
        return self._said(self.run)

    def _said(self, run: CaseRun) -> str:
        if (failure := run.result.failure) is None or run.result.verdict == "blocked":
            return f"{run.result.verdict}: {run.result.reason}"
        lines = [f"failed: {failure.message}", *failure.details]
        lines += [f"at: {failure.place.source.strip()}"] if failure.place else []
        lines += ["the app's last output:", *failure.log_tail] if failure.log_tail else []
        if self._opened and self.app_exit is not None:
            lines.append("The app has ended. Call `open` to start again.")
        return "\n  ".join(lines)

    async def alarm(self) -> str | None:
        """What went wrong in the app or a fixture while no step was running."""
        return await self.attempt(asyncio.sleep(0)) if self.session.alarm.done() else None

    async def open(self) -> Reply:
        session = self.session
        *earlier, case = session.cases
        for before in earlier:
            await (run := self._run_of(before)).run(None)
            if not run.leaves_session_usable:
                return Reply(f"blocked: {before.id}, earlier in the shared session, {self._said(run)}", is_error=True)
        session.enter(case, self.evidence)
        if failed := await self.attempt(self.run.join_session() if earlier else self.run.start_session()):
            return Reply(self._page([failed]), is_error=True)
        self._opened = True
        if session.app_spec and isinstance(session.app_spec.web, Path):
            self._served_at = urljoin(self.run.performer.context.page.url, "/")
        lines = [f"Open, in a new sandbox. workspace: {session.sandbox.workspace}"]
        lines += [f"The {len(earlier)} earlier cases of the shared session have run."] if earlier else []
        lines += [
            f"fixtures.{name}.url: {it.gives['url']}" for name, it in session.fixtures.items() if it.gives.get("url")
        ]
        return Reply("\n".join([*lines, *(f"note: {note}" for note in session.notes)]))

    async def do(self, call: tools.Do) -> Reply:
        steps = portable(read_steps(call.steps, "steps"), self.session.scope.shared)
        for step in (step for step in steps if not isinstance(step, dict)):
            example = f"`- {step}:`" if str(step) in STEPS else "`- click: save`"
            raise UsageError(
                f"a step is a mapping with one verb, such as {example}, not {shortened(as_json(step), 80)}"
            )
        for step in steps:
            if self._served_at and str(step.get("goto")).startswith(self._served_at):
                step["goto"] = step["goto"][len(self._served_at) - 1 :]
        reads = frozenset(index for index, step in enumerate(steps) if _only_reads(step))
        self._go_on_as(case := self.draft.extended([Entry(step) for step in steps], reads=reads))
        if early := await self.alarm():
            return self._not_tried(early)
        lines: list[str] = []
        for index, raw in enumerate(case.spec.how[-len(steps) :]):
            summary = summarise(raw, self.session.scope)
            if failed := await self.attempt(self.run.performer.phase_steps("how", [raw])):
                left = f", nor are the {len(steps) - index - 1} after it" if index + 1 < len(steps) else ""
                return Reply(self._page([*lines, summary, failed, f"This step is not recorded{left}."]), is_error=True)
            self.draft.entries += [] if index in reads else [Entry(steps[index])]
            lines.append(f"{'read' if index in reads else f'{len(self.draft.entries)}.'} {summary}{self._yielded(raw)}")
        if late := await self.attempt(self._settled()):
            return Reply(self._page([*lines, f"After that, {late}"]), is_error=True)
        return Reply(self._page(lines))

    async def _settled(self) -> None:
        if self.session.app:
            await bounded(self.session.app.settle(), DEFAULT_SECONDS, lambda: Failure("the app is frozen"))

    def _yielded(self, raw: Any) -> str:
        value = self.run.performer.value
        if not issubclass(STEPS[verbs_in(raw)[0]], Yields):
            return ""
        text = f"nothing: {value.why}" if isinstance(value, Missing) else as_json(self.draft.redactor.data(value))
        cure = f" ({len(text):,} characters; narrow it with `pick`)" if len(text) > _VALUE_CHARACTERS else ""
        return f" -> {shortened(text, _VALUE_CHARACTERS)}{cure}"

    def _not_tried(self, failure: str) -> Reply:
        return Reply(self._page([f"Before this call, {failure}", "The call itself was not tried."]), is_error=True)

    def _page(self, parts: list[str]) -> str:
        """The last part says how the call ended, so it is never cut off."""
        lines = self.draft.redactor.text("\n".join(parts)).split("\n")
        done = len(parts) - 3 if len(parts) > 3 else 0
        head = [paged(lines[:done], rest="`look` at `case`", widest=2 * _VALUE_CHARACTERS)] if done else []
        return "\n".join([*head, paged(lines[done:], rest="left out", widest=2 * _VALUE_CHARACTERS)])

    async def check(self, call: tools.Check) -> Reply:
        claim: dict[str, Any] = {"that": call.that}
        claim |= {"requirements": call.requirements} if call.requirements else {}
        claim["expect"] = read_steps(call.expect, "expect")
        entry = Entry(portable(claim, self.session.scope.shared), is_check=True)
        self._go_on_as(case := self.draft.extended([entry]))
        if early := await self.alarm():
            return self._not_tried(early)
        if failed := await self.attempt(self.run.performer.phase_steps("how", case.spec.how[-1:])):
            return Reply(self._page([failed, "This check is not recorded."]), is_error=True)
        self.draft.entries.append(entry)
        return Reply(f"{len(self.draft.entries)}. held: {call.that}")

    def save(self, call: tools.Save) -> tuple[Path, str]:
        path, text = self.draft.save(call, self.session.scope.shared, self.session.sandbox.root)
        return path, paged(self.draft.redactor.text(text).split("\n"), rest="they are in the file")

    async def close(self) -> Reply:
        self.session.notes.clear()
        self.run.result.verdict = "blocked"  # only a whole run may pass, and so let a fixture keep what it recorded
        await self.run.end_session()
        return Reply("\n".join(["Closed.", *(f"note: {note}" for note in self.session.notes)]))
