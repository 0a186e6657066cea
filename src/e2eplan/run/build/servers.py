"""The servers that all cases of a run share, such as a development server."""

import asyncio
import os
import time
from contextlib import suppress

from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import Blocked
from e2eplan.base.patience import stretched
from e2eplan.base.spec import show_duration, with_program_found
from e2eplan.plan.models import Server
from e2eplan.run.build.user_commands import UserCommands, collect
from e2eplan.session.settings import INTERRUPTED
from e2eplan.system.processes import Owned, describe_exit, spawn
from e2eplan.system.readiness import listening, status_of

_POLL_SECONDS = 0.05
_ANSWER_SECONDS = 5.0
_GRACE_SECONDS = 2.0
_MARK = "E2E_SERVER"


async def _answers(ready: int | str) -> bool:
    with suppress(OSError):
        async with asyncio.timeout(_ANSWER_SECONDS):
            if isinstance(ready, int):
                return bool(await listening(ready))
            return (await status_of(ready) or 404) < 404  # as in Playwright, a server that asks for a login is up
    return False


def _is_started_by_us(server: Server) -> bool:
    """Such as for the case that is open in the studio, while a save runs it."""
    import psutil

    return any((each.info["environ"] or {}).get(_MARK) == server.identity for each in psutil.process_iter(["environ"]))


class Servers:
    def __init__(self, commands: UserCommands) -> None:
        self._commands = commands
        self._running: list[tuple[Owned, asyncio.Task[None]]] = []

    async def start(self, name: str, server: Server) -> None:
        """Raises CommandFailed or Blocked."""
        address = f"port {server.ready}" if isinstance(server.ready, int) else server.ready
        if await _answers(server.ready):
            if server.reuse or _is_started_by_us(server):
                return self._commands.say(f"the server `{name}` is running already, at {address}", 60)
            cure = "end that program, or give the server `reuse: true`"
            raise Blocked(f"the server `{name}` cannot start, as {address} answers already; {cure}")
        seconds, output = stretched(server.within), bytearray()
        self._commands.say(f"starting the server `{name}`: {shown_command(server.command)}", seconds)
        command, folder = with_program_found(server.command, server, server.folder), server.folder
        env = os.environ | {"PWD": str(folder), _MARK: server.identity} | server.env
        process = await spawn(command, env=env, cwd=folder, grace=_GRACE_SECONDS)
        self._running.append((process, reading := asyncio.create_task(collect(process, output))))
        deadline = time.monotonic() + seconds
        while not await _answers(server.ready):
            if self._commands.interrupted:
                raise Blocked(INTERRUPTED)
            has_ended = process.emptied.is_set() or process.returncode
            if has_ended or time.monotonic() > deadline:
                ending = describe_exit(process.returncode) if has_ended else f"was given {show_duration(seconds)}"
                await process.stop()
                await asyncio.wait([reading], timeout=1)
                raise self._commands.failure(f"the server `{name}` {ending}, and {address} did not answer", output)
            await asyncio.sleep(_POLL_SECONDS)
        return None

    async def stop(self) -> None:
        running, self._running = self._running, []
        await asyncio.gather(*(process.stop() for process, _ in running))
        for _, reading in running:
            reading.cancel()
