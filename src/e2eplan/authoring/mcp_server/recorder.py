"""The tools that try steps in the open app, record them and save them."""

import itertools
from pathlib import Path
from typing import Any

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import ToolReply, paged
from e2eplan.authoring.recording.draft import Draft, read_steps
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.live_case import LiveCase, ended_by_itself, only_reads, said
from e2eplan.authoring.recording.portable import portable
from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import CaseResult
from e2eplan.language.compare import shortened
from e2eplan.plan.plans import Case
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Progress, summarise
from e2eplan.steps.core.step import STEPS

_VALUE_CHARACTERS = 2000


class Recorder:
    def __init__(self, draft: Draft, scratch: Path, progress: Progress, *, headed: bool) -> None:
        self.draft = draft
        self.live = LiveCase(draft, scratch, progress, headed=headed)

    @property
    def context(self) -> RunContext:
        return self.live.context

    def _explained(self, result: CaseResult | None) -> str | None:
        if result is None:
            return None
        ended = any(map(ended_by_itself, self.context.apps)) and result.verdict != "blocked"
        return said(result) + "\n  The app has ended. Call `open` to start again." * ended

    async def _tried(self, case: Case, steps: list[Any] | None) -> str | None:
        return self._explained(await self.live.attempt(case, steps))

    async def alarm(self) -> str | None:
        return self._explained(await self.live.alarm())

    async def open(self) -> ToolReply:
        if failed := await self.live.open():
            return ToolReply(text=self._page([failed]), is_error=True)
        context, earlier = self.context, self.live.earlier
        lines = [f"Open, in a new sandbox. workspace: {context.workspace}"]
        lines += [f"The {len(earlier)} earlier cases of the shared session have run."] if earlier else []
        lines += [
            f"fixtures.{name}.url: {it['url']}" for name, it in context.names["fixtures"].items() if it.get("url")
        ]
        return ToolReply(text="\n".join([*lines, *self.live.remarks()]))

    async def do(self, call: tools.DoCall) -> ToolReply:
        steps = portable(read_steps(call.steps, "steps"), self.context.scope.shared)
        for step in (step for step in steps if not isinstance(step, dict)):
            example = f"`- {step}:`" if str(step) in STEPS else "`- click: save`"
            raise UsageError(
                f"a step is a mapping with one verb, such as {example}, not {shortened(as_json(step), 80)}"
            )
        for step, app in itertools.product(steps, self.context.apps.windows):
            if app.served_at and str(step.get("goto")).startswith(f"{app.served_at}/"):
                step["goto"] = step["goto"].removeprefix(app.served_at)
        reads = frozenset(index for index, step in enumerate(steps) if only_reads(step))
        case = self.draft.extended([Entry(step) for step in steps], reads=reads)
        if early := await self.alarm():
            return self._not_tried(early)
        lines: list[str] = []
        for index, raw in enumerate(case.spec.how[-len(steps) :]):
            summary = summarise(raw, self.context.scope)
            if failed := await self._tried(case, [raw]):
                left = f", nor are the {len(steps) - index - 1} after it" if index + 1 < len(steps) else ""
                return ToolReply(
                    text=self._page([*lines, summary, failed, f"This step is not recorded{left}."]), is_error=True
                )
            self.draft.entries += [] if index in reads else [Entry(steps[index])]
            lines.append(f"{'read' if index in reads else f'{len(self.draft.entries)}.'} {summary}{self._yielded(raw)}")
            lines += self.live.remarks()
        if late := await self._tried(case, None):
            return ToolReply(text=self._page([*lines, f"After that, {late}"]), is_error=True)
        return ToolReply(text=self._page(lines))

    def _yielded(self, raw: Any) -> str:
        if (text := self.live.yielded(raw)) is None:
            return ""
        cure = f" ({len(text):,} characters; narrow it with `pick`)" if len(text) > _VALUE_CHARACTERS else ""
        return f" -> {shortened(text, _VALUE_CHARACTERS)}{cure}"

    def _not_tried(self, failure: str) -> ToolReply:
        return ToolReply(
            text=self._page([f"Before this call, {failure}", "The call itself was not tried."]), is_error=True
        )

    def _page(self, parts: list[str]) -> str:
        """The last part says how the call ended, so it is never cut off."""
        lines = self.draft.redactor.text("\n".join(parts)).split("\n")
        done = len(parts) - 3 if len(parts) > 3 else 0
        head = [paged(lines[:done], rest="`look` at `case`", widest=2 * _VALUE_CHARACTERS)] if done else []
        return "\n".join([*head, paged(lines[done:], rest="left out", widest=2 * _VALUE_CHARACTERS)])

    async def check(self, call: tools.CheckCall) -> ToolReply:
        claim: dict[str, Any] = {"that": call.that}
        claim |= {"requirements": call.requirements} if call.requirements else {}
        claim |= {"app": call.app} if call.app else {}
        claim["expect"] = read_steps(call.expect, "expect")
        entry = Entry(portable(claim, self.context.scope.shared), is_check=True)
        case = self.draft.extended([entry])
        if early := await self.alarm():
            return self._not_tried(early)
        if failed := await self._tried(case, case.spec.how[-1:]):
            return ToolReply(text=self._page([failed, "This check is not recorded."]), is_error=True)
        self.draft.entries.append(entry)
        return ToolReply(text="\n".join([f"{len(self.draft.entries)}. held: {call.that}", *self.live.remarks()]))

    def save(self, call: tools.SaveCall) -> ToolReply:
        words, around = call.model_dump(include={"id", "what", "why"}), self.context.parts
        path, text = self.draft.save(words, call.plan, call.omit, around.scope.shared, around.sandbox.root)
        return ToolReply(
            text=paged(self.draft.redactor.text(text).split("\n"), rest="they are in the file"), saved=str(path)
        )

    async def close(self) -> ToolReply:
        before = self.live.remarks()
        await self.live.close()
        return ToolReply(
            text="\n".join(["Closed.", *(remark for remark in self.live.remarks() if remark not in before)])
        )
