"""An open app: the runner's own session, fed one step at a time."""

import itertools
from pathlib import Path
from typing import Any

from e2eplan.base.errors import UsageError, about_app
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.compare import shortened
from e2eplan.language.matchers import MATCHERS
from e2eplan.language.picks import Missing
from e2eplan.mcp_server import tools
from e2eplan.mcp_server.reply import Reply, paged
from e2eplan.plan.plans import Case
from e2eplan.plan.states import making
from e2eplan.recording.draft import Draft, Entry, read_steps
from e2eplan.recording.portable import portable
from e2eplan.report.text import as_json
from e2eplan.run.readying import Readying
from e2eplan.session.context import RunContext
from e2eplan.session.hosted_app import HostedApp
from e2eplan.session.machine import Machine
from e2eplan.session.performer import Progress, summarise
from e2eplan.session.results import why_not_run
from e2eplan.session.session import Session
from e2eplan.session.settings import Settings
from e2eplan.steps.base import STEPS, Probe, Yields, kind_of_step, verbs_in

_VALUE_CHARACTERS = 2000


def ended_by_itself(hosted: HostedApp | None) -> bool:
    return bool(hosted and hosted.is_in_use and not hosted.is_running)


def _said(result: CaseResult) -> str:
    if (failure := result.failure) is None or result.verdict == "blocked":
        return f"{result.verdict}: {result.reason}"
    lines = [f"failed: {failure.message}", *failure.details]
    lines += [f"at: {failure.place.source.strip()}"] if failure.place else []
    lines += ["the app's last output:", *failure.log_tail] if failure.log_tail else []
    return "\n  ".join(lines)


def _only_reads(step: Any) -> bool:
    kind = kind_of_step(step)
    return bool(kind and issubclass(kind, Probe) and not kind.self_evident and not step.keys() & {*MATCHERS, "save"})


class Recorder:
    _session: Session

    def __init__(self, draft: Draft, scratch: Path, progress: Progress, *, headed: bool) -> None:
        self.draft = draft
        self.troubles: list[str] = []  # what an app or a fixture raised the alarm about
        self._evidence = CaseEvidence(scratch / "evidence", draft.redactor)
        self._settings, plan = Settings(headed=headed, trace=False), draft.case.plan
        self._earlier = [case for case in plan.cases[:-1] if plan.shared and not why_not_run(case, self._settings)]
        self._scratch, self._progress, self._machine = scratch, progress, Machine(scratch, self._settings)
        self._readying = Readying(
            self._settings, scratch, draft.redactor, lambda text, seconds: progress(text, None, seconds), scratch
        )

    def _new_session(self, cases: list[Case]) -> Session:
        state = self._folder_of(cases[0].state) if cases[0].state else None
        return Session(
            self._machine, self._settings, cases, self._progress, state=state, copies=self._readying.of(cases[0]).copies
        )

    def _folder_of(self, state: str) -> Path:
        return self._scratch / f"state-{list(self.draft.case.plan.states).index(state)}"

    async def _make_state(self, case: Case) -> str | None:
        """Makes the state that a case starts from, or says why not."""
        if case.state is None:
            return None
        if failed := await self._make_state(maker := making(case, case.state)):
            return failed
        session, folder = self._new_session([maker]), self._folder_of(case.state)
        ended = await session.open(maker, CaseEvidence(folder.with_suffix(".evidence"), self.draft.redactor))
        result = ended or await session.perform(maker.spec.how) or await session.keep(folder)
        await session.close()
        session.finish()
        return None if result.verdict == "passed" else f"blocked: the state `{case.state}` {_said(result)}"

    @property
    def context(self) -> RunContext:
        return self._session.context

    async def _tried(self, case: Case, steps: list[Any] | None) -> str | None:
        """Performs steps of `case`, or with None settles. If that fails, returns the runner's verdict and the cause."""
        self._session.revise(case)
        alarm = self.context.around.alarm
        if not (result := await (self._session.settle() if steps is None else self._session.perform(steps))):
            return None
        self.troubles += [about_app(alarm.result().app, str(alarm.result()).splitlines()[0])] if alarm.done() else []
        ended = any(map(ended_by_itself, self.context.apps)) and result.verdict != "blocked"
        return _said(result) + "\n  The app has ended. Call `open` to start again." * ended

    async def alarm(self) -> str | None:
        """What went wrong in an app or a fixture while no step was running."""
        return await self._tried(self.context.around.now.case, [])

    async def open(self) -> Reply:
        """If it fails, nothing is left open."""
        cases = [*self._earlier, self.draft.case]
        await self._readying.prepare((case, None) for case in (cases[0], cases[-1]))
        if (ready := self._readying.of(cases[0])).reason:
            details = ready.failure.details if ready.failure else []
            return Reply(text=self._page([f"blocked: {ready.reason}", *details]), is_error=True)
        self._session = self._new_session(cases)
        if unmade := await self._make_state(self.draft.case):
            return Reply(text=self._page([unmade]), is_error=True)
        if (reply := await self._open()).is_error:
            await self.close()
        return reply

    async def _open(self) -> Reply:
        session = self._session
        for case in self._earlier:
            result = (
                await session.open(case, self._evidence)
                or await session.perform(case.spec.how)
                or await session.judge()
            )
            if not session.usable:
                return Reply(text=f"blocked: {case.id}, earlier in the shared session, {_said(result)}", is_error=True)
        if failed := await session.open(self.draft.case, self._evidence):
            return Reply(text=self._page([_said(failed)]), is_error=True)
        context = self.context
        lines = [f"Open, in a new sandbox. workspace: {context.workspace}"]
        lines += [f"The {len(self._earlier)} earlier cases of the shared session have run."] if self._earlier else []
        lines += [
            f"fixtures.{name}.url: {it['url']}" for name, it in context.names["fixtures"].items() if it.get("url")
        ]
        return Reply(text="\n".join([*lines, *self._remarks()]))

    def _remarks(self) -> list[str]:
        now = self.context.around.now
        return [*(f"note: {note}" for note in now.result.notes), *(f"warning: {text}" for text in now.warnings)]

    async def do(self, call: tools.Do) -> Reply:
        steps = portable(read_steps(call.steps, "steps"), self.context.scope.shared)
        for step in (step for step in steps if not isinstance(step, dict)):
            example = f"`- {step}:`" if str(step) in STEPS else "`- click: save`"
            raise UsageError(
                f"a step is a mapping with one verb, such as {example}, not {shortened(as_json(step), 80)}"
            )
        for step, app in itertools.product(steps, self.context.apps.in_use):
            if app.served_at and str(step.get("goto")).startswith(f"{app.served_at}/"):
                step["goto"] = step["goto"].removeprefix(app.served_at)
        reads = frozenset(index for index, step in enumerate(steps) if _only_reads(step))
        case = self.draft.extended([Entry(step) for step in steps], reads=reads)
        if early := await self.alarm():
            return self._not_tried(early)
        lines: list[str] = []
        for index, raw in enumerate(case.spec.how[-len(steps) :]):
            summary = summarise(raw, self.context.scope)
            if failed := await self._tried(case, [raw]):
                left = f", nor are the {len(steps) - index - 1} after it" if index + 1 < len(steps) else ""
                return Reply(
                    text=self._page([*lines, summary, failed, f"This step is not recorded{left}."]), is_error=True
                )
            self.draft.entries += [] if index in reads else [Entry(steps[index])]
            lines.append(f"{'read' if index in reads else f'{len(self.draft.entries)}.'} {summary}{self._yielded(raw)}")
            lines += self._remarks()
        if late := await self._tried(case, None):
            return Reply(text=self._page([*lines, f"After that, {late}"]), is_error=True)
        return Reply(text=self._page(lines))

    def _yielded(self, raw: Any) -> str:
        value = self._session.value
        if not issubclass(STEPS[verbs_in(raw)[0]], Yields):
            return ""
        text = f"nothing: {value.why}" if isinstance(value, Missing) else as_json(self.draft.redactor.data(value))
        cure = f" ({len(text):,} characters; narrow it with `pick`)" if len(text) > _VALUE_CHARACTERS else ""
        return f" -> {shortened(text, _VALUE_CHARACTERS)}{cure}"

    def _not_tried(self, failure: str) -> Reply:
        return Reply(text=self._page([f"Before this call, {failure}", "The call itself was not tried."]), is_error=True)

    def _page(self, parts: list[str]) -> str:
        """The last part says how the call ended, so it is never cut off."""
        lines = self.draft.redactor.text("\n".join(parts)).split("\n")
        done = len(parts) - 3 if len(parts) > 3 else 0
        head = [paged(lines[:done], rest="`look` at `case`", widest=2 * _VALUE_CHARACTERS)] if done else []
        return "\n".join([*head, paged(lines[done:], rest="left out", widest=2 * _VALUE_CHARACTERS)])

    async def check(self, call: tools.Check) -> Reply:
        claim: dict[str, Any] = {"that": call.that}
        claim |= {"requirements": call.requirements} if call.requirements else {}
        claim |= {"app": call.app} if call.app else {}
        claim["expect"] = read_steps(call.expect, "expect")
        entry = Entry(portable(claim, self.context.scope.shared), is_check=True)
        case = self.draft.extended([entry])
        if early := await self.alarm():
            return self._not_tried(early)
        if failed := await self._tried(case, case.spec.how[-1:]):
            return Reply(text=self._page([failed, "This check is not recorded."]), is_error=True)
        self.draft.entries.append(entry)
        return Reply(text="\n".join([f"{len(self.draft.entries)}. held: {call.that}", *self._remarks()]))

    def save(self, call: tools.Save) -> Reply:
        words, around = call.model_dump(include={"id", "what", "why"}), self.context.around
        path, text = self.draft.save(words, call.plan, call.omit, around.scope.shared, around.sandbox.root)
        return Reply(
            text=paged(self.draft.redactor.text(text).split("\n"), rest="they are in the file"), saved=str(path)
        )

    async def close(self) -> Reply:
        before = self._remarks()
        await self._session.close()
        return Reply(text="\n".join(["Closed.", *(remark for remark in self._remarks() if remark not in before)]))
