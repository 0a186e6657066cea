"""A file that another process is still adding lines to."""

from contextlib import suppress
from pathlib import Path


class GrowingFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read = 0

    def new_lines(self) -> list[bytes]:
        """The whole lines since the last call, less the blank ones. A file that cannot be read has none."""
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._read)
            whole, end, _ = file.read().rpartition(b"\n")
            self._read += len(whole + end)
            return [line for line in whole.split(b"\n") if line.strip()]
        return []
