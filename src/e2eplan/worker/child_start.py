"""Starts a child process of ours. This imports little, so that a worker can load while its parent does."""

import asyncio
import locale
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.errors import Blocked
from e2eplan.system.processes import PIPE, Owned, spawn
from e2eplan.system.scratch import new_scratch, release

WORKER = "e2eplan.worker.jobs"


class Child(NamedTuple):
    process: Owned
    scratch: Path

    def kill(self) -> None:
        """The process itself comes first, or its keeper would give it time for a teardown."""
        if sys.platform != "win32" and self.process.returncode is None and not self.process.emptied.is_set():
            with suppress(OSError):
                os.kill(self.process.pid, signal.SIGKILL)
        self.process.kill()

    async def end(self, *, skip_teardown: bool = False) -> None:
        """A teardown that it owes is left, with its sandbox, for whoever comes next."""
        self.kill()
        await self.process.stop()
        release(self.scratch, even_if_owed=skip_teardown)


async def hold_folder() -> Child:
    """A process that only waits, so that its keeper removes the scratch folder however this process ends."""
    command, scratch = [sys.executable, "-I", "-S", "-c", "input()"], new_scratch()
    return Child(await spawn(command, env=os.environ, cwd=Path.cwd(), stdin=PIPE, remove=scratch), scratch)


def child_environment(scratch: Path) -> dict[str, str]:
    env = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    return env | {"PYTHONUTF8": "1", "E2E_SANDBOXES": str(scratch.parent)}  # for children of its own


def can_fork() -> bool:
    """A worker reads and writes UTF-8, and a copy of this process could not change to that."""
    encodings = {sys.getfilesystemencoding(), locale.getpreferredencoding(False).lower()}
    return sys.platform == "linux" and encodings == {"utf-8"}


async def start_child(module: str, *, stderr: int | None, grace: float = 0) -> Child:
    scratch = new_scratch()
    env = os.environ | child_environment(scratch)
    command = [sys.executable, "-P", "-m", "e2eplan.worker.child_main", str(scratch), module]
    try:
        process = await spawn(command, env=env, cwd=Path.cwd(), stdin=PIPE, stderr=stderr, grace=grace, remove=scratch)
    except BaseException:  # it has no keeper yet that would remove the folder
        release(scratch)
        raise
    return Child(process, scratch)


async def start_worker() -> Child:
    return await start_child(WORKER, stderr=PIPE)


@contextmanager
def early_worker(loop: asyncio.Runner) -> Iterator[Child | None]:
    """None if workers will be forked, or if it cannot start: the first case then tries again, and says why."""
    worker = None
    with suppress(Blocked, OSError):
        worker = None if can_fork() else loop.run(start_worker())
    try:
        yield worker
    finally:
        if worker:
            loop.run(worker.end())
