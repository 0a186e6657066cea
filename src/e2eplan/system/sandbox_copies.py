"""Copies the homes, the user data and the workspace of a sandbox, for a saved state."""

import os
import shutil
from pathlib import Path

from e2eplan.base.errors import Failure

_KEPT = ("home", "user-data", "workspace", "apps")
# Chromium's marks of a running instance.
_OF_ONE_PROCESS = shutil.ignore_patterns("SingletonLock", "SingletonSocket", "SingletonCookie", "DevToolsActivePort")


def _copy_file(source: str, target: str) -> None:
    if os.path.isfile(source):  # a socket or a pipe is nothing without its process
        shutil.copy2(source, target)


def copy_folders(source: Path, target: Path) -> None:
    try:
        for name in (name for name in _KEPT if (source / name).is_dir()):
            shutil.copytree(source / name, target / name, True, _OF_ONE_PROCESS, _copy_file, dirs_exist_ok=True)
    except shutil.Error as error:
        raise Failure("the state's files cannot be copied", [why for _, _, why in error.args[0][:5]]) from None
    except RecursionError:
        raise Failure("the state's files cannot be copied: its folders are nested too deeply") from None


def save_folders(sandbox: Path, target: Path) -> None:
    """A link to a place in the sandbox is made relative, so that in each copy it leads into that copy."""
    copy_folders(sandbox, target)
    for folder, folders, files in os.walk(target):
        for link in filter(Path.is_symlink, (Path(folder, name) for name in (*folders, *files))):
            if (goal := link.readlink()).is_relative_to(sandbox):
                link.unlink()
                link.symlink_to(os.path.relpath(target / goal.relative_to(sandbox), folder))
