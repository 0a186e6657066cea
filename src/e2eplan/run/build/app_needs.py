"""What a case's apps need before they can start, as far as that is known before the case runs."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from e2eplan.apps.core.registry import kind_of
from e2eplan.apps.core.spec import AppSpec, BuildSpec, ProgramSpec
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.patience import stretched
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import PlanPath, resolve
from e2eplan.language.expressions import Scope
from e2eplan.plan.apps import planned_apps, possible_apps
from e2eplan.plan.plans import Case
from e2eplan.run.build.own_writes import is_code
from e2eplan.session.settings import Settings


class Build(NamedTuple):
    """Apps whose builds are equal share one."""

    command: tuple[str, ...]
    folder: Path
    inputs: tuple[str, ...]
    inputs_from: Path

    @property
    def globs(self) -> list[str]:
        """With none, it may read anything that `inputs` does not leave out."""
        return [glob for glob in self.inputs if not glob.startswith("!")]


class AppNeeds(NamedTuple):
    name: str  # among the plan's `apps`; empty for a lone `app`
    kind: type[AppSpec]
    place: Path | None  # None for a URL, a command, or a path that only the running case knows
    is_copied: bool
    build: Build | None
    seconds: float  # that the build may take
    at: Position
    script: Path | None = None  # for a command: the first script that it names, or else the folder that it starts in
    program: Path | None = None  # for a command, if it gives a path

    def entry(self) -> Path | None:
        """The file that starts it, which may not be there."""
        return self.place and self.kind.entry_in(self.place)


def _place(keys: Map, kind: type[AppSpec], scope: Scope) -> Path | None:
    with suppress(Failure):
        if (kind.has_source or kind.is_package) and "://" not in str(scope.expand(keys[kind.kind])):
            place: Path = resolve(PlanPath, keys[kind.kind], keys.at, scope)
            return place
    return None


def _script_and_program(keys: Map, kind: type[AppSpec], scope: Scope) -> tuple[Path | None, Path | None]:
    if not issubclass(kind, ProgramSpec) or not isinstance(keys[kind.kind], list):
        return None, None

    def known(written: Any) -> str:
        with suppress(Failure, Blocked):
            return str(scope.expand(written) or "")
        return ""

    cwd = keys.at.folder / name if (name := known(keys.get("cwd"))) else None
    first, *arguments = map(known, keys[kind.kind])
    program = (cwd if cwd and (cwd / first).exists() else keys.at.folder) / first if os.path.dirname(first) else None
    named = (cwd / word if cwd else Path(word) for word in arguments if "\n" not in word)
    scripts = (path for path in (program, *named) if path and path.is_absolute() and is_code(path))
    return next(scripts, cwd if program is None else None), program


def _folder_of(place: Path | None, naming: Path) -> Path:
    """It must not depend on whether the build has run, so the app's own path need not be there."""
    folders = (place, *place.parents) if place else ()
    return next((folder for folder in folders if folder == naming or (folder / "package.json").is_file()), naming)


def _needs(name: str, keys: Map, scope: Scope) -> AppNeeds:
    kind = kind_of(keys)
    assert kind
    place, is_copied = _place(keys, kind, scope), scope.expand(keys.get("inspect")) == "copy"
    if is_copied and place is None:
        raise Failure("`inspect: copy` needs a path that is known before the run", at=keys.key_at["inspect"])
    if not (spec := "build" in keys and resolve(BuildSpec | None, keys["build"], keys.value_at["build"], scope)):
        command = _script_and_program(keys, kind, scope)
        return AppNeeds(name, kind, place, is_copied, None, 0, keys.key_at[kind.kind], *command)
    at = keys.key_at["build"]
    folder = spec.cwd or _folder_of(place, at.folder)
    build = Build(tuple(spec.command), folder, tuple(spec.inputs), at.folder if spec.inputs else folder)
    return AppNeeds(name, kind, place, is_copied, build, stretched(spec.within), at)


def _is_made_ready(app: Any) -> bool:
    return isinstance(app, Map) and bool(app.keys() & {"build", "inspect"})


def needs_of(case: Case, settings: Settings) -> Iterator[AppNeeds]:
    """Raises Failure or Blocked for an expression that has no value yet, where a build or a copy could hang on it."""
    scope = Scope(case.names(settings.vars))
    for planned in planned_apps(case.plan, settings.app):
        keys = None
        try:
            yield _needs(planned.name or "", keys := planned.keys_in(case.plan, scope), scope)
        except (Failure, Blocked):
            if any(map(_is_made_ready, [keys] if keys else possible_apps(case.plan))):
                raise


def sharing(build: Build, case: Case, settings: Settings) -> Iterator[AppNeeds]:
    """The apps of `e2e.yaml` that this build makes."""
    scope = Scope(case.names(settings.vars))
    for keys in filter(_is_made_ready, case.plan.project.config.apps.values()):
        with suppress(Failure, Blocked):
            if kind_of(keys) and (app := _needs("", keys, scope)).build == build:
                yield app
