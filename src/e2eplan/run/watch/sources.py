"""The files that a selection's cases depend on, and which cases each of them concerns."""

import glob
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from e2eplan.apps.browser.spec import WebSpec
from e2eplan.apps.core.registry import APPS
from e2eplan.apps.electron.spec import UnpackagedSpec
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.git_patterns import Globs
from e2eplan.base.walking import alternatives
from e2eplan.language.expressions import Scope
from e2eplan.plan.apps import planned_apps
from e2eplan.plan.discovery import absolute, is_plan, real
from e2eplan.plan.named_files import PATH_KEYS, TEST_KEYS, Naming, files_named_by, texts_in, with_imports
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.project import Project
from e2eplan.run.build.app_needs import AppNeeds, Build, needs_of
from e2eplan.run.build.trees import files_below, is_installed, top_of
from e2eplan.run.watch.watched_files import Places
from e2eplan.session.settings import Settings


def places_of(folder: Path, globs: Iterable[str]) -> Places:
    """Where paths or globs may match."""
    places = Places()
    for written in (one for each in globs if not each.startswith("!") for one in alternatives(each)):
        fixed = takewhile(lambda part: not glob.has_magic(part), Path(written).parts)
        place = real(absolute(folder.joinpath(*fixed)))
        (places.files if place.is_file() else places.trees).add(place)
    return places


def _folder_of(app: AppNeeds, place: Path) -> Path:
    """An Electron app that is named by its main script is its whole package."""
    folder = place if place.is_dir() or (not place.exists() and not place.suffix) else place.parent
    packages = (
        it for it in (folder, *folder.parents) if app.kind is UnpackagedSpec and (it / "package.json").is_file()
    )
    return real(next(packages, folder))


def _linked_from(folder: Path) -> Places:
    """A web app is served with what its links lead to."""
    below = files_below(folder.as_posix(), lambda inner: not (is_installed(inner) or inner.endswith("/.git")))
    targets = {real(Path(path)) for entry, path in below if entry.is_symlink() and entry.name != "node_modules"}
    return Places({path for path in targets if path.is_dir()}, {path for path in targets if path.is_file()})


@dataclass
class AppSources:
    """Those of one case."""

    written: list[Any] = field(default_factory=list)
    places: Places = field(default_factory=Places)
    builds: set[Build] = field(default_factory=set)


def _apps_of(case: Case, settings: Settings) -> AppSources:
    apps, plan = AppSources(), case.plan
    with suppress(Failure, Blocked):  # the run says so
        scope, naming = Scope(case.names(settings.vars)), Naming(case, settings.vars)
        apps.written = [planned.keys_in(plan, scope) for planned in planned_apps(plan, settings.app)]
        for found in texts_in(apps.written, plan.path.parent, APPS):
            for path in (Path(it.path) for it in naming.files(*found) if it.exact and os.path.isfile(it.path)):
                apps.places.files |= {path, *with_imports([path])}
                apps.places.trees |= set() if real(plan.path).is_relative_to(path.parent) else {path.parent}
        for app in needs_of(case, settings):
            apps.places.trees |= {_folder_of(app, app.place)} if app.place else set()
            if app.place and app.kind is WebSpec:
                apps.places |= _linked_from(_folder_of(app, app.place))
            apps.builds |= {app.build} if app.build and settings.build else set()
    return apps


class Sources:
    """A fingerprint covers what the tests are made of. This adds the apps, and what else a plan names or watches."""

    def __init__(self, project: Project, plans: list[Plan], settings: Settings) -> None:
        self.project = project
        self._ignored = Globs(real(project.root), project.config.ignore)
        self._watches = {plan: Globs(plan.path.parent, plan.spec.watches) for plan in plans}
        self._named: dict[Plan, Places] = {}
        self._apps: dict[tuple[Plan, str], AppSources] = {}
        self.rewritten = Places()  # by --update and --record
        self.tests = Places(files={real(path) for path in (*project.yaml_files, *(plan.path for plan in plans))})
        self.tests.files = set(filter(is_plan, self.tests.files)) | with_imports(project.config.plugins)
        self.tests.files |= {real(path) for path in [project.config_path] if path}
        self.places = Places()
        for plan in plans:
            self._add_named(plan, settings)
            self.places |= self._named[plan] | places_of(plan.path.parent, plan.spec.watches)
            for case in plan.cases:
                if (key := (plan, repr(case.matrix))) not in self._apps:
                    self._apps[key] = _apps_of(case, settings)
        self.builds = {build for apps in self._apps.values() for build in apps.builds}
        for places in (apps.places for apps in self._apps.values()):
            self.places |= places
        for build in self.builds:
            whole = Places(trees=set() if build.globs else {top_of(real(build.folder), real(project.root))})
            self.places |= places_of(build.inputs_from, build.inputs) | whole
        self.places |= self.tests

    def _add_named(self, plan: Plan, settings: Settings) -> None:
        self._named[plan], folder = Places(), real(plan.path.parent)
        for file in files_named_by(plan, settings.vars, PATH_KEYS):
            path = Path(file.path)
            if not file.exact or (file.key not in TEST_KEYS and not path.exists()):
                continue
            places = Places(trees={path}) if path.is_dir() else Places(files={path, *with_imports([path])})
            if file.key in TEST_KEYS:
                self.tests |= places
                if (settings.update and file.key == "golden") or (settings.record and file.key == "cassette"):
                    self.rewritten |= places
            elif path.is_relative_to(folder):  # the fingerprint has it
                self.places |= places
            elif path.is_file() or file.key in ("copy", "serve"):
                self._named[plan] |= places

    def ignores(self, path: Path) -> bool:
        """Either no case needs it, or it is one of the tests' own, which fingerprints cover."""
        return path in self.tests or self._ignored.match(path)

    def apps_of(self, case: Case) -> AppSources:
        return self._apps[case.plan, repr(case.matrix)]

    def concerned(self, cases: list[Case], changed: set[Path], stale: set[Build]) -> set[Case]:
        """Those that these files, or these builds, concern in a way that their fingerprints do not show."""
        others = [path for path in changed if not self.ignores(path)]
        plans = {
            plan
            for plan, watches in self._watches.items()
            if any(watches.match(path) for path in changed if path != real(plan.path))
            or any(path in self._named[plan] for path in changed)
        }
        touched = {
            key
            for key, apps in self._apps.items()
            if apps.builds & stale or any(_is_of_the_app(path, apps, key[0]) for path in others)
        }
        return {case for case in cases if case.plan in plans or (case.plan, repr(case.matrix)) in touched}


def _is_of_the_app(path: Path, apps: AppSources, plan: Plan) -> bool:
    """An app's folder often holds a folder of plans."""
    folder = real(plan.path.parent)
    trees = {tree for tree in apps.places.trees if tree not in folder.parents or folder not in path.parents}
    return path in Places(trees, apps.places.files)
