"""A fingerprint of what each case runs, so that evidence cannot vouch for a case that has changed since.

Keys are left out by name, so a key that the format gains counts without being added here.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from e2eplan.base import limits
from e2eplan.base.source import Plain, Template
from e2eplan.base.spec import as_list
from e2eplan.base.walking import Deadline, find, walk
from e2eplan.evidence.records import Fingerprint
from e2eplan.plan.apps import planned_apps, possible_apps
from e2eplan.plan.discovery import real
from e2eplan.plan.named_files import (
    PATH_KEYS,
    TEST_KEYS,
    NamedFile,
    Naming,
    inputs_of,
    parts_of,
    texts_in,
    with_imports,
)
from e2eplan.plan.own_files import ProjectFiles
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.walk import referred_to, steps_in

_IDLE_IN_CONFIG = {"format", "plans", "requirements", "ignore", "keep_runs", "strict"}
_IDLE_IN_PLAN = {"format", "segment", "title", "watches", "tags", "strict"}
_IDLE_IN_CASE = {"what", "why", "tags", "requirements"}
_IDLE_IN_CLAIM = {"hint", "requirements"}
_VAR_NAME = re.compile(r"""\bvars(?:\.|\[\\?["'])([\w-]+)""")  # in JSON
_LITTER = {"node_modules", ".git", "__pycache__", ".DS_Store", "evidence"}


def fingerprints(cases: Iterable[Case], given_vars: Mapping[str, str], app: str | None) -> dict[Case, Fingerprint]:
    by_plan: dict[Plan, set[Case]] = {}
    for case in cases:
        by_plan.setdefault(case.plan, set()).add(case)
    files, found = _Files(), {}
    for plan, wanted in by_plan.items():
        taker, earlier = _Taker(plan, given_vars, app, files), None
        for case in (case for case in plan.cases if plan.shared or case in wanted):
            taken = taker.take(case, earlier)
            earlier = taken if plan.shared else None  # a case of a shared session starts where the last one ended
            if case in wanted:
                found[case] = taken
    return found


def digest_of_files(case: Case) -> str:
    """A digest of the files that its steps and fixtures read or run, and of the plugins."""
    texts = list(texts_in(parts_of(case), case.plan.path.parent, PATH_KEYS))
    return _Taker(case.plan, {}, None, _Files()).files_of(case, texts)


def _digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(canonical(values), sort_keys=True).encode()).hexdigest()[:16]


def canonical(value: Any) -> Any:
    if isinstance(value, str):
        return {"": value} if isinstance(value, Plain) else value  # 1 is not "1"
    if isinstance(value, dict):
        return {key: canonical(item) for key, item in value.items()}
    return [canonical(item) for item in value] if isinstance(value, list | tuple) else value


def _without(mapping: Any, keys: set[str]) -> Any:
    return {key: value for key, value in mapping.items() if key not in keys} if isinstance(mapping, dict) else mapping


class _Taker:
    def __init__(self, plan: Plan, given_vars: Mapping[str, str], app: str | None, files: "_Files") -> None:
        self._plan, self._given_vars, self._files = plan, given_vars, files
        self._folder = os.path.join(real(plan.path.parent), "")
        self._own = ProjectFiles(plan, given_vars)
        self._vars = plan.written_vars
        self._given = {
            name: _masked(text, plan.secrets) for name, text in given_vars.items() if text != self._vars.get(name)
        }
        app = app if planned_apps(plan, app) != planned_apps(plan) else None
        self._flags = _digest(self._given, app) if self._given or app else ""
        # Flows, states, fixtures and apps count where they are used.
        self._shared = _digest(
            _without(plan.project.raw or {}, _IDLE_IN_CONFIG | {"flows", "states", "fixtures", "apps"}),
            _without(plan.raw, _IDLE_IN_PLAN | {"flows", "states", "cases"}),
            possible_apps(plan),
        )
        self._plugins = sorted(map(files.of_path, with_imports(plan.project.config.plugins)))
        self._written: dict[object, tuple[str, list[tuple[str, str, Path]]]] = {}  # once for the cells of a matrix

    def take(self, case: Case, earlier: Fingerprint | None) -> Fingerprint:
        if (key := (id(case.raw), case.state)) not in self._written:
            self._written[key] = self._read(case)
        written, texts = self._written[key]
        return Fingerprint(
            steps=_digest(written, case.matrix, earlier and earlier.steps),
            files=self.files_of(case, texts, earlier),
            flags=self._flags,
        )

    def files_of(self, case: Case, texts: list[tuple[str, str, Path]], earlier: Fingerprint | None = None) -> str:
        naming = Naming(case, self._given_vars)
        named = {file for found in texts for file in naming.files(*found) if self._gives_meaning(file)}
        named |= {file for file in (inputs_of(case, naming) if texts else ()) if file in self._own}
        contents = sorted({digest for file in named for digest in self._files.of(file)})
        return _digest(contents, self._plugins, earlier and earlier.files)

    def _read(self, case: Case) -> tuple[str, list[tuple[str, str, Path]]]:
        parts, flows = parts_of(case), self._plan.flows
        used = referred_to(parts, "flow")
        names = flows if any(isinstance(name, Template) for name in used) else flows.keys() & used
        called = {name: [flows[name].params, flows[name].steps] for name in names}
        claims = [_without(claim, _IDLE_IN_CLAIM) for claim in as_list(case.raw["oracle"])]
        own = _without(case.raw, _IDLE_IN_CASE) | {"oracle": claims}
        folder = self._plan.path.parent
        texts = [
            *texts_in([parts, called], folder, PATH_KEYS),
            *texts_in(possible_apps(self._plan), folder, {"require"}),
        ]
        return _digest(self._shared, own, parts, called, self._given_to_claims(case)), list(dict.fromkeys(texts))

    def _given_to_claims(self, case: Case) -> dict[str, str]:
        """Each `--var` that replaces a value which the plan wrote for a claim, and so makes it another claim."""
        if not self._given:
            return {}
        probes = steps_in([probe for claim in case.spec.oracle for probe in claim.expect], self._plan.flows)
        todo, reached = [*probes], set[str]()
        while todo:
            named = self._vars.keys() & _VAR_NAME.findall(json.dumps(todo.pop(), ensure_ascii=False))
            todo += [self._vars[name] for name in named - reached]
            reached |= named
        return {name: text for name, text in self._given.items() if name in reached}

    def _gives_meaning(self, file: NamedFile) -> bool:
        """Whether it surely does. What lies outside the plan's folder may be the app, or a build."""
        return file.key in TEST_KEYS or (file.exact and file.path.startswith(self._folder))


def _masked(text: str, secrets: Mapping[str, str]) -> str:
    for name, secret in secrets.items():
        text = text.replace(secret, name)
    return text


class _Files:
    """What files hold, whatever their line ends and wherever the project lies."""

    def __init__(self) -> None:
        self._known: dict[NamedFile, list[str]] = {}
        self._deadline = Deadline(limits.WALK_SECONDS)

    def of(self, file: NamedFile) -> list[str]:
        if file not in self._known:
            self._deadline = Deadline(limits.WALK_SECONDS)
            paths = [Path(file.path)] if file.exact else find(file.path, Path(), self._deadline).paths
            paths = [real(path) for path in paths if os.path.exists(path)]
            self._known[file] = [self.of_path(path) for path in {*paths, *with_imports(paths)}]
        return self._known[file]

    def of_path(self, path: Path) -> str:
        try:
            return _digest(path.name, sorted(self._contents(path)))
        except OSError as error:
            return _digest(path.name, error.errno)

    def _contents(self, top: Path) -> Iterator[tuple[str, str]]:
        for path in walk(top, self._deadline, lambda folder: folder.name not in _LITTER) if top.is_dir() else [top]:
            if path.name not in _LITTER and os.path.isfile(path):
                digest = hashlib.sha256()
                with path.open("rb") as file:
                    while chunk := file.read(2**20) + file.readline(2**20):
                        self._deadline.check(path)
                        digest.update(chunk.replace(b"\r\n", b"\n"))
                yield path.relative_to(top).as_posix(), digest.hexdigest()
