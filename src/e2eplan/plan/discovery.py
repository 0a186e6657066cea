"""Tells plans from the other files in the folders that hold them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from e2eplan.base import limits
from e2eplan.base.errors import UsageError
from e2eplan.base.git_patterns import matching
from e2eplan.base.walking import Deadline, find, walk, why_unreadable
from e2eplan.fixtures.model.cassettes.cassette_files import is_cassette, is_companion

CONFIG_NAMES = ("e2e.yaml", "e2e.yml")
_SUFFIXES = (".yaml", ".yml", ".json")
_KEYS = [re.compile(rb"""(?i)\b(?:%s)["']?\s*:""" % key) for key in (b"cases", b"oracle|how")]
# Data files live beside plans. Either key is enough, so that a plan with one of them misspelt is not passed over.
_PLAN_MARK = re.compile(rb"""(?im)^\W{0,3}cases["']?\s*:|\boracle["']?\s*:""")


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def real(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve`, it does not raise for a loop."""
    return Path(os.path.realpath(path))


def places_matching(written: str, root: Path) -> list[Path]:
    if (root / written).exists():
        return [root / written]
    matches = find(written, root, Deadline(limits.WALK_SECONDS))
    if matches.unseen:
        raise UsageError(f"plans may be missed: {matches.unseen}")
    return matches.paths


def data_files_in(place: Path) -> list[Path]:
    """The YAML and JSON files in a folder, or else the one file."""
    if not place.is_dir():
        return [absolute(place)]

    def enters(folder: Path) -> bool:
        leads_back = folder.is_symlink() and real(place).is_relative_to(real(folder))
        return not leads_back and not _is_not_the_users(folder, absolute(place))

    try:
        paths = walk(absolute(place), Deadline(limits.WALK_SECONDS), enters, follow_links=True)
        return sorted(path for path in paths if path.name.lower().endswith(_SUFFIXES) and not os.path.isdir(path))
    except OSError as error:
        raise UsageError(f"plans may be missed: {why_unreadable(error)}") from None


def holds_a_run(folder: Path | str) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(f"{folder}/{name}")

    # An artifact of CI may have lost its hidden files.
    return has(".e2e-evidence") or (has("run.json") and has("junit.xml"))


def _is_not_the_users(folder: Path, place: Path) -> bool:
    """Installed packages, the evidence of a run, or a tool's hidden copy of a project."""
    hidden = any(name[0] == "." for name in folder.relative_to(place).parts)
    marks = ("pyvenv.cfg", ".git", *CONFIG_NAMES) if hidden else ("pyvenv.cfg",)
    is_marked = any(os.path.lexists(folder / mark) for mark in marks)
    return folder.name in ("node_modules", ".git") or is_marked or holds_a_run(folder)


def ignoring(folder: Path) -> Callable[[str], bool]:
    """Tells what the folder's own `.gitignore` names, by a path from there. That of a folder ends in `/`."""

    lines: list[str] = []
    with suppress(OSError):
        lines = (folder / ".gitignore").read_text(encoding="utf-8", errors="replace").splitlines()
    return matching(lines)


def is_plan(path: Path, *, surely: bool = False) -> bool:
    """A file that cannot be read counts as one, so that loading it says why. `surely` asks for more than one key."""
    if path.name in CONFIG_NAMES or path.suffix.lower() not in _SUFFIXES:
        return False
    try:
        if not path.is_file():
            return path.is_symlink() and not path.exists() and path.name[0] != "."  # an editor's lock is such a link
        with path.open("rb") as file:
            text = file.read(limits.FILE_BYTES).replace(b"\0", b"")  # so that UTF-16 is refused, not missed
    except OSError:
        return True
    if (surely or path.suffix.lower() == ".json") and not all(key.search(text) for key in _KEYS):
        return False
    return bool(_PLAN_MARK.search(text)) and not is_cassette(path) and not is_companion(path)
