"""Which version of its apps each case runs: the commit, and what differs from it."""

import hashlib
import platform
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.git_patterns import Globs
from e2eplan.evidence.records import AppVersion, Bundle
from e2eplan.plan.discovery import real
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.project import Project
from e2eplan.run.build.app_needs import AppNeeds, Build, needs_of
from e2eplan.run.build.built_files import BuiltFiles
from e2eplan.run.build.trees import SourceTree, TooManyFiles, Trees, files_below, is_in_output, repository_of, top_of
from e2eplan.session.settings import Settings
from e2eplan.system.binaries import find_executable, package_of

_NAMED_FILES = 10


class _Origin(NamedTuple):
    folder: Path | None  # of its source
    package: Path | None = None  # a binary that this project does not build
    build: Build | None = None


def _origin(app: AppNeeds, root: Path) -> _Origin:
    """An app with no files of its own, such as an address or a program on the PATH, stands for the project."""
    if app.build:
        return _Origin(real(app.build.folder), build=app.build)
    if app.place and app.kind.is_package:
        top = repository_of(root)
        return _Origin(root if top and real(app.place).is_relative_to(top) else None, app.place)
    if source := app.place or app.script:
        folder = real(source if source.is_dir() or not source.suffix else source.parent)
        packages = (it for it in (folder, *folder.parents) if it == root or (it / "package.json").is_file())
        return _Origin(next(packages, folder))
    is_in_the_project = app.program and real(app.program).is_relative_to(root)
    return _Origin(root, None if is_in_the_project else app.program)


def _digest(files: dict[str, str], top: Path) -> str:
    start = len(top.as_posix().rstrip("/"))
    listing = "\0".join(f"{path[start:]} {files[path]}" for path in sorted(files))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()[:16]


class AppVersions:
    """As the files are when it is first asked. Ask once the builds have run, so that their output is known."""

    def __init__(
        self, project: Project, settings: Settings, bundles: Mapping[Build | None, Bundle] | None = None
    ) -> None:
        self._project, self._settings, self._bundles = project, settings, bundles or {}
        self._trees, self._built = Trees(project), BuiltFiles(project.root)
        self._read: dict[Path, SourceTree] = {}
        self._origins: dict[tuple[Plan, str], list[_Origin]] = {}
        self._versions: dict[_Origin, AppVersion] = {}

    @property
    def all(self) -> list[AppVersion]:
        """In the order in which they were first needed."""
        return list(self._versions.values())

    def of(self, cases: Iterable[Case]) -> dict[str, list[AppVersion]]:
        """By the key of each case."""
        found = {case.key: list(map(self._version, self._origins_of(case))) for case in cases}
        self._trees.digests.keep()
        return found

    def _origins_of(self, case: Case) -> list[_Origin]:
        if (key := (case.plan, repr(case.matrix))) not in self._origins:
            root, origins = self._trees.root, []
            with suppress(Failure, Blocked):  # the run says so
                origins = [_origin(app, root) for app in needs_of(case, self._settings)]
            self._origins[key] = list(dict.fromkeys(origins)) or [_Origin(root)]
        return self._origins[key]

    def _version(self, origin: _Origin) -> AppVersion:
        if origin not in self._versions:
            place = self._project.relative(origin.package or origin.folder or self._trees.root)
            version = self._versions[origin] = AppVersion(place=place, bundle=self._bundles.get(origin.build))
            if origin.folder and origin.folder.is_dir():
                with suppress(TooManyFiles):  # it stays unknown, and whoever compares it says so
                    self._add_source(version, origin.folder)
            # A program on the PATH is taken for a part of the machine, as an interpreter is.
            if origin.package and not (origin.folder and shutil.which(origin.package.name) == str(origin.package)):
                with suppress(Blocked, OSError):
                    version.package = self._package(real(find_executable(origin.package)))
                    version.system = f"{sys.platform} {platform.machine()}"
        return self._versions[origin]

    def _add_source(self, version: AppVersion, folder: Path) -> None:
        project, trees = self._project, self._trees
        if (top := top_of(folder, trees.root)) not in self._read:
            self._read[top] = trees.read(top)
        tree, is_a_test = self._read[top], trees.tests(folder)
        is_ignored = Globs(trees.root, project.config.ignore).matches
        documents = {real(path).as_posix() for path in project.requirements.paths}
        runs = (path.removesuffix("/run.json") for path in tree.clean if path.endswith("/run.json"))
        evidence = tuple(f"{folder}/" for folder in runs if trees.is_evidence(folder))

        def counts(path: str) -> bool:
            if path in tree.untracked and (self._built.has(path) or is_in_output(path, top)):
                return False
            return not (is_a_test(path) or path in documents or path.startswith(evidence) or is_ignored(path))

        version.commit = tree.commit
        version.source = _digest(tree.digests(trees.digests, counts, portable=True), top)
        if tree.commit:
            changed = sorted(filter(counts, tree.staged | tree.edited | tree.untracked))
            version.changed = [Path(path).relative_to(top).as_posix() for path in changed[:_NAMED_FILES]]
            version.changed_count = len(changed)

    def _package(self, program: Path) -> str:
        """Its folder may hold anything, as `Downloads` does. Electron keeps the app's own code in `resources`."""
        top = package_of(program)
        inner = top / ("resources" if top == program.parent else "Contents")
        paths = [program.as_posix(), *(path for _, path in files_below(inner.as_posix(), lambda _: True))]
        digests = {path: digest.exact for path in paths if (digest := self._trees.digests.of(path))}
        return _digest({f"{top.as_posix()}/": digests.pop(program.as_posix(), "")} | digests, top)
