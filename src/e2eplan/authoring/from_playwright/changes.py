"""Turns the files that a test writes into steps that make the same."""

import json
from collections.abc import Iterator
from pathlib import Path

from e2eplan.authoring.from_playwright.journal import Entry, Unconvertible
from e2eplan.authoring.from_playwright.locators import Keys

_WRITTEN_OUT_BYTES = 4000


class Stored(str):
    """The path of a file of the run, which is to be kept beside the plan."""


class Changes:
    def __init__(self, scratch: Path, secrets: list[str]) -> None:
        self._scratch = scratch  # holds all that becomes the sandbox
        self._replaced = [str(scratch), *secrets]

    def is_in_sandbox(self, file: Path) -> bool:
        return file.is_relative_to(self._scratch)

    def steps(self, entry: Entry) -> Iterator[Keys]:
        is_inside = self.is_in_sandbox(entry.file)
        if entry.state == "link":
            raise Unconvertible("no step makes a link")
        if entry.state == "gone":
            if entry.existed and not is_inside:
                raise Unconvertible("`remove` deletes only inside the sandbox")
            yield from [{"remove": str(entry.file)}] if entry.existed else []
            return
        outside = {} if is_inside else {"outside": True}
        if entry.source and entry.source.exists() and not self.is_in_sandbox(entry.source):
            yield {"copy": str(entry.source), "to": str(entry.file)} | outside
        elif entry.kept:
            for kept in sorted(entry.kept.rglob("*")) if entry.kept.is_dir() else [entry.kept]:
                if kept.is_file() or not any(kept.iterdir()):
                    yield self._made(kept, entry.file / kept.relative_to(entry.kept), entry) | outside
        elif not entry.existed:
            yield {"write": f"{entry.file}/", "with": ""} | outside

    def _made(self, kept: Path, file: Path, entry: Entry) -> Keys:
        if kept.is_dir():
            return {"write": f"{file}/", "with": ""}
        data = kept.read_bytes()
        text = data.decode(errors="replace")
        is_short = len(data) <= _WRITTEN_OUT_BYTES or any(it in text for it in self._replaced)
        if not is_short or "\ufffd" in text or "\0" in text:
            return {"copy": Stored(kept), "to": str(file)}
        is_executable = entry.executable and entry.state == "file"
        return {"write": str(file), "with": text} | ({"executable": True} if is_executable else {})


def _destination(step: Keys | str) -> str:
    return str(step.get("write") or step["to"]) if isinstance(step, dict) and step.keys() & {"write", "copy"} else ""


def needless(steps: list[Keys | str], elsewhere: object, temp: Path) -> set[int]:
    """Those that make a folder which the next fills, or fill a temporary folder that nothing else names."""
    places, found = list(map(_destination, steps)), set()
    tops = [Path(place).relative_to(temp).parts[0] if place.startswith(f"{temp}") else "" for place in places]
    texts = [json.dumps(step, ensure_ascii=False) for step in (*steps, elsewhere)]
    for index, (place, top) in enumerate(zip(places, tops, strict=True)):
        named = json.dumps(top, ensure_ascii=False)[1:-1]
        is_unused = top and not any(named in text for text, its in zip(texts, [*tops, ""], strict=True) if its != top)
        run = places[index + 1 : next((at for at in range(index, len(places)) if not places[at]), len(places))]
        if is_unused or (place.endswith("/") and any(later.startswith(place) for later in run)):
            found.add(index)
    return found
