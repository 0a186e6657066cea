"""Walks and globs that always end: they have a deadline, do not recurse, and enter no folder twice."""

import errno
import glob
import hashlib
import os
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


class SearchTimedOut(OSError):
    """Not a TimeoutError, which loses its file's name on the way out of a thread."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def expire(self) -> None:
        self._end = 0

    def check(self, path: Path | str) -> None:
        if time.monotonic() > self._end:
            raise SearchTimedOut(errno.ETIMEDOUT, "the time limit ran out", str(path))


def why_unreadable(error: OSError) -> str:
    name = str(error.filename or "a file")
    return f"cannot read {name if len(name) < 300 else name[:300] + '…'}: {error.strerror or error}"


def chunks_of(path: Path, deadline: Deadline) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            deadline.check(path)
            yield chunk


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_searchable(folder: Path) -> bool:
    """Whether it can be read, and is neither evidence nor a folder of Python's own libraries."""
    is_foreign = any(os.path.exists(folder / mark) for mark in ("run.json", "pyvenv.cfg"))
    return not is_foreign and os.access(folder, os.R_OK | os.X_OK)


def _entries(folder: Path | str, deadline: Deadline) -> list[os.DirEntry[str]]:
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            deadline.check(folder)
            found.append(entry)
    return sorted(found, key=lambda entry: entry.name)


def _identity(folder: Path | str) -> tuple[int, int]:
    facts = os.stat(folder)
    return facts.st_dev, facts.st_ino


def walk(
    root: Path, deadline: Deadline, enters: Callable[[Path], bool] = lambda _: True, *, follow_links: bool = False
) -> Iterator[Path]:
    """All that is below `root`, each folder before what it holds. Raises OSError for a folder that it cannot read."""
    todo, seen = deque([root]), set()
    while todo:
        if (identity := _identity(folder := todo.pop())) in seen:
            continue
        seen.add(identity)
        inner = []
        for entry in _entries(folder, deadline):
            deadline.check(folder)
            yield (path := folder / entry.name)
            if entry.is_dir(follow_symlinks=False) and enters(path):
                inner.append(path)
            elif follow_links and entry.is_symlink() and os.path.isdir(path) and enters(path):
                todo.appendleft(path)  # last, so that a folder is known by its own name if it has one
        todo += reversed(inner)


@dataclass
class Matches:
    paths: list[Path] = field(default_factory=list)
    unseen: str | None = None  # why there may be more

    @property
    def files(self) -> list[Path]:
        return [path for path in self.paths if os.path.isfile(path)]


def alternatives(written: str) -> Iterator[str]:
    """`*.{js,css}` is `*.js` and `*.css`."""
    yield written
    if braces := re.search(r"\{([^{}]*,[^{}]*)\}", written):
        for choice in braces[1].split(","):
            yield from alternatives(written[: braces.start()] + choice + written[braces.end() :])


def find(
    pattern: str,
    root: Path,
    deadline: Deadline,
    *,
    hidden: bool = False,
    enters: Callable[[Path], bool] = lambda _: True,
) -> Matches:
    """What a glob matches, in order. `**` is any number of folders. `hidden` lets `*` match a first dot."""
    parts, found, unseen = Path(pattern).parts, set(), None
    todo, seen = deque([(root, 0)]), set()
    while todo:
        path, index = todo.pop()
        try:
            deadline.check(root)
            if index == len(parts):
                os.lstat(path)
                found.add(path)
            elif not glob.has_magic(part := parts[index]):
                todo.append((path / part, index + 1))
            elif (visit := (_identity(path), index)) not in seen:
                seen.add(visit)
                todo += [(path, index + 1)] * (part == "**")
                for entry in _entries(path, deadline):
                    if (
                        fnmatch(entry.name, part)
                        and (hidden or part[0] == "." or entry.name[0] != ".")
                        and enters(path / entry.name)
                    ):
                        deeper = part == "**" and (entry.is_dir(follow_symlinks=False) or os.path.isdir(entry))
                        if deeper or part != "**" or index + 1 == len(parts):
                            (todo.appendleft if entry.is_symlink() else todo.append)(
                                (path / entry.name, index + (not deeper))
                            )
        except OSError as error:
            if error.errno not in _NOT_THERE:
                unseen = why_unreadable(error)
            if isinstance(error, SearchTimedOut):
                break
    return Matches(sorted(found, key=str), unseen)
