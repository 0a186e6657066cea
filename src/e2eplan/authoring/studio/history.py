"""The earlier versions of the open case. The server has them, so that they outlive the app."""

from e2eplan.authoring.studio.messages import KeptEntries
from e2eplan.base.errors import UsageError

_MOST = 200


class History:
    def __init__(self) -> None:
        self._versions: list[KeptEntries] = []
        self._place = -1  # of the one that is shown
        self._edit = ""

    def note(self, entries: KeptEntries, edit: str) -> None:
        """Changes with the same `edit`, such as the keys of one word, are undone together."""
        if self._versions and [it[:2] for it in entries] == [it[:2] for it in self._versions[self._place]]:
            self._versions[self._place] = entries
            return
        goes_on = edit == self._edit and self._place > 0
        self._versions = [*self._versions[: self._place + 1 - goes_on], entries][-_MOST:]
        self._place, self._edit = len(self._versions) - 1, edit

    def move(self, by: int) -> KeptEntries:
        if not 0 <= self._place + by < len(self._versions):
            raise UsageError(f"there is nothing to {'undo' if by < 0 else 'redo'}")
        self._place, self._edit = self._place + by, ""
        return self._versions[self._place]

    def shown(self) -> dict[str, bool]:
        return {"can_undo": self._place > 0, "can_redo": self._place < len(self._versions) - 1}
