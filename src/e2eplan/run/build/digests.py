"""The digests of files, which are kept between runs where taking them is costly."""

import hashlib
import json
import os
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.walking import digest_of
from e2eplan.evidence.writer import write_whole
from e2eplan.evidence.written import kept_json

LARGE_BYTES = 2**25
_WORTH_KEEPING_BYTES = 2**22
_OPENING_BYTES = 2**13  # opening a file takes about as long as hashing this much
_SETTLED_NS = 2 * 10**9  # a younger file could change again without a change of its time


class Digest(NamedTuple):
    """As Git names a file's content, so that committing a file does not change its digest."""

    exact: str
    portable: str  # whatever its line ends


def stamp_of(path: str | Path) -> str | None:
    """Its size and time, or None if it is not there."""
    try:
        return f"{(facts := os.stat(path)).st_size} {facts.st_mtime_ns}"
    except OSError:
        return None


def keep_json(file: Path, value: object) -> None:
    """In a folder that Git ignores. In a project that cannot be written to, nothing is kept."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        (file.parent / ".gitignore").write_text("*\n")
        write_whole(file, json.dumps(value).encode())


def _blob(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _of_content(content: bytes) -> Digest:
    exact = _blob(content)
    is_text = b"\r\n" in content and b"\0" not in content
    return Digest(exact, _blob(content.replace(b"\r\n", b"\n")) if is_text else exact)


class Digests:
    def __init__(self, root: Path) -> None:
        self._file = root / ".e2e/cache/digests.json"
        self._known: dict[str, object] | None = None
        self._cost = 0

    def of(self, path: str) -> Digest | None:
        """None for what is neither a file nor a link, or cannot be read. A link stands for its own text."""
        self._known = kept_json(self._file) if self._known is None else self._known
        with suppress(OSError):
            if stat.S_ISLNK((facts := os.lstat(path)).st_mode):
                return _of_content(os.fsencode(os.readlink(path)))
            if not stat.S_ISREG(facts.st_mode):
                return None
            stamp = f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns} {facts.st_ino}"
            match self._known.get(path):
                case [str(was), str(exact), str(portable)] if was == stamp:
                    return Digest(exact, portable)
            if facts.st_size > LARGE_BYTES:
                digest = Digest(whole := digest_of(Path(path)), whole)
            else:
                with open(path, "rb") as file:
                    digest = _of_content(file.read())
            if time.time_ns() - max(facts.st_mtime_ns, facts.st_ctime_ns) > _SETTLED_NS:
                self._known[path] = [stamp, *digest]
                self._cost += facts.st_size + _OPENING_BYTES
            return digest
        return None

    def keep(self) -> None:
        if self._known and self._cost > _WORTH_KEEPING_BYTES:
            keep_json(self._file, {path: known for path, known in self._known.items() if os.path.lexists(path)})
            self._cost = 0
