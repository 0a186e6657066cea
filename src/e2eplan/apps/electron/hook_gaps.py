"""What the hooks have said that they cannot do in this Electron, or cannot hear in this app."""

from e2eplan.base.errors import Blocked

OF_NATIVE = ("dialogs", "downloads", "menus", "links", "printing", "machine", "launcher", "updates")
# A gap in any other feature blocks the case at once: it was asked for, guards the user's machine, or sees its errors.
_BLOCK_ONLY_WHEN_USED = (
    *OF_NATIVE,
    "page dialogs",
    "tray",
    "trays",
    "shortcuts",
    "secondStart",
    "offline",
    "ipc",
    "requests",
)


class HookGaps:
    def __init__(self) -> None:
        self.electron = ""  # its version
        self._why: dict[str, str | None] = {}

    def take(self, feature: str, why: str | None) -> Blocked | None:
        """Gives what blocks the case now, if anything does."""
        self._why[feature] = why
        return None if feature in _BLOCK_ONLY_WHEN_USED or not why else Blocked(str(self.why(feature)))

    def why(self, *features: str) -> str | None:
        for feature in features:
            if why := self._why.get(feature):
                return f"the hook for {feature} does not work in this app, on Electron {self.electron}: {why}"
        return None

    def demand(self, feature: str) -> None:
        if why := self.why(feature):
            raise Blocked(why)
