"""The kinds of app. Each is declared here once: its keys, the steps that it takes and the class that runs it."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from e2eplan.apps.core.preferences import WindowSpec, check_locale
from e2eplan.apps.core.spec import AppSpec, WindowMatch
from e2eplan.base import limits
from e2eplan.base.errors import Failure, Problem, unknown
from e2eplan.base.source import Map, Position, plain_data
from e2eplan.base.spec import NamesInScope, PlanPath, Text, check, listed, resolve, with_program_found
from e2eplan.language.patterns import checked_by


def _false_or_match(value: Any, as_match: ValidatorFunctionWrapHandler) -> Any:
    return False if plain_data(value) is False else as_match(value)


class ElectronSpec(WindowSpec):
    runs_as = "e2eplan.apps.electron.app:ElectronApp"
    launches_ahead = uses_the_desktop = has_ipc = True

    window: Annotated[
        WindowMatch | None, WrapValidator(_false_or_match, json_schema_input_type=WindowMatch | Literal[False] | None)
    ] = None
    """Which window is the main one. False says that the app starts with none."""
    locale: Annotated[Text, checked_by(check_locale)] | None = None
    """The system's language and formats, such as `zh-CN`."""
    require: Annotated[list[PlanPath], BeforeValidator(listed)] = []
    """Scripts that run in the main process before the app's first line."""

    @property
    def starts_with_a_window(self) -> bool:
        return self.window is None or bool(self.window)

    def command(self) -> tuple[Path, list[str]]:
        """The program, and the arguments that make it this app."""
        raise NotImplementedError


class UnpackagedSpec(ElectronSpec):
    """An Electron app that is run from its folder."""

    kind = "electron"
    has_source = True

    electron: PlanPath
    """Its folder or main script."""

    def command(self) -> tuple[Path, list[str]]:
        from e2eplan.apps.core.unpackaged import demand_built
        from e2eplan.system.binaries import find_electron

        demand_built(self.electron)
        return find_electron(self.electron), [str(self.electron), *self.args]


class PackagedSpec(ElectronSpec):
    """A packaged Electron app."""

    kind = "executable"

    executable: PlanPath
    """Its binary, or its `.app` bundle."""
    inspect: Literal["copy"] | None = None
    """`copy` hooks a package whose inspect fuse is off, by running a private copy of it with that fuse on."""

    def command(self) -> tuple[Path, list[str]]:
        from e2eplan.system.binaries import find_executable

        return find_executable(self.executable), self.args


def _url_or_folder(value: Any, as_path: ValidatorFunctionWrapHandler) -> Any:
    return str(value) if isinstance(value, str) and "://" in value else as_path(value)


class WebSpec(WindowSpec):
    """A web app, in Chromium."""

    kind = "web"
    lacks = frozenset({"menu", "shortcut", "tray", "trays", "launch"})
    runs_as = "e2eplan.apps.browser.web:WebApp"
    has_source = True

    web: Annotated[PlanPath, WrapValidator(_url_or_folder)]
    """A URL, or a folder or page to serve."""
    viewport: tuple[int, int] | None = None
    """The page's width and height."""
    device: Text | None = None
    """A device that Playwright knows, such as `Pixel 7`."""


class ProgramSpec(AppSpec):
    """One whose key holds a command."""

    def command_line(self) -> list[str]:
        return with_program_found(self.argument + self.args, self, self.cwd)


class StdioSpec(ProgramSpec):
    """A program that speaks JSON-RPC in lines on its standard input and output."""

    kind = "stdio"
    takes = frozenset({"app", "rpc"})
    runs_as = "e2eplan.apps.rpc.stdio:StdioApp"

    stdio: list[Text] = Field(min_length=1)
    """The program and its arguments."""


_Cells = Annotated[int, Field(ge=2, le=limits.TERMINAL_CELLS)]


class TerminalSpec(ProgramSpec):
    """A program that is used through a terminal."""

    kind = "terminal"
    takes = frozenset({"app", "display", "screen"})
    runs_as = "e2eplan.apps.terminal.app:TerminalApp"
    when_late = "showed nothing"

    terminal: list[Text] = Field(min_length=1)
    """The program and its arguments."""
    size: tuple[_Cells, _Cells] = (80, 24)
    """The terminal's columns and rows."""


def _websocket_url(url: str) -> str:
    if not url.lower().startswith(("ws://", "wss://")):
        raise ValueError("a WebSocket's address starts with ws:// or wss://")
    return url


class WebSocketSpec(AppSpec):
    """One client's connection to a host that speaks JSON-RPC over a WebSocket."""

    kind = "websocket"
    takes = frozenset({"app", "rpc"})
    runs_as = "e2eplan.apps.rpc.websocket:WebSocketApp"
    when_late = "got no answer to its opening handshake"

    websocket: Annotated[Text, AfterValidator(_websocket_url)]
    """The host's address, which starts with `ws://` or `wss://`."""
    headers: dict[str, Text] = {}
    """Headers of the opening handshake, such as `Authorization`."""


KINDS: dict[str, type[AppSpec]] = {
    spec.kind: spec for spec in (UnpackagedSpec, PackagedSpec, WebSpec, StdioSpec, TerminalSpec, WebSocketSpec)
}
_ONE_KIND = f"an app has exactly one of {', '.join(f'`{kind}`' for kind in KINDS)}"


def kind_of(raw: Any) -> type[AppSpec] | None:
    named = [spec for kind, spec in KINDS.items() if isinstance(raw, dict) and kind in raw]
    return named[0] if len(named) == 1 else None


def check_app(raw: Any, at: Position) -> list[Problem]:
    if not isinstance(raw, Map):
        return [Problem(at, "invalid", _ONE_KIND)]
    if (kind := kind_of(raw)) is None:
        keys = {key for spec in KINDS.values() for key in spec.keys()}  # noqa: SIM118
        strange = [Problem(raw.key_at[key], "unknown-key", unknown("key", key, keys)) for key in raw.keys() - keys]
        return strange or [Problem(at, "invalid", _ONE_KIND)]
    for key in raw.keys() - kind.keys():
        if owners := [f"`{spec.kind}`" for spec in KINDS.values() if key in spec.keys()]:  # noqa: SIM118
            return [Problem(raw.key_at[key], "invalid", f"`{key}` is only for a {' or '.join(owners)} app")]
    return check(kind, raw, at)[1]


def resolve_app(raw: Map, scope: NamesInScope) -> AppSpec:
    if (kind := kind_of(raw)) is None:
        raise Failure(_ONE_KIND, at=raw.at)
    spec: AppSpec = resolve(kind, raw, raw.at, scope)
    return spec
