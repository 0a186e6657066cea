"""One app of a session: its life, and the session as that app sees it."""

import asyncio
import pkgutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from e2eplan.apps.browser.desktop import Desktop
from e2eplan.apps.core.answers import ArmedAnswers
from e2eplan.apps.core.app import App
from e2eplan.apps.core.errors import AppErrors
from e2eplan.apps.core.faults import with_fault
from e2eplan.apps.core.places import Places
from e2eplan.apps.core.program import ProgramApp
from e2eplan.apps.core.registry import kind_of, resolve_app
from e2eplan.apps.core.spec import AppSpec, NamedApp, ProgramSpec
from e2eplan.apps.instrument.mutated_node import in_children
from e2eplan.apps.instrument.node_network import NodeNetwork
from e2eplan.base.errors import Blocked, Failure, about_app
from e2eplan.base.memory import uncollected
from e2eplan.base.patience import stretched
from e2eplan.base.plugin_calls import PluginCall
from e2eplan.base.source import Position
from e2eplan.base.spec import resolve, show_duration
from e2eplan.base.walking import Deadline, chunks_of, find, why_unreadable
from e2eplan.evidence.writer import CaseEvidence, file_name
from e2eplan.fixtures.ipc.tap import IpcTap
from e2eplan.language.expressions import Scope
from e2eplan.plan.apps import PlannedApp
from e2eplan.session.network import reads_requests
from e2eplan.session.shared import SessionParts
from e2eplan.steps.core.step import DEFAULT_SECONDS
from e2eplan.steps.core.waiting import bounded
from e2eplan.system.processes import describe_exit

if TYPE_CHECKING:
    from e2eplan.apps.browser.app import WindowApp
    from e2eplan.apps.electron.app import ElectronApp
    from e2eplan.apps.instrument.code_coverage.collector import Collector
    from e2eplan.apps.terminal.app import TerminalApp
    from e2eplan.network.gateway import ProxyAccess

_LOG_MARK_SECONDS = 0.05
_LOG_FILES = 200
_LOG_SEARCH_SECONDS = 2.0
_LOG_COPY_SECONDS = 10.0
_NOTHING: Mapping[str, str] = {}


@cache
def _app_class(kind: type[AppSpec]) -> Callable[..., App]:
    with uncollected():
        return pkgutil.resolve_name(kind.runs_as) if isinstance(kind.runs_as, str) else kind.runs_as


async def _start(app: App) -> None:
    before, start = app.process, PluginCall(f"the `{app.spec.kind}` app", app, "start")
    await start.awaited(object)
    if isinstance(app, ProgramApp) and app.process is before:
        raise start.mistake("started no program; it must `await self.launch(…)`")


class HostedApp:
    def __init__(
        self, planned: PlannedApp, parts: SessionParts, desktop: Desktop, fault: Path | None, copy: str | None
    ) -> None:
        self.planned, self.name = planned, planned.name
        self.keys = planned.keys_in(parts.now.case.plan, parts.scope)
        self.kind = kind_of(self.keys)
        self.app: App | None = None  # once it has been started
        self.sandbox, self.desktop = parts.sandboxes[planned.name], desktop
        self.proxy: ProxyAccess | None = None
        self.mutation = parts.mutation
        self.answers = ArmedAnswers()
        self.errors = AppErrors(self)
        self.node_network = NodeNetwork(self.sandbox.private, self.errors.keep)
        self.ipc_taps: list[IpcTap] = []
        self.changed = parts.changes.fire
        self._parts = parts
        self._fault, self._copy = fault, copy
        self._own: tuple[AppSpec, dict[str, str]] | None = None  # as its first launch found them
        self._log_marked = 0.0
        self._was_used = False
        self._is_altered = False  # its last launch had arguments or variables of its own

    @property
    def folder(self) -> str:
        """Of its evidence, from the case's."""
        return f"apps/{self.name}/" if self.name else ""

    @property
    def evidence(self) -> CaseEvidence:
        whole = self._parts.now.evidence
        return whole.part(self.folder) if self.name else whole

    @property
    def network_hook(self) -> Path | None:
        return self.node_network.hook(self.proxy) if self.proxy or reads_requests(self._parts.now.case) else None

    @cached_property
    def places(self) -> Places:
        source = self.app.spec.argument if self.app and self.app.spec.has_source else None
        folders = [source if source.is_dir() else source.parent] if isinstance(source, Path) else []
        return Places(self._parts.now.case.plan.project.root, folders)

    @property
    def code(self) -> "Collector | None":
        return self._parts.code

    @property
    def window(self) -> "WindowApp | None":
        """The app, if it has been started and has windows."""
        return cast("WindowApp", self.app) if self.app and "window" in self.app.spec.takes else None

    @property
    def electron(self) -> "ElectronApp | None":
        return cast("ElectronApp", self.app) if self.app and self.app.spec.is_electron else None

    @property
    def terminal(self) -> "TerminalApp | None":
        return cast("TerminalApp", self.app) if self.app and "screen" in self.app.spec.takes else None

    @property
    def is_running(self) -> bool:
        return bool(self.app and self.app.is_running)

    @property
    def is_in_use(self) -> bool:
        """The plan has started it and not stopped it, though it may have ended by itself."""
        return bool(self.app and not self.app.stopped)

    def spec_in(self, scope: Scope) -> AppSpec:
        spec = resolve_app(self.keys, scope)
        if additions := self.planned.additions:
            named = resolve(NamedApp, additions, additions.at, scope)
            spec = spec.adding(named.args, named.env)
        return spec.at_place(Path(self._copy)) if self._copy else spec

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except (Failure, Blocked) as error:
            error.app = self.name
            if isinstance(error, Failure):
                error.at_launch, error.is_crash = not self._was_used, True
            raise

    def _next_launch(self, args: Sequence[str], env: Mapping[str, str]) -> App:
        if self._own is None:
            spec = self.spec_in(self._parts.scope_in(self.sandbox))
            if self._fault and not spec.build:  # or else the run has built it into the copy
                spec = with_fault(spec, self._fault, self.sandbox.private / "faulty")
            self._own = spec, self._parts.environment(app=spec, sandbox=self.sandbox)
        spec, environment = self._own[0].adding(args, {}), self._own[1] | dict(env)
        self._is_altered = bool(args or env)
        if gateway := self._parts.gateway:
            self.proxy = gateway.access_for("child", environment, self.sandbox.private, app=self.name)
            # Electron's main process is hooked by the inspector, and passes the hook on to its children.
            command = spec.argument if isinstance(spec, ProgramSpec) else ()
            environment = self.proxy.environment if spec.is_electron else self.node_network.hooked(self.proxy, command)
        if self.code and isinstance(spec, ProgramSpec):
            environment = self.code.hooked(environment, f"`{self.name}`" if self.name else "the app")
        if isinstance(spec, ProgramSpec):
            environment = in_children(self.mutation, self.sandbox.private, environment)
        if self.code and spec.has_source and isinstance(spec.argument, Path):
            self.code.look_in(spec.argument)
        if self._parts.loaded:
            spec, environment = self._parts.loaded.hooked_app(spec, environment)
        times = self._parts.times
        times.add_zone(spec.own_zone or environment.get("TZ"), of_app=True)
        if self.app is None:
            self.app = _app_class(type(spec))(spec, self, environment)
            if self.window and self.window.clock:
                times.clocks.append(self.window.clock.span)
        self.app.spec, self.app.env, self.app.stopped = spec, environment, False
        self._begin_journals(self.app)
        return self.app

    def _begin_journals(self, app: App) -> None:
        for name in ("app.log", *(f"{journal}.jsonl" for journal in app.journals)):
            self.evidence.touch(name)

    async def start(self, args: Sequence[str] = (), env: Mapping[str, str] = _NOTHING) -> None:
        with self._named():
            if self.app and self.app.process and self.is_in_use:  # the step before may have made it quit
                await asyncio.wait([self.app.ended], timeout=stretched(DEFAULT_SECONDS))
            if self.is_running:
                raise Failure("the app is running already; `stop` it first, or use `restart`")
            if self.app:
                await self.app.kill()  # what it left behind, if it ended by itself
            app = self._next_launch(args, env)
            seconds = stretched(app.spec.within)
            late = Failure(f"the app {app.spec.when_late} within {show_duration(seconds)}", at=self.planned.at)
            await bounded(_start(app), seconds, lambda: late)
            if app.process and isinstance(app.spec, ProgramSpec):
                self.node_network.started(app.process.pid, app.spec.argument)

    async def stop(self, way: str, seconds: float) -> bool:
        with self._named():
            (app := self.started()).demand_running()
            app.stopped = await app.shut_down(way, seconds)
        self._check_the_quit(app)
        self.changed()
        return app.stopped

    async def restart(self, way: str, seconds: float, args: Sequence[str], env: Mapping[str, str]) -> bool:
        if (app := self.started()).stopped:
            app.demand_running()
        async with self._parts.ending_a_part():
            ended = await app.shut_down(way, seconds)
        self._check_the_quit(app)
        if ended:
            with self._named():
                await _start(self._next_launch(args, env))
        return ended

    def _check_the_quit(self, app: App) -> None:
        if app.quit_code:
            self.errors.fail(f"it {describe_exit(app.quit_code)} when it was asked to quit")

    async def settle(self) -> None:
        if self.app and self.is_in_use:
            with self._named():
                await bounded(self.app.settle(), stretched(DEFAULT_SECONDS), lambda: Failure("the app is frozen"))
        self.errors.wait_no_longer()

    def started(self) -> App:
        if self.app is None:
            raise Failure("the app has not started" + "; a `start` step must come first" * (not self.planned.starts))
        self._was_used = True
        return self.app

    def end_case(self, *, last: bool) -> None:
        """Fails for what is amiss once a case's steps have run. `last` says that the plan has no more for this app."""
        if self.app:
            for kind, at in self.answers.give_up_on_unused(last=last):
                cure = "if the app need not ask, add `optional: true`"
                self.errors.fail(f"the answer to `{kind}` was never used", cure=cure, at=at)
            self.app.end_case()

    async def why_not_reusable(self) -> str | None:
        if not self.app:
            return None
        if not self.planned.starts:
            return "was started by a step"
        if not self.is_running:
            return "is no longer running"
        return "was started with other `args` or `env`" if self._is_altered else await self.app.why_not_reusable()

    async def forget(self) -> None:
        """Before each further case of a reused app."""
        if self.app:
            self._begin_journals(self.app)
            await self.app.forget()
        self.answers.clear()
        self.node_network.forget()
        self.errors.forget()
        self._log_marked = 0.0

    async def end(self, *, passed: bool) -> None:
        if app := self.app:
            # Only its last words could tell a quit from a kill, as the sandbox goes too.
            await app.stop(gently=passed and bool(app.spec.logs or app.has_last_words or self._parts.settings.keep))

    def copy_logs(self) -> None:
        root, workspace = self.sandbox.root, self.sandbox.workspace
        copying = Deadline(_LOG_COPY_SECONDS)
        for pattern in self.app.spec.logs if self.app else ():
            matches = find(pattern, workspace, Deadline(_LOG_SEARCH_SECONDS), hidden=True)
            if matches.unseen:
                self.note(f"the evidence may lack some of `{pattern}`: {matches.unseen}")
            for path in matches.files[:_LOG_FILES]:
                parts = path.relative_to(root).parts if path.is_relative_to(root) else [path.name]
                try:
                    for chunk in chunks_of(path, copying):
                        self.evidence.log("/".join(["logs", *map(file_name, parts)]), chunk)
                except OSError as error:
                    self.note(f"the evidence may lack some of `{pattern}`: {why_unreadable(error)}")

    # What the app reports.

    @property
    def seen_targets(self) -> set[str]:
        return self._parts.now.seen_targets

    def record(self, journal: str, summary: str, **entry: Any) -> None:
        self.evidence.record(f"{journal}.jsonl", {"summary": summary, **entry})
        self._parts.now.hear(journal)
        self.changed()

    def output(self, chunk: bytes) -> None:
        if time.time() - self._log_marked > _LOG_MARK_SECONDS:  # so that the timeline can place the log's lines
            self._log_marked = time.time()
            self.evidence.record("app.log.jsonl", {"offset": self.evidence.size("app.log")})
        self.evidence.log("app.log", chunk)
        self._parts.now.hear("log")
        self.changed()

    def fail(self, failure: Failure | Blocked) -> None:
        failure.app = self.name if isinstance(failure, Failure) else None  # what blocks a case is beneath all apps
        if isinstance(failure, Failure):
            failure.at_launch, failure.is_crash = not self._was_used, True
        self._parts.fail(failure)

    def note(self, text: str) -> None:
        self._parts.now.note(about_app(self.name, text))

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        self._parts.now.warn(about_app(self.name, message), at, rule)

    def allows(self, error: str) -> bool:
        return self._parts.now.allows(error)
