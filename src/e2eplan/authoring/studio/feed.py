"""Follows a case's journals and logs as they grow. They are redacted already, as all evidence is."""

import json
import re
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.authoring.studio.posting import PagePoster
from e2eplan.base.growing_file import GrowingFile
from e2eplan.evidence.writer import to_json
from e2eplan.report.text import without_colour

_FOLLOWED = re.compile(r"fixtures/[^/]+\.jsonl|(apps/[^/]+/)?(app\.log|(?!app\.log)[^/]+\.jsonl)")
_PART = 50  # events, so that a new one does not send all the others again
_PARTS = 20
_ENTRY_BYTES = 4000

Event = tuple[int, str, dict[str, Any]]  # its number, its journal, and the entry


def _brief(entry: dict[str, Any]) -> dict[str, Any]:
    if len(to_json(entry)) <= _ENTRY_BYTES:
        return entry
    short = {key: value for key, value in entry.items() if len(to_json(value)) <= _ENTRY_BYTES // 4}
    return short | {"summary": str(entry.get("summary"))[:400], "shortened": "the evidence has all of it"}


class Feed:
    def __init__(self, poster: PagePoster, key: str, folder: Path) -> None:
        self._poster, self._key, self._folder = poster, key, folder
        self._files: dict[Path, GrowingFile] = {}
        self._events: deque[Event] = deque(maxlen=_PART * _PARTS)
        self._count = 0
        self._parts: range = range(0)

    def event(self, number: int) -> Event | None:
        return next((event for event in self._events if event[0] == number), None)

    def catch_up(self) -> None:
        before = self._count
        for path in (path for depth in ("*", "*/*", "apps/*/*") for path in self._folder.glob(depth)):
            if _FOLLOWED.fullmatch(name := path.relative_to(self._folder).as_posix()):
                for line in self._files.setdefault(path, GrowingFile(path)).new_lines()[-_PART * _PARTS :]:
                    self._add(name, line.decode(errors="replace"))
        if self._count > before:
            self._post(before // _PART)

    def _add(self, name: str, line: str) -> None:
        with suppress(ValueError, RecursionError):
            is_log = name.endswith(".log")
            entry = {"time": time.time(), "summary": without_colour(line)} if is_log else json.loads(line)
            self._events.append((self._count, re.sub(r"app\.log$", "log.jsonl", name), entry))
            self._count += 1

    def _post(self, changed: int) -> None:
        earlier, self._parts = self._parts, range(self._events[0][0] // _PART, (self._count - 1) // _PART + 1)
        for part in earlier[: max(0, self._parts.start - earlier.start)]:
            self._poster.post(f"{self._key}/{part}", None)
        for part in range(max(changed, self._parts.start), self._parts.stop):
            events = [[number, name, _brief(entry)] for number, name, entry in self._events if number // _PART == part]
            self._poster.post(f"{self._key}/{part}", events)

    def remove(self) -> None:
        for part in self._parts:
            self._poster.post(f"{self._key}/{part}", None)
