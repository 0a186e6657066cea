"""Our side of the hooks in the main process: how they are installed and called, and how their reports arrive.

They are written for Electron 30 and later, and use a few of its private parts. If one is lacking, the case is blocked.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.apps import scripts
from e2eplan.base.errors import Blocked
from e2eplan.system.sandbox import Sandbox

NATIVE_DIALOGS = ("open", "save", "message")
_PARTS = ("windows", "dialogs", "menus", "links", "home", "machine")
_HOOKS = "globalThis[Symbol.for('e2e')]"


def _reports_file(sandbox: Sandbox) -> Path:
    return sandbox.private / "reports.jsonl"


def installer(sandbox: Sandbox, flags: list[str]) -> str:
    options = {
        "answers": {kind: [] for kind in NATIVE_DIALOGS},
        "flags": flags,
        "downloads": str(sandbox.downloads),
        "home": str(sandbox.home),
        "sandbox": str(sandbox.root),
        "machine": str(sandbox.user_data.with_name("machine")),  # the trash and the system's settings, for that home
        "preloads": [str(scripts.FOLDER / name) for name in ("preload.js", "notifications.js")],
    }
    report = f"({scripts.script('report')})(require, e2eReport, {json.dumps(str(_reports_file(sandbox)))})"
    statements = [
        f"const report = {report}, options = {json.dumps(options)}",
        f"({scripts.script('troubles')})(require, report)",
        f"const hooks = {_HOOKS} = ({scripts.script('main-hooks')})(require, report, options)",
        *(f"Object.assign(hooks, ({scripts.script(part)})(require, hooks, options))" for part in _PARTS),
    ]
    return f"{{{';'.join(statements)}}}"


def bindings_gone(names: list[str]) -> Blocked:
    lacking = ", ".join(f"`{name}`" for name in names)
    return Blocked(f"this Electron lacks {lacking}, which the hooks need; update e2e, or use an earlier Electron")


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
