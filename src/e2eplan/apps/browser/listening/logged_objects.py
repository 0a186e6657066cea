"""The whole of each object that a page logs. A console message's text has only a preview of it."""

import asyncio
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.base.latest import KEPT_ENTRIES, Latest
from e2eplan.base.readings import Gap, Reading, WiderText, gathered
from e2eplan.base.source import as_text

_LEAVES_OUT = re.compile(
    r"(?:: |\[|, )(?:Object|(?:Array|Map|Set)\(\d+\))[],}]|^[^{]*\{(?:[^{}…]*…|(?:[^{},]*, ){4})|JSHandle@"
)
_UNREAD = Gap("a logged object could not be read whole: it was too large, came from a worker, or its page had gone")
_PATIENCE_SECONDS = 3


class LoggedObjects:
    """Playwright and our own connection both hear a message, and know it by its time."""

    def __init__(self) -> None:
        self._wholes = Latest()
        self._reading: set[asyncio.Task[None]] = set()

    def heard(self, inspector: Inspector, call: dict[str, Any]) -> None:
        objects = [argument["objectId"] for argument in call["args"] if "objectId" in argument]
        if not objects:
            self._wholes.append({"time": call["timestamp"], "text": None, "is_whole": True})
        elif all(parts := list(map(_as_it_was_logged, call["args"]))):
            texts, are_whole = zip(*parts, strict=True)
            self._wholes.append({"time": call["timestamp"], "text": " ".join(texts), "is_whole": all(are_whole)})
        elif len(self._reading) < KEPT_ENTRIES:  # such as a call from before we had connected
            self._reading.add(task := asyncio.create_task(self._read(inspector, objects[0], call)))
            task.add_done_callback(self._reading.discard)

    async def _read(self, inspector: Inspector, first: str, call: dict[str, Any]) -> None:
        arguments = [{key: each[key] for key in each.keys() & {"objectId", "value"}} for each in call["args"]]
        with suppress(Failure):
            reply = await inspector.send(
                "Runtime.callFunctionOn",
                functionDeclaration=linked("logged", "apps/browser/listening/logged-objects"),
                objectId=first,
                arguments=arguments,
                returnByValue=True,
                silent=True,
            )
            if "exceptionDetails" not in reply:
                text, is_whole = reply["result"]["value"]
                self._wholes.append({"time": call["timestamp"], "text": text, "is_whole": is_whole})

    async def added_to(self, entries: Iterable[dict[str, Any]]) -> Reading:
        """The entries without their `time`, each with a text that knows its whole."""
        if self._reading:
            await asyncio.wait(self._reading, timeout=_PATIENCE_SECONDS)
        by_time: dict[float, list[dict[str, Any]]] = {}
        for whole in self._wholes:
            by_time.setdefault(whole["time"], []).extend([whole] if whole["text"] else [])
        shown = []
        for entry in entries:
            text = _text(entry["text"], by_time.get(entry["time"]) if entry["time"] else [])
            shown.append({"level": entry["level"], "text": text, "url": entry["url"]})
        return gathered(shown, depth=2)


def _as_it_was_logged(argument: dict[str, Any]) -> list[Any]:
    """Its text and whether that is complete, from `formatLoggedObjects`. Empty for an object which that missed."""
    if "objectId" not in argument:
        return [as_text(argument.get("value", argument.get("description", "undefined"))), True]
    header = json.loads(argument.get("customPreview", {}).get("header", "[]"))
    return header if len(header) == 2 and isinstance(header[1], bool) else []  # the page may have formatters of its own


def _text(preview: str, wholes: list[dict[str, Any]] | None) -> Reading | str:
    """`wholes` is None for a call that was not read, and empty for one that had no objects."""
    if wholes is None and _LEAVES_OUT.search(preview):
        return Reading(preview, wider=(WiderText(preview, preview, (_UNREAD,)),))
    if not wholes:
        return preview
    gaps = () if all(it["is_whole"] for it in wholes) else (_UNREAD,)
    return Reading(preview, wider=(WiderText(preview, "\n".join(it["text"] for it in wholes), gaps, is_preview=True),))
