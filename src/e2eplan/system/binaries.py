"""Finds Electron and Chromium, and knows the flags that this machine needs for them."""

import os
import platform
import plistlib
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import Blocked

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_CHROMIUM_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_MACHINE = platform.machine().lower()
ARCH = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(_MACHINE, _MACHINE)  # as Node names it
_IN_DIST = {"darwin": "Electron.app/Contents/MacOS/Electron", "win32": "electron.exe"}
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


class NotDownloaded(Blocked):
    """Electron 42 and later fetch their binary at first use, and a package manager may forbid install scripts."""

    def __init__(self, package: Path, resolver: Path | None) -> None:
        self.command = [*["yarn"] * bool(resolver), "node", str(package / "install.js")]
        self.folder = resolver.parent if resolver else package
        super().__init__(
            f"Electron's binary is not downloaded; run: {shown_command(self.command)}, or set E2E_ELECTRON"
        )


def plug_and_play(near: Path) -> Path | None:
    """The script through which Yarn resolves a project's packages, where it keeps no `node_modules`."""
    return next((found for folder in (near, *near.parents) if (found := folder / ".pnp.cjs").is_file()), None)


def _electron_package(near: Path) -> tuple[Path, Path | None]:
    """Its folder, and Yarn's resolver if that found it."""
    for folder in (near, *near.parents):
        if (package := folder / "node_modules" / "electron").is_dir():
            return package, None
    if (resolver := plug_and_play(near)) and shutil.which("node"):
        asking = "require('pnpapi').resolveToUnqualified('electron', process.argv[1], {considerBuiltins: false})"
        command = ["node", "--require", str(resolver), "--print", asking, str(near / "package.json")]
        done = subprocess.run(command, cwd=resolver.parent, capture_output=True, check=False)
        if not done.returncode:
            if not (package := Path(os.fsdecode(done.stdout).strip())).is_dir():
                raise Blocked(f"Yarn keeps Electron in a zip file; run `yarn unplug electron` in {resolver.parent}")
            return package, resolver
    raise Blocked(f"no Electron for {near}; run `npm install --save-dev electron` there, or set E2E_ELECTRON")


def find_electron(near: Path) -> Path:
    if chosen := _from_variable("E2E_ELECTRON"):
        return chosen
    if dist := os.environ.get("ELECTRON_OVERRIDE_DIST_PATH"):
        if not (binary := Path(dist, _IN_DIST.get(sys.platform, "electron"))).is_file():
            raise Blocked(f"ELECTRON_OVERRIDE_DIST_PATH names {dist}, which has no {binary.name}")
        return binary.absolute()
    package, resolver = _electron_package(near)
    if (pointer := package / "path.txt").is_file() and (
        binary := package / "dist" / pointer.read_text().strip()
    ).is_file():
        return binary
    raise NotDownloaded(package, resolver)


def find_executable(path: Path) -> Path:
    """The binary of a packaged app, also inside a macOS bundle. The suffix `.app` or `.exe` may be left out."""
    for bundle in (path, Path(f"{path}.app")):
        if (manifest := bundle / "Contents" / "Info.plist").is_file():
            return bundle / "Contents" / "MacOS" / str(plistlib.loads(manifest.read_bytes())["CFBundleExecutable"])
    for candidate in (path, Path(f"{path}.exe")):
        if candidate.is_file():
            return candidate
    raise Blocked(f"there is no app at {path}; build it first")


def package_of(program: Path) -> Path:
    """The folder or the macOS bundle that holds a packaged app's binary."""
    return program.parents[2] if program.parent.name == "MacOS" else program.parent


def find_chromium(playwrights: str = "") -> Path:
    if binary := _from_variable("E2E_CHROMIUM"):
        return binary
    for name in (*_CHROMIUM_NAMES, *_CHROMIUM_PLACES, playwrights):
        if name and (found := shutil.which(name)):
            return Path(found)
    cure = "apt-get install chromium" if shutil.which("apt-get") else "install Google Chrome"
    download = shown_command([sys.executable, "-m", "playwright", "install", "chromium"])
    raise Blocked(f"no Chromium; {cure}, or run `{download}`, or set E2E_CHROMIUM")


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
