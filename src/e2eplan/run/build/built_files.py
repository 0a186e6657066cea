"""The files that a project's builds have written. They are neither a build's inputs nor an app's source."""

from collections.abc import Iterable
from pathlib import Path

from e2eplan.evidence.written import kept_json
from e2eplan.run.build.digests import keep_json, stamp_of

FOLDER = ".e2e/builds"


class BuiltFiles:
    def __init__(self, root: Path) -> None:
        self._file = root / FOLDER / "written.json"
        self._stamps = kept_json(self._file)

    def has(self, path: str) -> bool:
        """Only while it is as a build left it."""
        return path in self._stamps and self._stamps[path] == stamp_of(path)

    def had(self, path: str) -> bool:
        return path in self._stamps

    def add(self, paths: Iterable[str]) -> None:
        self._stamps = {path: stamp for path, stamp in self._stamps.items() if stamp_of(path)}
        self._stamps |= {path: stamp for path in paths if (stamp := stamp_of(path))}
        keep_json(self._file, self._stamps)
