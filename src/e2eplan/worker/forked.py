"""Workers as copies of the parent, which has already imported most of what they need and built its models."""

import asyncio
import os
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Self

from e2eplan.base.errors import Blocked
from e2eplan.base.memory import uncollected
from e2eplan.base.python_code import BEFORE_USER_CODE
from e2eplan.system.forking import Nursery
from e2eplan.system.scratch import new_scratch, release
from e2eplan.worker.child_start import WORKER, Child, can_fork, child_environment, start_worker


class Workers:
    """Where it cannot fork, it starts a new Python for each."""

    def __init__(self) -> None:
        self._nursery: Nursery | None = None
        self._may_fork = can_fork()

    def __enter__(self) -> Self:
        BEFORE_USER_CODE.append(self.get_ready)  # what that opens or remembers must not be shared by the workers
        return self

    def __exit__(self, *_: object) -> None:
        BEFORE_USER_CODE.remove(self.get_ready)
        if self._nursery:
            self._nursery.close()

    def get_ready(self, modules: Iterable[str] = ()) -> None:
        """Call it before the event loop runs. The modules are imported once, for all workers."""
        if self._may_fork and threading.active_count() == 1:
            with suppress(OSError):
                self._nursery = Nursery(_import, _work)
                self._nursery.tell(WORKER)
        self._may_fork = False
        if self._nursery:
            for module in modules:
                self._nursery.tell(module)

    async def start(self) -> Child:
        if self._nursery:
            scratch = new_scratch()
            try:
                return Child(await self._nursery.start(str(scratch), remove=scratch), scratch)
            except (OSError, Blocked):
                release(scratch)
        return await start_worker()


def _import(module: str) -> None:
    with uncollected():
        import_module(module)


def _work(scratch: str) -> None:
    """Makes this process what `start_worker` would have started."""
    Path("/proc/self/comm").write_text("e2e-worker")
    os.environ.update(child_environment(Path(scratch)))
    tempfile.tempdir = None
    sys.argv[1:] = [scratch, WORKER]
    if not sys.flags.safe_path:
        del sys.path[0]
    asyncio.run(import_module(WORKER).main())
