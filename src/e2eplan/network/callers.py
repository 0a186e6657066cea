"""Who makes a connection. Each caller gets a port of its own, which is how the proxy knows."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import psutil

from e2eplan.network.upstream import OuterProxy

Process = Literal["chromium", "main", "child", "run", "fixture", "request", "browser"]

_DESCRIPTIONS = {
    "chromium": "a page, or Electron's `net`",
    "main": "the main process",
    "child": "a process of the app",
    "run": "a `run` step",
    "fixture": "a fixture's program",
    "request": "a `request` step",
}
# For spelling dictionaries and for filling in forms. These share a profile with the app's pages.
_CHROMIUMS_OWN = re.compile(r".*\.gvt1\.com|content-autofill\.googleapis\.com")


@dataclass(frozen=True)
class Caller:
    process: Process  # `browser` is a web app's Chromium itself, apart from its pages
    upstream: OuterProxy
    app: str | None = None
    program: str = ""
    place: str = ""  # in the app's code

    @property
    def goes_offline(self) -> bool:
        """Fixtures stand for the rest of the world, and `request` is the runner's own."""
        return self.process not in ("fixture", "request")

    def is_chromium_itself(self, host: str) -> bool:
        return self.process == "browser" or (self.process == "chromium" and bool(_CHROMIUMS_OWN.fullmatch(host)))

    def __str__(self) -> str:
        return (
            _DESCRIPTIONS[self.process]
            + f" ({self.program})" * bool(self.program)
            + f", {self.place}" * bool(self.place)
        )


def program_at(port: int) -> str:
    """The name of the runner's descendant that is connected from this port, if it can be told."""
    with suppress(Exception):  # psutil passes on whatever the system refuses, and that must not hide a refusal
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if any(found.laddr and found.laddr.port == port for found in process.net_connections("tcp4")):
                    return process.name()
    return ""
