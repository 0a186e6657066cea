"""One sandbox with its fixtures and its app: the life of a fresh case, or of a shared session."""

import asyncio
import glob
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from e2eplan.apps.base import App, new_answers
from e2eplan.apps.faults import with_fault
from e2eplan.apps.kinds import new_app
from e2eplan.apps.spec import KINDS, AppSpec
from e2eplan.base.errors import Blocked, Failure, NotYet, Problem, unknown
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import Text, resolve, show_duration
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import CaseEvidence, file_name
from e2eplan.fixtures.base import FIXTURES, Fixture, FixtureSpec
from e2eplan.language.expressions import Scope
from e2eplan.language.normalise import Normaliser
from e2eplan.language.patterns import search
from e2eplan.lint.rules import is_silenced
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import fixtures_of
from e2eplan.session.machine import Machine
from e2eplan.session.warning import warning_text
from e2eplan.steps.waiting import Changes, bounded
from e2eplan.system.processes import Owned, spawn

DRIVER_LOST = "Playwright's driver ended in mid-case"
_LOG_MARK_SECONDS = 0.05
_LOG_FILES = 200
_WARNINGS = 50


class Session:
    def __init__(self, machine: Machine, cases: list[Case], evidence: CaseEvidence, fault: Path | None = None) -> None:
        self.machine = machine
        self.settings = machine.settings
        self.desktop = machine.desktop
        self.cases = cases
        self.case = cases[0]
        self.plan = self.case.plan
        self.evidence = evidence
        self.fault = fault
        self.sandbox = machine.take_sandbox()
        self.scope = Scope({})
        self.changes = Changes()
        self.answers = new_answers()
        self.gates: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self.alarm: asyncio.Future[Failure | Blocked] = asyncio.get_running_loop().create_future()
        self.fixtures: dict[str, Fixture] = {}
        self.app: App | None = None
        self.app_spec: AppSpec | None = None
        self.notes: list[str] = []
        self.warnings: dict[str, Position | None] = {}
        self.seen_targets: set[str] = set()
        self.absent_targets: set[str] = set()
        self._lengths_before: dict[str, dict[str, int]] = {}
        self._processes: list[Owned] = []
        self._log_marked = 0.0

    @property
    def redactor(self) -> Redactor:
        return self.evidence.redactor

    # What apps and fixtures report.

    def record(self, journal: str, summary: str, **entry: Any) -> None:
        self.evidence.record(f"{journal}.jsonl", {"summary": summary, **entry})
        self.changes.fire()

    def output(self, chunk: bytes) -> None:
        if time.time() - self._log_marked > _LOG_MARK_SECONDS:  # so that the timeline can place the log's lines
            self._log_marked = time.time()
            self.evidence.record("app.log.jsonl", {"offset": self.evidence.size("app.log")})
        self.evidence.log("app.log", chunk)
        self.changes.fire()

    def changed(self) -> None:
        self.changes.fire()

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        if len(self.warnings) < _WARNINGS and not (at and rule and is_silenced(Problem(at, rule, message))):
            self.warnings.setdefault(warning_text(message, at, rule, self.plan.project), at)

    def allows(self, error: str) -> bool:
        return any(search(allowed, error) for allowed in (*self.plan.spec.allow_errors, *self.case.spec.allow_errors))

    def fail(self, failure: Failure | Blocked) -> None:
        if not self.alarm.done():
            self.alarm.set_result(failure)

    def uncaught(self, where: str, text: str) -> None:
        if not self.allows(text):
            first, *stack = text.splitlines() or [""]
            details = [*(line.strip() for line in stack[:6]), "if that is expected, list it under `allow_errors`"]
            self.fail(Failure(f"an uncaught exception in {where}: {first}", details))

    # What steps and fixtures use.

    def environment(self, env: Mapping[str, str] | None = None, app: AppSpec | None = None) -> dict[str, str]:
        """The app's variables, then the plan's, the case's and `env`."""
        merged = dict(app.env) if app else {}
        for written in filter(None, (self.plan.spec.env, self.case.spec.env)):
            for name in written.raw if isinstance(written.raw, Map) else ():
                # Before the app starts, a variable may name a fixture or a saved value that is yet to come.
                try:
                    merged[name] = resolve(Text, written.raw[name], written.raw.value_at[name], self.scope)
                except NotYet:
                    if app or self.app:
                        raise
            merged |= {} if isinstance(written.raw, Map) else written.resolve(self.scope)
        passed = [*self.plan.spec.pass_env, *(app.pass_env if app else ())]
        return self.sandbox.environment(merged | dict(env or {}), passed)

    async def spawn(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None, cwd: Path | None = None, **pipes: Any
    ) -> Owned:
        for ended in [process for process in self._processes if process.emptied.is_set()]:
            self._processes.remove(ended)
            ended.kill()
        process = await spawn(argv, env=self.environment(env), cwd=cwd or self.sandbox.workspace, **pipes)
        self._processes.append(process)
        return process

    def normaliser(self) -> Normaliser:
        names = self.scope.shared
        known = {name: names[name] for name in ("workspace", "home", "user_data", "temp", "plan_dir", "project_dir")}
        known["sandbox"] = str(self.sandbox.root)
        known |= {f"fixtures.{name}.url": gives["url"] for name, gives in names["fixtures"].items() if gives.get("url")}
        return Normaliser(known, [*self.plan.project.config.normalise, *self.plan.spec.normalise])

    def view(self, name: str, *, since_case: bool) -> dict[str, Any]:
        if name not in self.fixtures:
            raise Failure(unknown("fixture", name, self.fixtures))
        before = self._lengths_before.get(name, {}) if since_case else {}
        view = self.fixtures[name].view()
        return {key: value[before.get(key, 0) :] if isinstance(value, list) else value for key, value in view.items()}

    # Its life.

    def enter(self, case: Case, evidence: CaseEvidence) -> None:
        """Makes `case` the running one. May raise Failure or Blocked, for a bad `vars`."""
        self.case, self.evidence, self.notes, self.warnings = case, evidence, [], {}
        self.seen_targets, self.absent_targets = set(), set()
        self.scope.shared.update(case.names(self.settings.vars, **self.sandbox.names()))
        self.scope.shared.setdefault("fixtures", {})
        for name in [name for name, gate in self.gates.items() if gate.is_set()]:
            del self.gates[name]
        for name, fixture in self.fixtures.items():
            evidence.touch(f"fixtures/{file_name(name)}.jsonl")
            self._lengths_before[name] = {
                key: len(value) for key, value in fixture.view().items() if isinstance(value, list)
            }

    def fixture_spec(self, raw: Map) -> FixtureSpec:
        ((kind, body),) = raw.items()
        spec: FixtureSpec = resolve(FIXTURES[kind], Map(raw.at) if body is None else body, raw.at, self.scope)
        return spec

    async def start_fixtures(self, host_of: Callable[[str], Any]) -> None:
        for name, raw in fixtures_of(self.cases, self.written_app()).items():
            self.evidence.touch(f"fixtures/{file_name(name)}.jsonl")
            try:
                self.fixtures[name] = await self.fixture_spec(raw).start(host_of(name))
            except Failure as failure:
                failure.at = failure.at or raw.at
                raise
            self.scope.shared["fixtures"][name] = self.fixtures[name].gives

    def written_app(self) -> Any:
        written = self.plan.spec.app
        if written is None or (isinstance(written, Map) and not self.settings.app):
            return written
        name, apps = self.settings.app or self.scope.expand(written), self.plan.project.config.apps
        if not isinstance(name, str) or name not in apps:
            raise Failure(unknown("app", str(name), apps), at=self.plan.spec.at("app"))
        return apps[name]

    @property
    def app_kind(self) -> str | None:
        return next((kind for kind in KINDS if kind in (self.written_app() or ())), None)

    def resolve_app(self) -> AppSpec | None:
        if (raw := self.written_app()) is None:
            return None
        spec: AppSpec = resolve(AppSpec, raw, raw.at, self.scope)
        return with_fault(spec, self.fault, self.sandbox.private / "faulty") if self.fault else spec

    async def start_app(self) -> None:
        if (spec := self.resolve_app()) is None:
            return
        self.app_spec = spec
        if not spec.stdio:
            self.desktop.on_driver_lost = lambda: self.fail(Blocked(DRIVER_LOST))
        self.app = new_app(spec, self, self.environment(app=spec))
        for name in ("app.log", *(("messages.jsonl",) if spec.stdio else ("console.jsonl", "network.jsonl"))):
            self.evidence.touch(name)
        late = Failure(f"the app showed no window within {show_duration(spec.within)}", at=self.plan.spec.at("app"))
        await bounded(self.app.start(), spec.within, lambda: late)

    def copy_logs(self) -> None:
        root, workspace = self.sandbox.root, self.sandbox.workspace
        for pattern in self.app_spec.logs if self.app_spec else ():
            names = glob.glob(pattern, root_dir=workspace, recursive=True, include_hidden=True)
            for path in filter(Path.is_file, (workspace / name for name in sorted(names)[:_LOG_FILES])):
                parts = path.relative_to(root).parts if path.is_relative_to(root) else [path.name]
                self.evidence.copy_log("/".join(["logs", *map(file_name, parts)]), path)

    def suspended(self) -> list[str]:
        app = [self.app.process] if self.app and self.app.process else []
        return [name for process in (*app, *self._processes) for name in process.suspended()]

    async def stop(self, *, passed: bool) -> Failure | None:
        """Ends everything, whatever goes wrong on the way, and returns the first thing that did."""
        failures: list[Failure] = []
        if self.app:
            # Only its last words could tell a quit from a kill, as the sandbox goes too.
            await self.app.stop(gently=passed and bool(self.app.spec.logs or self.app.spec.stdio or self.settings.keep))
        for name, fixture in reversed(self.fixtures.items()):
            try:
                await asyncio.wait_for(fixture.stop(passed=passed and not failures), 10)
            except Exception as error:
                failures.append(
                    error if isinstance(error, Failure) else Failure(f"the fixture `{name}` did not stop: {error!r}")
                )
        await asyncio.gather(*(process.stop() for process in self._processes))
        self.copy_logs()
        if self.settings.keep:
            self.note(f"the sandbox is kept at {self.sandbox.root}")
        else:
            # A case that did not pass may have filled the disk, and the next one needs the room.
            await self.machine.remove(self.sandbox, wait=not passed)
        return failures[0] if failures else None
