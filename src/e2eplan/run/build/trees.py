"""What a tree of source holds now. Both an app's version and a build's inputs are taken from this.

Git already has the digest of each file that is as it was committed, so only the others are read. Paths here are
absolute, real and spelled with `/`. They are text, as a large repository has too many for `Path`.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from e2eplan.base import limits
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.plan.discovery import holds_a_run, ignoring, real
from e2eplan.plan.project import Project
from e2eplan.run.build.digests import Digests
from e2eplan.run.changes.git import git

# These count only if Git tracks them.
_LITTER_FOLDERS = {
    *(".git", ".hg", ".jj", ".svn", ".e2e", ".idea", ".vscode", ".cache", ".turbo", ".nx", ".nyc_output"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"),
}
_LITTER_FILE = re.compile(
    r"(?:\.log|\.sw[op]|~|\.tsbuildinfo|/\.(?:DS_Store|eslintcache|git)|/(?:Thumbs\.db|nohup\.out))$"
)
_OUTPUT_FOLDER = re.compile(r"(?:dist|out)(?:[-_].*)?|build|release|target|coverage|\.(?:vite|webpack|next|output)")
_MANIFESTS = ("package.json", "Cargo.toml", "pyproject.toml", "e2e.yaml", "e2e.yml")
_TEST_FOLDERS = {"plans", "e2e", "test", "tests"}
_LINK, _SUBMODULE = "120000", "160000"


class TooManyFiles(OSError):
    pass


@dataclass
class SourceTree:
    commit: str | None = None
    clean: dict[str, str] = field(default_factory=dict)  # the digest of each file that Git has as it is
    edited: set[str] = field(default_factory=set)  # the other files that Git tracks, which may be gone
    untracked: set[str] = field(default_factory=set)
    staged: set[str] = field(default_factory=set)
    links: set[str] = field(default_factory=set)  # among all those
    ignored: set[str] = field(default_factory=set)  # files and whole folders, with installed packages

    def tracks(self, path: str) -> bool:
        return path in self.clean or path in self.edited

    def digests(self, digests: Digests, counts: Callable[[str], bool], *, portable: bool) -> dict[str, str]:
        found = {path: digest for path, digest in self.clean.items() if counts(path)}
        for path in filter(counts, self.edited | self.untracked):
            if digest := digests.of(path):
                found[path] = digest.portable if portable else digest.exact
        return found


def repository_of(place: Path) -> Path | None:
    """The top of the Git repository that holds a place, which need not exist."""
    return next((folder for folder in (place, *place.parents) if os.path.lexists(folder / ".git")), None)


def top_of(folder: Path, root: Path) -> Path:
    """The tree that a folder of source is part of: its repository, or else the project, or else itself."""
    if (top := repository_of(folder)) and not _ignores(top, folder):
        return top
    return root if folder.is_relative_to(root) and (not top or _ignores(top, root)) else folder


def _ignores(top: Path, folder: Path) -> bool:
    """A repository that ignores a build's output still has its source."""
    with suppress(UsageError):  # which is how Git says no
        if folder != top and not is_in_output(f"{folder.as_posix()}/", top):
            return bool(git(top, "check-ignore", "--", f"{folder}/"))
    return False


def is_litter_file(path: str) -> bool:
    return bool(_LITTER_FILE.search(path[-20:]))


def is_installed(folder: str) -> bool:
    return folder.endswith("/node_modules") or os.path.exists(f"{folder}/pyvenv.cfg")


def is_in_output(path: str, top: Path) -> bool:
    """Whether it lies in a folder that builds usually write, such as `dist` beside a `package.json`."""
    folder = start = top.as_posix().rstrip("/")
    for name in path[len(start) + 1 :].split("/")[:-1] if path.startswith(f"{start}/") else ():
        if _OUTPUT_FOLDER.fullmatch(name) and (
            folder == start or any(os.path.exists(f"{folder}/{manifest}") for manifest in _MANIFESTS)
        ):
            return True
        folder += f"/{name}"
    return False


def is_our_output(path: str | Path) -> bool:
    """As under `e2e run > output.txt`."""
    with suppress(OSError):
        return any(os.path.samestat(os.stat(path), os.fstat(stream)) for stream in (1, 2))
    return False


def _is_a_run(path: str) -> bool:
    """A copy of a `run.json`, as `--timings` takes."""
    if path.endswith(".json") and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return bool(re.match(rb'\{\s*"format": ?\d+,\s*"version": ?"[^"]*",\s*"status":', file.read(200)))
    return False


class Trees:
    """Reads trees for one project, and leaves out its evidence and what tools scatter."""

    def __init__(self, project: Project) -> None:
        self.root = real(project.root)
        self.digests = Digests(self.root)
        self._project = project

    def tests(self, app: Path) -> Callable[[str], bool]:
        """Tells the files of the tests, which their own fingerprints cover, from those of the app at `app`."""
        project, plans = self._project, []
        with suppress(PlanError, UsageError):  # whoever needs the plans says so
            plans = project.plan_paths()
        files = {real(path).as_posix() for path in (*plans, *project.config.plugins, project.config_path) if path}
        places = (real(self.root / written) for written in project.config.plans)
        own = (it for it in places if it.name in _TEST_FOLDERS and not (app.is_relative_to(it) or it == self.root))
        folders = tuple(f"{folder.as_posix()}/" for folder in own)
        return lambda path: path in files or path.startswith(folders)

    def is_litter(self, folder: str) -> bool:
        return folder.rpartition("/")[2] in _LITTER_FOLDERS or self.is_evidence(folder)

    def is_evidence(self, folder: str) -> bool:
        return folder == f"{self.root.as_posix()}/evidence" or holds_a_run(folder)

    def read(self, top: Path) -> SourceTree:
        """Raises TooManyFiles, where there is no Git to list them."""
        tree = SourceTree()
        tree.commit = self._add(tree, top.as_posix().rstrip("/"))
        return tree

    def _add(self, tree: SourceTree, top: str) -> str | None:
        """Returns its commit."""
        if os.path.lexists(f"{top}/.git"):
            with suppress(UsageError):  # Git is missing, or does not trust the folder's owner
                return self._add_from_git(tree, top)
        self._add_by_walking(tree, top)
        return None

    def _add_from_git(self, tree: SourceTree, top: str) -> str | None:
        options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all", "-z"]
        status = git(
            Path(top), "--no-optional-locks", "status", *options, "--untracked-files=all", "--ignored=matching"
        )
        for line in git(Path(top), "ls-files", "--stage", "-v", "-z"):
            facts, _, name = line.partition("\t")
            (flag, mode, digest, _), path = facts.split(), f"{top}/{name}"
            if mode == _SUBMODULE:
                self._add(tree, path)
            elif flag == "H" or self._is_unchanged(path, flag, digest):
                tree.clean[path] = digest
            else:
                tree.edited.add(path)
            if mode == _LINK:
                tree.links.add(path)

        @cache
        def enters(folder: str) -> bool:
            return folder == top or (enters(folder.rpartition("/")[0]) and self._enters(tree, folder))

        commit = None
        for line in status:
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                commit = line.split()[2]
            elif line[0] in "1u":
                path = f"{top}/{line.split(' ', 8 if line[0] == '1' else 10)[-1]}"
                tree.staged.add(path)
                if line[3] != ".":
                    tree.clean.pop(path, None)
                    tree.edited.add(path)
            elif line[0] in "?!" and enters((path := f"{top}/{line[2:]}").rpartition("/")[0]):
                if not path.endswith("/"):
                    self._add_file(tree, path, is_ignored=line[0] == "!")
                elif line[0] == "!":
                    tree.ignored.add(path[:-1])
                else:  # another repository
                    self._add(tree, path[:-1])
        return commit

    def _is_unchanged(self, path: str, flag: str, digest: str) -> bool:
        """For a file that Git was told not to look at. A sparse checkout lacks some."""
        return digest in now if (now := self.digests.of(path)) else flag == "S"

    def _enters(self, tree: SourceTree, folder: str) -> bool:
        if is_installed(folder):
            tree.ignored.add(folder)
            return False
        return not self.is_litter(folder)

    def _add_file(self, tree: SourceTree, path: str, *, is_ignored: bool) -> None:
        if not (is_litter_file(path) or _is_a_run(path) or is_our_output(path)):
            (tree.ignored if is_ignored else tree.untracked).add(path)
            if os.path.islink(path):
                tree.links.add(path)

    def _add_by_walking(self, tree: SourceTree, top: str) -> None:
        is_ignored = ignoring(Path(top))

        def enters(folder: str) -> bool:
            if (may := self._enters(tree, folder)) and is_ignored(f"{folder[len(top) + 1 :]}/"):
                tree.ignored.add(folder)
                return False
            return may

        for _, path in files_below(top, enters):
            self._add_file(tree, path, is_ignored=is_ignored(path[len(top) + 1 :]))
            if len(tree.untracked) > limits.UNTRACKED_FILES:
                raise TooManyFiles(f"{top} is in no Git repository, and has over {limits.UNTRACKED_FILES:,} files")


def files_below(top: str, enters: Callable[[str], bool]) -> Iterator[tuple[os.DirEntry[str], str]]:
    """Files and links, with their paths. What cannot be listed cannot be part of an app either."""
    todo = [top]
    for folder in todo:
        with suppress(OSError), os.scandir(folder or "/") as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if not entry.is_dir(follow_symlinks=False):
                    yield entry, path
                elif enters(path):
                    todo.append(path)
