"""The screen that windows appear on: a private Xvfb on Linux, the user's own elsewhere."""

import asyncio
import os
import secrets
import shutil
import struct
import sys
from pathlib import Path

from e2eplan.base.errors import Blocked
from e2eplan.system.processes import DEVNULL, PIPE, Owned, spawn

SCREEN = "1920x1200x24"
_GPU_DEVICES = ("dri/renderD*", "nvidia0", "dxg")  # the last is WSL's
_USER_DISPLAY = ("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY")
# No frames, so that a window's bounds are its own; no key bindings, so that every key reaches the app.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>"""


class Display:
    """Starts on first use, and again if it has died."""

    def __init__(self, folder: Path, *, headed: bool) -> None:
        self._folder = folder
        self._headed = headed
        self._processes: list[Owned] = []
        self._env: dict[str, str] = {}
        self._lock = asyncio.Lock()

    @property
    def died(self) -> bool:
        return bool(self._processes) and not self._processes[0].alive

    @property
    def virtual(self) -> bool:
        return bool(self._processes)

    @property
    def is_the_users(self) -> bool:
        """Whether apps share it, with its clipboard and its focus, with the user's own programs."""
        return sys.platform != "linux" or self._headed or not shutil.which("Xvfb")

    @property
    def has_gpu(self) -> bool:
        if sys.platform != "linux":
            return True
        return not self.virtual and any(any(Path("/dev").glob(device)) for device in _GPU_DEVICES)

    async def environment(self) -> dict[str, str]:
        """The variables that put an app on this display."""
        if sys.platform != "linux":
            return {}
        if self.is_the_users:
            return _users_display(headed=self._headed)
        async with self._lock:
            if self.died or not self._env:
                await self.stop()
                self._env = await self._start()
        return self._env

    async def _start(self) -> dict[str, str]:
        authority = self._folder / "Xauthority"
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))  # for any host and display number
        authority.write_bytes(b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields))
        env = {"PATH": os.environ.get("PATH", ""), "HOME": str(self._folder), "XAUTHORITY": str(authority)}
        # Only the abstract socket, so that even a killed server leaves no file.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-auth", str(authority), "-noreset"]
        command += ["-nolisten", "tcp", "-nolisten", "unix", "-extension", "GLX"]
        server = await spawn(command, env=env, cwd=self._folder, stdout=PIPE, stderr=DEVNULL)
        self._processes = [server]
        assert server.stdout
        if not (number := (await server.stdout.readline()).decode().strip()):
            raise Blocked(f"Xvfb did not start; to see why, run: {' '.join(command[:6])}")
        env["DISPLAY"] = f":{number}"
        if shutil.which("openbox"):
            (config := self._folder / "openbox.xml").write_text(_OPENBOX)
            manage = ["openbox", "--sm-disable", "--config-file", str(config), "--startup", "echo"]
            manager = await spawn(manage, env=env, cwd=self._folder, stderr=DEVNULL)
            self._processes.append(manager)
            assert manager.stdout
            await manager.stdout.readline()
        return {name: env[name] for name in ("DISPLAY", "XAUTHORITY")}

    async def stop(self) -> None:
        processes, self._processes, self._env = self._processes, [], {}
        await asyncio.gather(*(process.stop() for process in processes))


def user_has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _users_display(*, headed: bool) -> dict[str, str]:
    env = {name: os.environ[name] for name in _USER_DISPLAY if name in os.environ}
    if "DISPLAY" not in env and "WAYLAND_DISPLAY" not in env:
        raise Blocked(
            "--headed needs a display" if headed else "there is no display; install one: apt-get install xvfb"
        )
    if "WAYLAND_DISPLAY" in env:  # the sandbox has its own XDG_RUNTIME_DIR
        env["WAYLAND_DISPLAY"] = os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), env["WAYLAND_DISPLAY"])
    env.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
    return env
