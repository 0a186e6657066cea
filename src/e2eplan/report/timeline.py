"""A case's `timeline.js`: its journals and log as a script, since a page opened from disk may not fetch a file.

Every run pays for this, so journal lines are passed on unparsed, and the page merges them.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.evidence.written import LIST
from e2eplan.report.text import without_colour

SCRIPT = "timeline.js"
_WHOLE_CHARACTERS = 2**20  # of a journal's last entries; long ones before those keep only their summary
_LOG_INDEX = "app.log.jsonl"
_LONG_ENTRY = 500
_LISTED_FILES = 200


def write_timeline(folder: Path, last_try: Path) -> Any:
    """Returns the case's outline."""
    outline = last_try / "outline.json"
    files = sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
    )
    files = [name for name in files if not re.match(r"(apps/[^/]+/)?film/", name)]  # its journal lists them
    lanes = dict.fromkeys(found[1] for name in files if (found := re.fullmatch(r"apps/([^/]+)/app\.log", name)))
    journals = [name for name in files if re.fullmatch(r"(fixtures/|apps/[^/]+/)?[^/]+\.jsonl", name)]
    data = {
        "outline": _entry("".join(_lines(outline))) if outline.is_file() else None,
        "journals": {name: _journal(folder / name) for name in journals if not name.endswith(_LOG_INDEX)},
        "log": list(_log(folder)) if "app.log" in files else [],
        "lanes": {name: list(_log(folder / "apps" / name)) for name in lanes},
        "files": [name for name in files if name != SCRIPT and not name.endswith((_LOG_INDEX, LIST))][:_LISTED_FILES],
    }
    write_whole(folder / SCRIPT, b"document.currentScript.timeline = " + to_json(data) + b";\n")
    return data["outline"]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8", errors="replace").split("\n") if line]


def _entry(line: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):  # a killed run may leave half a line
        if isinstance(entry := json.loads(line), dict):
            return entry
    return {}


def _journal(path: Path) -> list[str]:
    lines = _lines(path)
    room = _WHOLE_CHARACTERS
    for index in reversed(range(len(lines))):
        if room < 0 and len(lines[index]) > _LONG_ENTRY:
            brief = {key: value for key, value in _entry(lines[index]).items() if len(str(value)) <= _LONG_ENTRY}
            lines[index] = to_json({**brief, "shortened": f"see {path.name}"}).decode()
        room -= len(lines[index])
    return lines


def _log(folder: Path) -> Iterator[tuple[float | None, str]]:
    """The app's output in runs of whole lines, each with the time at which it arrived."""
    log = (folder / "app.log").read_bytes()
    index = folder / _LOG_INDEX
    marks = [mark for mark in map(_entry, _lines(index) if index.is_file() else ()) if type(mark.get("offset")) is int]
    start, time = 0, None
    for mark in [*marks, {"offset": len(log)}]:
        if mark["offset"] > start:
            end = log.find(b"\n", mark["offset"] - 1) + 1 or len(log)
            if text := log[start:end].decode(errors="replace").rstrip():
                yield time, without_colour(text)
            start = end
        time = mark.get("time")
