"""The `electron` and `executable` apps as a plan writes them."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ValidatorFunctionWrapHandler, WrapValidator

from e2eplan.apps.browser.spec import WindowSpec, check_locale
from e2eplan.apps.core.registry import app
from e2eplan.apps.core.spec import WindowMatch
from e2eplan.base.errors import Blocked
from e2eplan.base.source import plain_data
from e2eplan.base.spec import PlanPath, Spec, Text, listed
from e2eplan.language.patterns import checked_by


def _false_or_match(value: Any, as_match: ValidatorFunctionWrapHandler) -> Any:
    return False if plain_data(value) is False else as_match(value)


def _names_a_release(version: str) -> None:
    if version.lower() in ("", "true", "false"):
        raise ValueError("`update` takes the version that the app finds, such as 2.0.0")


class Update(Spec):
    """What Electron's `autoUpdater` finds. A string stands for `version`."""

    shorthand: ClassVar[str] = "version"

    version: Annotated[Text, checked_by(_names_a_release)]
    """The name of the release, such as `2.0.0`."""
    notes: Text = ""
    """Its release notes."""


class ElectronSpec(WindowSpec):
    runs_as = "e2eplan.apps.electron.app:ElectronApp"
    is_electron = True

    window: Annotated[
        WindowMatch | None, WrapValidator(_false_or_match, json_schema_input_type=WindowMatch | Literal[False] | None)
    ] = None
    """Which window is the main one. False says that the app starts with none."""
    locale: Annotated[Text, checked_by(check_locale)] | None = None
    """The system's language and formats, such as `zh-CN`."""
    require: Annotated[list[PlanPath], BeforeValidator(listed)] = []
    """Scripts that run in the main process before the app's first line."""
    update: Update | None = None
    """An update that `autoUpdater` finds and downloads. `quitAndInstall` is then only noted under `native`."""

    @property
    def starts_with_a_window(self) -> bool:
        return self.window is None or bool(self.window)

    def command(self) -> tuple[Path, list[str]]:
        """The program, and the arguments that make it this app."""
        return self.find_program(self.argument), self.args


@app
class UnpackagedSpec(ElectronSpec):
    """An Electron app that is run from its folder."""

    kind = "electron"
    has_source = True
    program = "Electron"

    electron: PlanPath
    """Its folder or main script."""

    @classmethod
    def find_program(cls, place: Path) -> Path:
        from e2eplan.system.binaries import find_electron

        return find_electron(place)

    @classmethod
    def entry_in(cls, place: Path) -> Path:
        from e2eplan.apps.electron.unpackaged import script_of

        return script_of(place)

    def command(self) -> tuple[Path, list[str]]:
        from e2eplan.apps.electron.unpackaged import demand_built

        demand_built(self.electron)
        return self.find_program(self.electron), [str(self.electron), *self.args]


@app
class PackagedSpec(ElectronSpec):
    """A packaged Electron app."""

    kind = "executable"
    is_package = True
    program = "Packaged app"

    executable: PlanPath
    """Its binary, or its `.app` bundle."""
    inspect: Literal["copy"] | None = None
    """`copy` hooks a package whose inspect fuse is off, by running a private copy of it with that fuse on."""

    @classmethod
    def find_program(cls, place: Path) -> Path:
        from e2eplan.system.binaries import find_executable

        return find_executable(place)

    @classmethod
    def entry_in(cls, place: Path) -> Path:
        with suppress(Blocked):
            return cls.find_program(place)
        return place
