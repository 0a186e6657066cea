"""Starts a program in a pseudo-terminal of its own."""

import asyncio
import json
import os
import select
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from e2eplan.system.processes import PIPE, Owned, find_program, spawn

HUNG_UP = (-1, 129)  # how a program ends that leaves SIGHUP alone, and how a shell reports that
_READ_SECONDS = 0.5


class PseudoTerminal(Protocol):
    process: Owned
    output: asyncio.StreamReader

    def write(self, text: str) -> None: ...
    async def input_read(self) -> bool:
        """Waits until the program has read what was written. False if it is not reading now."""

    def resize(self, columns: int, rows: int) -> None: ...
    def hang_up(self) -> None:
        """Tells the program that its terminal's window was closed."""

    def close(self) -> None: ...


class _Relayed:
    """On Windows. The console belongs to a relay, so that the relay's job holds the program from its start."""

    def __init__(self, process: Owned) -> None:
        assert process.stdin and process.stdout
        self.process, self.output, self._orders = process, process.stdout, process.stdin

    def write(self, text: str) -> None:
        self._orders.write(json.dumps(text).encode() + b"\n")

    async def input_read(self) -> bool:
        await asyncio.sleep(0.005)  # a console does not tell
        return True

    def resize(self, columns: int, rows: int) -> None:
        self._orders.write(json.dumps([columns, rows]).encode() + b"\n")

    def hang_up(self) -> None:
        self._orders.close()

    def close(self) -> None:
        self._orders.close()


if sys.platform == "win32":
    import subprocess

    from e2eplan.base.errors import Blocked
    from e2eplan.system.windows_commands import batch_line, is_batch_file

    async def open_terminal(
        argv: Sequence[str], env: Mapping[str, str], cwd: Path, size: tuple[int, int]
    ) -> PseudoTerminal:
        relay = [sys.executable, "-P", str(Path(__file__).with_name("windows_console.py")), *map(str, size)]
        program, arguments = find_program(argv[0], env, cwd), subprocess.list2cmdline(argv[1:])
        if is_batch_file(program):
            try:
                program, arguments = os.environ["COMSPEC"], f'/d /c "{batch_line([program, *argv[1:]])}"'
            except ValueError as error:
                raise Blocked(f"cannot run {argv[0]}: {error}") from None
        return _Relayed(await spawn([*relay, program, arguments], env=env, cwd=cwd, stdin=PIPE))

else:
    import termios

    class _Output(asyncio.StreamReaderProtocol):
        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(None)  # Linux reports a terminal's end as an error

    class _Pty:
        process: Owned

        def __init__(self, ours: int, device: str) -> None:
            self.output = asyncio.StreamReader()
            self._ours, self._device = ours, device

        async def connect(self) -> None:
            loop = asyncio.get_running_loop()
            self._reader, _ = await loop.connect_read_pipe(
                lambda: _Output(self.output), os.fdopen(os.dup(self._ours), "rb", 0)
            )
            self._writer, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(self._ours, "wb", 0))

        def write(self, text: str) -> None:
            if not self._writer.is_closing():
                self._writer.write(text.encode(errors="replace"))

        async def input_read(self) -> bool:
            deadline = time.monotonic() + _READ_SECONDS
            await asyncio.sleep(0)
            while self._has_input():
                if time.monotonic() > deadline:
                    return False
                await asyncio.sleep(0.001)
            return True

        def _has_input(self) -> bool:
            with (
                suppress(OSError),
                os.fdopen(os.open(self._device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)) as theirs,
            ):
                return bool(self._writer.get_write_buffer_size() or select.select([theirs], [], [], 0)[0])
            return False

        def resize(self, columns: int, rows: int) -> None:
            termios.tcsetwinsize(self._ours, (rows, columns))

        def hang_up(self) -> None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGHUP)

        def close(self) -> None:
            self._reader.close()
            if not self._writer.is_closing():
                self._writer.abort()

    async def open_terminal(
        argv: Sequence[str], env: Mapping[str, str], cwd: Path, size: tuple[int, int]
    ) -> PseudoTerminal:
        ours, theirs = os.openpty()
        try:
            modes = termios.tcgetattr(theirs)
            modes[0] |= 0x4000  # IUTF8, so that Backspace takes a whole character
            termios.tcsetattr(theirs, termios.TCSANOW, modes)
            await (terminal := _Pty(ours, os.ttyname(theirs))).connect()
            try:
                terminal.resize(*size)
                terminal.process = await spawn(argv, env=env, cwd=cwd, stdin=theirs, stdout=theirs, in_terminal=True)
            except BaseException:
                terminal.close()
                raise
        finally:
            os.close(theirs)
        return terminal
