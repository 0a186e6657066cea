"""Finds the user's own file for a script or a source, which an app may know by any kind of address."""

import json
import os
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import groupby, takewhile
from operator import eq
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from e2eplan.app_code.model import source_digest
from e2eplan.base import limits
from e2eplan.base.source import relative_path
from e2eplan.base.walking import Deadline, is_searchable, walk

_NOT_OWN = frozenset({"node_modules", ".git", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", "default_app.asar"})


def parts_of(address: str) -> tuple[str, ...]:
    """Those of the path in a URL or a file's name, without `.` and `..`."""
    path = unquote(urlsplit(address).path) if "://" in address else address.partition("?")[0]
    return tuple(part for part in PurePosixPath(path.replace("\\", "/")).parts if part not in ("/", "//", ".."))


def is_a_dependency(address: str) -> bool:
    return not _NOT_OWN.isdisjoint(parts_of(address))


def path_of(address: str) -> Path | None:
    if address.startswith("file:"):
        return Path(url2pathname(urlsplit(address).path))
    return Path(address) if os.path.isabs(address) else None


def read_text(path: Path) -> str:
    """With its own line ends. `path` may lead into an asar archive. Raises OSError."""
    archive = next((above for above in path.parents if above.suffix == ".asar" and above.is_file()), None)
    data = _from_asar(archive, path.relative_to(archive)) if archive else path.read_bytes()
    return data.decode("utf-8-sig", "replace")


def _from_asar(archive: Path, name: Path) -> bytes:
    with archive.open("rb") as file:
        try:
            _, header_size, _, json_size = struct.unpack("<4I", file.read(16))
            entry = json.loads(file.read(json_size))
            for part in name.parts:
                entry = entry["files"][part]
            if entry.get("unpacked"):
                return (archive.with_suffix(".asar.unpacked") / name).read_bytes()
            file.seek(8 + header_size + int(entry["offset"]))
            return file.read(entry["size"])
        except (KeyError, ValueError, struct.error):
            raise FileNotFoundError(2, "No such file in the archive", str(archive / name)) from None


def same_text(one: str, other: str) -> bool:
    return _text_hash(one) == _text_hash(other)


def _text_hash(text: str) -> str:
    return source_digest(text.removeprefix("\ufeff"))


def _file_hash(path: Path) -> str | None:
    with suppress(OSError):
        return _text_hash(read_text(path))
    return None


def _workspace_of(app: Path) -> Path:
    """The folder of the monorepo that it is a package of, as it is built from the others too. Else its own."""
    for above in app.parents:
        has_workspaces = has_text(above / "package.json", lambda text: '"workspaces"' in text)
        if has_workspaces or os.path.isfile(above / "pnpm-workspace.yaml"):
            return above
    return app


class OwnFiles:
    def __init__(
        self, root: Path, app_folders: Sequence[Path], is_built: Callable[[Path], bool] = lambda _: False
    ) -> None:
        self._is_built, self._hash_of = is_built, cache(_file_hash)
        self._root = root.resolve()
        apps = {folder.resolve() for folder in app_folders}
        outside = {_workspace_of(app) for app in apps if not app.is_relative_to(self._root)}
        self._folders = [self._root, *sorted(outside)]

    def name(self, path: Path) -> str:
        try:
            return relative_path(path.resolve(), self._root)
        except ValueError:  # it is on another drive
            return path.as_posix()

    def holds(self, path: Path) -> bool:
        return os.path.exists(path) and any(path.resolve().is_relative_to(folder) for folder in self._folders)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        def enters(folder: Path) -> bool:
            return folder.name not in _NOT_OWN and is_searchable(folder)

        found: dict[str, list[Path]] = {}
        for folder in self._folders:
            with suppress(OSError):  # what is not found is reported as that
                for path in walk(folder, Deadline(limits.WALK_SECONDS), enters):
                    found.setdefault(path.name, []).append(path)
        return found

    def ending_like(
        self, parts: Sequence[str], fits: Callable[[Path], bool] = lambda _: True, *, copies: bool = False
    ) -> Path | None:
        """The file that fits, and whose path ends most like `parts`.

        None if two are as likely, unless those that fit are `copies` of each other.
        """

        def unlikeness(path: Path) -> tuple[int, int]:
            return -sum(takewhile(bool, map(eq, reversed(path.parts), reversed(parts)))), len(path.parts)

        named = self._by_name.get(parts[-1], []) if parts else []
        whole = [path for path in named if path.parts[-len(parts) :] == tuple(parts)]  # spares ranking the others
        for paths in (whole, named):
            for _, alike in groupby(sorted(paths, key=unlikeness), unlikeness):
                if best := sorted({path.resolve() for path in alike if path.is_file() and fits(path)}):
                    return best[0] if len(best) == 1 or copies else None
        return None

    def with_source(self, parts: Sequence[str], text: str) -> Path | None:
        """As `ending_like`. Each file is read once, as a map may name hundreds that are called `index.js`."""
        wanted = _text_hash(text)
        return self.ending_like(parts, lambda path: self._hash_of(path) == wanted)

    def holding(self, text: str) -> Path | None:
        """A script with this text, but for the white space around it."""
        size = len(text.encode(errors="replace"))
        scripts = (it for name, paths in self._by_name.items() if name.endswith((".js", ".cjs")) for it in paths)
        near = (path for path in scripts if os.path.isfile(path) and size <= path.stat().st_size <= size + 1000)
        fitting = (path.resolve() for path in near if has_text(path, lambda its: its.strip() == text))
        return min(fitting, key=lambda path: (len(path.parts), path), default=None)

    def original_of(self, path: Path) -> Path:
        """The file that a build has only copied to this one, as from `public/`, or else this one."""
        if not self._is_built(path):
            return path
        others = (it for it in sorted(self._by_name.get(path.name, [])) if not self._is_built(it))
        return next((it for it in others if has_text(it, lambda its: its == read_text(path))), path)


def has_text(path: Path, fits: Callable[[str], bool]) -> bool:
    try:
        return fits(read_text(path))
    except OSError:
        return False
