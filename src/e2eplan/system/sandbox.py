"""The folders and the environment that one session lives in."""

import copy
import errno
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from e2eplan.base.errors import Blocked
from e2eplan.system.keeper import remove_tree
from e2eplan.system.stand_in_programs import catch_clipboard_programs

_PASSED: tuple[str, ...] = ("PATH", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "SHELL")
_PASSED += ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME", "PROGRAMFILES", "PROGRAMDATA")
if sys.platform == "win32":
    _PASSED += ("PROGRAMFILES(X86)", "PROGRAMW6432", "OS", "PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS")
# An agent that finds one of these above its workspace takes that folder for its project.
_PROJECT_MARKS = (".git", "AGENTS.md", "CLAUDE.md")
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _has_content(path: Path) -> bool:
    """An empty mark is none: an agent's own sandbox may keep one in the temp folder while its command runs."""
    try:
        return any(path.iterdir()) if path.is_dir() else path.stat().st_size > 0
    except OSError:
        return False


def sandbox_parent() -> Path:
    """The folder in which sandboxes are made. It is short, as apps put sockets in their temp folder."""
    chosen = os.environ.get("E2E_SANDBOXES")
    # Windows keeps the temp folder in the user's profile, where a mark is common, and lets anyone add to ProgramData.
    others = [os.environ.get("PROGRAMDATA", r"C:\ProgramData")] if sys.platform == "win32" else ["/tmp", "/var/tmp"]
    candidates = [chosen] if chosen else [tempfile.gettempdir(), *others]
    usable = [Path(folder).resolve() for folder in candidates if os.access(folder, os.W_OK)]
    for folder in sorted(usable, key=lambda folder: sys.platform != "win32" and len(str(folder)) > 30):
        if not any(_has_content(above / mark) for above in (folder, *folder.parents) for mark in _PROJECT_MARKS):
            return folder
    raise Blocked(
        f"no place for a sandbox in {', '.join(candidates)}: "
        f"set E2E_SANDBOXES to a writable folder with no {' or '.join(_PROJECT_MARKS)} above it"
    )


def why_no_room(folder: Path) -> str | None:
    """Tries a small write, as free space alone says nothing of quotas and inodes."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(2**16))
    except OSError as error:
        if error.errno in _FULL:
            return no_room(error)
    return None


def no_room(error: OSError) -> str:
    return f"the sandbox cannot be written: {error.strerror}; make room, or set E2E_SANDBOXES to another folder"


class Sandbox:
    def __init__(self, parent: Path, left: str | None = None) -> None:
        """`left` names one in `parent` that a killed worker has left, to go on with."""
        self.root = parent / left if left else Path(tempfile.mkdtemp(prefix="", dir=parent))
        self.home = self.root / "home"
        self.user_data = self.root / "user-data"
        self.workspace = self.root / "workspace"
        self.temp = self.root / "tmp"
        self.private = self.root / "runner"  # sockets, downloads and raw traces: ours, not the app's
        if left:
            remove_tree(str(self.private))
        for folder in (self.root, self.home, self.user_data, self.workspace, self.temp, self.private):
            folder.mkdir(mode=0o700, exist_ok=True)

    @property
    def downloads(self) -> Path:
        return self.home / "Downloads"

    def for_app(self, name: str, home: str | None) -> "Sandbox":
        """As a further app sees it: with the home of that name, or else the first app's."""
        view = copy.copy(self)
        view.private = self.private / "apps" / name
        if home:
            view.home, view.user_data = (self.root / "apps" / home / part for part in ("home", "user-data"))
        for folder in (view.home, view.user_data, view.private):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return view

    def names(self) -> dict[str, str]:
        """Its folders, as expressions know them."""
        return {name: str(getattr(self, name)) for name in ("home", "user_data", "workspace", "temp")}

    def environment(self, env: Mapping[str, str], passed: Iterable[str] = ()) -> dict[str, str]:
        """A short allow-list of the user's variables, the sandbox's folders, then `env`."""
        inherited = {name: os.environ[name] for name in (*_PASSED, *passed) if name in os.environ}
        if sys.platform == "linux" and inherited.get("LC_ALL") in ("C", "POSIX"):
            # Or Electron finds no file whose path is not ASCII. For LANG=C, Python has already set LC_CTYPE.
            inherited["LC_ALL"] = "C.UTF-8"
        folders = {"HOME": self.home, "TMPDIR": self.temp}
        if sys.platform == "win32":
            data = self.home / "AppData"
            folders |= {"USERPROFILE": self.home, "TEMP": self.temp, "TMP": self.temp}
            folders |= {"APPDATA": data / "Roaming", "LOCALAPPDATA": data / "Local"}
            for folder in folders.values():
                folder.mkdir(parents=True, exist_ok=True)
            inherited["HOMEDRIVE"], inherited["HOMEPATH"] = os.path.splitdrive(self.home)
        elif sys.platform == "darwin":
            folders["CFFIXED_USER_HOME"] = self.home  # Cocoa ignores HOME
            folders["MAC_CHROMIUM_TMPDIR"] = self.temp  # and Chromium TMPDIR
        else:
            folders["XDG_RUNTIME_DIR"] = self.temp
        environment = {**inherited, **{name: str(folder) for name, folder in folders.items()}, **env}
        if sys.platform == "darwin":  # where a program needs no display to reach the clipboard
            catch_clipboard_programs(self.root, environment)
        return environment

    def remove(self) -> None:
        remove_tree(str(self.root))
