"""What the steps, fixtures and apps of one session share."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.app_code.mutation import Mutation
from e2eplan.apps.core.spec import AppSpec
from e2eplan.apps.core.work import Ledger, Span
from e2eplan.apps.instrument.loaded_files import LoadedFiles
from e2eplan.apps.instrument.mutated_node import in_children
from e2eplan.apps.instrument.node_network import NodeNetwork
from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.base.source import Map
from e2eplan.base.spec import Text, resolve
from e2eplan.language.expressions import Scope, names_in
from e2eplan.language.normalise import Normaliser
from e2eplan.language.times import Times
from e2eplan.plan.apps import planned_apps
from e2eplan.plan.plans import Plan
from e2eplan.session.case_state import CaseState
from e2eplan.session.settings import Settings
from e2eplan.steps.core.waiting import Changes
from e2eplan.system.display import Display
from e2eplan.system.processes import Owned, spawn
from e2eplan.system.sandbox import Sandbox

if TYPE_CHECKING:
    from e2eplan.apps.instrument.code_coverage.collector import Collector
    from e2eplan.network.callers import Process
    from e2eplan.network.gateway import Gateway


class SessionParts:
    now: CaseState  # of the running case

    def __init__(self, sandbox: Sandbox, settings: Settings, plan: Plan, mutation: Mutation | None) -> None:
        self.sandbox = sandbox
        self.mutation = mutation
        self.planned = apps = planned_apps(plan, settings.app)
        self.sandboxes = {app.name: sandbox for app in apps[:1]}  # as each app sees it
        for app in apps[1:]:
            self.sandboxes[app.name] = sandbox.for_app(str(app.name), None if app.home == apps[0].home else app.home)
        self.settings = settings
        self.scope = Scope({"fixtures": {}})
        self.changes = Changes()
        self.times = Times()
        self.fixtures_work = Ledger()
        self.latest_actions: deque[tuple[str, Span]] = deque(maxlen=3)  # each with its step
        self.gates: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self.being_sent: list[str] = []  # the address and body of each `request` step that awaits its reply
        self.alarm: asyncio.Future[Failure | Blocked] = asyncio.get_running_loop().create_future()
        self.processes: list[Owned] = []
        self.commands: list[Owned] = []  # those of the processes that the running case's steps have started
        self.gateway: Gateway | None = None
        self.commands_network, self._fixtures_network = NodeNetwork(sandbox.private), NodeNetwork(sandbox.private)
        self.display: Display | None = None  # for commands and fixtures' processes, where they get one
        self.code: Collector | None = None
        self.loaded = LoadedFiles(sandbox) if settings.watch else None
        self.within: float | None = None
        self._launched = False
        self._given = set(self.scope.shared)
        self._prepared: dict[str, Any] = {}

    @property
    def saved(self) -> dict[str, Any]:
        return {name: value for name, value in self.scope.names.items() if name not in self._given}

    @property
    def _folders_of_apps(self) -> dict[str, dict[str, str]]:
        return {
            name: {"home": str(its.home), "user_data": str(its.user_data)}
            for name, its in self.sandboxes.items()
            if name
        }

    def enter(self, state: CaseState) -> None:
        """Makes a case the running one. May raise Failure or Blocked, for a bad `vars` or `within`."""
        self.now = state
        several = {"apps": folders} if (folders := self._folders_of_apps) else {}
        self.scope.shared.update(given := state.case.names(self.settings.vars, **self.sandbox.names(), **several))
        self._given.update(given)
        for name in [name for name, gate in self.gates.items() if gate.is_set()]:
            del self.gates[name]
        self.within = within.resolve(self.scope) if (within := state.case.plan.spec.within) else None

    def remember(self) -> None:
        """What `prepare` has saved and started stays for each case of a reused app."""
        self._prepared = {name: value for name, value in self.scope.shared.items() if name not in self._given}
        self.commands.clear()

    def forget(self) -> None:
        """Before each further case of a reused app."""
        fixtures, self._given = self.scope.shared["fixtures"], {"fixtures"}
        self.scope.shared.clear()
        self.scope.shared.update(self._prepared, fixtures=fixtures)
        self.commands.clear()
        self.commands_network.forget()
        self.changes.lull.clear()
        if self.code:
            self.code.forget()
        if self.gateway and self.gateway.rules:
            self.gateway.rules.traffic.forget()

    def fail(self, failure: Failure | Blocked) -> None:
        """Raises the alarm, which ends whatever step is running."""
        if not self.alarm.done():
            self.alarm.set_result(failure)

    def take_alarm(self) -> Failure | Blocked | None:
        if not (alarm := self.alarm).done():
            return None
        self.alarm = asyncio.get_running_loop().create_future()
        return alarm.result()

    def scope_in(self, sandbox: Sandbox) -> Scope:
        """For what is written for one of several apps, where `home` and `user_data` are its own."""
        own = {"home": str(sandbox.home), "user_data": str(sandbox.user_data)}
        return self.scope if sandbox is self.sandbox else self.scope.child(**own)

    def environment(
        self, env: Mapping[str, str] | None = None, app: AppSpec | None = None, sandbox: Sandbox | None = None
    ) -> dict[str, str]:
        """The app's variables, then the plan's, the case's and `env`."""
        case, merged = self.now.case, dict(app.env) if app else {}
        scope = self.scope_in(sandbox := sandbox or self.sandbox)
        self._launched |= app is not None
        for written in filter(None, (case.plan.spec.env, case.spec.env)):
            for name in written.raw if isinstance(written.raw, Map) else ():
                # Before an app starts, a variable may name a fixture or a saved value that is yet to come.
                try:
                    merged[name] = resolve(Text, written.raw[name], written.raw.value_at[name], scope)
                except NotYet:
                    if self._launched or not self._may_come(written.raw[name]):
                        raise
            merged |= {} if isinstance(written.raw, Map) else written.resolve(scope)
        passed = [*case.plan.spec.pass_env, *(app.pass_env if app else ())]
        environment = sandbox.environment(merged | dict(env or {}), passed)
        self.times.add_zone(environment.get("TZ"))
        return environment

    def _may_come(self, written: Any) -> bool:
        """What the vars or the matrix lack now, they will always lack."""
        names = names_in(written)
        return "fixtures" in names or not names <= self._given

    def through_proxy(self, process: "Process", env: dict[str, str]) -> dict[str, str]:
        return self.gateway.access_for(process, env, self.sandbox.private).environment if self.gateway else env

    async def spawn(
        self,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        sandbox: Sandbox | None = None,
        by: "Process" = "fixture",
        **pipes: Any,
    ) -> Owned:
        for ended in [process for process in self.processes if process.emptied.is_set()]:
            self.processes.remove(ended)
            ended.kill()
        environment = self.environment(env, sandbox=sandbox)
        network = self.commands_network if by == "run" else self._fixtures_network
        if self.gateway:
            proxy = self.gateway.access_for(by, environment, self.sandbox.private, program=Path(argv[0]).name)
            environment = network.hooked(proxy, argv)
        environment = self.code.hooked(environment) if self.code else environment
        environment = self.loaded.hooked(environment) if self.loaded and by == "fixture" else environment
        environment = in_children(self.mutation, self.sandbox.private, environment)
        screen = await self.display.environment() if self.display else {}
        process = await spawn(argv, env=screen | environment, cwd=cwd or self.sandbox.workspace, **pipes)
        self.processes.append(process)
        self.commands += [process] * (by == "run")
        network.started(process.pid, argv)
        return process

    def ending_a_part(self) -> AbstractAsyncContextManager[None]:
        """Around the ending of an app or a fixture, whose code coverage would go with it."""
        return self.code.ending() if self.code else nullcontext()

    def normaliser(self) -> Normaliser:
        names, plan = self.scope.shared, self.now.case.plan
        known = {name: names[name] for name in ("workspace", "home", "user_data", "temp", "plan_dir", "project_dir")}
        known["sandbox"] = str(self.sandbox.root)
        for name, folders in self._folders_of_apps.items():
            known |= {f"apps.{name}.{key}": path for key, path in folders.items() if path not in known.values()}
        known |= {f"fixtures.{name}.url": gives["url"] for name, gives in names["fixtures"].items() if gives.get("url")}
        return Normaliser(known, [*plan.project.config.normalise, *plan.spec.normalise], times=self.times)
