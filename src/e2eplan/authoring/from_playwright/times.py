"""Lets a pinned text hold the time of another run."""

import re
from datetime import datetime
from typing import Any

from e2eplan.authoring.from_playwright.journal import Entry, Unconvertible
from e2eplan.authoring.from_playwright.locators import Keys

ANY_TIME_NOTE = "The time in it is not checked."
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d(?::\d\d){0,2}(?:\.\d+)?Z?|(?<!\d)\d{13}(?!\d))")
_ANY_TIME = r"\d[\d:.TZ-]+"
_RECENT_MS = 3_600_000


def _is_recent(time: str, read: Entry) -> bool:
    try:
        at = int(time) if time.isdigit() else 1000 * datetime.fromisoformat(time).timestamp()
    except (ValueError, OSError):  # no calendar has it, or this system's clock does not
        return False
    return abs(at - read.began) < _RECENT_MS


def with_any_time(probe: Keys, read: Entry, assertion: Entry | None) -> Keys:
    """Raises Unconvertible if the assertion may be about the time itself."""
    value: Any = probe.get("equals")
    is_list = isinstance(value, list) and all(isinstance(item, str) for item in value) and "pick" not in probe
    parts = _TIME.split("\n".join(value) if is_list else value if isinstance(value, str) else str(value))
    recent = [index for index in range(1, len(parts), 2) if _is_recent(parts[index], read)]
    if not recent:
        return probe
    is_computed = assertion and (_TIME.search(str(assertion.args)) or isinstance(assertion.value, int | float))
    if not (is_list or isinstance(value, str)) or (is_computed and not is_list and not (parts[0] or parts[-1])):
        raise Unconvertible("it computes with the time")
    pattern = "".join(_ANY_TIME if index in recent else re.escape(part) for index, part in enumerate(parts))
    rest = {key: item for key, item in probe.items() if key != "equals"}
    pick = {"pick": 'join(`"\\n"`, @)'} if is_list else {}
    return rest | pick | {"matches": rf"\A{pattern}\Z".replace("\\ ", " "), "note": ANY_TIME_NOTE}
