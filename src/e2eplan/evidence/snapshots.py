"""Takes secrets out of Playwright's traces and ARIA snapshots, which may spread one over several elements."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from e2eplan.evidence.credentials import MASK
from e2eplan.evidence.redact import Redactor

_Slot = tuple[Any, Any]  # a list or a mapping, and where in it a text is
_ARIA_TEXT = re.compile(r"(?<=: )(.+)")
_VALUE = "__playwright_value_"


def scrubbed_aria(snapshot: str, redactor: Redactor) -> str:
    if not redactor.has_secrets:
        return snapshot
    parts = _ARIA_TEXT.split(snapshot)
    for index in redactor.spread_over([part.strip('"') for part in parts[1::2]]):
        parts[2 * index + 1] = MASK
    return "".join(parts)


def scrubbed_trace(name: str, content: bytes, redactor: Redactor) -> bytes:
    """A member of the archive. Raises ValueError or LookupError if it is not as Playwright writes it."""
    if name.endswith(".network") or (redactor.has_secrets and name.endswith(".trace")):
        events = [json.loads(line) for line in content.splitlines() if line]
        _mask_snapshots([event["snapshot"] for event in events if event["type"] == "frame-snapshot"], redactor)
        for event in events:
            if event["type"] == "resource-snapshot":
                _mask_lists(event["snapshot"], redactor)
        content = "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events).encode()
    elif name.endswith(".json"):
        redactor.learn(content.decode(errors="replace"))
    return redactor.bytes(content)


def _mask_lists(exchange: dict[str, Any], redactor: Redactor) -> None:
    """A request's headers, query and cookies are lists of names and values."""
    for side in (exchange["request"], exchange["response"]):
        for item in side.get("headers", ()):
            item["value"] = redactor.data({item["name"]: item["value"]}, "headers").popitem()[1]
        for item in side.get("queryString", ()):
            item["value"] = redactor.data({item["name"]: item["value"]}, "query").popitem()[1]
        for item in side.get("cookies", ()):
            item["value"] = redactor.data({"cookie": f"{item['name']}={item['value']}"})["cookie"].partition("=")[2]


def _mask_snapshots(snapshots: list[dict[str, Any]], redactor: Redactor) -> None:
    earlier: defaultdict[str, list[list[_Slot]]] = defaultdict(list)
    showing: list[_Slot] = []
    for snapshot in snapshots:
        before = earlier[snapshot["frameId"]]
        before.append(list(_nodes((snapshot, "html"))))
        if before[-1] and (slots := list(_texts((snapshot, "html"), before, len(before) - 1))):
            showing += [slots[index] for index in redactor.spread_over([owner[key] for owner, key in slots])]
    for owner, key in showing:
        owner[key] = MASK


def _nodes(slot: _Slot) -> Iterator[_Slot]:
    """Each node after its children, which is how a later snapshot counts when it refers to one."""
    node = slot[0][slot[1]]
    if isinstance(node, str):
        yield slot
    elif node and isinstance(node[0], str):
        for index in range(2, len(node)):
            yield from _nodes((node, index))
        yield slot


def _texts(slot: _Slot, snapshots: list[list[_Slot]], number: int) -> Iterator[_Slot]:
    node = slot[0][slot[1]]
    if isinstance(node, str):
        yield slot
    elif node and isinstance(node[0], list):
        back, index = node[0]
        if back <= number:  # or else it is of a case before this one
            yield from _texts(snapshots[number - back][index], snapshots, number - back)
    elif len(node) > 1 and node[0] != "STYLE":
        if _VALUE in node[1]:
            yield node[1], _VALUE
        for index in range(2, len(node)):
            yield from _texts((node, index), snapshots, number)
