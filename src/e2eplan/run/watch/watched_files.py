"""Tells which files have changed.

The system's events only say when to look. What has changed is found by comparing listings, so that it does not matter
how an editor saves, and nothing is missed while nobody listens.
"""

import asyncio
import os
import time
from collections.abc import Collection
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from watchfiles import Change, DefaultFilter, awatch

from e2eplan.base import limits
from e2eplan.base.errors import UsageError
from e2eplan.base.tasks import cancel_all
from e2eplan.base.walking import Deadline
from e2eplan.evidence.folders import MARK

_STILL_MS = 20  # an editor's save is several events
_LONGEST_BURST_MS = 1000
_POLL_SECONDS = 0.5
_NO_SOURCE = DefaultFilter(
    ignore_dirs=(*DefaultFilter.ignore_dirs, ".e2e", ".vscode"),
    ignore_entity_patterns=(*DefaultFilter.ignore_entity_patterns, "^#.*#$", "^4913$"),  # Emacs and Vim
)
_MARKS = {MARK, "pyvenv.cfg"}  # of folders that hold no source

Stamp = tuple[int, int, int]


@dataclass
class Places:
    """Real paths, which need not exist yet."""

    trees: set[Path] = field(default_factory=set)
    files: set[Path] = field(default_factory=set)

    def __or__(self, other: "Places") -> "Places":
        return Places(self.trees | other.trees, self.files | other.files)

    def __contains__(self, path: Path) -> bool:
        return path in self.files or path in self.trees or not self.trees.isdisjoint(path.parents)


@cache
def _is_source(name: str) -> bool:
    return _NO_SOURCE(Change.modified, name)


class WatchedFiles:
    def __init__(self) -> None:
        self._places = Places()
        self._left_out: Collection[Path] = ()
        self._stamps: dict[Path, Stamp] = {}
        self._folders: set[Path] = set()

    @property
    def listed(self) -> set[Path]:
        return set(self._stamps)

    def follow(self, places: Places, left_out: Collection[Path], since_ns: int) -> None:
        """A file that is new to `places` counts as changed only if it was written after `since_ns`."""
        if (places, left_out) != (self._places, self._left_out):
            before, self._places, self._left_out = self._places, places, left_out
            now, stamps = time.time_ns(), self._list()
            self._stamps = {path: stamp for path, stamp in self._stamps.items() if path in places} | {
                path: stamp for path, stamp in stamps.items() if path not in before and not since_ns <= stamp[0] <= now
            }

    def changed(self) -> set[Path]:
        """Since the last call: written, new or gone."""
        before, self._stamps = self._stamps, self._list()
        return {path for path, _ in before.items() ^ self._stamps.items()}

    async def next_change(self) -> set[Path]:
        while True:
            folders = self._folders
            events = awatch(
                *folders, watch_filter=self._matters, debounce=_LONGEST_BURST_MS, step=_STILL_MS, recursive=False
            )
            async with aclosing(events):
                heard = asyncio.ensure_future(anext(events))
                try:
                    await asyncio.sleep(0)  # it listens from here on, so the listing leaves no gap
                    if changed := self.changed():
                        return changed
                    if self._folders == folders:
                        await heard
                except (OSError, RuntimeError):  # a folder has just gone, or the system has no watches left
                    await asyncio.sleep(_POLL_SECONDS)
                else:
                    if changed := self.changed():
                        return changed
                finally:
                    await cancel_all([heard])

    def _matters(self, _change: Change, name: str) -> bool:
        path, places = Path(name), self._places
        leads_there = (place.is_relative_to(path) for place in (*places.trees, *places.files))
        return (path in places and _is_source(path.name)) or any(leads_there)

    def _list(self) -> dict[Path, Stamp]:
        places, deadline = self._places, Deadline(limits.WALK_SECONDS)
        files, folders, todo = set(places.files), set(), list(places.trees)
        while todo:
            if (folder := todo.pop()) in folders or folder in self._left_out:
                continue
            try:
                deadline.check(folder)
            except OSError:
                raise UsageError(f"there are too many files to watch, as in {folder}") from None
            with suppress(OSError), os.scandir(folder) as listing:
                entries = [entry for entry in listing if _is_source(entry.name)]
                if not any(entry.name in _MARKS for entry in entries):
                    folders.add(folder)
                    for entry in entries:
                        (todo.append if entry.is_dir(follow_symlinks=False) else files.add)(folder / entry.name)
        for place in (*places.trees, *places.files):  # so that it is seen to come and to go
            folders.add(next(filter(os.path.isdir, place.parents), place))
        self._folders = folders
        stamps = {}
        for path in files:
            with suppress(OSError):
                facts = path.stat()
                stamps[path] = (facts.st_mtime_ns, facts.st_size, facts.st_ino)
        return stamps
