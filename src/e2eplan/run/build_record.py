"""What a build read and wrote when it last succeeded, so that it runs again only if either has changed."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline, alternatives, digest_of, find, walk
from e2eplan.run.app_needs import AppNeeds, Build

_FOLDER = ".e2e/builds"
_NEVER_INPUTS = {"node_modules", ".git", ".e2e"}
_HASHED_OUTPUT_BYTES = 2**25  # a larger one is known by its size and time


def _signature(entry: Path) -> str:
    if not entry.is_file():
        return ""
    facts = entry.stat()
    return digest_of(entry) if facts.st_size <= _HASHED_OUTPUT_BYTES else f"{facts.st_size} {facts.st_mtime_ns}"


class BuildRecord:
    """Reading raises OSError."""

    def __init__(self, build: Build, root: Path, evidence: Path) -> None:
        self._build = build
        self._evidence = {root / "evidence", evidence.absolute()}
        name = hashlib.sha256(json.dumps(build, default=str).encode()).hexdigest()[:16]
        self._file = root / _FOLDER / f"{name}.json"

    def _enters(self, folder: Path) -> bool:
        return folder.name not in _NEVER_INPUTS and folder not in self._evidence

    def _files_in(self, path: Path, deadline: Deadline) -> list[Path]:
        return list(filter(os.path.isfile, walk(path, deadline, self._enters) if path.is_dir() else [path]))

    def inputs(self) -> dict[str, str]:
        """Raises Failure for a glob that matches nothing, as a misspelt one would let a stale build pass."""
        files: set[Path] = set()
        deadline, start = Deadline(limits.WALK_SECONDS), self._build.inputs_from
        for glob in self._build.inputs:
            matched: set[Path] = set()
            for pattern in alternatives(glob):
                matches = find(pattern, start, deadline, hidden=True, enters=self._enters)
                if matches.unseen:
                    raise Failure(f"the build's input `{glob}` cannot be searched: {matches.unseen}")
                for path in matches.files if pattern.endswith("**") else matches.paths:
                    matched.update(self._files_in(path, deadline))
            if not matched:
                raise Failure(f"the build's input `{glob}` matches no file in {start}")
            files |= matched
        return {str(path): digest_of(path) for path in sorted(files)}

    def _beside(self, entry: Path) -> list[str]:
        """The files in the build's folder for its output, such as `out/`."""
        folder = self._build.folder
        if entry == folder or not entry.is_relative_to(folder):
            return []
        return list(
            map(str, self._files_in(folder / entry.relative_to(folder).parts[0], Deadline(limits.WALK_SECONDS)))
        )

    def holds(self, inputs: dict[str, str], apps: Iterable[AppNeeds]) -> bool:
        """A development server rewrites the entry, so that is compared as well."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            last = json.loads(self._file.read_bytes())
            return last["inputs"] == inputs and all(
                entry.exists()
                and last["outputs"][str(entry)]["entry"] == _signature(entry)
                and all(map(os.path.exists, last["outputs"][str(entry)]["beside"]))
                for entry in filter(None, (app.entry() for app in apps))
            )
        return False

    def forget(self, apps: Iterable[AppNeeds]) -> None:
        """Also what another command last made of these apps, which is about to be overwritten."""
        self._file.unlink(missing_ok=True)
        entries = {str(app.entry()) for app in apps}
        for file in self._file.parent.glob("*.json"):
            with suppress(ValueError, LookupError, TypeError):
                other = json.loads(file.read_bytes())
                if other["command"] != list(self._build.command) and entries.intersection(other["outputs"]):
                    file.unlink()

    def keep(self, inputs: dict[str, str], apps: Iterable[AppNeeds]) -> None:
        outputs: dict[str, Any] = {
            str(entry): {"entry": _signature(entry), "beside": self._beside(entry)}
            for entry in filter(None, (app.entry() for app in apps))
        }
        with suppress(OSError):  # in a project that cannot be written to, each run builds
            self._file.parent.mkdir(parents=True, exist_ok=True)
            (self._file.parent / ".gitignore").write_text("*\n")
            self._file.write_text(json.dumps({"command": self._build.command, "inputs": inputs, "outputs": outputs}))
