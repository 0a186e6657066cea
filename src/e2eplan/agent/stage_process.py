"""The server's side of a stage: the process that holds one open app. Its keeper ends it, and removes its folder."""

import asyncio
import itertools
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from e2eplan.agent.reply import Reply
from e2eplan.agent.tools import Call
from e2eplan.evidence.writer import to_json
from e2eplan.system.processes import PIPE, Owned, describe_exit, spawn
from e2eplan.system.sandbox import sandbox_parent

_OVERRUN_SECONDS = 10.0  # past a time limit that the stage should have enforced itself
_QUIET_SECONDS = 60.0  # for work that has no time limit of its own


class StageProcess:
    def __init__(self) -> None:
        self._process: Owned | None = None
        self._numbers = itertools.count(1)

    @property
    def started(self) -> bool:
        return self._process is not None

    async def start(self) -> None:
        scratch = Path(tempfile.mkdtemp(prefix="e2e-", dir=sandbox_parent()))
        env = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)) | {"PYTHONUTF8": "1"}
        command = [sys.executable, "-P", "-m", "e2eplan.agent.stage", str(scratch)]
        self._process = await spawn(command, env=env, cwd=Path.cwd(), stdin=PIPE, stderr=None, remove=scratch)

    def _send(self, **order: Any) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(to_json(order) + b"\n")

    async def ask(self, call: Call, *, only_check: bool = False) -> tuple[Reply, str | None]:
        """The reply, and the plan that was saved, if one was."""
        process, number, seconds = self._process, next(self._numbers), _QUIET_SECONDS
        assert process and process.stdout
        self._send(number=number, tool=type(call).__name__.lower(), arguments=call.model_dump(), only_check=only_check)
        try:
            while (line := await asyncio.wait_for(process.stdout.readline(), seconds)).endswith(b"\n"):
                if "seconds" in (event := json.loads(line)):
                    seconds = event["seconds"] + _OVERRUN_SECONDS
                elif event["number"] == number:
                    return Reply(**event["reply"]), event["saved"]
            cause = None
        except TimeoutError:
            cause = "hung past its time limit, as when a plan's Python blocks the event loop"
        except asyncio.CancelledError:
            self._send(cancel=number)
            raise
        await self.stop()
        cause = cause or describe_exit(process.returncode)
        return Reply(f"failed: the process that held the app {cause}; call `open` again", is_error=True), None

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            await process.stop()
