"""Finds Electron and Chromium, and knows the flags that this machine needs for them."""

import os
import plistlib
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from e2eplan.base.errors import Blocked

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_CHROMIUM_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_SANDBOX_SWITCHES = {
    "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1",
    "/proc/sys/kernel/unprivileged_userns_clone": "0",
    "/proc/sys/user/max_user_namespaces": "0",
}
_NEW_USER_NAMESPACE = "import ctypes, os; os._exit(bool(ctypes.CDLL(None).unshare(0x10000000)))"


def _from_variable(name: str) -> Path | None:
    if not (value := os.environ.get(name)):
        return None
    if not (found := shutil.which(value)):
        raise Blocked(f"{name} names {value}, which is missing or not executable")
    return Path(found).absolute()


def find_electron(near: Path) -> Path:
    if chosen := _from_variable("E2E_ELECTRON"):
        return chosen
    for folder in (near, *near.parents):
        if (package := folder / "node_modules" / "electron").is_dir():
            pointer = package / "path.txt"
            if pointer.is_file() and (binary := package / "dist" / pointer.read_text().strip()).is_file():
                return binary
            raise Blocked(
                f"Electron's binary is not downloaded; run: node {package / 'install.js'}, or set E2E_ELECTRON"
            )
    raise Blocked(f"no Electron for {near}; run `npm install --save-dev electron` there, or set E2E_ELECTRON")


def find_executable(path: Path) -> Path:
    """The binary of a packaged app, also inside a macOS bundle or with Windows' suffix."""
    if (manifest := path / "Contents" / "Info.plist").is_file():
        return path / "Contents" / "MacOS" / str(plistlib.loads(manifest.read_bytes())["CFBundleExecutable"])
    for candidate in (path, Path(f"{path}.exe")):
        if candidate.is_file():
            return candidate
    raise Blocked(f"there is no app at {path}; build it first")


def find_chromium(playwrights: str = "") -> Path:
    if binary := _from_variable("E2E_CHROMIUM"):
        return binary
    for name in (*_CHROMIUM_NAMES, *_CHROMIUM_PLACES, playwrights):
        if name and (found := shutil.which(name)):
            return Path(found)
    raise Blocked(
        "no Chromium; install it (apt-get install chromium, or playwright install chromium), or set E2E_CHROMIUM"
    )


@cache
def why_no_chromium_sandbox() -> str | None:
    """Why Chromium's own sandbox cannot be used here, if it cannot."""
    if sys.platform != "linux":
        return None
    if os.geteuid() == 0:
        return "it does not work for root"
    for path, forbidding in _SANDBOX_SWITCHES.items():
        if os.path.exists(path) and Path(path).read_text().strip() == forbidding:
            return f"this system forbids it ({Path(path).name} = {forbidding})"
    # A container's filter of system calls shows in no file.
    if subprocess.run([sys.executable, "-I", "-S", "-c", _NEW_USER_NAMESPACE], capture_output=True).returncode:
        return "this system forbids user namespaces, as most containers do"
    return None
