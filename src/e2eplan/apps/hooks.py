"""Our side of `js/main-hooks.js`: how it is installed and called, and how its reports arrive."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.apps import scripts
from e2eplan.system.sandbox import Sandbox

NATIVE_DIALOGS = ("open", "save", "message")
_HOOKS = "globalThis[Symbol.for('e2e')]"


def _reports_file(sandbox: Sandbox) -> Path:
    return sandbox.private / "reports.jsonl"


def installer(sandbox: Sandbox, flags: list[str]) -> str:
    options = {
        "answers": {kind: [] for kind in NATIVE_DIALOGS},
        "flags": flags,
        "downloads": str(sandbox.downloads),
        "preload": str(scripts.FOLDER / "preload.js"),
    }
    report = f"({scripts.script('report')})(require, e2eReport, {json.dumps(str(_reports_file(sandbox)))})"
    troubles = f"({scripts.script('troubles')})(require, report)"
    hooks = f"({scripts.script('main-hooks')})(require, report, {json.dumps(options)})"
    return f"{_HOOKS} = ((report) => ({troubles}, {hooks}))({report})"


def call(hook: str, *arguments: Any) -> str:
    return f"{_HOOKS}.{hook}(...{json.dumps(arguments)})"


def extension(statements: list[str]) -> str:
    """Runs them in a process that is hooked, with `require` and `hooks` in scope."""
    return f"((require, hooks) => {{{';'.join(statements)}}})(require, {_HOOKS})"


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
