"""Our side of `main_process/`: how the hooks are installed and called, and how their reports arrive."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.apps.core import scripts
from e2eplan.system.sandbox import Sandbox

NATIVE_DIALOGS = ("open", "save", "message")
_HOOKS = "globalThis[Symbol.for('e2e')]"


def _reports_file(sandbox: Sandbox) -> Path:
    return sandbox.private / "reports.jsonl"


def loader(sandbox: Sandbox) -> str:
    """The first statement for a main process that is held. It needs the inspector's binding `e2eReport`."""
    hooks = scripts.module("apps/electron/main_process/index")
    return f"{hooks}.connect(e2eReport, {json.dumps(str(_reports_file(sandbox)))})"


def installer(features: Mapping[str, Any]) -> str:
    """Installs each of `index.cjs`'s features with its settings."""
    return call("install", features)


def call(hook: str, *arguments: Any) -> str:
    # As JavaScript, a key `__proto__` would not stay a key.
    return f"{_HOOKS}.{hook}(...JSON.parse({json.dumps(json.dumps(arguments))}))"


class Reports:
    """Of one process. Each is heard once, through the inspector or else from the file."""

    def __init__(self, sandbox: Sandbox, hear: Callable[[str, dict[str, Any]], None]) -> None:
        self._file = _reports_file(sandbox)
        self._hear = hear
        self._latest = 0

    def take(self, line: str | bytes) -> None:
        report = json.loads(line)
        if report["number"] > self._latest:
            self._latest = report["number"]
            self._hear(report["event"], report["facts"])

    def catch_up(self) -> None:
        """For a process that is ending: the inspector does not send what came just before `app.exit()`."""
        with suppress(OSError, ValueError):  # a full disk may have cut the file short
            for line in self._file.read_bytes().splitlines():
                self.take(line)
