"""`--changed REF`: the plans that a change may affect, and why."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from e2eplan.base.git_patterns import Globs
from e2eplan.base.source import path_within
from e2eplan.plan.discovery import real
from e2eplan.plan.named_files import (
    PATH_KEYS,
    TEST_KEYS,
    NamedFile,
    app_files,
    files_named_by,
    with_imports,
)
from e2eplan.plan.plans import Plan, load_plan
from e2eplan.plan.project import Project
from e2eplan.run.changes.git import changed_sources


def _files_of(plan: Plan, given_vars: Mapping[str, str]) -> set[NamedFile]:
    named = files_named_by(plan, given_vars)
    imported = with_imports(Path(file.path) for file in named if file.key != "golden")
    return named | {NamedFile("run", str(path)) for path in imported}


def _is_for_tests(file: NamedFile, plan: Plan) -> bool:
    """Any word of a step may look like a path, and a step may name a file of the app, which other plans need too."""
    folder = real(plan.path.parent)
    beside = folder != real(plan.project.root) and Path(file.path).parent.is_relative_to(folder)
    return file.key in TEST_KEYS or (beside and file.exact and file.key in PATH_KEYS)


class ChangeRule:
    """Which plans a changed file may affect."""

    def __init__(self, project: Project, plans: list[Plan], given_vars: Mapping[str, str]) -> None:
        self._project, self._plans, self._root = project, plans, real(project.root)
        loaded = {plan.path for plan in plans}
        # A file that only a deselected plan watches is still watched.
        others = (load_plan(project, path) for path in project.plan_paths() if path not in loaded)
        every_plan = [plan for plan in (*plans, *others) if not plan.problems]
        self._apps = {file for plan in every_plan for file in app_files(plan, given_vars)}
        self.watched = {plan: Globs(plan.path.parent, plan.spec.watches) for plan in every_plan}
        self.named = {plan: _files_of(plan, given_vars) for plan in every_plan}

    def plans_for(self, changed: Sequence[Path]) -> tuple[set[Plan], list[str]]:
        project, root = self._project, self._root
        reasons: dict[Plan, str] = {}
        claimed: set[Path] = set()  # known to concern no plans but those that were found
        for plan, watches in self.watched.items():
            own = {real(plan.path), real(plan.path.parent) / plan.path.name}
            for path in changed:
                naming = [file for file in self.named[plan] if file.covers(path)]
                why = "is its plan" if path in own else "is watched" if watches.match(path) else None
                is_for_tests = any(_is_for_tests(file, plan) for file in naming)
                if why or (is_for_tests and not any(app.covers(path) for app in self._apps)):
                    claimed.add(path)
                if why or naming:
                    reasons.setdefault(plan, f"{path_within(path, root)} {why or 'is named by it'}")
        shared = with_imports(project.config.plugins) | {real(path) for path in [project.config_path] if path}
        ignored = Globs(root, project.config.ignore)
        for path in changed:
            if path in shared:
                why = "all plans share it"
            elif os.path.isdir(path):
                why = "it is a submodule or a link, which stands for all the files in it"
            elif path not in claimed and not ignored.match(path):
                why = "nothing watches or ignores it"
            else:
                continue
            return set(self._plans), [f"everything: {path_within(path, root)} changed, and {why}"]
        return set(reasons), [f"{plan.segment}: {why}" for plan, why in reasons.items() if plan in self._plans]


def changed_plans(
    project: Project, plans: list[Plan], ref: str, given_vars: Mapping[str, str]
) -> tuple[set[Plan], list[str]]:
    changed = changed_sources(real(project.root), ref)
    chosen, reasons = ChangeRule(project, plans, given_vars).plans_for(changed)
    return chosen, reasons or [f"nothing: no change since {ref} affects a plan"]
