"""Which cases a command is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from e2eplan.base.errors import Problem, UsageError, unknown
from e2eplan.evidence.folders import latest_run
from e2eplan.evidence.reader import read_run
from e2eplan.language.patterns import compile_pattern, search
from e2eplan.lint.project import demand_runnable, lint
from e2eplan.plan.plans import Case, Plan, load_plans
from e2eplan.plan.project import Project, open_project
from e2eplan.plan.requirement_ids import split_criterion
from e2eplan.run.changes.changed import changed_plans
from e2eplan.session.settings import Settings


@dataclass
class Filters:
    """Different filters narrow each other; several values of one filter widen it."""

    paths: Sequence[Path] = ()
    segments: Sequence[str] = ()
    cases: Sequence[str] = ()
    tags: Sequence[str] = ()
    grep: str | None = None
    requirements: Sequence[str] = ()
    failed: Path | bool = False  # the evidence to look in; True is the latest
    changed: str | None = None
    reach: Path | None = None  # evidence with code coverage, which narrows `changed`


@dataclass
class Selection:
    project: Project
    plans: list[Plan]  # every plan that was loaded and linted
    cases: list[Case]
    reasons: list[str] = field(default_factory=list)  # why --changed chose what it did
    warnings: dict[Case, list[Problem]] = field(default_factory=dict)  # those that lint found
    first: set[Case] = field(default_factory=set)  # they run before the others


def select(filters: Filters, settings: Settings) -> Selection:
    """Raises PlanError if a selected plan is wrong, and UsageError if a filter names nothing or leaves nothing."""
    project = open_project(filters.paths)
    plans = load_plans(project, filters.paths)
    _demand_known("segment", filters.segments, [plan.segment for plan in plans], listed=100)
    plans = [plan for plan in plans if not filters.segments or plan.segment in filters.segments]
    _demand_known("app", [settings.app] if settings.app else [], list(project.config.apps))
    findings = lint(project, plans, given_vars=settings.vars, app_name=settings.app, one_run=True)
    demand_runnable(findings, project, plans)
    _demand_used(settings, project, plans)
    cases = [case for plan in plans for case in plan.cases]
    for keeps in _tests(filters, project, cases):
        cases = list(filter(keeps, cases))
    if not cases:
        raise UsageError("no case is selected" + ("; none failed in that evidence" if filters.failed else ""))
    reasons: list[str] = []
    if filters.changed and filters.reach:
        from e2eplan.run.changes.reach import Reaching

        cases, reasons = Reaching(project, filters.changed, filters.reach, settings).choose(plans, cases)
    elif filters.changed:
        chosen, reasons = changed_plans(project, plans, filters.changed, settings.vars)
        cases = [case for case in cases if case.plan in chosen]
    warnings: dict[Case, list[Problem]] = {}
    for plan, warning in ((plan, warning) for plan, own in findings.warnings.items() for warning in own):
        for case in plan.cases_at(warning.at):
            warnings.setdefault(case, []).append(warning)
    return Selection(project, plans, with_earlier_cases(cases), reasons, warnings)


def _demand_known(kind: str, given: Sequence[str], known: list[str], listed: int = 20) -> None:
    for name in (name for name in given if name not in known):
        message = unknown(kind, name, dict.fromkeys(known), listed)
        if kind == "segment" and "did you mean" in message:
            message += f" The segments are: {', '.join(known[:listed])}"
        raise UsageError(message)


def _demand_used(settings: Settings, project: Project, plans: list[Plan]) -> None:
    """A misspelt --var must not pass for one that took effect."""
    if settings.vars:
        sources = [part.at.source.text for part in (project.raw, *(plan.raw for plan in plans)) if part is not None]
        known = [
            name for part in (project.config, *(plan.spec for plan in plans)) if part.vars for name in part.vars.raw
        ]
        known += [name for text in sources for name in re.findall(r"""\bvars(?:\.|\[["'])([\w-]+)""", text)]
        _demand_known("var", list(settings.vars), known)


def _tests(filters: Filters, project: Project, cases: list[Case]) -> list[Callable[[Case], bool]]:
    tests: list[Callable[[Case], bool]] = []
    if filters.cases:
        _demand_known("case", filters.cases, [name for case in cases for name in (case.spec.id, case.id)])
        tests.append(lambda case: case.id in filters.cases or case.spec.id in filters.cases)
    if filters.tags:
        _demand_known("tag", filters.tags, [tag for case in cases for tag in case.tags])
        tests.append(lambda case: any(tag in filters.tags for tag in case.tags))
    if filters.grep:
        pattern = f"(?i){filters.grep}"
        try:
            compile_pattern(pattern)
        except ValueError as error:
            raise UsageError(f"--grep: {error}") from None
        tests.append(lambda case: any(search(pattern, text) for text in (case.key, case.spec.what, case.spec.why)))
    if filters.requirements:
        wanted = [name for written in filters.requirements for name in project.requirements.expand(written)]
        _demand_known("requirement", wanted, [name for case in cases for name in _requirements_of(case)])
        tests.append(lambda case: any(name in wanted for name in _requirements_of(case)))
    if filters.failed:
        run = read_run(latest_run(project.root) if filters.failed is True else filters.failed)
        again = {case.key for case in run.cases if case.verdict in ("failed", "blocked")}
        tests.append(lambda case: case.key in again)
    return tests


def _requirements_of(case: Case) -> list[str]:
    """A criterion also counts for its requirement."""
    named = case.all_requirements
    return named + [criterion[0] for name in named if (criterion := split_criterion(name))]


def with_earlier_cases(cases: list[Case]) -> list[Case]:
    """A case of a shared session needs those before it."""
    by_plan: dict[Plan, list[Case]] = {}
    for case in cases:
        by_plan.setdefault(case.plan, []).append(case)
    return [
        case
        for plan, chosen in by_plan.items()
        for case in (plan.cases[: plan.cases.index(chosen[-1]) + 1] if plan.shared else chosen)
    ]
