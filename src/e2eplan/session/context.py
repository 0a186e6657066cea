"""The context that steps run in."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from e2eplan.apps.answers import Answers
from e2eplan.apps.base import App
from e2eplan.base.errors import Failure, unknown
from e2eplan.base.python_code import PythonFunction
from e2eplan.base.source import Position
from e2eplan.base.spec import resolve
from e2eplan.evidence.writer import file_name
from e2eplan.language.expressions import Scope
from e2eplan.language.normalise import Normaliser
from e2eplan.plan.models import Flow
from e2eplan.session.session import Session
from e2eplan.session.user_code import call_user_function
from e2eplan.steps.base import STEPS, Step, verbs_in
from e2eplan.steps.waiting import Changes
from e2eplan.system.processes import Owned

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.stdio import StdioApp
    from e2eplan.apps.window_app import WindowApp
    from e2eplan.session.performer import Performer

_DEEPEST = 100


@dataclass(frozen=True)
class RunContext:
    session: Session
    scope: Scope
    performer: "Performer | None" = None  # a fixture's handler has none
    depth: int = 0
    called_from: tuple[Position, ...] = ()
    deadline: float = math.inf

    @property
    def _performer(self) -> "Performer":
        assert self.performer
        return self.performer

    @property
    def home(self) -> Path:
        return self.session.sandbox.home

    @property
    def user_data(self) -> Path:
        return self.session.sandbox.user_data

    @property
    def workspace(self) -> Path:
        return self.session.sandbox.workspace

    @property
    def names(self) -> Mapping[str, Any]:
        return self.scope.names

    @property
    def page(self) -> "Page":
        return self.window_app.main_page()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def changes(self) -> Changes:
        return self.session.changes

    @property
    def answers(self) -> dict[str, Answers]:
        return self.session.answers

    @property
    def app(self) -> App | None:
        return self.session.app

    @property
    def app_kind(self) -> str | None:
        return self.session.app_kind

    @property
    def window_app(self) -> "WindowApp":
        if self.app is None or self.app.spec.stdio:
            raise Failure("this step needs an Electron or web app that is up")
        return cast("WindowApp", self.app)

    @property
    def stdio_app(self) -> "StdioApp":
        if self.app is None or not self.app.spec.stdio:
            raise Failure("this step needs a stdio app that is up")
        return cast("StdioApp", self.app)

    @property
    def updating(self) -> bool:
        return self.session.settings.update

    @property
    def rewritten(self) -> set[Path]:
        return self._performer.rewritten

    @property
    def judging(self) -> bool:
        return self._performer.hollow_until is None

    def save(self, name: str, value: Any) -> None:
        self.scope.save(name, value)

    def view(self, fixture: str, *, since_case: bool = False) -> dict[str, Any]:
        return self.session.view(fixture, since_case=since_case)

    def release(self, gate: str) -> None:
        self.session.gates[gate].set()

    def note(self, text: str) -> None:
        self.session.note(text)

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        self.session.warn(message, at, rule)

    def save_image(self, name: str, png: bytes) -> None:
        saved = self.session.evidence.save_image(f"screenshots/{file_name(name.removesuffix('.png'))}", png)
        if self.performer:
            self.performer.screenshot = saved

    def redacted(self, value: Any) -> Any:
        return self.session.redactor.data(value)

    def limited(self, seconds: float) -> "RunContext":
        return replace(self, deadline=time.monotonic() + seconds)

    def inside(self, scope: Scope, called_from: Position | None = None) -> "RunContext":
        if self.depth >= _DEEPEST:
            raise Failure(f"steps are nested more than {_DEEPEST} deep; does a flow call itself?")
        callers = (called_from, *self.called_from) if called_from else self.called_from
        return replace(self, scope=scope, depth=self.depth + 1, called_from=callers)

    def flow(self, name: str) -> Flow:
        if name not in self.session.plan.flows:
            raise Failure(unknown("flow", name, self.session.plan.flows))
        return self.session.plan.flows[name]

    def resolve(self, raw: Any) -> Step | None:
        try:
            if raw.get("if") is not None and not self.scope.evaluate(raw["if"]):
                return None
        except Failure as failure:
            failure.at = raw.value_at["if"]
            raise
        step: Step = resolve(STEPS[verbs_in(raw)[0]], raw, raw.at, self.scope)
        return step

    def patience(self, seconds: float) -> float:
        hollow_until = self._performer.hollow_until
        return seconds if hollow_until is None else min(seconds, max(0.0, hollow_until - time.monotonic()))

    async def perform(self, steps: list[Any]) -> None:
        for raw in steps:
            await self._performer.perform(raw, self)

    async def verify(self, claim: str) -> None:
        await self._performer.verify(claim, self)

    async def call(self, function: PythonFunction, **arguments: Any) -> Any:
        return await call_user_function(function, self, arguments)

    async def spawn(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None, cwd: Path | None = None, **pipes: int
    ) -> Owned:
        return await self.session.spawn(argv, env=env, cwd=cwd, **pipes)

    def log(self, name: str, chunk: bytes) -> None:
        self.session.evidence.log(f"logs/{name}.log", chunk)

    def normaliser(self) -> Normaliser:
        return self.session.normaliser()

    def saw_target(self, target: str, *, there: bool) -> None:
        (self.session.seen_targets if there else self.session.absent_targets).add(target)
