"""The project's plans and cases, each with the last verdict that it got."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.source import shown_path
from e2eplan.evidence.reader import read_run
from e2eplan.evidence.records import CaseResult, Fingerprint, Run
from e2eplan.lint.project import lint
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import Case, Plan, load_plans
from e2eplan.plan.project import Project, find_config, open_project
from e2eplan.report.failures import case_for_page
from e2eplan.run.core.listing import listed
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.steps.engine.wording import check_in_words, in_words


class _Last(NamedTuple):
    result: CaseResult
    run: str  # its folder's name
    fingerprint: Fingerprint | None


class CaseList:
    def __init__(self) -> None:
        self._cases: dict[str, Case] = {}
        self._last: dict[str, _Last] = {}
        self._known_runs: set[Path] = set()
        self._plans: dict[Path, Plan] = {}
        self._project: Project | None = None
        self._read_files: dict[Path, int] = {}

    def _files(self) -> dict[Path, int]:
        """What the list is made from, and when each was written."""
        paths, written = [find_config(Path.cwd())], {}
        if self._project:
            paths += self._project.root.glob("evidence/*/run.json")
            with suppress(PlanError, UsageError):  # `read` reports it
                paths += replace(self._project).yaml_files  # a copy looks for them again
        for path in filter(None, paths):
            with suppress(OSError):
                written[path] = path.stat().st_mtime_ns
        return written

    def is_outdated(self) -> bool:
        return self._files() != self._read_files

    def learn(self, run: Run, folder: Path, results: list[CaseResult]) -> None:
        for result in (result for result in results if result.reason != INTERRUPTED):
            if result.key not in self._last or self._last[result.key].result.started <= result.started:
                self._last[result.key] = _Last(result, folder.name, (run.fingerprints or {}).get(result.key))

    def _read_evidence(self, root: Path) -> None:
        for folder in (path.parent for path in root.glob("evidence/*/run.json")):
            if folder not in self._known_runs and not folder.is_symlink():
                with suppress(UsageError):  # a damaged run has no verdicts to give
                    self.learn(run := read_run(folder), folder, run.cases)
                    self._known_runs |= {folder} if run.status != "running" else set()

    def read(self, explained: Callable[[Exception], str]) -> dict[str, Any]:
        """Raises PlanError if `e2e.yaml` is wrong."""
        try:
            self._project = project = open_project()
        finally:
            self._read_files = self._files()
        plans = load_plans(project) if project.plan_paths() else []
        self._read_evidence(project.root)
        problems = lint(project, plans).problems
        unsound = {problem.at.source.path for problem in problems}
        # A plan that cannot be read keeps the cases that it had, until it is mended.
        plans = [self._plans.get(it.path, it) if it.path in unsound and not it.cases else it for it in plans]
        self._plans = {plan.path: plan for plan in plans}
        self._cases = {case.key: case for plan in plans for case in plan.cases}
        prints = fingerprints([case for case in self._cases.values() if case.plan.path not in unsound], {}, None)
        return {
            "project": project.root.name,
            "apps": list(project.config.apps),
            "problem": explained(PlanError(*problems)),
            "plans": [self._plan(plan, prints) for plan in plans],
        }

    def _plan(self, plan: Plan, prints: dict[Case, Fingerprint]) -> dict[str, Any]:
        cases = []
        for case in plan.cases:
            status, last = _status(case), self._last.get(case.key)
            stale = bool(last and last.fingerprint != prints.get(case))
            verdict = status if status != "automated" else last and last.result.verdict
            cases.append({"key": case.key, "id": case.id, "what": case.spec.what, "verdict": verdict, "stale": stale})
        has_app = bool(plan.raw.keys() & {"app", "apps"})
        return {"file": shown_path(plan.path), "segment": plan.segment, "has_app": has_app, "cases": cases}

    def describe(self, key: str) -> dict[str, Any]:
        if (case := self._cases.get(key)) is None:
            raise UsageError(f"there is no case {key}")
        oracle = [{"that": it.that, "checks": list(map(check_in_words, it.expect))} for it in case.spec.oracle]
        described: dict[str, Any] = {"why": case.spec.why, "how": list(map(in_words, case.spec.how)), "oracle": oracle}
        if last := self._last.get(key):
            described["last"] = case_for_page(last.result) | {"run": last.run}
        return described | {"line": case.raw.value_at["id"].line}


def _status(case: Case) -> str:
    try:
        return str(listed(case, Settings())["status"])
    except PlanError:  # lint reports it
        return "automated"
