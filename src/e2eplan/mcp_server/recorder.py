"""An open app: the runner's own session, fed one step at a time."""

from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from e2eplan.apps.kinds import WebSpec
from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.compare import shortened
from e2eplan.language.matchers import MATCHERS
from e2eplan.language.picks import Missing
from e2eplan.mcp_server import tools
from e2eplan.mcp_server.reply import Reply, paged
from e2eplan.plan.plans import Case
from e2eplan.recording.draft import Draft, Entry, read_steps
from e2eplan.recording.portable import portable
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.session.machine import Machine
from e2eplan.session.performer import Progress, summarise
from e2eplan.session.results import why_not_run
from e2eplan.session.session import Session
from e2eplan.session.settings import Settings
from e2eplan.steps.base import STEPS, Probe, Yields, verbs_in

_VALUE_CHARACTERS = 2000


def exit_code(context: RunContext) -> int | None:
    return context.app.process.returncode if context.app and context.app.process else None


def _said(result: CaseResult) -> str:
    if (failure := result.failure) is None or result.verdict == "blocked":
        return f"{result.verdict}: {result.reason}"
    lines = [f"failed: {failure.message}", *failure.details]
    lines += [f"at: {failure.place.source.strip()}"] if failure.place else []
    lines += ["the app's last output:", *failure.log_tail] if failure.log_tail else []
    return "\n  ".join(lines)


def _only_reads(step: Any) -> bool:
    kind = STEPS[verbs[0]] if isinstance(step, dict) and len(verbs := verbs_in(step)) == 1 else None
    return bool(kind and issubclass(kind, Probe) and not kind.self_evident and not step.keys() & {*MATCHERS, "save"})


class Recorder:
    def __init__(self, draft: Draft, scratch: Path, progress: Progress, *, headed: bool) -> None:
        self.draft = draft
        self.troubles: list[str] = []  # what an app or a fixture raised the alarm about
        self._evidence = CaseEvidence(scratch / "evidence", draft.redactor)
        self._served_at: str | None = None  # a web folder's address, which differs from run to run
        settings, plan = Settings(headed=headed, trace=False), draft.case.plan
        self._earlier = [case for case in plan.cases[:-1] if plan.shared and not why_not_run(case, settings)]
        self._session = Session(Machine(scratch, settings), settings, [*self._earlier, draft.case], progress)

    @property
    def context(self) -> RunContext:
        return self._session.context

    async def _tried(self, case: Case, steps: list[Any] | None) -> str | None:
        """Performs steps of `case`, or with None settles. If that fails, returns the runner's verdict and the cause."""
        self._session.revise(case)
        alarm = self.context.around.alarm
        if not (result := await (self._session.settle() if steps is None else self._session.perform(steps))):
            return None
        self.troubles += [str(alarm.result()).splitlines()[0]] if alarm.done() else []
        ended = exit_code(self.context) is not None and result.verdict != "blocked"
        return _said(result) + "\n  The app has ended. Call `open` to start again." * ended

    async def alarm(self) -> str | None:
        """What went wrong in an app or a fixture while no step was running."""
        return await self._tried(self.context.around.now.case, [])

    async def open(self) -> Reply:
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
        if context.app and isinstance(context.app.spec, WebSpec) and isinstance(context.app.spec.web, Path):
            self._served_at = urljoin(context.page.url, "/")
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
        for step in steps:
            if self._served_at and str(step.get("goto")).startswith(self._served_at):
                step["goto"] = step["goto"][len(self._served_at) - 1 :]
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
