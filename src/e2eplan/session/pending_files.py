"""The golden files and cassettes that a case has made. They are written only once it has passed."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.errors import Failure
from e2eplan.base.source import Position, shown_path


class _Pending(NamedTuple):
    write: Callable[[], None]
    note: str
    at: Position | None


class PendingFiles:
    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._files: dict[Path, _Pending] = {}

    def add(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None:
        """`note` tells the user that it was written."""
        self._files[path] = _Pending(write, note, at)

    def write(self) -> None:
        """Raises Failure, and leaves the rest pending, if one cannot be written."""
        for path, pending in list(self._files.items()):
            try:
                pending.write()
            except OSError as error:
                raise Failure(f"cannot write {shown_path(path)}: {error.strerror}", at=pending.at) from None
            del self._files[path]
            self._note(pending.note)

    def drop(self) -> None:
        for path in self._files:
            self._note(f"{shown_path(path)} is left as it was, as the case did not pass")
        self._files.clear()
