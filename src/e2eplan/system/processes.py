"""Starts processes that cannot outlive their owner."""

import asyncio
import errno
import marshal
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from e2eplan.base import limits
from e2eplan.base.errors import Blocked
from e2eplan.system.windows_commands import find_on_windows

PIPE, STDOUT, DEVNULL = subprocess.PIPE, subprocess.STDOUT, subprocess.DEVNULL
_START_UP_SECONDS = 3.0
_KEEPER = str(Path(__file__).with_name("keeper.py"))


class Process(Protocol):
    """What is used of asyncio's."""

    pid: int
    stdin: asyncio.StreamWriter | None
    stdout: asyncio.StreamReader | None
    stderr: asyncio.StreamReader | None

    @property
    def returncode(self) -> int | None: ...


class Owned:
    """A process and all that it starts. They end at `stop`, or when this process does, however that happens."""

    def __init__(self, process: Process, pid: int, release: Callable[[], None], terminate: Callable[[], None]) -> None:
        self.pid = pid
        self.terminate = terminate  # asks each process of the tree to end
        self.stdin, self.stdout, self.stderr = process.stdin, process.stdout, process.stderr
        self.returncode: int | None = None
        self.emptied = asyncio.Event()  # no descendant is left either
        self._exited = asyncio.Event()
        self._process = process
        self._release = release
        self._watcher: asyncio.Task[None] | None = None

    async def wait(self) -> int:
        """Waits for the process itself, not for descendants that hold its pipes."""
        await self._exited.wait()
        return -9 if self.returncode is None else self.returncode

    @property
    def alive(self) -> bool:
        """Asks the system, which knows of an end a moment before the keeper tells of it."""
        import psutil

        with suppress(psutil.Error):
            return not self._exited.is_set() and psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        return False

    def suspended(self) -> list[str]:
        """Those in the tree that a signal has stopped."""
        import psutil

        found = []
        with suppress(psutil.Error):
            for member in () if self.emptied.is_set() else psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    if member.status() == psutil.STATUS_STOPPED:
                        found.append(f"`{member.name()}` (process {member.pid})")
        return found

    async def started_up(self, is_ready: Callable[[], bool] = bool) -> None:
        """For a program that gives no sign of being ready: returns once it has ended or has nothing more to do."""
        import psutil

        tells_of_sleep = sys.platform == "linux"  # elsewhere an idle process counts as running too

        def work_done() -> list[float] | None:
            """None while any of them is at work."""
            with suppress(psutil.Error):
                tree = [top := psutil.Process(self.pid), *top.children(recursive=True)]
                if not tells_of_sleep or all(member.status() == psutil.STATUS_SLEEPING for member in tree):
                    return [sum(member.cpu_times()[:2]) + sum(member.num_ctx_switches()) for member in tree]
            return None

        deadline, before = time.monotonic() + _START_UP_SECONDS, None
        while self.returncode is None and time.monotonic() < deadline and not is_ready():
            if (now := work_done()) and now == before:
                return
            before = now
            await asyncio.sleep(0.03 if tells_of_sleep else 0.2)

    def kill(self) -> None:
        """Starts to end the whole tree, without waiting."""
        self._release()

    async def stop(self) -> None:
        self._release()
        if self._watcher:
            await asyncio.shield(self._watcher)
        if self.stdin:
            self.stdin.close()

    async def _follow_keeper(self, reports: asyncio.StreamReader, control: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            async for line in reports:
                word, _, code = line.decode().partition(" ")
                if word == "exit":
                    self.returncode = int(code)
                    self._exited.set()
                else:
                    self.emptied.set()
        control.close()
        self._exited.set()
        self.emptied.set()
        while self._process.returncode is None:  # or asyncio complains, if its loop closes before the keeper is reaped
            await asyncio.sleep(0.001)

    async def _follow_job(self, is_empty: Callable[[], bool]) -> None:
        while self._process.returncode is None:  # asyncio's own wait also waits for the pipes
            await asyncio.sleep(0.02)
        self.returncode = self._process.returncode
        self._exited.set()
        while not is_empty():
            await asyncio.sleep(0.02)
        self.emptied.set()


async def child_ends(argument: str) -> bool:
    """Waits for the end of the child, started by a library, that has this argument. False if there is none."""
    import psutil

    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if argument in child.cmdline():
                while child.is_running():
                    await asyncio.sleep(0.1)
                return True
    return False


def describe_exit(code: int | None) -> str:
    with suppress(ValueError):
        if code is not None and code < 0:
            return f"was killed by {signal.Signals(-code).name}"
    return f"exited with code {code}"


def find_program(name: str, env: Mapping[str, str], cwd: Path) -> str:
    wanted = str(cwd / name) if os.path.dirname(name) else name
    path = env.get("PATH")
    found = find_on_windows(wanted, path) if sys.platform == "win32" else shutil.which(wanted, path=path)
    if found is None:
        cure = "it is missing or not executable" if os.path.dirname(name) else "install it, or add it to PATH"
        raise Blocked(f"cannot run {name}: {cure}")
    return str(found)


async def spawn(
    argv: Sequence[str],
    *,
    env: Mapping[str, str],
    cwd: Path,
    stdin: int = DEVNULL,
    stdout: int | None = PIPE,
    stderr: int | None = STDOUT,
    grace: float = 0,
    remove: Path | None = None,
    in_terminal: bool = False,
) -> Owned:
    """Raises Blocked if the program is not there. `grace` is the time between SIGTERM and SIGKILL.

    The folder `remove` is deleted once the last process has ended. `in_terminal` makes `stdin` its terminal.
    """
    if not cwd.is_dir():
        raise Blocked(f"cannot run {argv[0]} in {cwd}: {os.strerror(errno.ENOENT)}")
    command = [find_program(argv[0], env, cwd), *map(str, argv[1:])]
    options: dict[str, Any] = {"stdin": stdin, "stdout": stdout, "stderr": stderr, "limit": limits.MESSAGE_BYTES}
    if sys.platform == "win32":
        from e2eplan.system.windows_job import JobObject

        job = JobObject()
        try:
            process = await job.start(command, env=env, cwd=cwd, **options)
        except (OSError, ValueError) as error:
            job.close()
            raise Blocked(f"cannot run {argv[0]}: {getattr(error, 'strerror', error)}") from None
        owned = Owned(process, process.pid, job.end, job.end)
        owned._watcher = asyncio.create_task(owned._follow_job(job.close_if_empty))
        return owned

    ours, theirs = socket.socketpair()
    with theirs:
        keeper = keeper_command(theirs.fileno())
        process = await asyncio.create_subprocess_exec(
            *keeper, cwd=cwd, pass_fds=[theirs.fileno()], start_new_session=True, **options
        )
    order = {"argv": command, "env": dict(env), "grace": grace, "remove": str(remove or ""), "in_terminal": in_terminal}
    return await kept(process, ours, argv[0], marshal.dumps(order))


def keeper_command(control: int) -> list[str]:
    return [sys.executable, "-I", "-S", _KEEPER, str(control)]


async def kept(process: Process, link: socket.socket, name: str, order: bytes = b"") -> Owned:
    """Takes up the talk with a keeper that has been started."""
    if sys.platform == "win32":
        raise NotImplementedError("a Job Object takes its place")
    reports, control = await asyncio.open_unix_connection(sock=link)
    try:
        control.write(order)
        word, _, detail = (await reports.readline()).decode().strip().partition(" ")
        if word != "pid":
            raise Blocked(f"cannot run {name}: {detail or 'its keeper did not start'}")
    except BaseException:
        control.close()
        raise

    def release() -> None:
        with suppress(OSError):
            control.write_eof()

    def terminate() -> None:
        with suppress(RuntimeError):  # it is released already
            control.write(b"t")

    owned = Owned(process, int(detail), release, terminate)
    owned._watcher = asyncio.create_task(owned._follow_keeper(reports, control))
    return owned
