"""The files that a build could read, each with something that changes when it does."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.git_patterns import matching
from e2eplan.base.walking import Deadline, alternatives, digest_of, find, walk
from e2eplan.plan.discovery import real
from e2eplan.run.build.app_needs import Build
from e2eplan.run.build.digests import stamp_of
from e2eplan.run.build.trees import SourceTree, Trees, files_below, is_in_output, is_installed, is_litter_file, top_of

COMMIT = "the commit"  # which a build may write into the app
_NEVER_NAMED = {"node_modules", ".git", ".e2e"}
_CACHES = {".cache", ".vite", ".vite-temp", ".tmp", "__pycache__", ".git"}  # among installed packages


@dataclass
class Inputs:
    files: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)  # the commit, and each folder of installed packages as a whole
    outside: list[str] = field(default_factory=list)  # the source that it reaches beyond its own tree
    is_source: Callable[[str], bool] = lambda _: True  # surely, and so no output
    is_output: Callable[[str], bool] = lambda _: False  # by where it lies


def own_files_in(path: Path, trees: Trees, deadline: Deadline) -> list[Path]:
    below = walk(path, deadline, lambda folder: _is_own(folder, trees)) if path.is_dir() else [path]
    return list(filter(os.path.isfile, below))


def _is_own(path: Path, trees: Trees) -> bool:
    return path.name not in _NEVER_NAMED and not (path.is_dir() and trees.is_evidence(real(path).as_posix()))


def _left_out_by(build: Build) -> Callable[[str], bool]:
    """It takes a path with `/`, which ends in one if it is a folder."""

    if not (globs := [glob[1:] for glob in build.inputs if glob.startswith("!")]):
        return lambda _: False
    fits, start = matching(globs), f"{real(build.inputs_from).as_posix()}/"
    return lambda path: path.startswith(start) and fits(path[len(start) :])


def named_inputs(build: Build, trees: Trees) -> Inputs:
    """Raises Failure for a glob that matches nothing, as a misspelt one would let a stale build pass."""
    files: set[Path] = set()
    deadline, start, is_left_out = Deadline(limits.WALK_SECONDS), real(build.inputs_from), _left_out_by(build)

    def counts(path: Path) -> bool:
        return _is_own(path, trees) and not is_left_out(Path(os.path.normpath(path)).as_posix() + "/" * path.is_dir())

    for glob in build.globs:
        matched: set[Path] = set()
        for pattern in alternatives(glob):
            matches = find(pattern, start, deadline, hidden=True, enters=counts)
            if matches.unseen:
                raise Failure(f"the build's input `{glob}` cannot be searched: {matches.unseen}")
            for path in matches.files if pattern.endswith("**") else matches.paths:
                matched.update(filter(counts, own_files_in(path, trees, deadline)))
        if not matched:
            raise Failure(f"the build's input `{glob}` matches no file in {build.inputs_from}")
        files |= matched
    return Inputs({real(path).as_posix(): digest_of(path) for path in sorted(files)})


class AllInputs:
    """For a build that names none: its whole tree, with what Git ignores, what links lead to and what is installed."""

    def __init__(self, build: Build, trees: Trees, is_built: Callable[[str], bool]) -> None:
        self._build, self._trees = build, trees
        self._folder = real(build.folder)
        self._top = top_of(self._folder, trees.root)
        self._is_left_out = is_left_out = _left_out_by(build)
        is_a_test = trees.tests(self._folder)
        self._may_count: Callable[[str], bool] = lambda path: not (is_a_test(path) or is_left_out(path))
        self._is_built = is_built
        self._deadline = Deadline(limits.WALK_SECONDS)
        self._found = Inputs()
        self._covered = [f"{self._top.as_posix()}/"]
        self._todo: list[str] = []

    def read(self, *, with_installed: bool) -> Inputs:
        """Raises TooManyFiles or OutOfTime. Linked packages count even without the installed ones."""
        tree, found = self._trees.read(self._top), self._found
        tree.untracked = {path for path in tree.untracked if not self._is_built(path)}
        found.files = tree.digests(self._trees.digests, self._may_count, portable=False)
        found.others = {COMMIT: tree.commit or ""}
        found.is_source, found.is_output = tree.tracks, lambda path: self._is_output(path, tree)
        self._todo += tree.ignored
        above = (folder / name for folder in self._top.parents for name in ("node_modules", ".pnp.cjs"))
        in_command = (self._folder / word for word in self._build.command)
        for place in (*map(Path, tree.links), *above, *filter(os.path.isfile, in_command)):
            self._follow(place)
        for path in self._todo:  # which grows
            if not os.path.isdir(path):
                if self._counts(path) and (digest := self._trees.digests.of(path)):
                    found.files[path] = digest.exact
            elif os.path.islink(path) or self._is_left_out(f"{path}/"):
                continue
            elif not is_installed(path):
                self._add_folder(path)
            elif with_installed:
                self._add_installed(path)
            else:
                for package in filter(Path.is_symlink, (*Path(path).glob("*"), *Path(path).glob("@*/*"))):
                    self._follow(package)
        found.outside = [place[:-1] for place in self._covered[1:] if "/node_modules/" not in place]
        self._trees.digests.keep()
        return found

    def _counts(self, path: str) -> bool:
        return self._may_count(path) and not self._is_built(path)

    def _is_output(self, path: str, tree: SourceTree) -> bool:
        is_ignored = path not in tree.untracked and path.startswith(self._covered[0])
        return is_in_output(path, self._top) or (is_ignored and not os.path.basename(path).startswith(".env"))

    def _follow(self, path: Path) -> None:
        target = real(path)
        is_covered = f"{target.as_posix()}/".startswith(tuple(self._covered)) or self._top.is_relative_to(target)
        if not is_covered and os.path.exists(target):
            self._covered.append(f"{target.as_posix()}/")
            self._todo.append(target.as_posix())

    def _add_folder(self, top: str) -> None:
        """By sizes and times, as it may hold gigabytes."""

        def enters(folder: str) -> bool:
            self._deadline.check(folder)
            self._todo += [folder] * (installed := is_installed(folder))
            return not (installed or self._trees.is_litter(folder))

        for entry, path in files_below(top, enters):
            if entry.is_symlink():
                self._follow(Path(path))
            if self._counts(path) and not is_litter_file(path) and (stamp := stamp_of(path)):
                self._found.files[path] = stamp

    def _add_installed(self, top: str) -> None:
        def enters(folder: str) -> bool:
            self._deadline.check(folder)
            return folder.rpartition("/")[2] not in _CACHES

        stamps = []
        for entry, path in files_below(top, enters):
            with suppress(OSError):
                stamps.append(f"{path} {(facts := entry.stat(follow_symlinks=False)).st_size} {facts.st_mtime_ns}")
                if entry.is_symlink():
                    self._follow(Path(path))
        self._found.others[top] = hashlib.sha256(os.fsencode("\0".join(sorted(stamps)))).hexdigest()
