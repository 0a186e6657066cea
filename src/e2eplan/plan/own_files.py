"""Tells the files of the tests from those of the app and of its builds, where they lie outside a plan's folder."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from e2eplan.plan.discovery import ignoring, real
from e2eplan.plan.named_files import NamedFile, app_files
from e2eplan.plan.plans import Plan

_BUILT = {"node_modules", ".venv", "venv", "dist", "build", "out", "target", "release", "evidence"}
_SOURCE = {"src", "lib", "bin", "app"}


class ProjectFiles:
    def __init__(self, plan: Plan, given_vars: Mapping[str, str]) -> None:
        self._plan, self._given_vars = plan, given_vars
        self._root = real(plan.project.root)
        self._ignoring = cache(ignoring)

    @cached_property
    def _apps(self) -> list[NamedFile]:
        return list(app_files(self._plan, self._given_vars))

    def __contains__(self, file: NamedFile) -> bool:
        if self._root not in (path := Path(file.path)).parents or real(self._plan.path).is_relative_to(path):
            return False
        parts = path.relative_to(self._root).parts
        if parts[0] in _SOURCE or _BUILT.intersection(parts) or any(app.covers(path) for app in self._apps):
            return False
        return not any(self._is_ignored_by(folder, path) for folder in path.parents[: len(parts)])

    def _is_ignored_by(self, folder: Path, path: Path) -> bool:
        return self._ignoring(folder)(path.relative_to(folder).as_posix() + "/" * path.is_dir())
