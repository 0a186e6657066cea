"""What a step can reach while it runs. It is also the first argument of a `python:` function."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from e2eplan.apps.core.answers import Answers
from e2eplan.base.python_code import PythonFunction
from e2eplan.base.source import Position
from e2eplan.fixtures.base import Startable
from e2eplan.language.expressions import Scope

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.browser.app import WindowApp
    from e2eplan.apps.core.app import App
    from e2eplan.apps.core.spec import AppSpec
    from e2eplan.apps.rpc.app import RpcApp
    from e2eplan.apps.terminal.app import TerminalApp
    from e2eplan.language.normalise import Normaliser
    from e2eplan.network.gateway import Gateway
    from e2eplan.steps.core.waiting import Changes
    from e2eplan.system.processes import Owned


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


class StepContext(Context, Protocol):
    """What the built-in steps use besides."""

    @property
    def scope(self) -> Scope: ...
    @property
    def changes(self) -> "Changes": ...
    @property
    def answers(self) -> dict[str, Answers]: ...
    @property
    def app(self) -> "App | None": ...
    @property
    def app_kind(self) -> "type[AppSpec] | None": ...
    @property
    def started_app(self) -> "App": ...
    @property
    def window_app(self) -> "WindowApp": ...
    @property
    def screen_app(self) -> "TerminalApp": ...
    @property
    def rpc_app(self) -> "RpcApp": ...
    @property
    def gateway(self) -> "Gateway | None":
        """The session's proxy, if its plan needs one."""

    async def set_offline(self, offline: bool) -> None: ...
    def proxy_for_requests(self) -> tuple[str | None, str | None]:
        """The proxy that the `request` step takes, and the file of authorities that it trusts."""

    @property
    def updating(self) -> bool:
        """Whether the run has `--update`, and the case is not `known` to fail."""

    @property
    def rewritten(self) -> dict[Path, bytes]:
        """The golden files to which this case has given new content."""

    def write_if_passed(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None:
        """Calls `write` at the very end of the case, if it has passed, and then tells the user `note`."""

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        """Tells of something suspicious, which fails the case under `strict`. A comment at `at` can silence `rule`."""

    def role_of(self, path: Path) -> str | None:
        """What a file is to the project, such as "a plan", if that forbids rewriting it."""

    def reserve_golden(self, path: Path, content: bytes, at: Position | None) -> str | None:
        """Keeps a golden file as `content` for the rest of the run. Returns who has reserved other content, if any."""

    def redacted(self, value: Any) -> Any: ...
    def limited(self, seconds: float) -> "StepContext":
        """The same, with this much time left."""

    def inside(self, scope: Scope, called_from: Position | None = None) -> "StepContext":
        """The context of steps that another step runs."""

    def on_app(self, name: str, at: Position | None) -> Self:
        """The same, for one of the plan's `apps`."""

    def app_name(self, *, needed: bool) -> str | None:
        """Which of the plan's `apps` a step is about: the one that it names, or the default if it needs one."""

    def startable(self, name: str | None) -> Startable:
        """An app or a fixture. With no name, the app that is meant."""

    async def stop(self, name: str | None, way: str, seconds: float) -> bool:
        """Ends one of those. False if it was asked to quit, and still runs."""

    def flow(self, name: str) -> Any: ...
    def patience(self, seconds: float) -> float:
        """How long to wait for what the plan gives `seconds`."""

    async def restart_app(self, way: str, seconds: float, args: Sequence[str], env: Mapping[str, str]) -> bool:
        """False if the app was asked to quit, and still runs after `seconds`."""

    async def catch_up(self, fixture: str) -> str | None:
        """Says why the fixture's view may lack something, if it may."""

    async def perform(self, steps: list[Any]) -> None: ...
    async def verify(self, claim: str) -> None: ...
    async def call(self, function: PythonFunction, **arguments: Any) -> Any: ...
    async def spawn(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None, cwd: Path | None = None, **pipes: int
    ) -> "Owned": ...
    def log(self, name: str, chunk: bytes) -> None: ...
    def normaliser(self) -> "Normaliser": ...
    def saw_target(self, target: str, *, there: bool) -> None:
        """Notes that a target matched something, or that a probe was content with its matching nothing."""
