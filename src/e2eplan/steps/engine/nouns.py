"""How a check speaks of a list of things that happened or exist, as in "`api` got no request"."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from e2eplan.base.source import as_text

_SOME = re.compile(r"(?P<list>\w*)(?:\[\?(?P<where>[^]]+)\]|\[(?P<place>-?\d+|\*?)\])?(?:\.(?P<part>[\w.]+))?")
_FIXTURE, _APP = "`{it}` got", "the app"
# By the verb and the list's name in what it yields.
_LISTS = {
    ("fixture", "requests"): (_FIXTURE, "request"),
    ("fixture", "calls"): (_FIXTURE, "call"),
    ("fixture", "messages"): (_FIXTURE, "message"),
    ("fixture", "reads"): (_FIXTURE, "read"),
    ("fixture", "sent"): ("`{it}` sent", "message"),
    ("console", ""): ("the console got", "message"),
    ("network", ""): (f"{_APP} made", "request"),
    ("windows", ""): (f"{_APP} has", "window"),
    ("trays", ""): (f"{_APP} has", "tray icon"),
    ("native", "dialogs"): (f"{_APP} showed", "dialog"),
    ("native", "notifications"): (f"{_APP} showed", "notification"),
    ("native", "downloads"): (f"{_APP} began", "download"),
    ("native", "opened"): (f"{_APP} opened", "link"),
}


class Things(NamedTuple):
    lead: str  # as in "the app made"
    noun: str
    where: str | None  # the condition that they meet
    place: str | None  # the index of the only one that is meant
    part: str | None  # the key that is read of each


def things_in(verb: str, keys: Mapping[str, Any]) -> Things | None:
    """None if the probe picks something else, or in a way that only its own text says exactly."""
    picked = _SOME.fullmatch(as_text(keys.get("pick") or "").strip())
    if not (picked and (words := _LISTS.get((verb, picked["list"])))) or keys.keys() & {"since", "process"}:
        return None
    place = picked["place"] if picked["place"] not in ("", "*") else None
    return Things(words[0].format(it=keys["it"]), words[1], picked["where"], place, picked["part"])
