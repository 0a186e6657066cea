"""An open app: the runner's own session, fed one step at a time."""

from pathlib import Path
from typing import Any

from e2eplan.authoring.recording.draft import Draft
from e2eplan.base.errors import about_app
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.judgements import Missing
from e2eplan.plan.plans import Case
from e2eplan.plan.states import making
from e2eplan.report.text import as_json, last_in_lines
from e2eplan.run.build.readying import Readying
from e2eplan.run.core.kept_states import kept_state
from e2eplan.session.context import RunContext
from e2eplan.session.hosted_app import HostedApp
from e2eplan.session.machine import Machine
from e2eplan.session.performer import Progress
from e2eplan.session.results import why_not_run
from e2eplan.session.session import Session
from e2eplan.session.settings import Settings
from e2eplan.steps.core.step import Probe, Yields, kind_of_step


def ended_by_itself(hosted: HostedApp | None) -> bool:
    return bool(hosted and hosted.is_in_use and not hosted.is_running)


def said(result: CaseResult) -> str:
    if (failure := result.failure) is None or result.verdict == "blocked":
        return f"{result.verdict}: {result.reason}"
    lines = [f"failed: {failure.message}", *failure.details]
    lines += [f"at: {failure.place.source.strip()}"] if failure.place else []
    return "\n  ".join([*lines, *last_in_lines(failure)])


def only_reads(step: Any) -> bool:
    kind = kind_of_step(step)
    return bool(
        kind and issubclass(kind, Probe) and not kind.self_evident and not (kind.matchers_in(step) or "save" in step)
    )


class LiveCase:
    _session: Session

    def __init__(
        self, draft: Draft, scratch: Path, progress: Progress, *, headed: bool, store: Path | None = None
    ) -> None:
        """`store` is a folder in which saved states outlive it."""
        self._store, self._states = store or scratch, dict[str | None, Path]()
        self.troubles: list[str] = []  # what an app or a fixture raised the alarm about
        self.evidence = CaseEvidence(scratch / "evidence", draft.redactor)
        self.is_open = False
        self._case, self._redactor = draft.case, draft.redactor
        self._settings, plan = Settings(headed=headed, trace=False, is_open_ended=True), draft.case.plan
        before = plan.cases[: plan.cases.index(draft.case)] if plan.shared else []
        self.earlier = [case for case in before if not why_not_run(case, self._settings)]
        self._scratch, self._progress, self._machine = scratch, progress, Machine(scratch, self._settings)
        self._readying = Readying(
            self._settings, draft.redactor, lambda text, seconds: progress(text, None, seconds), scratch
        )

    @property
    def context(self) -> RunContext:
        return self._session.context

    def context_of(self, app: str | None) -> RunContext:
        """For one of several apps. With no name, it is the usual context."""
        return self.context.on_app(app, None) if app else self.context

    def yielded(self, step: Any, indent: int | None = None) -> str | None:
        """In words, the value of the step that was tried last. None if it is of a kind that has none."""
        kind, value = kind_of_step(step), self._session.value
        if not (kind and issubclass(kind, Yields)):
            return None
        return f"nothing: {value.why}" if isinstance(value, Missing) else as_json(self._redactor.data(value), indent)

    def _new_session(self, cases: list[Case]) -> Session:
        state = self._states.get(cases[0].state)
        return Session(
            self._machine, self._settings, cases, self._progress, state=state, copies=self._readying.of(cases[0]).copies
        )

    async def _make_state(self, case: Case) -> str | None:
        """Makes the state that a case starts from, or says why not."""
        if case.state is None:
            return None
        if failed := await self._make_state(maker := making(case, case.state)):
            return failed
        self._states[case.state], result = await kept_state(self._store, maker, self._make)
        return None if result.verdict == "passed" else f"blocked: the state `{case.state}` {said(result)}"

    async def _make(self, maker: Case, folder: Path) -> CaseResult:
        session = self._new_session([maker])
        ended = await session.open(maker, CaseEvidence(folder.with_suffix(".evidence"), self._redactor))
        _ = ended or await session.perform(maker.spec.how) or await session.keep(folder)
        await session.close()
        return session.finish()

    async def open(self) -> str | None:
        """If it fails, says why, and nothing is left open."""
        cases = [*self.earlier, self._case]
        await self._readying.prepare((case, None) for case in (cases[0], cases[-1]))
        if (ready := self._readying.of(cases[0])).reason:
            return "\n".join([f"blocked: {ready.reason}", *(ready.failure.details if ready.failure else ())])
        if unmade := await self._make_state(self._case):
            return unmade
        self._session = self._new_session(cases)
        if failed := await self._begin():
            await self._session.close()
        self.is_open = not failed
        return failed

    async def _begin(self) -> str | None:
        session = self._session
        for case in self.earlier:
            result = (
                await session.open(case, self.evidence)
                or await session.perform(case.spec.how)
                or await session.give_verdict()
            )
            if not session.usable:
                return f"blocked: {case.id}, earlier in the shared session, {said(result)}"
        failed = await session.open(self._case, self.evidence)
        return said(failed) if failed else None

    async def attempt(self, case: Case, steps: list[Any] | None) -> CaseResult | None:
        """Performs steps of `case`, or with None settles. If that fails, returns the runner's verdict and the cause."""
        self._session.revise(case)
        alarm = self.context.parts.alarm
        result = await (self._session.settle() if steps is None else self._session.perform(steps))
        if result and alarm.done():
            self.troubles.append(about_app(alarm.result().app, str(alarm.result()).splitlines()[0]))
        return result

    async def alarm(self) -> CaseResult | None:
        """What went wrong in an app or a fixture while no step was running."""
        return await self.attempt(self.context.parts.now.case, [])

    async def finish(self, without_claims: Case) -> CaseResult | None:
        """What fails a case after its last claim, such as a request that a fixture still waits for."""
        self._session.revise(without_claims)
        result = await self._session.give_verdict()
        return None if result.verdict == "passed" else result

    def remarks(self) -> list[str]:
        now = self.context.parts.now
        return [*(f"note: {note}" for note in now.result.notes), *(f"warning: {text}" for text in now.warnings)]

    async def close(self) -> None:
        if self.is_open:
            self.is_open = False
            await self._session.close()
