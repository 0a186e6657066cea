"""Copies the homes, the user data and the workspace of a sandbox, for a saved state.

Each copy lies at another path and has fixtures at other ports. Apps store both, so links, texts and databases are
corrected.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from e2eplan.base.errors import Failure
from e2eplan.base.links import is_link
from e2eplan.base.walking import digest_of
from e2eplan.system.keeper import remove_tree
from e2eplan.system.stored_paths import Replacements, Stored, change_in, of_folder, of_ports, where_in

_KEPT = ("home", "user-data", "workspace", "apps")
_FACTS = "facts.json"
# Chromium's marks of a running instance.
_OF_ONE_PROCESS = {"SingletonLock", "SingletonSocket", "SingletonCookie", "DevToolsActivePort"}

Listing = dict[str, str]  # for each file, link and folder, what tells whether it has changed


@contextmanager
def _copying() -> Iterator[None]:
    message = "the state's files cannot be copied"
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise Failure(message, [str(error)]) from None


def _entries(root: Path) -> Iterator[tuple[str, Path]]:
    """Each folder comes before what it holds. A socket or a pipe is nothing without its process."""
    todo = [root / name for name in _KEPT if (root / name).is_dir()]
    while todo:
        path = todo.pop()
        if is_link(path) or path.is_file():
            yield path.relative_to(root).as_posix(), path
        elif path.is_dir():
            yield path.relative_to(root).as_posix(), path
            todo += (inner for inner in path.iterdir() if inner.name not in _OF_ONE_PROCESS)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not is_link(path)


def _remove(path: Path) -> None:
    remove_tree(str(path)) if _is_folder(path) else path.unlink(missing_ok=True)


def _copy(source: Path, target: Path, only_if_missing: Container[str] = ()) -> set[str]:
    """Replaces what is in the way, and so never writes through a link. Returns the names of what it copied."""
    copied, folders = set(), []
    for name, path in _entries(source):
        copy = target / name
        if name in only_if_missing and os.path.lexists(copy):
            continue
        if not ((is_folder := _is_folder(path)) and _is_folder(copy)):
            _remove(copy)
        if is_folder:
            copy.mkdir(exist_ok=True)
            copy.chmod(0o700)
            folders.append((path, copy))
        else:
            shutil.copy2(path, copy, follow_symlinks=False)
        copied.add(name)
    for path, copy in reversed(folders):
        shutil.copystat(path, copy)
    return copied


def _content_of(path: Path) -> str:
    return "" if is_link(path) or path.is_dir() else f"{path.stat().st_mode} {digest_of(path)}"


def listing_of(sandbox: Path) -> Listing:
    with _copying():
        return {name: _content_of(path) for name, path in _entries(sandbox)}


def save_state(sandbox: Path, state: Path, prepared: Listing, ports: Mapping[str, int]) -> dict[str, list[str]]:
    """`prepared` lists the sandbox as `prepare` left it. `ports` has each fixture's.

    Returns the files that hold `paths` or `addresses` in a form that cannot be changed.
    """
    changes = {"paths": of_folder(str(sandbox), str(sandbox)), "addresses": of_ports({it: it for it in ports.values()})}
    places: dict[str, dict[str, Stored]] = {kind: {} for kind in changes}
    with _copying():
        remove_tree(str(state))  # of an earlier try
        state.mkdir(parents=True)
        copied = _copy(sandbox, state)
        for name in sorted(copied):
            if (path := state / name).is_symlink() and (goal := path.readlink()).is_relative_to(sandbox):
                path.unlink()
                path.symlink_to(os.path.relpath(state / goal.relative_to(sandbox), path.parent))
            elif path.is_file() and not path.is_symlink():
                for kind, change in changes.items():
                    if any(place := where_in(path, change)):
                        places[kind][name] = place
        # Only now, as opening a database has taken in its log.
        left = {name for name in prepared if name in copied and os.path.lexists(state / name)}
        untouched = {name for name in left if prepared[name] and prepared[name] == _content_of(state / name)}
        facts = {
            "sandbox": str(sandbox),
            "ports": ports,
            "untouched": [*untouched],
            "removed": [*prepared.keys() - left],
        }
        (state / _FACTS).write_text(json.dumps(facts | places), encoding="utf-8")
    return {
        kind: [name for name, place in found.items() if place.otherwise and name not in untouched]
        for kind, found in places.items()
    }


class Laid(NamedTuple):
    """A state's copy in a sandbox."""

    sandbox: Path
    facts: dict[str, Any]
    copied: set[str]

    def correct(self, kind: str, change: Replacements) -> None:
        for name, place in self.facts[kind].items():
            if name in self.copied and change.new and (file := self.sandbox / name).is_file():
                change_in(file, Stored(*place), change)

    def correct_addresses(self, ports: Mapping[str, int]) -> None:
        moved = {old: ports[name] for name, old in self.facts["ports"].items() if name in ports}
        with _copying():
            self.correct("addresses", of_ports(moved))


def lay_state(state: Path, sandbox: Path) -> Laid:
    """Lays it over what `prepare` has made. A file that the state left as `prepare` wrote it stays this case's own."""
    with _copying():
        facts = json.loads((state / _FACTS).read_bytes())
        if removed := set(facts["removed"]):
            for path in [path for name, path in _entries(sandbox) if name in removed]:
                _remove(path)
        laid = Laid(sandbox, facts, _copy(state, sandbox, set(facts["untouched"])))
        laid.correct("paths", of_folder(facts["sandbox"], str(sandbox)))
    return laid
