"""What a step can reach while it runs. It is also the first argument of a `python:` function."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, cast

from e2eplan.apps.core.spec import NEEDS
from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Position
from e2eplan.fixtures.base import Startable
from e2eplan.language.expressions import Scope

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.browser.app import WindowApp
    from e2eplan.apps.core.app import App
    from e2eplan.apps.electron.app import ElectronApp
    from e2eplan.apps.rpc.app import RpcApp
    from e2eplan.apps.terminal.app import TerminalApp
    from e2eplan.steps.core.session import (
        AppOfPlan,
        AppsOfPlan,
        FixturesOfPlan,
        Performing,
        Resting,
        RunningCase,
        SharedParts,
    )
    from e2eplan.steps.core.waiting import Changes

_DEEPEST = 100


class Context(Protocol):
    """The public API: it keeps working from release to release."""

    @property
    def home(self) -> Path: ...
    @property
    def user_data(self) -> Path: ...
    @property
    def workspace(self) -> Path: ...
    @property
    def names(self) -> Mapping[str, Any]:
        """All that `${{ }}` can see: `vars`, `fixtures`, saved values and so on."""

    @property
    def app(self) -> "App":
        """The app that the step means. Raises Failure if it has not started."""

    @property
    def page(self) -> "Page":
        """The main window, as a page of Playwright's async API."""

    @property
    def seconds_left(self) -> float:
        """Of the step's time limit."""

    def save(self, name: str, value: Any) -> None:
        """Keeps a value for later steps."""

    def view(self, fixture: str, *, since_case: bool = False) -> dict[str, Any]:
        """What `fixture: NAME` yields."""

    def release(self, gate: str) -> None:
        """Lets the replies that are held at a gate go."""

    def note(self, text: str) -> None:
        """Tells the user something that changes no verdict."""

    def save_image(self, name: str, png: bytes) -> None:
        """Adds a screenshot to the evidence."""


class Try(NamedTuple):
    began: float
    deadline: float  # after which its `retry` begins no other


@dataclass(frozen=True, eq=False)
class StepContext:
    """A `Context`, with the place of the step and the parts of the session that the built-in steps use."""

    parts: "SharedParts"
    fixtures: "FixturesOfPlan"
    apps: "AppsOfPlan"
    rest: "Resting"
    scope: Scope
    performer: "Performing"
    depth: int = 0
    called_from: tuple[Position, ...] = ()
    groups: tuple[str, ...] = ()  # the titles of those that hold the step
    this_try: Try | None = None  # of the nearest `retry` that holds the step
    deadline: float = math.inf
    chosen: "AppOfPlan | None" = None  # the app that the step, or one around it, names
    acted_on: "WindowApp | None" = None  # of an action on a window, which finds its app only once

    # What `Context` promises.

    @property
    def home(self) -> Path:
        return (self.chosen or self.parts).sandbox.home

    @property
    def user_data(self) -> Path:
        return (self.chosen or self.parts).sandbox.user_data

    @property
    def workspace(self) -> Path:
        return self.parts.sandbox.workspace

    @property
    def names(self) -> Mapping[str, Any]:
        return self.scope.names

    @property
    def app(self) -> "App":
        return self._app_for("app")

    @property
    def page(self) -> "Page":
        if (app := self.window_app).stopped:
            app.demand_running()
        return app.main_page()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def save(self, name: str, value: Any) -> None:
        self.scope.save(name, value)

    def view(self, fixture: str, *, since_case: bool = False) -> dict[str, Any]:
        return dict(self.fixtures.reading(fixture, since_case=since_case).value)

    def release(self, gate: str) -> None:
        self.parts.gates[gate].set()

    def note(self, text: str) -> None:
        self.case.note(text)

    def save_image(self, name: str, png: bytes) -> None:
        from e2eplan.evidence.writer import file_name

        stem = f"screenshots/{file_name(name.removesuffix('.png'))}"
        self.performer.screenshot = self.case.evidence.save_image(stem, png)

    # The case, and the app that the step means.

    @property
    def case(self) -> "RunningCase":
        return self.parts.now

    @property
    def changes(self) -> "Changes":
        return self.parts.changes

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        self.case.warn(message, at, rule)

    def redacted(self, value: Any) -> Any:
        return self.case.evidence.redactor.data(value)

    @property
    def hosted(self) -> "AppOfPlan | None":
        return self.chosen or self.apps.default

    def app_name(self, *, needed: bool) -> str | None:
        """Which of the plan's `apps` a step is about: the one that it names, or the default if it needs one."""
        return hosted.name if (needed or self.chosen) and (hosted := self.hosted) else None

    def app_takes(self, need: str) -> bool:
        return bool((hosted := self.hosted) and hosted.kind and need in hosted.kind.takes)

    def _app_for(self, need: str, *, electron: bool = False) -> "App":
        if self.chosen is None and self.performer.claim is not None:
            self._demand_one_app(need, electron=electron)
        if (hosted := self.hosted) is None or (hosted.kind and need not in hosted.kind.takes):
            raise Failure(f"this step needs {NEEDS[need]} that is up")
        return hosted.started()

    def _demand_one_app(self, need: str, *, electron: bool) -> None:
        kinds = {it.name: it.kind for it in self.apps if it.is_in_use and it.kind}
        able = [name for name, kind in kinds.items() if need in kind.takes and (kind.is_electron or not electron)]
        if able[1:]:
            cure = f"add {' or '.join(f'`app: {name}`' for name in able)} to the claim or to this probe"
            raise Failure("several apps are running, and the claim does not say which one it reads", [cure])

    @property
    def window_app(self) -> "WindowApp":
        return self.acted_on or cast("WindowApp", self._app_for("window"))

    def electron_app(self, what: str) -> "ElectronApp":
        """`what` needs it."""
        if not (app := self._app_for("app", electron=True)).spec.is_electron:
            raise Failure(f"{what} needs an Electron app")
        return cast("ElectronApp", app)

    @property
    def screen_app(self) -> "TerminalApp":
        return cast("TerminalApp", self._app_for("screen"))

    @property
    def rpc_app(self) -> "RpcApp":
        return cast("RpcApp", self._app_for("rpc"))

    def startable(self, name: str | None) -> Startable:
        """An app or a fixture. With no name, the app that is meant."""
        known = {it.name: it for it in self.apps if it.name} | self.fixtures.startable
        if found := known.get(name) if name else self.hosted:
            return found
        raise Failure(unknown("app or process fixture", name, known) if name else "there is no app; name a fixture")

    async def stop(self, name: str | None, way: str, seconds: float) -> bool:
        """Ends one of those. False if it was asked to quit, and still runs."""
        async with self.parts.ending_a_part():
            return await self.startable(name).stop(way, seconds)

    # The contexts of other steps.

    def limited(self, seconds: float) -> Self:
        """The same, with this much time left."""
        return replace(self, deadline=time.monotonic() + seconds)

    def on_app(self, name: str, at: Position | None) -> Self:
        """The same, for one of the plan's `apps`."""
        return replace(self, chosen=self.apps.named(name, at))

    def inside(self, scope: Scope, called_from: Position | None = None) -> Self:
        """The context of steps that another step runs."""
        if self.depth >= _DEEPEST:
            raise Failure(f"steps are nested more than {_DEEPEST} deep; does a flow call itself?")
        callers = (called_from, *self.called_from) if called_from else self.called_from
        return replace(self, scope=scope, depth=self.depth + 1, called_from=callers)

    async def perform(self, steps: list[Any]) -> None:
        for raw in steps:
            await self.performer.perform(raw, self)

    async def perform_as(self, title: str, at: Position | None, steps: list[Any], **marks: bool) -> None:
        """The evidence shows them together, as one try or one branch."""
        with self.performer.journalled(title, at, self.depth) as entry:
            entry |= {"words": title, **marks} | ({"in_a_try": True} if self.this_try else {})
            try:
                await self.inside(self.scope).perform(steps)
            except Failure as failure:
                entry["note"] = ": ".join([failure.message, *failure.details[:1]])
                raise
