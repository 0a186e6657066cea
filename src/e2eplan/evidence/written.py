"""Tells the files that a run wrote from those that the user has put among them, and removes only the former."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.links import is_link

LIST = ".e2e-written"  # in the folder of a case or of one of its apps: the name of each file, added before it is made

_OF_A_RUN = re.compile(
    r"run\.json|junit\.xml|report\.html|code\.json|lcov\.info|mutants\.json|mutant-\d+\.marks"
    r"|\.reserved\.jsonl|\.goldens/[^/]+|\.code/[^/]+\.json"
)
_OF_A_CASE = re.compile(r"result\.json|outline\.json|timeline\.js|\.code\.json|logs/build\.log")
# For a folder with no list, such as one that release 0.2 wrote. The plan chooses the names of the second kind.
_USUAL = re.compile(
    r"(steps|pictures|console|network|native|proxy|messages|film|app\.log)\.jsonl|app\.log|terminal\.cast|screen\.txt"
    r"|ui\.aria\.yaml|trace(-before-restart-\d+)?\.zip|(claims|film)/[\d-]+\.jpg"
)
_CHOSEN = re.compile(r"fixtures/[^/]+\.jsonl|screenshots/[^/]+\.png|logs/.+")
_DRAFT = re.compile(r"(?<![^/])\.([^/]+)\.\d+$")  # of a file that a killed run was replacing


def add_to_list(folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LIST).open("ab") as file:
        file.write(os.fsencode(name) + b"\n")


def remove_run(folder: Path) -> None:
    """Raises OSError."""
    cases = kept_json(folder / "run.json").get("cases")
    named: set[str] = set()
    with suppress(TypeError, KeyError):  # a damaged record names none
        named = {record["folder"] for case in cases or () for record in (case, *case.get("attempts", ()))}
    for case in (case for segment in _folders_in(folder) for case in _folders_in(segment)):
        name, result = case.relative_to(folder).as_posix(), case / "result.json"
        if result.exists():  # in a folder that the user has copied or renamed, it names another
            is_ours = name in named or kept_json(result).get("folder") == name
        else:
            is_ours = any((case / sign).exists() for sign in (LIST, "steps.jsonl", "outline.json"))
        if is_ours:
            remove_case(case)
            _remove_if_empty(case.parent)
    _remove(folder, [name for name in _files_in(folder) if _OF_A_RUN.fullmatch(_DRAFT.sub(r"\1", name))])


def remove_case(folder: Path) -> None:
    """Raises OSError."""
    timeline = folder / "timeline.js"
    shown = timeline.read_text(encoding="utf-8", errors="replace") if timeline.is_file() else None
    for part in (*_folders_in(folder / "apps"), folder):
        listed = set(map(os.fsdecode, (part / LIST).read_bytes().split(b"\n"))) if (part / LIST).is_file() else None
        written = []
        for file in _files_in(part):
            name = _DRAFT.sub(r"\1", file)
            if listed is not None:
                is_ours = file in listed or name in listed
            elif _CHOSEN.fullmatch(name):  # the timeline shows each file that the case had when the run ended
                quoted = json.dumps((part / name).relative_to(folder).as_posix(), ensure_ascii=False)
                is_ours = shown is None or quoted in shown
            else:
                is_ours = bool(_USUAL.fullmatch(name))
            written += [file] * bool(is_ours or _OF_A_CASE.fullmatch(name))
        _remove(part, written + [LIST] * (listed is not None))
        _remove_if_empty(part)
        if part != folder:
            _remove_if_empty(part.parent)


def kept_json(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    with suppress(OSError, ValueError):
        if isinstance(data := json.loads(path.read_bytes()), dict):
            return data
    return {}


def _folders_in(folder: Path) -> list[Path]:
    inside = folder.iterdir() if folder.is_dir() and not is_link(folder) else ()
    return [path for path in inside if path.is_dir() and not is_link(path)]


def _files_in(folder: Path) -> Iterator[str]:
    """A run makes no links, so none is followed."""
    for above, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_link(Path(above, name))]
        start = Path(above).relative_to(folder)
        yield from ((start / name).as_posix() for name in files)


def _remove(folder: Path, names: list[str]) -> None:
    """And the folders that this leaves empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
    for inner in sorted({above for name in names for above in Path(name).parents[:-1]}, reverse=True):
        _remove_if_empty(folder / inner)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
