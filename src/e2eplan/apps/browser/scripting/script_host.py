"""The one Node process of a worker in which `script` steps run."""

import json
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.apps.core.scripts import path
from e2eplan.base.errors import Failure
from e2eplan.base.javascript_code import loaded_by
from e2eplan.system.processes import PIPE, Owned, describe_exit, spawn

_PACKAGES = ("@playwright/test", "playwright")


def playwright_for(file: Path) -> Path | None:
    """The folder of the Playwright that the file would import."""
    folders = (above / "node_modules" / name for above in file.parents for name in _PACKAGES)
    return next((folder.resolve() for folder in folders if (folder / "package.json").is_file()), None)


def _changed_at(file: Path) -> int | None:
    with suppress(OSError):
        return file.stat().st_mtime_ns
    return None


class ScriptHost:
    def __init__(self, scratch: Path) -> None:
        self.is_loading = False
        self._temp = scratch / "scripts"  # not a sandbox's, as modules remember it from case to case
        self._process: Owned | None = None
        self._started_for: tuple[Path | None, Path] | None = None
        self._loaded: dict[Path, int | None] = {}  # Node keeps them, so an edit needs a new process
        self._mark = secrets.token_hex(8)

    async def _start(self, theirs: Path | None, cwd: Path, env: Mapping[str, str]) -> Owned:
        from playwright._impl._driver import compute_driver_executable

        our_node, our_cli = compute_driver_executable()
        node = (theirs and shutil.which("node")) or our_node  # ours can run plain TypeScript by itself
        argv = [node, str(path("apps/browser/scripting/host")), str(theirs or Path(our_cli).parent), self._mark]
        self._started_for, self._loaded = (theirs, cwd), {}
        self._temp.mkdir(exist_ok=True)
        return await spawn(argv, env=env, cwd=cwd, stdin=PIPE)

    async def call(
        self, file: Path, order: dict[str, Any], cwd: Path, env: Mapping[str, str], log: Callable[[bytes], None]
    ) -> dict[str, Any]:
        """The reply of `host.cjs`. If the call is late or is cancelled, the process ends with all that it started."""
        self.is_loading, theirs = True, playwright_for(file)
        env = {
            **env,
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._temp)),
            "PLAYWRIGHT_SKIP_NAVIGATION_CHECK": "1",  # as for our own driver
        }
        is_stale = self._started_for != (theirs, cwd) or any(_changed_at(it) != at for it, at in self._loaded.items())
        if is_stale or not (self._process and self._process.alive):
            await self.stop()
        process = self._process = self._process or await self._start(theirs, cwd, env)
        if file not in self._loaded:
            self._loaded |= {it: _changed_at(it) for it in (file, *loaded_by(file))}
        keeps = False
        try:
            assert process.stdin
            process.stdin.write(json.dumps({**order, "file": str(file), "env": env}).encode() + b"\n")
            while (reply := await self._next_reply(process, log)).get("loaded"):
                self.is_loading = False
            keeps = "late" not in reply
            return reply
        finally:
            if not keeps:
                process.kill()
                self._started_for = None

    async def _next_reply(self, process: Owned, log: Callable[[bytes], None]) -> dict[str, Any]:
        assert process.stdout
        try:
            async for line in process.stdout:
                printed, is_reply, reply = line.partition(self._mark.encode())
                if printed:
                    log(printed)
                if is_reply:
                    return dict(json.loads(reply))
        except ValueError:
            raise Failure("the script has printed or returned more than can be read") from None
        raise Failure(f"the script's process {describe_exit(await process.wait())}; see logs/script.log")

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            await process.stop()
