"""Runs the commands that make an app ready, one at a time and in the user's own environment."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.spec import show_duration
from e2eplan.evidence.redact import Redactor
from e2eplan.report.text import without_colour
from e2eplan.session.settings import INTERRUPTED
from e2eplan.system.processes import Owned, describe_exit, spawn

_KEPT_BYTES = 4 * 2**20
_SHOWN_LINES = 30
_LAST_WORDS_SECONDS = 1

Announce = Callable[[str, float], None]  # what is about to be done, and how long it may take


class CommandFailed(Failure):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message, [line for line in output.splitlines() if line.strip()][-_SHOWN_LINES:])
        self.output = output


async def collect(process: Owned, output: bytearray) -> None:
    """Keeps the end of what the process prints."""
    while process.stdout and (chunk := await process.stdout.read(2**16)):
        output.extend(chunk)
        if len(output) > 2 * _KEPT_BYTES:  # cut at a line's end, so as not to cut a secret
            del output[: output.find(b"\n", _KEPT_BYTES) + 1 or _KEPT_BYTES]


class UserCommands:
    def __init__(self, redactor: Redactor, announce: Announce) -> None:
        self.redactor = redactor
        self.interrupted = False
        self._announce = announce
        self._process: Owned | None = None

    def say(self, text: str, seconds: float) -> None:
        self._announce(self.redactor.text(text), seconds)

    def failure(self, message: str, output: bytearray) -> CommandFailed:
        return CommandFailed(message, self.redactor.text(without_colour(output.decode(errors="replace"))))

    def interrupt(self) -> None:
        self.interrupted = True
        if self._process:
            self._process.kill()

    async def run(self, what: str, command: Sequence[str], folder: Path, seconds: float) -> None:
        """Raises CommandFailed or Blocked. `what` is a noun, such as `the build`."""
        self.say(f"running {what}: {shown_command(command)}", seconds)
        started, output = time.monotonic(), bytearray()
        self._process = process = await spawn(command, env=os.environ | {"PWD": str(folder)}, cwd=folder)
        reading = asyncio.create_task(collect(process, output))
        try:
            code = await asyncio.wait_for(process.wait(), 0 if self.interrupted else seconds)
            ending = code and describe_exit(code)
        except TimeoutError:
            ending = f"did not finish within {show_duration(seconds)}"
        finally:
            self._process = None
            await process.stop()
            with suppress(TimeoutError):
                await asyncio.wait_for(reading, _LAST_WORDS_SECONDS)
        if self.interrupted:
            raise Blocked(INTERRUPTED)
        if ending:
            raise self.failure(f"{what} failed: `{shown_command(command)}` {ending}", output)
        self.say(f"{what} took {show_duration(time.monotonic() - started)}", seconds)
