"""A session's fixtures by name, and the session as each of them sees it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.plugin_calls import PluginCall
from e2eplan.base.python_code import PythonFunction
from e2eplan.base.readings import Reading, WiderView, gathered
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import resolve
from e2eplan.evidence.folders import reserve_file
from e2eplan.evidence.writer import file_name
from e2eplan.fixtures.base import FIXTURES, Fixture, FixtureSpec, Startable, Stub
from e2eplan.plan.secrets import credentials_of
from e2eplan.session.network import SessionNetwork
from e2eplan.session.shared import SessionParts
from e2eplan.session.stubs import DueStubs, FixtureRead

CallUserCode = Callable[..., Awaitable[Any]]


class _Host:
    def __init__(self, name: str, parts: SessionParts, call: CallUserCode, expect: Callable[[Stub], None]) -> None:
        self.name, self._call, self.expect, self._parts = name, call, expect, parts
        self.sandbox, self.scope, self.redactor = parts.sandbox, parts.scope, parts.now.evidence.redactor
        self.record, self.live = parts.settings.record, parts.settings.live
        self.normaliser, self.spawn, self.environment = parts.normaliser, parts.spawn, parts.environment
        self.changed = parts.changes.fire
        self._owner = f"`{name}` of {parts.now.case.key}"

    @property
    def case_id(self) -> str:
        return self._parts.now.case.id

    @property
    def last_case(self) -> bool:
        return self._parts.now.is_last

    @property
    def state(self) -> str | None:
        return self._parts.now.case.makes

    def reserve(self, path: Path) -> str | None:
        # No two fixtures record the same, so the owner stands for the content.
        return reserve_file(self._parts.now.evidence.folder, path, self._owner.encode(), self._owner)

    def write_if_passed(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None:
        self._parts.now.files.write_if_passed(path, write, note, at)

    def journal(self, summary: str, **entry: Any) -> None:
        self._parts.now.evidence.record(_journal(self.name), {"summary": summary, **entry})
        self._heard()
        self.changed()

    def _heard(self) -> None:
        self._parts.now.hear("fixture")
        self._parts.fixtures_work.happened("traffic", f"the traffic of fixture `{self.name}`")

    def busy(self, kind: str, what: str, seconds: float = 0.0) -> AbstractContextManager[None]:
        return self._parts.fixtures_work.during(kind, f"fixture `{self.name}`'s {what}", seconds)

    async def call(self, function: PythonFunction, **arguments: Any) -> Any:
        with self.busy("handler", "Python function"):
            return await self._call(function, **arguments)

    def only_input_since(self, moment: float) -> str | None:
        *earlier, (step, span) = self._parts.latest_actions or [("", None)]
        is_alone = span and span.began < moment and all(step != other for other, _ in earlier)
        return step if is_alone and step.startswith(("click", "press")) else None

    def plan_is_sending(self, text: str) -> bool:
        return any(text in it for it in self._parts.being_sent)

    def fail(self, failure: Failure) -> None:
        failure.cause = file_name(self.name), round(time.time(), 4)
        self._parts.fail(failure)

    def log(self, chunk: bytes) -> None:
        self._heard()
        self._parts.now.evidence.log(f"logs/{file_name(self.name)}.log", chunk)

    def note(self, text: str) -> None:
        self._parts.now.note(text)

    def warn(self, message: str) -> None:
        self._parts.now.warn(message)

    async def pass_gate(self, gate: str) -> None:
        with self._parts.fixtures_work.during("gate", f"the gate `{gate}`"):
            await self._parts.gates[gate].wait()


def _journal(name: str) -> str:
    return f"fixtures/{file_name(name)}.jsonl"


def _lengths(view: dict[str, Any]) -> dict[str, int]:
    return {key: len(value) for key, value in view.items() if isinstance(value, list)}


def _since(lengths: dict[str, int], view: dict[str, Any]) -> dict[str, Any]:
    return {key: gathered(it[lengths.get(key, 0) :]) if isinstance(it, list) else it for key, it in view.items()}


class Fixtures:
    def __init__(self, parts: SessionParts, call: CallUserCode) -> None:
        self.running: dict[str, Fixture] = {}
        self.network: SessionNetwork | None = None
        self.stubs = DueStubs()
        self.read: set[FixtureRead] = set()  # those whose view was read since a claim began
        self._declared: list[Stub] = []  # by the fixture that is starting, or being extended
        self._parts = parts
        self._call = call
        self._lengths_before: dict[str, tuple[dict[str, int], dict[str, int]]] = {}  # of the view and the aside

    def _spec(self, raw: Map) -> FixtureSpec:
        ((kind, body),) = raw.items()
        for credential in credentials_of(raw, self._parts.scope):  # it may come from an earlier fixture or step
            self._parts.now.evidence.redactor.add(credential)
        spec: FixtureSpec = resolve(FIXTURES[kind], Map(raw.at) if body is None else body, raw.at, self._parts.scope)
        return spec

    async def start(self, written: dict[str, Map]) -> None:
        for name, raw in written.items():
            self._parts.now.evidence.touch(_journal(name))
            self._declared.clear()
            host: Any = _Host(name, self._parts, self._call, self._declared.append)
            try:
                start = PluginCall(f"the fixture `{name}`", spec := self._spec(raw), "start")
                self.running[name] = await start.awaited(Fixture, host)
                if self.network:
                    self.network.add(name, spec, self.running[name])
            except Failure as failure:
                failure.at = failure.at or raw.at
                raise
            self._parts.scope.shared["fixtures"][name] = self.running[name].gives
            self._expect_declared(name)

    def _expect_declared(self, name: str) -> None:
        case = self._parts.now.case
        of_plan = case.plan.project.config.fixtures | case.plan.spec.fixtures
        if case.plan.shared or name not in case.spec.fixtures:
            self.stubs.add_of_plan(name, self._declared)
        else:
            self.stubs.add_of_case(name, self._declared, of_plan.get(name))

    def remember(self) -> None:
        for fixture in self.running.values():
            fixture.remember()

    def forget(self) -> None:
        """For each case of a reused app but the first."""
        self.stubs = DueStubs()
        for name, fixture in self.running.items():
            self._parts.now.evidence.touch(_journal(name))
            self._declared.clear()
            PluginCall(f"the fixture `{name}`", fixture, "forget").plain(object)
            self._expect_declared(name)

    def begin_case(self) -> None:
        """For each case of a shared session but the first."""
        self.stubs.begin_case()
        for name, fixture in self.running.items():
            self._parts.now.evidence.touch(_journal(name))
            view = {} if type(fixture).view is Fixture.view else self._view(name)
            self._lengths_before[name] = (_lengths(view), _lengths(fixture.aside()))

    def _view(self, name: str) -> dict[str, Any]:
        return PluginCall(f"the fixture `{name}`", self.running[name], "view").plain(dict)

    def extend(self, written: dict[str, Map]) -> None:
        for name, raw in written.items():
            self._declared.clear()
            self.running[name].extend(self._spec(raw))
            self.stubs.add_of_case(name, self._declared)

    def reading(self, name: str, *, since_case: bool, denied: tuple[str, ...] = ()) -> Reading:
        if name not in self.running:
            raise Failure(unknown("fixture", name, self.running))
        self.read.add((name, denied))
        before, fixture = self._lengths_before.get(name, ({}, {})) if since_case else ({}, {}), self.running[name]
        view, aside = _since(before[0], self._view(name)), _since(before[1], fixture.aside())
        if not any(entries.value for entries in aside.values()):
            return gathered(view)
        return gathered(view).with_views([WiderView(gathered(view | aside), *fixture.aside_words)])

    async def catch_up(self, name: str) -> str | None:
        """Says why the fixture's view may lack something, if it may."""
        if (running := self.running.get(name)) is None:
            return None
        await running.catch_up()
        return running.gap

    async def set_offline(self, offline: bool, app: str | None) -> None:
        assert self.network
        await self.network.set_offline(offline, app)

    @property
    def startable(self) -> dict[str, Startable]:
        return {name: fixture.startable_part for name, fixture in self.running.items() if fixture.startable_part}

    def unanswered(self) -> Iterator[str]:
        for name, fixture in self.running.items():
            yield from (f"fixture `{name}` has not answered {request}" for request in fixture.unanswered())

    async def check_case(self) -> None:
        for fixture in self.running.values():
            await fixture.catch_up()
            fixture.check_case()
        self.stubs.check(last=self._parts.now.is_last)

    async def stop(self, *, passed: bool) -> Failure | None:
        """Ends them all, whatever goes wrong on the way, and returns the first thing that did."""
        first = None
        for name, fixture in reversed(self.running.items()):
            try:
                stop = PluginCall(f"the fixture `{name}`", fixture, "stop")
                await asyncio.wait_for(stop.awaited(object, passed=passed and not first), 10)
            except Failure as failure:
                first = first or failure
            except Exception as error:
                first = first or Failure(f"the fixture `{name}` did not stop: {error!r}")
        return first
