"""What a build could read and what it wrote when it last succeeded, so that it runs again if either has changed."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.source import shown_path
from e2eplan.base.walking import Deadline, SearchTimedOut, digest_of
from e2eplan.evidence.records import Bundle
from e2eplan.evidence.written import kept_json
from e2eplan.plan.discovery import real
from e2eplan.plan.project import Project
from e2eplan.run.build.app_needs import AppNeeds, Build
from e2eplan.run.build.built_files import FOLDER, BuiltFiles
from e2eplan.run.build.digests import LARGE_BYTES, keep_json, stamp_of
from e2eplan.run.build.environment import changed_variable, environment_record
from e2eplan.run.build.inputs import COMMIT, AllInputs, Inputs, named_inputs, own_files_in
from e2eplan.run.build.trees import Trees
from e2eplan.system.binaries import package_of

_CODE = {".js", ".cjs", ".mjs", ".html", ".css"}
_NO_RECORD = (OSError, ValueError, LookupError, TypeError, AttributeError)  # or a damaged one


def _output(path: Path) -> list[str | None]:
    """A large one is known by its size and time."""
    return [stamp_of(path), digest_of(path) if path.stat().st_size <= LARGE_BYTES else ""]


def _is_as_built(app: AppNeeds, outputs: dict[Path, list[str]]) -> bool:
    if (entry := app.entry()) and not (entry in outputs or entry.is_dir()):
        return False
    if entry and app.kind.is_package:  # a package holds all that it needs
        outputs = {path: was for path, was in outputs.items() if path.is_relative_to(package_of(entry))}
    return all(
        stamp_of(path) == stamp or (path.is_file() and digest == digest_of(path))
        for path, (stamp, digest) in outputs.items()
    )


def differing(before: dict[str, str], after: dict[str, str]) -> set[str]:
    return set() if before == after else {name for name, _ in before.items() ^ after.items()}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str, sort_keys=True).encode()).hexdigest()[:16]


def _shown(name: str) -> str:
    return shown_path(Path(name)) if os.path.isabs(name) else name


def _first_change(last: dict[str, Any], now: Inputs) -> str | None:
    names = differing(last["files"], now.files) or differing(last["others"], now.others)
    return _shown(min(names)) if names else None


class BuildRecord:
    """Reading raises OSError."""

    def __init__(self, build: Build, project: Project) -> None:
        self._build, self._trees, self._built = build, Trees(project), BuiltFiles(project.root)
        self._file = project.root / FOLDER / f"{_digest(build)}.json"
        self._written: list[Path] = []

    def inputs(self, *, with_installed: bool = True) -> Inputs:
        if self._build.globs:
            return named_inputs(self._build, self._trees)
        return AllInputs(self._build, self._trees, self._built.has).read(with_installed=with_installed)

    def why_stale(self, inputs: Inputs, apps: Iterable[AppNeeds]) -> str | None:
        """None if it need not run, and empty if there is no record. A development server may rewrite its output."""
        last: dict[str, Any] = kept_json(self._file)
        with suppress(*_NO_RECORD):
            if changed := _first_change(last, inputs) or changed_variable(last["environment"]):
                return f"{changed} has changed since the last build"
            outputs = {Path(name): was for name, was in last["outputs"].items()}
            return None if all(_is_as_built(app, outputs) for app in apps) else "the last build's output has changed"
        return ""

    def bundle(self, *, may_be_stale: bool) -> Bundle | None:
        """None if something else has written the output since, as a build by hand does."""
        last: dict[str, Any] = kept_json(self._file)
        with suppress(*_NO_RECORD, Failure, SearchTimedOut):
            bundle = Bundle(output=_digest(sorted(it[1] for it in last["outputs"].values())), inputs=last["mark"])
            if not may_be_stale:
                return bundle
            if last["outputs"] and all(stamp_of(path) == stamp for path, (stamp, _) in last["outputs"].items()):
                # Each shard may have variables of its own, and to commit what was built changes no file.
                (now := self.inputs()).others.pop(COMMIT, None)
                last["others"].pop(COMMIT, None)
                bundle.stale = (changed := _first_change(last, now)) and f"{changed} has changed since the last build"
                return bundle
        return None

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def sort_out(self, before: Inputs, started: float) -> tuple[Inputs, str | None]:
        """After the build, even one that failed: notes what it wrote. Returns the inputs, and one that was edited."""
        after = self.inputs()
        changed = differing(before.files, after.files)

        def is_own(path: str) -> bool:
            is_usual = path not in before.files or self._built.had(path) or before.is_output(path)
            return is_usual and not (before.is_source(path) or after.is_source(path))

        own = set(filter(is_own, changed))
        edited = changed - own
        with suppress(OSError):
            for path in own_files_in(self._build.folder, self._trees, Deadline(limits.WALK_SECONDS)):
                if max((facts := path.stat()).st_mtime, facts.st_ctime) >= started:
                    self._written.append(path)
                    name = real(path).as_posix()
                    is_input = name in after.files and after.is_source(name)
                    if facts.st_mtime >= started and name not in edited and not is_input:
                        own.add(name)
        self._built.add(own)
        after.files = {path: digest for path, digest in after.files.items() if path not in own}
        if before.others.get(COMMIT) != after.others.get(COMMIT):
            edited.add(COMMIT)
        return after, _shown(min(edited)) if edited else None

    def keep(self, inputs: Inputs, apps: Iterable[AppNeeds]) -> None:
        """Of what it wrote at the top of its folder, only code counts: a log or a cache there is no part of the app."""
        with suppress(OSError):
            entries = [entry for app in apps if (entry := app.entry()) and entry.is_file()]
            written = (path for path in self._written if path.parent != self._build.folder or path.suffix in _CODE)
            outputs = {str(path): _output(path) for path in {*entries, *written}}
            record = {"files": inputs.files, "others": inputs.others, "environment": environment_record()}
            mark = _digest([sorted(inputs.files.values()), inputs.others, environment_record("mark")["all"]])[:4]
            keep_json(self._file, record | {"outputs": outputs, "mark": mark})
