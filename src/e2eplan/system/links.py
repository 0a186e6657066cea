"""Makes a file or a folder appear in a second place."""

import sys
from pathlib import Path

if sys.platform == "win32":
    import _winapi
    import shutil

    def stand_in_for(target: Path, link: Path) -> None:
        """A symbolic link needs a right that most accounts lack. A junction, which leads only to a folder, does not."""
        if target.is_dir():
            _winapi.CreateJunction(str(target), str(link))
        elif target.is_file():
            shutil.copy2(target, link)

else:

    def stand_in_for(target: Path, link: Path) -> None:
        link.symlink_to(target)
