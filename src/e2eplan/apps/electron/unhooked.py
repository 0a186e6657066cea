"""What cannot be known of a package whose main process could not be hooked."""

from typing import Any

from e2eplan.base.errors import Blocked

CAUSE = "the app's EnableNodeCliInspectArguments fuse is off (`inspect: copy` on the app turns it on, in a copy)"
UNCHECKED = f"{CAUSE}, so errors in its main process, and its native dialogs, could not be seen"
_MAIN_PROCESS_KNOWS = ("kind", "parent", "visible", "focused", "modal")


def needs_hooks(what: str) -> Blocked:
    return Blocked(f"{what} needs the main process, and {CAUSE}")


class WindowFacts(dict[str, Any]):
    """What a window's page knows. Asking for the rest blocks the case, where a guess or a gap could pass it."""

    def __init__(self, facts: dict[str, Any]) -> None:
        super().__init__({key: value for key, value in facts.items() if key not in _MAIN_PROCESS_KNOWS})

    def __contains__(self, key: object) -> bool:
        if key in _MAIN_PROCESS_KNOWS:
            raise needs_hooks(f"a window's `{key}`")
        return super().__contains__(key)

    def __missing__(self, key: str) -> Any:
        raise needs_hooks(f"a window's `{key}`") if key in _MAIN_PROCESS_KNOWS else KeyError(key)
