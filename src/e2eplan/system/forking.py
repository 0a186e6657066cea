"""Starts a Python function in a copy of this process, under a keeper, so that it need import nothing. Linux only.

This process forks once, while it has no thread and no child. That copy, the nursery, forks again for each request.
"""

# mypy: disable-error-code="attr-defined, no-any-return"

import asyncio
import marshal
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from e2eplan.base import limits
from e2eplan.system.keeper import PR_SET_CHILD_SUBREAPER, tell
from e2eplan.system.processes import Owned, keeper_command, kept

_SOCKET = 3  # the first descriptor after the standard ones
_REQUEST_BYTES = 2**16


@dataclass
class _Pipes:
    """Stands for asyncio's process. The keeper is the nursery's child, so there is nothing to reap here."""

    stdin: asyncio.StreamWriter | None
    stdout: asyncio.StreamReader | None
    stderr: asyncio.StreamReader | None
    pid: int = 0
    returncode: int | None = 0


class Nursery:
    def __init__(self, prepare: Callable[[str], object], main: Callable[[str], None]) -> None:
        """The nursery calls `prepare` for each `tell`, and each copy of it calls `main`."""
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._controls: list[socket.socket] = []
        self._pid = _fork(lambda: _serve(theirs, prepare, main))
        theirs.close()

    def tell(self, word: str) -> None:
        with suppress(OSError):  # `start` finds out
            self._requests.send(os.fsencode(word))

    async def start(self, argument: str, *, remove: Path) -> Owned:
        """Raises OSError or Blocked if the nursery is gone. The folder `remove` is deleted after the last process."""
        ours, theirs = socket.socketpair()
        self._controls.append(ours)
        ours.sendall(marshal.dumps({"grace": 0, "remove": str(remove)}))  # now, as this process may be killed
        (read, stdin), (stdout, write), (stderr, complain) = os.pipe(), os.pipe(), os.pipe()
        try:
            pipes = _Pipes(await _writer(stdin), await _reader(stdout), await _reader(stderr))
            socket.send_fds(self._requests, [os.fsencode(argument)], [read, write, complain, theirs.fileno()])
        finally:
            for descriptor in (read, write, complain, theirs.detach()):
                os.close(descriptor)
        return await kept(pipes, ours, "a worker")

    def close(self) -> None:
        """Returns once all that it started has ended."""
        for control in self._controls:
            with suppress(OSError):
                control.shutdown(socket.SHUT_WR)
        self._requests.close()
        with suppress(ChildProcessError):  # whoever started this process may have it ignore SIGCHLD
            os.waitpid(self._pid, 0)


async def _reader(descriptor: int) -> asyncio.StreamReader:
    reader = asyncio.StreamReader(limits.MESSAGE_BYTES)
    protocol = asyncio.StreamReaderProtocol(reader)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, os.fdopen(descriptor, "rb", 0))
    return reader


async def _writer(descriptor: int) -> asyncio.StreamWriter:
    loop, protocol = asyncio.get_running_loop(), asyncio.StreamReaderProtocol(asyncio.StreamReader())
    transport, _ = await loop.connect_write_pipe(lambda: protocol, os.fdopen(descriptor, "wb", 0))
    return asyncio.StreamWriter(transport, protocol, None, loop)


def _fork(work: Callable[[], object]) -> int:
    """The child gets a session of its own, and never returns to the code that called this."""
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        work()
        os._exit(0)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _keep_only(*descriptors: int) -> None:
    """They become 0, 1, 2 and so on."""
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
    for name in os.listdir("/proc/self/fd"):
        if int(name) >= len(descriptors):
            with suppress(OSError):  # the listing's own
                os.close(int(name))


def _serve(given: socket.socket, prepare: Callable[[str], object], main: Callable[[str], None]) -> None:
    Path("/proc/self/comm").write_text("e2e-nursery")
    nowhere = os.open(os.devnull, os.O_RDWR)
    _keep_only(nowhere, nowhere, nowhere, given.fileno())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    requests = socket.socket(fileno=_SOCKET)
    while (request := socket.recv_fds(requests, _REQUEST_BYTES, 4))[0]:
        word, descriptors = os.fsdecode(request[0]), request[1]
        if not descriptors:
            prepare(word)
            continue
        _fork(lambda: _become_keeper(descriptors, lambda: main(word)))  # noqa: B023 (it is called at once)
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _become_keeper(descriptors: list[int], main: Callable[[], None]) -> NoReturn:
    """The keeper is a program of its own: it stays small, and whoever kills `e2e` by name does not kill it too."""
    import ctypes

    *pipes, control = descriptors
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def begin() -> None:
        _keep_only(*pipes)
        main()

    child = _fork(begin)
    tell(control, f"pid {child}")
    _keep_only(0, 1, 2, control)
    os.execv(sys.executable, [*keeper_command(_SOCKET), str(child)])
