"""A project: its `e2e.yaml`, if it has one, and where its plans are."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from e2eplan.apps.core.registry import APPS
from e2eplan.base.errors import Failure, PlanError, Problem, UsageError
from e2eplan.base.python_code import announce_user_code, forget_user_modules, load_module
from e2eplan.base.source import Map, Position, SourceFile, path_within, shown_path
from e2eplan.base.spec import check
from e2eplan.base.yaml_file import load_yaml, read_source
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.matchers import MATCHERS
from e2eplan.plan.discovery import CONFIG_NAMES, absolute, data_files_in, is_plan, places_matching
from e2eplan.plan.models import Config
from e2eplan.plan.requirement_documents import Requirements, load_requirements
from e2eplan.steps.core.step import STEPS

PLUGIN_GROUP = "e2eplan.plugins"


@dataclass
class Project:
    root: Path
    config: Config
    raw: Map | None = None  # e2e.yaml as written

    @property
    def config_path(self) -> Path | None:
        return self.raw.at.source.path if self.raw is not None else None

    @cached_property
    def requirements(self) -> Requirements:
        return load_requirements(self.config.requirements, self.config.at("requirements"))

    @cached_property
    def yaml_files(self) -> list[Path]:
        """Every YAML or JSON file in the places that hold plans."""
        found: list[Path] = []
        for written in self.config.plans:
            matches = places_matching(written, self.root)
            if not matches and self.config.has("plans"):
                at = self.config.at("plans")
                assert at
                raise PlanError(Problem(at, "missing-file", f"nothing is at `{written}`"))
            found += [path for match in matches for path in data_files_in(match)]
        return list(dict.fromkeys(found))

    def plan_paths(self, given: Sequence[Path] = ()) -> list[Path]:
        """The plans that were given, as files or folders, or else all."""
        if not given:
            named = {absolute(self.root / written) for written in self.config.plans}
            return [path for path in self.yaml_files if path in named or is_plan(path)]
        found = (
            [path for path in data_files_in(one) if is_plan(path)] if one.is_dir() else [absolute(one)] for one in given
        )
        return list(dict.fromkeys(path for paths in found for path in paths))

    def relative(self, path: Path) -> str:
        return path_within(path, self.root)


def find_config(start: Path) -> Path | None:
    start = absolute(start)
    candidates = (folder / name for folder in (start, *start.parents) for name in CONFIG_NAMES)
    return next((path for path in candidates if path.is_file()), None)


def project_root(start: Path | None = None) -> Path:
    """Without reading anything. Where there is no e2e.yaml, it is the current folder."""
    config = find_config(start or Path.cwd())
    return config.parent if config else Path.cwd()


def open_project(given: Sequence[Path] = ()) -> Project:
    """The project of the given plans, or of the current folder."""
    for path in given:
        if not path.exists():
            raise UsageError(f"there is no {path}" + ("" if path.suffix else f"; for a segment, use --segment {path}"))
    configs = {find_config(path) for path in given or [Path.cwd()]}
    if len(configs) > 1:
        raise UsageError("these plans belong to different projects; run each project's plans on their own")
    return load_project(configs.pop(), Path.cwd())


def load_project(config_path: Path | None, folder: Path, text: str | None = None) -> Project:
    if config_path is None:
        return Project(folder, Config.model_construct())
    source = read_source(config_path) if text is None else SourceFile(config_path, text)
    problems: list[Problem] = []
    raw: Any = load_yaml(source, problems)
    raw = Map(Position(source)) if raw is None else raw
    config, invalid = check(Config, raw, Position(source))
    if problems or invalid:
        raise PlanError(*problems, *invalid)
    for plugin in config.plugins:
        at = config.at("plugins")
        if not plugin.is_file():
            raise PlanError(Problem(at, "missing-file", f"there is no plugin {shown_path(plugin)}"))
        try:
            load_module(plugin)
        except Failure as failure:
            raise PlanError(Problem(failure.at or at, "plugin", failure.message)) from None
    return Project(config_path.parent, config, raw)


def forget_plugins() -> None:
    """Makes this process read the user's Python again, as a new process would."""
    modules = forget_user_modules()
    STEPS.forget(modules)
    MATCHERS.forget(modules)
    FIXTURES.forget(modules)
    APPS.forget(modules)


@cache
def load_installed_plugins() -> None:
    # Reading every package's metadata would double the time of a lint, so look for our group's name first.
    files = (file for folder in sys.path for file in Path(folder).glob("*-info/entry_points.txt"))
    if any(f"[{PLUGIN_GROUP}]".encode() in file.read_bytes() for file in files):
        from importlib.metadata import entry_points

        announce_user_code()
        for entry in entry_points(group=PLUGIN_GROUP):
            try:
                entry.load()
            except Exception as error:
                raise UsageError(f"the plugin {entry.value} does not load: {error}") from None
