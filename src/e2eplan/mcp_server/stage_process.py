"""The server's side of a stage: the process that holds one open app. Its keeper ends it, and removes its folder."""

import asyncio
import itertools
import json
from typing import Any

from e2eplan.mcp_server.reply import Reply
from e2eplan.mcp_server.tools import Call
from e2eplan.system.processes import Owned, describe_exit
from e2eplan.worker.child import OVERRUN_SECONDS, send_to
from e2eplan.worker.child_start import start_child

_QUIET_SECONDS = 60.0  # for work that has no time limit of its own


class StageProcess:
    def __init__(self) -> None:
        self._process: Owned | None = None
        self._numbers = itertools.count(1)

    @property
    def started(self) -> bool:
        return self._process is not None

    async def start(self) -> None:
        self._process, _ = await start_child("e2eplan.mcp_server.stage", stderr=None)

    def _send(self, **order: Any) -> None:
        send_to(self._process, order)

    async def ask(self, call: Call, *, only_check: bool = False) -> tuple[Reply, str | None]:
        """The reply, and the plan that was saved, if one was."""
        process, number, seconds = self._process, next(self._numbers), _QUIET_SECONDS
        assert process and process.stdout
        self._send(number=number, tool=type(call).__name__.lower(), arguments=call.model_dump(), only_check=only_check)
        try:
            while (line := await asyncio.wait_for(process.stdout.readline(), seconds)).endswith(b"\n"):
                if "seconds" in (event := json.loads(line)):
                    seconds = event["seconds"] + OVERRUN_SECONDS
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
