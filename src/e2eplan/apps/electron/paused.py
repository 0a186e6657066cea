"""An Electron process that is held, with our hooks in place, before any of the app's code has run."""

import asyncio
import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from e2eplan.apps.browser.desktop import Desktop
from e2eplan.apps.core import scripts
from e2eplan.apps.core.inspector import DEVTOOLS_LINE, Gone, Inspector
from e2eplan.apps.electron.threads import Threads
from e2eplan.base.errors import Blocked, Failure
from e2eplan.system.processes import Owned, spawn

_INSPECTOR_LINE = re.compile(r"Debugger listening on (ws://\S+)\s")
# Under --inspect-brk, a package of Electron 34.5 or 35.0 to 35.1.5 assigns to this undeclared name (electron#46491).
_UNDECLARED = "globalThis.resolvedArgv"
_ELECTRONS_START = "electron/js2c/browser_init"


class LaunchCommand(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    cwd: Path
    hooks: str  # evaluated while it is held; it may call `e2eReport`
    early: str = ""  # evaluated before Electron's own scripts, and so before any of the app's is read


async def _run_to_a_pause(inspector: Inspector, order: str, ended: "asyncio.Task[None]") -> Any:
    """None if the process ends first."""
    paused = asyncio.get_running_loop().create_future()
    inspector.listeners["Debugger.paused"] = lambda event: None if paused.done() else paused.set_result(event)
    await inspector.send(order)
    await asyncio.wait([paused, ended], return_when=asyncio.FIRST_COMPLETED)
    return paused.result() if paused.done() else None


class Paused:
    """`inspector` is None if the process ended first, or if its inspect fuse is off and it is simply running."""

    def __init__(self, launch: LaunchCommand) -> None:
        self.launch = launch
        self.process: Owned | None = None
        self.inspector: Inspector | None = None
        self.threads: Threads | None = None
        self.output = b""
        self._launched = time.time()
        self.ready = asyncio.create_task(self._start())

    async def _start(self) -> None:
        self.process = await spawn(self.launch.argv, env=self.launch.env, cwd=self.launch.cwd)
        ended = asyncio.create_task(self._kill_the_rest_at_its_end(self.process))
        assert self.process.stdout
        while chunk := await self.process.stdout.read(2**16):
            self.output = (self.output + chunk)[-(2**20) :]
            text = self.output.decode(errors="replace")
            if found := _INSPECTOR_LINE.search(text):
                with suppress(Gone):
                    await self._pause(found[1], ended)
                return
            if DEVTOOLS_LINE.search(text):
                return

    async def _kill_the_rest_at_its_end(self, process: Owned) -> None:
        await process.wait()
        if not self.ready.done():  # a grandchild would keep the output open
            process.kill()

    async def _pause(self, url: str, ended: "asyncio.Task[None]") -> None:
        inspector = await Inspector.connect(url)
        await inspector.send("NodeRuntime.notifyWhenWaitingForDisconnect", enabled=True)
        self.threads = Threads(inspector, f"{scripts.module('apps/rest/node')}.followNodeWorld()")
        await self.threads.start()
        await inspector.send("Debugger.enable")
        with suppress(Failure):
            await inspector.send("Runtime.evaluate", expression=f"{_UNDECLARED} = undefined")
        if self.launch.early:
            await inspector.send("Debugger.setBreakpointByUrl", urlRegex=_ELECTRONS_START, lineNumber=0)
        pause = await _run_to_a_pause(inspector, "Runtime.runIfWaitingForDebugger", ended)
        if pause and self.launch.early and pause.get("hitBreakpoints"):
            await inspector.evaluate(self.launch.early, wait=False)
            pause = await _run_to_a_pause(inspector, "Debugger.resume", ended)
        if pause:
            await inspector.send("Runtime.addBinding", name="e2eReport")
            await inspector.evaluate(
                f"{self.launch.hooks}; delete globalThis.e2eReport; delete {_UNDECLARED}", wait=False
            )
            self.inspector = inspector

    async def outlasts_changes(self) -> bool:
        """Whether it will run the app as that is by then: it has read none of it, and is still the installed Electron.

        A package has been opened by now. An app in a folder is loaded later, by Electron's default app.
        """
        with suppress(Failure, Blocked, OSError):
            await self.ready
            facts = os.stat(self.launch.argv[0])
            if self.inspector and facts.st_ctime < self._launched and "NODE_OPTIONS" not in self.launch.env:
                loaded = await self.inspector.evaluate("require('electron').app.getAppPath()", wait=False)
                return Path(loaded).name == "default_app.asar"
        return False

    async def discard(self) -> None:
        self.ready.cancel()
        await asyncio.gather(self.ready, return_exceptions=True)
        if self.inspector:
            self.inspector.close()
        if self.process:
            await self.process.stop()


async def paused_electron(desktop: Desktop, launch: LaunchCommand) -> Paused:
    """The one that was launched ahead if it fits, else a new one."""
    ahead = desktop.ahead
    if (
        isinstance(ahead, Paused)
        and ahead.launch == launch
        and not (ahead.process and ahead.process.returncode is not None)
    ):
        paused, desktop.ahead = ahead, None
    else:
        await desktop.discard_ahead()
        paused = Paused(launch)
    try:
        await paused.ready
    except BaseException:
        await paused.discard()
        raise
    return paused
