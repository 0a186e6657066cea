"""The context that steps run in."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from e2eplan.apps.core.answers import Answers
from e2eplan.apps.core.app import App, new_answers
from e2eplan.apps.core.kinds import NEEDS
from e2eplan.apps.core.spec import AppSpec
from e2eplan.base.errors import Failure, unknown
from e2eplan.base.python_code import PythonFunction
from e2eplan.base.source import Position
from e2eplan.evidence.folders import reserve_golden
from e2eplan.evidence.writer import file_name
from e2eplan.fixtures.base import Startable
from e2eplan.language.expressions import Scope
from e2eplan.language.normalise import Normaliser
from e2eplan.plan.models import Flow
from e2eplan.plan.protected import role_of
from e2eplan.session.apps import SessionApps
from e2eplan.session.fixtures import Fixtures
from e2eplan.session.hosted_app import HostedApp
from e2eplan.session.shared import SessionParts
from e2eplan.session.user_code import call_user_function
from e2eplan.steps.core.waiting import Changes
from e2eplan.system.processes import Owned
from e2eplan.system.sandbox import Sandbox

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.browser.app import WindowApp
    from e2eplan.apps.rpc.app import RpcApp
    from e2eplan.apps.terminal.app import TerminalApp
    from e2eplan.network.gateway import Gateway

_DEEPEST = 100


class Performing(Protocol):
    rewritten: dict[Path, bytes]

    @property
    def known(self) -> object: ...

    async def perform(self, raw: Any, context: "RunContext") -> None: ...
    async def verify(self, name: str, context: "RunContext") -> None: ...
    def patience(self, seconds: float) -> float: ...
    def attach(self, screenshot: str) -> None: ...


@dataclass(frozen=True)
class RunContext:
    parts: SessionParts
    fixtures: Fixtures
    apps: SessionApps
    scope: Scope
    performer: Performing
    depth: int = 0
    called_from: tuple[Position, ...] = ()
    deadline: float = math.inf
    chosen: HostedApp | None = None  # the app that the step, or one around it, names

    @property
    def _sandbox(self) -> Sandbox:
        return self.chosen.sandbox if self.chosen else self.parts.sandbox

    @property
    def home(self) -> Path:
        return self._sandbox.home

    @property
    def user_data(self) -> Path:
        return self._sandbox.user_data

    @property
    def workspace(self) -> Path:
        return self.parts.sandbox.workspace

    @property
    def names(self) -> Mapping[str, Any]:
        return self.scope.names

    @property
    def page(self) -> "Page":
        if (app := self.window_app).stopped:
            app.demand_running()
        return app.main_page()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def changes(self) -> Changes:
        return self.parts.changes

    @property
    def hosted(self) -> HostedApp | None:
        return self.chosen or self.apps.default

    def app_name(self, *, needed: bool) -> str | None:
        return self.hosted.name if self.hosted and (needed or self.chosen) else None

    @property
    def answers(self) -> dict[str, Answers]:
        return self.hosted.answers if self.hosted else new_answers()

    @property
    def app(self) -> App | None:
        return self.hosted.app if self.hosted else None

    @property
    def app_kind(self) -> type[AppSpec] | None:
        return self.hosted.kind if self.hosted else None

    def _app_for(self, need: str) -> App:
        if self.hosted is None or (self.app_kind and need not in self.app_kind.takes):
            raise Failure(f"this step needs {NEEDS[need]} that is up")
        return self.hosted.started()

    @property
    def started_app(self) -> App:
        return self._app_for("app")

    @property
    def window_app(self) -> "WindowApp":
        return cast("WindowApp", self._app_for("window"))

    @property
    def screen_app(self) -> "TerminalApp":
        return cast("TerminalApp", self._app_for("screen"))

    @property
    def rpc_app(self) -> "RpcApp":
        return cast("RpcApp", self._app_for("rpc"))

    @property
    def gateway(self) -> "Gateway | None":
        return self.parts.gateway

    async def set_offline(self, offline: bool) -> None:
        assert self.fixtures.network
        # An app that learns of a broken request asks whether it is online, and one that is back online asks again.
        turns = [self.apps.show_offline, self.fixtures.network.set_offline]
        for turn in turns if offline else reversed(turns):
            await turn(offline, self.app_name(needed=False))

    def proxy_for_requests(self) -> tuple[str | None, str | None]:
        env = self.parts.through_proxy("request", {})
        return env.get("HTTPS_PROXY"), env.get("SSL_CERT_FILE")

    @property
    def updating(self) -> bool:
        return self.parts.settings.update and not self.performer.known

    @property
    def rewritten(self) -> dict[Path, bytes]:
        return self.performer.rewritten

    def write_if_passed(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None:
        self.parts.now.pending.add(path, write, note, at)

    def save(self, name: str, value: Any) -> None:
        self.scope.save(name, value)

    def view(self, fixture: str, *, since_case: bool = False) -> dict[str, Any]:
        return self.fixtures.view(fixture, since_case=since_case)

    async def catch_up(self, fixture: str) -> str | None:
        if (running := self.fixtures.running.get(fixture)) is None:
            return None
        await running.catch_up()
        return running.gap

    def release(self, gate: str) -> None:
        self.parts.gates[gate].set()

    def note(self, text: str) -> None:
        self.parts.now.note(text)

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        self.parts.now.warn(message, at, rule)

    def save_image(self, name: str, png: bytes) -> None:
        stem = f"screenshots/{file_name(name.removesuffix('.png'))}"
        self.performer.attach(self.parts.now.evidence.save_image(stem, png))

    def role_of(self, path: Path) -> str | None:
        return role_of(path, self.parts.now.case, self.parts.settings.vars)

    def reserve_golden(self, path: Path, content: bytes, at: Position | None) -> str | None:
        now = self.parts.now
        return reserve_golden(now.evidence.folder, path, content, f"{now.case.key} (line {at.line if at else 0})")

    def redacted(self, value: Any) -> Any:
        return self.parts.now.evidence.redactor.data(value)

    def limited(self, seconds: float) -> "RunContext":
        return replace(self, deadline=time.monotonic() + seconds)

    def inside(self, scope: Scope, called_from: Position | None = None) -> "RunContext":
        if self.depth >= _DEEPEST:
            raise Failure(f"steps are nested more than {_DEEPEST} deep; does a flow call itself?")
        callers = (called_from, *self.called_from) if called_from else self.called_from
        return replace(self, scope=scope, depth=self.depth + 1, called_from=callers)

    def on_app(self, name: str, at: Position | None) -> "RunContext":
        return replace(self, chosen=self.apps.named(name, at))

    def startable(self, name: str | None) -> Startable:
        known = {it.name: it for it in self.apps if it.name} | self.fixtures.startable
        if found := known.get(name) if name else self.hosted:
            return found
        raise Failure(unknown("app or process fixture", name, known) if name else "there is no app; name a fixture")

    async def stop(self, name: str | None, way: str, seconds: float) -> bool:
        async with self.parts.ending_a_part():
            return await self.startable(name).stop(way, seconds)

    def flow(self, name: str) -> Flow:
        if name not in (flows := self.parts.now.case.plan.flows):
            raise Failure(unknown("flow", name, flows))
        return flows[name]

    def patience(self, seconds: float) -> float:
        return self.performer.patience(seconds)

    async def restart_app(self, way: str, seconds: float, args: Sequence[str], env: Mapping[str, str]) -> bool:
        if self.hosted is None:
            raise Failure("there is no app to restart")
        return await self.hosted.restart(way, seconds, args, env)

    async def perform(self, steps: list[Any]) -> None:
        for raw in steps:
            await self.performer.perform(raw, self)

    async def verify(self, claim: str) -> None:
        await self.performer.verify(claim, self)

    async def call(self, function: PythonFunction, **arguments: Any) -> Any:
        return await call_user_function(function, self, arguments)

    async def spawn(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None, cwd: Path | None = None, **pipes: int
    ) -> Owned:
        return await self.parts.spawn(argv, env=env, cwd=cwd, sandbox=self._sandbox, by="run", **pipes)

    def log(self, name: str, chunk: bytes) -> None:
        self.parts.now.evidence.log(f"logs/{name}.log", chunk)

    def normaliser(self) -> Normaliser:
        return self.parts.normaliser()

    def saw_target(self, target: str, *, there: bool) -> None:
        (self.parts.now.seen_targets if there else self.parts.now.absent_targets).add(target)
