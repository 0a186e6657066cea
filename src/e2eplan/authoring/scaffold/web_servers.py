"""Turns the `webServer` entries of a Playwright configuration into `servers`."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from e2eplan.base.source import relative_path

_NEEDS_A_SHELL = re.compile(r"[|&;<>$`*?(){}\n~]|^\w+=")


def arguments_of(line: str) -> list[str]:
    """A line for a shell, as the list that plans take."""
    if not _NEEDS_A_SHELL.search(line) and os.name != "nt":
        with suppress(ValueError):  # a quote is left open, which the shell will report
            return shlex.split(line)
    return ["cmd", "/c", line] if os.name == "nt" else ["sh", "-c", line]


def servers_of(entries: Sequence[Mapping[str, Any]], config_folder: Path, written_in: Path) -> dict[str, Any]:
    """For a file in the folder `written_in`. An entry with neither `url` nor `port` is left out."""
    servers: dict[str, Any] = {}
    for entry in entries:
        if ready := entry.get("url") or entry.get("port"):
            port = ready if isinstance(ready, int) else urlsplit(ready).port
            server = {"command": arguments_of(entry["command"]), "ready": ready}
            folder = relative_path(config_folder / entry.get("cwd", ""), written_in)
            server |= {"cwd": folder} if folder != "." else {}
            own = {name: value for name, value in entry.get("env", {}).items() if value != os.environ.get(name)}
            server |= {"env": own} if own else {}
            server |= {"within": f"{entry['timeout'] / 1000:g}s"} if entry.get("timeout") else {}
            server |= {"reuse": True} if entry.get("reuseExistingServer") else {}
            servers[entry.get("name") or f"port-{port or len(servers)}"] = server
    return servers
