"""The folder of each of our child processes, which holds its sandboxes. A lock tells whether a live run owns it.

The system gives up a lock when its holder ends, however that happens. A process id would say nothing in another
container that shares the temp folder.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from e2eplan.base.errors import Blocked
from e2eplan.base.links import is_link
from e2eplan.system.keeper import OWED, remove_tree
from e2eplan.system.sandbox import no_room, sandbox_parent

_PREFIX = "e2e-"
_OWNER = "owner.lock"  # empty until it is locked
_owned: dict[Path, BinaryIO] = {}


def lock(path: Path) -> BinaryIO | None:
    """The file, which is locked until it is closed; or None if another has locked it."""
    file = path.open("ab", buffering=0)
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**20)  # a lock also forbids writing, so it lies past the end
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        file.close()
        if isinstance(error, BlockingIOError | PermissionError):
            return None
        raise
    return file


def new_scratch() -> Path:
    """This process owns it until `release`."""
    folder = None
    try:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=sandbox_parent()))
        file = lock(folder / _OWNER)
        assert file
        _owned[folder] = file
        file.write(b"e2e\n")
    except OSError as error:
        if folder:
            release(folder)
        raise Blocked(no_room(error)) from None
    return folder


def release(folder: Path, *, even_if_owed: bool = False) -> None:
    """Removes it, unless a teardown is owed there. Then it is left for whoever takes it next."""
    if even_if_owed:
        with suppress(OSError):
            (folder / OWED).unlink()  # while nobody else can take it
    if file := _owned.pop(folder, None):
        file.close()
    if not (folder / OWED).exists():
        remove_tree(str(folder))


def take(folder: Path) -> bool:
    """Makes this process the owner of a scratch folder of this user's, if its owner has ended."""
    with suppress(OSError):
        is_users = sys.platform == "win32" or folder.stat().st_uid == os.getuid()
        if is_users and not is_link(folder) and (folder / _OWNER).stat().st_size and (file := lock(folder / _OWNER)):
            _owned[folder] = file
            return True
    return False


def take_abandoned() -> Iterator[Path]:
    """Takes each in its turn."""
    try:
        folders = sorted(sandbox_parent().glob(f"{_PREFIX}*"))
    except (Blocked, OSError):  # the first case says so
        return
    yield from filter(take, folders)
