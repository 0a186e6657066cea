"""A folder as data: each file's path, with its hash."""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from e2eplan.base.git_patterns import matching
from e2eplan.base.walking import Deadline, chunks_of, walk
from e2eplan.language.compare import text_diff


class Tree(dict[str, dict[str, Any]]):
    """Files only: an empty folder does not count, as git cannot keep one either. Links are not followed."""

    def __init__(self, root: Path, ignore: Sequence[str], deadline: Deadline) -> None:
        """Raises OSError if any part of it cannot be read."""

        self.root = root
        self.ignore = ignore
        is_ignored = matching(ignore)
        for path in walk(root, deadline, lambda folder: not is_ignored(f"{folder.relative_to(root)}/")):
            name = path.relative_to(root).as_posix()
            if not is_ignored(name) and not stat.S_ISDIR(mode := path.lstat().st_mode):
                self[name] = _entry(path, mode, deadline)


def _entry(path: Path, mode: int, deadline: Deadline) -> dict[str, Any]:
    if not stat.S_ISREG(mode):
        return {"sha256": None, "executable": False, "link": os.readlink(path) if stat.S_ISLNK(mode) else None}
    digest = hashlib.sha256()
    for chunk in chunks_of(path, deadline):
        digest.update(chunk)
    return {"sha256": digest.hexdigest(), "executable": bool(mode & 0o100)}


def tree_differences(expected: Tree, actual: Tree) -> Iterator[str]:
    for name in sorted(expected.keys() | actual.keys()):
        if name not in actual or name not in expected:
            yield f"{name}   {'is missing' if name in expected else 'is not expected'}"
        elif expected[name]["sha256"] != actual[name]["sha256"]:
            yield f"{name}   differs"
            if expected[name]["sha256"] and actual[name]["sha256"]:
                yield from byte_differences((expected.root / name).read_bytes(), (actual.root / name).read_bytes())
        elif expected[name]["executable"] != actual[name]["executable"]:
            yield f"{name}   is {'' if actual[name]['executable'] else 'not '}executable"
        elif expected[name] != actual[name]:
            yield f"{name}   links to {actual[name]['link']}, not {expected[name]['link']}"


def byte_differences(expected: bytes, actual: bytes) -> Iterator[str]:
    """Of two that differ. It is never empty, though a byte and its escape look alike."""
    if b"\0" not in expected + actual and max(len(expected), len(actual)) <= 2**20:
        old, new = (data.decode(errors="backslashreplace").replace("\r", "\\r") for data in (expected, actual))
        if old != new:
            yield from text_diff(old, new)
            return
    yield f"expected {len(expected):,} bytes, got {len(actual):,} others"
