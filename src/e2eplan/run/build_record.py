"""What a build read and wrote when it last succeeded, so that it runs again only if either has changed."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline, alternatives, digest_of, find, walk
from e2eplan.run.app_needs import AppNeeds, Build
from e2eplan.system.binaries import package_of

_FOLDER = ".e2e/builds"
_NEVER_INPUTS = {"node_modules", ".git", ".e2e"}
_CODE = {".js", ".cjs", ".mjs", ".html", ".css"}
_HASHED_OUTPUT_BYTES = 2**25  # a larger one is known by its size and time


def _size_and_time(path: Path) -> str:
    return f"{(facts := path.stat()).st_size} {facts.st_mtime_ns}"


def _output(path: Path) -> list[str]:
    return [_size_and_time(path), digest_of(path) if path.stat().st_size <= _HASHED_OUTPUT_BYTES else ""]


def _is_as_built(app: AppNeeds, outputs: dict[Path, list[str]]) -> bool:
    if (entry := app.entry()) and not (entry in outputs or entry.is_dir()):
        return False
    if entry and app.kind == "executable":  # a package holds all that it needs
        outputs = {path: was for path, was in outputs.items() if path.is_relative_to(package_of(entry))}
    return all(_size_and_time(path) == facts or digest == digest_of(path) for path, (facts, digest) in outputs.items())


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
        import pathspec

        files: set[Path] = set()
        deadline, start = Deadline(limits.WALK_SECONDS), self._build.inputs_from
        left_out = pathspec.GitIgnoreSpec.from_lines(glob[1:] for glob in self._build.inputs if glob.startswith("!"))

        def counts(path: Path) -> bool:
            inside = Path(os.path.relpath(path, start))
            is_left_out = ".." not in inside.parts and left_out.match_file(inside.as_posix() + "/" * path.is_dir())
            return self._enters(path) and not is_left_out

        if not (globs := [glob for glob in self._build.inputs if not glob.startswith("!")]):
            raise Failure("the build's `inputs` only leave files out; add `**` to take all the others")
        for glob in globs:
            matched: set[Path] = set()
            for pattern in alternatives(glob):
                matches = find(pattern, start, deadline, hidden=True, enters=counts)
                if matches.unseen:
                    raise Failure(f"the build's input `{glob}` cannot be searched: {matches.unseen}")
                for path in matches.files if pattern.endswith("**") else matches.paths:
                    matched.update(filter(counts, self._files_in(path, deadline)))
            if not matched:
                raise Failure(f"the build's input `{glob}` matches no file in {start}")
            files |= matched
        return {str(path): digest_of(path) for path in sorted(files)}

    def _written_since(self, started: float) -> Iterator[Path]:
        """At the top of the folder, only code counts: a log or a cache there is no part of the app."""
        folder = self._build.folder
        with suppress(OSError):
            for path in self._files_in(folder, Deadline(limits.WALK_SECONDS)):
                facts = path.stat()
                if max(facts.st_mtime, facts.st_ctime) >= started and (path.parent != folder or path.suffix in _CODE):
                    yield path

    def holds(self, inputs: dict[str, str], apps: Iterable[AppNeeds]) -> bool:
        """The output is compared too, as it may have been deleted, or rewritten by a development server."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            last = json.loads(self._file.read_bytes())
            outputs = {Path(name): was for name, was in last["outputs"].items()}
            return last["inputs"] == inputs and all(_is_as_built(app, outputs) for app in apps)
        return False

    def wrote(self, changed: Iterable[Path]) -> list[Path]:
        """Those of these real paths that the last build wrote or removed. One that failed may have written any."""
        inside = [path for path in changed if path.is_relative_to(os.path.realpath(self._build.folder))]
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            outputs = json.loads(self._file.read_bytes())["outputs"]
            facts = {Path(os.path.realpath(name)): was[0] for name, was in outputs.items()}
            return [path for path in inside if not path.exists() or facts.get(path) == _size_and_time(path)]
        return inside

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def keep(self, inputs: dict[str, str], apps: Iterable[AppNeeds], started: float) -> None:
        with suppress(OSError):  # in a project that cannot be written to, each run builds
            entries = [entry for app in apps if (entry := app.entry()) and entry.is_file()]
            outputs = {str(path): _output(path) for path in {*entries, *self._written_since(started)}}
            self._file.parent.mkdir(parents=True, exist_ok=True)
            (self._file.parent / ".gitignore").write_text("*\n")
            self._file.write_text(json.dumps({"inputs": inputs, "outputs": outputs}))
