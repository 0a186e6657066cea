"""Which version of Electron a program is, and whether the hooks were written for it."""

import mmap
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from e2eplan.system.fuses import electron_binary

OLDEST, NEWEST = 30, 45  # the hooks are checked against the declarations of both
_MARK = b" Electron/"  # in the user agent that is built into it


@cache
def version_of(program: Path) -> str | None:
    """Read from its binary, as to run a package would start the app. None for a script or an archive."""
    with (
        suppress(OSError, ValueError),
        electron_binary(program).open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image,
    ):
        start = 0
        while (start := image.find(_MARK, start) + len(_MARK)) >= len(_MARK):
            if found := re.match(rb"\d+\.\d+\.\d+(-[\w.]+)?", image[start : start + 50]):
                return found[0].decode()
    return None


def major_of(version: str) -> int:
    return int(version.partition(".")[0])


def why_unsupported(version: str) -> str | None:
    return f"e2e needs Electron {OLDEST} or later, and this is {version}" if major_of(version) < OLDEST else None
