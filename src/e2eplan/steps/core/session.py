"""The parts of a session that steps use. Each is a small interface, which a class in `session/` meets.

Only the type checker imports this file.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, Protocol

from e2eplan.apps.browser.app import WindowApp
from e2eplan.apps.core.answers import ArmedAnswers
from e2eplan.apps.core.app import App
from e2eplan.apps.core.spec import AppSpec
from e2eplan.apps.core.work import Work
from e2eplan.apps.instrument.node_network import NodeNetwork
from e2eplan.base.readings import Reading
from e2eplan.base.source import Position
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.fixtures.base import Startable
from e2eplan.language.normalise import Normaliser
from e2eplan.network.callers import Process
from e2eplan.network.gateway import Gateway
from e2eplan.steps.core.waiting import Changes
from e2eplan.system.processes import Owned
from e2eplan.system.sandbox import Sandbox


class GoldenFiles(Protocol):
    updating: bool  # the run has `--update`, and the case is not `known` to fail
    rewritten: dict[Path, bytes]  # those to which this case has given new content

    def role_of(self, path: Path) -> str | None: ...
    def reserve(self, path: Path, content: bytes, at: Position | None) -> str | None: ...
    def write_if_passed(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None: ...


class RunningCase(Protocol):
    evidence: CaseEvidence
    seen_targets: set[str]  # those that matched something
    absent_targets: set[str]  # those that a probe was content to find missing

    @property
    def files(self) -> GoldenFiles: ...
    @property
    def names_a_window(self) -> bool: ...
    @property
    def targets(self) -> Mapping[str, Any]: ...
    def flow(self, name: str) -> Any: ...
    def note(self, text: str) -> None: ...
    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None: ...


class SharedParts(Protocol):
    sandbox: Sandbox
    changes: Changes
    gates: dict[str, asyncio.Event]
    being_sent: list[str]
    gateway: Gateway | None  # the proxy, if the plan needs one
    commands_network: NodeNetwork
    within: float | None  # the plan's

    @property
    def now(self) -> RunningCase: ...
    def environment(self, *, sandbox: Sandbox) -> dict[str, str]: ...
    def normaliser(self) -> Normaliser: ...
    def through_proxy(self, process: Process, env: dict[str, str]) -> dict[str, str]: ...
    def ending_a_part(self) -> AbstractAsyncContextManager[None]: ...
    async def spawn(self, argv: Sequence[str], *, sandbox: Sandbox, by: Process, **options: Any) -> Owned: ...


class AppOfPlan(Startable, Protocol):
    """It is there before the app has started, and after it has ended."""

    name: str | None
    kind: type[AppSpec] | None
    sandbox: Sandbox
    answers: ArmedAnswers
    node_network: NodeNetwork

    @property
    def window(self) -> WindowApp | None: ...
    @property
    def is_in_use(self) -> bool: ...
    def started(self) -> App: ...
    async def restart(self, way: str, seconds: float, args: Sequence[str], env: Mapping[str, str]) -> bool: ...


class AppsOfPlan(Protocol):
    @property
    def default(self) -> AppOfPlan | None: ...
    def __iter__(self) -> Iterator[AppOfPlan]: ...
    def named(self, name: str, at: Position | None = None) -> AppOfPlan: ...
    async def turn_to(self, hosted: Any) -> None: ...
    async def show_offline(self, offline: bool, name: str | None) -> None: ...


class FixturesOfPlan(Protocol):
    @property
    def startable(self) -> dict[str, Startable]: ...
    def reading(self, name: str, *, since_case: bool, denied: tuple[str, ...] = ()) -> Reading: ...
    async def catch_up(self, name: str) -> str | None: ...
    async def set_offline(self, offline: bool, app: str | None) -> None: ...


class Resting(Protocol):
    was_given_up: bool

    async def busy(self) -> list[Work]: ...
    async def named(self, work: Sequence[Work]) -> str: ...
    async def was_at_rest(self, moment: float, changed: float) -> bool: ...


class Passing(Protocol):
    """Looks out for messages that come and go."""

    def saw(self, step: Any, value: Any) -> None: ...
    async def before_input(self) -> None: ...


class Performing(Protocol):
    screenshot: str | None  # which the running step has saved
    claim: int | None  # the one being judged

    @property
    def passing(self) -> Passing: ...
    async def perform(self, raw: Any, context: Any) -> None: ...
    async def verify(self, name: str, context: Any) -> None: ...
    def time_allowed(self, seconds: float) -> float: ...
