"""Finds the user's file and line for a place in a script that an app runs."""

import os
import threading
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import unquote

from e2eplan.app_code.finding_maps import FoundMap, fetch, find_map, is_served_here, map_named_in
from e2eplan.app_code.own_files import OwnFiles, is_a_dependency, parts_of, path_of, read_text
from e2eplan.app_code.source_map import Source


class Origins:
    def __init__(self, files: OwnFiles) -> None:
        self._files = files
        self._scripts: dict[str, tuple[str, FoundMap | None]] = {}
        self._lock = threading.Lock()  # or two threads would read the same large map

    def of(self, script: str, line: int, column: int) -> str:
        """As `file:line`. Without a map that can be read, that is the script's own. Both numbers count from 1."""
        with self._lock:
            name, found = self._scripts[script] = self._scripts.get(script) or self._read(script)
            with suppress(ValueError):
                if found and (segment := found.map.at(line - 1, column - 1)):
                    return f"{self._source(found.map.sources[segment.source].name, found)}:{segment.source_line + 1}"
            return f"{name}:{line}"

    def _read(self, script: str) -> tuple[str, FoundMap | None]:
        parts = parts_of(script)
        file = path_of(script) or self._files.ending_like(parts)
        name = self._shown(file) if file else script
        with suppress(OSError, ValueError, HTTPException):
            text = fetch(script) if is_served_here(script) else read_text(file) if file else ""
            found = find_map(map_named_in(text) or f"{''.join(parts[-1:])}.map", script, file)
            found.map.sources = [Source(source.name, None) for source in found.map.sources]  # most of its size
            return name, found
        return name, None

    def _source(self, source: str, found: FoundMap) -> str:
        path = path_of(source) or (Path(os.path.normpath(found.folder / unquote(source))) if found.folder else None)
        if not (path and os.path.isfile(path)):
            path = None if is_a_dependency(source) else self._files.ending_like(parts_of(source))
        return self._shown(path) if path else "/".join(parts_of(source))

    def _shown(self, path: Path) -> str:
        return min(self._files.name(path), path.as_posix(), key=len)
