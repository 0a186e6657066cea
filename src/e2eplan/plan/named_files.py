"""The files that a case names, as far as that can be told without running it."""

import ast
import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from e2eplan.apps.core.registry import APPS
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.javascript_code import EXPORT, loaded_by
from e2eplan.base.source import Map, Template, as_text
from e2eplan.fixtures.model.cassettes.cassette_files import pinned_file
from e2eplan.language.expressions import Scope, split
from e2eplan.plan.apps import possible_apps
from e2eplan.plan.discovery import real
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.walk import fixtures_of, steps_of

# These always name a file of the tests.
TEST_KEYS = frozenset({"golden", "same_as", "cassette", "python", "require", "script"})
_MAY_NAME_ONE = {"copy", "run", "command", "serve", "with", "file", "files", "children"}
PATH_KEYS = TEST_KEYS | _MAY_NAME_ONE
_UNKNOWN = "\0"
_NOWHERE = Path(os.devnull)  # a folder in which no relative path exists


class NamedFile(NamedTuple):
    key: str  # the key that it stands under
    path: str  # absolute; a glob unless `exact`, with `*` for each value that only a run knows
    exact: bool = True

    def covers(self, path: Path) -> bool:
        """Whether this names the real path `path`, or a folder that holds it."""
        if self.exact:
            return f"{path}{os.sep}".startswith(self.path + os.sep)
        return fnmatch(str(path), self.path) or fnmatch(str(path), os.path.join(self.path, "*"))


def _fixtures_for(case: Case) -> list[Any]:
    return [*fixtures_of([case], possible_apps(case.plan), with_states=True).values(), *case.spec.fixtures.values()]


def parts_of(case: Case) -> list[Any]:
    """The steps and the fixtures that running a case involves."""
    return [*steps_of(case), *_fixtures_for(case)]


def texts_in(value: Any, folder: Path, keys: Collection[str] | None, key: str = "") -> Iterator[tuple[str, str, Path]]:
    """Each text under one of `keys`, or under any: its key, itself, and the folder of the file that holds it."""
    if isinstance(value, dict):
        inner = value.at.folder if isinstance(value, Map) and value else folder
        for name, item in value.items():
            if keys is None or name in keys or not isinstance(item, str):
                yield from texts_in(item, inner, keys, name)
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item, folder, keys, key)
    elif isinstance(value, str) and (keys is None or key in keys):
        yield key, value, folder


class Naming:
    """Turns the texts of one case into the files that they may name."""

    def __init__(self, case: Case, given_vars: Mapping[str, str]) -> None:
        self._case = case
        self._given_vars = given_vars

    @cached_property
    def _scope(self) -> Scope:
        return Scope(self._case.names(self._given_vars))

    def files(self, key: str, text: str, folder: Path) -> Iterator[NamedFile]:
        filled = self._filled(text) if isinstance(text, Template) else text
        for word in {filled, *(re.split(r"""[\s"';=|&<>]+""", filled) if key in ("run", "command") else ())}:
            name = found[1] if (found := EXPORT.fullmatch(word)) else re.sub(r"(?<=\.py):\w+$", "", word)
            if len(name) > 1000 or "\n" in name or not name.strip(f"./{_UNKNOWN}") or name.startswith(f"{_UNKNOWN}/"):
                continue
            marked = folder / name.replace(_UNKNOWN, "\n")  # no system call takes a NUL
            for path in (marked, *([pinned_file(marked)] if key == "cassette" else ())):
                # A script may load a file of the app, which is not the tests' alone.
                if key in ("require", "script"):
                    yield from (NamedFile("run", str(it)) for it in loaded_by(path))
                for spelling in {os.path.normpath(path), os.path.realpath(os.path.normpath(path))}:
                    exact = "\n" not in spelling
                    yield NamedFile(key, spelling if exact else glob.escape(spelling).replace("\n", "*"), exact)

    def _filled(self, template: str) -> str:
        try:
            return "".join(self._value(part) if index % 2 else part for index, part in enumerate(split(template)))
        except Failure:
            return _UNKNOWN

    def _value(self, expression: str) -> str:
        if "secrets" not in expression:
            with suppress(Failure, Blocked):
                return as_text(self._scope.evaluate(expression))
        return _UNKNOWN


def files_named_by(plan: Plan, given_vars: Mapping[str, str], keys: Collection[str] | None = None) -> set[NamedFile]:
    """Whatever may name a file in the plan, or in the parts of `e2e.yaml` that it uses."""
    named: set[NamedFile] = set()
    done = set()
    shared = [{key: value for key, value in plan.raw.items() if key not in ("cases", "watches")}, possible_apps(plan)]
    shared += [plan.project.config.vars.raw] if plan.project.config.vars else []
    for case in plan.cases:
        naming = Naming(case, given_vars)
        for found in texts_in([shared, parts_of(case), case.raw.get("env"), case.matrix], plan.path.parent, keys):
            cell = case.id if case.matrix and isinstance(found[1], Template) else None
            if (mark := (found, cell)) not in done:
                done.add(mark)
                named.update(naming.files(*found))
    return named


def inputs_of(case: Case, naming: Naming) -> set[NamedFile]:
    """What the case reads or runs. Most relative paths lead into the workspace, and so name no file of the project."""
    steps, fixtures = list(steps_of(case)), _fixtures_for(case)
    texts = list(texts_in(fixtures, case.plan.path.parent, PATH_KEYS))
    for step in steps:
        brings_files = bool(step.keys() & {"upload", "drop", "paste"}) or step.get("answer") == "open"
        for key in step.keys() & {"copy", "run", "with", "file", "db"}:
            folder = step.at.folder if key == "copy" or (key == "with" and brings_files) else _NOWHERE
            if key == "run" and isinstance(cwd := step.get("cwd"), str):
                folder = next((Path(file.path) for file in naming.files("cwd", cwd, _NOWHERE)), folder)
            texts += texts_in(step[key], folder, PATH_KEYS, key)
        if isinstance(words := step.get("run"), list) and words and os.path.dirname(str(words[0])):
            texts.append(("run", words[0], step.at.folder))
    named = {file for found in texts for file in naming.files(*found) if file.exact and file.key != "golden"}
    # A command that is given a folder may use any part of it, or none.
    whole = ("copy", "serve")
    return {file for file in named if (os.path.exists if file.key in whole else os.path.isfile)(file.path)}


def app_files(plan: Plan, given_vars: Mapping[str, str]) -> Iterator[NamedFile]:
    """An app is its whole folder, though it is named by one file. One that holds the plan too is left out."""
    naming, folder = Naming(plan.cases[0], given_vars), real(plan.path.parent)
    for found in texts_in([possible_apps(plan), plan.project.config.apps], plan.path.parent, APPS):
        for file in naming.files(*found):
            whole = Path(file.path).parent if os.path.isfile(file.path) else Path(file.path)
            app = file if folder.is_relative_to(whole) else file._replace(path=str(whole))
            if not app.covers(real(plan.path)):
                yield app


def with_imports(paths: Iterable[Path]) -> set[Path]:
    """Python files, and the files beside them that they import, at any remove."""
    found: set[Path] = set()
    todo = [(path, path.parent) for path in paths if path.suffix == ".py"]
    while todo:
        path, top = todo.pop()
        if os.path.isfile(path) and real(path) not in found:
            found.add(real(path))
            todo += [(imported, top) for imported in _imported_by(path, top)]
    return found


def _imported_by(path: Path, top: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                place = path.parent.joinpath(*[".."] * (level - 1)) if level else top
                for name in filter(None, f"{module}.{alias.name}".split(".")):
                    yield place / f"{name}.py"
                    yield (place := place / name) / "__init__.py"
