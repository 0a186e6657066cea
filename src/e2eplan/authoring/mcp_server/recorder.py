"""The tools that try steps in the open app, record them and save them."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.changes import AppChanges
from e2eplan.authoring.mcp_server.reply import ToolReply, paged
from e2eplan.authoring.mcp_server.saving import save
from e2eplan.authoring.mcp_server.turns import replace_turns
from e2eplan.authoring.mcp_server.views import in_time
from e2eplan.authoring.recording.draft import Draft, read_steps
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.live_case import LiveCase, ended_by_itself, only_reads, said
from e2eplan.authoring.recording.portable import portable
from e2eplan.base.errors import Failure, UsageError
from e2eplan.base.source import Plain
from e2eplan.evidence.records import CaseResult
from e2eplan.language.compare import shortened
from e2eplan.plan.plans import Case
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.session.performer import Progress, summarise
from e2eplan.steps.core.step import STEPS, Action, Probe, kind_of_step
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.engine.resting import until_at_rest

_VALUE_CHARACTERS = 2000
_CHANGED_LATE = "This came after the last answer. A run would not wait for it, so probe for it if a step needs it."


def _acts(step: Any) -> bool:
    return issubclass(kind_of_step(step) or Probe, Action)


class Recorder:
    def __init__(self, draft: Draft, scratch: Path, progress: Progress, store: Path, *, headed: bool) -> None:
        self.draft = draft
        self.live = LiveCase(draft, scratch, progress, headed=headed, store=store / "states")
        self._store, self._changes = store, AppChanges()
        self._has_rested = False  # the app has finished some work since the last entry, which a run would not wait for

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
            return self._failed(failed)
        context, earlier = self.context, self.live.earlier
        lines = [f"Open, in a new sandbox. workspace: {context.workspace}"]
        lines += [f"The {len(earlier)} earlier cases of the shared session have run."] if earlier else []
        lines += [
            f"fixtures.{name}.url: {it['url']}" for name, it in context.names["fixtures"].items() if it.get("url")
        ]
        lines += [
            f"The app `{it.name}` {'is up' if it.app else 'waits for `start`'}." for it in context.apps if it.name
        ]
        await self._come_to_rest()
        lines += [*self.live.remarks(), *await self._changes.on_pages(context)]
        self._changes.in_journals(context)  # what a start brings is seldom of use, and `look` has it
        return ToolReply(text=paged(self.draft.redactor.text("\n".join(lines)).split("\n"), rest="`look` at the page"))

    async def _come_to_rest(self) -> None:
        context = self.context
        with suppress(Failure):  # an app that has crashed raises the alarm
            if await in_time(context, context.rest.busy()):
                await in_time(context, until_at_rest(context, generous_limit(context)))
                self._has_rested = not context.rest.was_given_up

    async def _changed(self) -> list[str]:
        lines = [*await self._changes.on_pages(self.context), *self._changes.in_journals(self.context)]
        return ["\n".join(lines)] if lines else []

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
        if call.turns:
            replace_turns(call.turns, self.draft, self.context)
        if waiting := self._has_rested and next(filter(_acts, steps), None):
            waiting.setdefault("at_rest", Plain("true"))
        reads = frozenset(index for index, step in enumerate(steps) if only_reads(step))
        case = self.draft.extended([Entry(step) for step in steps], reads=reads)
        if early := await self.alarm():
            return self._not_tried(early)
        late_changes = await self._changes.on_pages(self.context)
        lines = ["\n".join([_CHANGED_LATE, *late_changes])] if late_changes else []
        for index, raw in enumerate(case.spec.how[-len(steps) :]):
            summary = summarise(raw, self.context.scope)
            if failed := await self._tried(case, [raw]):
                left = f", nor are the {len(steps) - index - 1} after it" if index + 1 < len(steps) else ""
                ending = "\n".join([f"This step is not recorded{left}.", *await self._changed()])
                return self._failed(*lines, summary, failed, ending)
            self._has_rested &= steps[index] is not waiting
            self.draft.entries += [] if index in reads else [Entry(steps[index])]
            lines.append(f"{'read' if index in reads else f'{len(self.draft.entries)}.'} {summary}{self._yielded(raw)}")
            lines += self.live.remarks()
        await self._come_to_rest()
        lines += [remark for remark in self.live.remarks() if remark not in lines]
        if late := await self._tried(case, None):
            return self._failed(*lines, f"After that, {late}")
        nothing = ["Nothing changed on the page, in the traffic or in the logs."] * any(map(_acts, steps))
        return ToolReply(text=self._page([*lines, *(await self._changed() or nothing)]))

    def _yielded(self, raw: Any) -> str:
        if (text := self.live.yielded(raw)) is None:
            return ""
        cure = f" ({len(text):,} characters; narrow it with `pick`)" if len(text) > _VALUE_CHARACTERS else ""
        return f" -> {shortened(text, _VALUE_CHARACTERS)}{cure}"

    def _failed(self, *parts: str) -> ToolReply:
        return ToolReply(text=self._page([*parts]), is_error=True)

    def _not_tried(self, failure: str) -> ToolReply:
        return self._failed(f"Before this call, {failure}", "The call itself was not tried.")

    def _page(self, parts: list[str]) -> str:
        """The last part says how the call ended, so it is never cut off."""
        pages = (self.draft.redactor.text("\n".join(it)).split("\n") for it in (parts[:-3], parts[-3:]) if it)
        return "\n".join(paged(lines, rest="`look` has more", widest=2 * _VALUE_CHARACTERS) for lines in pages)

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
            return self._failed(failed, "This check is not recorded.", *await self._changed())
        self.draft.entries.append(entry)
        self._has_rested = False  # a run judges the claim at rest
        lines = [f"{len(self.draft.entries)}. held: {call.that}", *self.live.remarks()]
        return ToolReply(text=self._page([*lines, *await self._changed()]))

    def save(self, call: tools.SaveCall) -> ToolReply:
        around = self.context.parts
        return save(call, self.draft, around.scope.shared["secrets"], around.sandbox.root, self._store)

    async def close(self) -> ToolReply:
        before = self.live.remarks()
        await self.live.close()
        return ToolReply(
            text="\n".join(["Closed.", *(remark for remark in self.live.remarks() if remark not in before)])
        )
