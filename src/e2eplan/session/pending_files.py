"""The golden files and cassettes that a case has made. They are written only once it has passed."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.errors import Failure
from e2eplan.base.source import Position, shown_path
from e2eplan.evidence.folders import reserve_file
from e2eplan.plan.plans import Case
from e2eplan.plan.protected import role_of
from e2eplan.session.settings import Settings


class _Pending(NamedTuple):
    write: Callable[[], None]
    note: str
    at: Position | None


class PendingFiles:
    def __init__(
        self, case: Case, folder: Path, settings: Settings, note: Callable[[str], None], *, is_known: bool
    ) -> None:
        """`folder` is that of the case's evidence."""
        self.updating = settings.update and not is_known
        self.rewritten: dict[Path, bytes] = {}
        self._case, self._folder, self._settings, self._note = case, folder, settings, note
        self._files: dict[Path, _Pending] = {}

    def role_of(self, path: Path) -> str | None:
        """What a file is to the project, such as "a plan", if that forbids rewriting it."""
        return role_of(path, self._case, self._settings.vars)

    def reserve(self, path: Path, content: bytes, at: Position | None) -> str | None:
        """Keeps a golden file as `content` for the rest of the run. Returns who has reserved other content, if any."""
        return reserve_file(self._folder, path, content, f"{self._case.key} (line {at.line if at else 0})")

    def write_if_passed(self, path: Path, write: Callable[[], None], note: str, at: Position | None) -> None:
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
