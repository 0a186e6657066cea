"""Makes a file or a folder appear in a second place."""

import os
import sys
from pathlib import Path


def is_link(path: Path) -> bool:
    """A symbolic link, or a junction of Windows."""
    try:
        os.readlink(path)
    except (OSError, ValueError):
        return False
    return True


if sys.platform == "win32":
    import _winapi
    import shutil

    def stand_in_for(target: Path, link: Path) -> None:
        """A symbolic link needs a right that most accounts lack. A junction, which leads only to a folder, does not."""
        if target.is_dir():
            _winapi.CreateJunction(str(target), str(link))
        elif target.is_file():
            shutil.copy2(target, link)

    def point_at_sibling(link: Path, folder: Path) -> None:
        """Windows replaces no link to a folder, and a junction holds a whole path."""
        link.unlink(missing_ok=True)
        stand_in_for(folder.absolute(), link)

else:

    def stand_in_for(target: Path, link: Path) -> None:
        link.symlink_to(target)

    def point_at_sibling(link: Path, folder: Path) -> None:
        """In one move, so that a reader always finds a link."""
        draft = link.with_name(f".{link.name}-{os.getpid()}")
        try:
            draft.symlink_to(folder.name)
            draft.replace(link)
        finally:
            draft.unlink(missing_ok=True)
