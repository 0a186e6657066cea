"""Lints plans together with what they share."""

import glob
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from e2eplan.base.errors import PlanError, Problem, UsageError, counted
from e2eplan.base.source import Position, SourceFile
from e2eplan.fixtures.model.cassettes.cassette_files import is_cassette, state_file
from e2eplan.lint.apps import check_lone_app
from e2eplan.lint.fixtures import check_fixtures
from e2eplan.lint.plans import PlanChecker, mapping
from e2eplan.lint.rules import ADVICE, WARNINGS, is_silenced, silence_problems
from e2eplan.lint.steps import StepChecker
from e2eplan.plan.discovery import absolute, is_plan
from e2eplan.plan.plans import Plan, load_plans
from e2eplan.plan.project import Project, find_config, load_project

_KEY = re.compile(
    r"\b(?:sk-[\w-]{24,}|gh[pousr]_\w{30,}|github_pat_\w{40,}|AKIA[A-Z0-9]{16}|xox[abprs]-[\w-]{20,}|AIza[\w-]{35})"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----"
)
_NOT_REAL = re.compile("dummy|fake|test|example|xxxx|0000", re.IGNORECASE)


@dataclass
class Findings:
    """What no comment silences, in the order of files and lines."""

    problems: list[Problem] = field(default_factory=list)
    warnings: dict[Plan, list[Problem]] = field(default_factory=dict)

    def split(self, *, strict: bool = False) -> tuple[list[Problem], list[Problem]]:
        """The problems, with the warnings that `strict` makes problems; then the other warnings."""
        fatal = [warning for plan, own in self.warnings.items() if strict or plan.strict for warning in own]
        others = {warning for own in self.warnings.values() for warning in own} - {*fatal}
        return _in_order([*self.problems, *fatal]), _in_order(others)


def all_is_well(plans: Sequence[Plan]) -> str:
    return f"{counted(len(plans), 'plan')}, {counted(sum(len(plan.cases) for plan in plans), 'case')}: no problems"


def _in_order(problems: Iterable[Problem]) -> list[Problem]:
    unique = {(it.at.source.path, it.at.line, it.at.column, it.message): it for it in problems}
    return [unique[key] for key in sorted(unique) if not is_silenced(unique[key])]


def lint(
    project: Project,
    plans: Sequence[Plan],
    *,
    given_vars: Collection[str] = (),
    app_name: str | None = None,
    whole_project: bool = False,
    one_run: bool = False,
) -> Findings:
    warnings: dict[Plan, list[Problem]] = {}
    problems = [*_in_config(project), *project.requirements.problems]
    segments: dict[str, Plan] = {}
    owned: set[Path] = set()
    for plan in plans:
        checker = PlanChecker(plan, given_vars, app_name)
        problems += [*plan.problems, *(found := checker.check())]
        warnings[plan] = _in_order(problem for problem in found if problem.rule in WARNINGS)
        problems += _in_text(plan.raw.at.source, [] if plan.problems else list(plan.secrets.values()))
        owned |= (tapes := {fixture.cassette for fixture in checker.every_fixture if fixture.cassette})
        owned |= {state_file(tape, state) for tape in tapes for state in plan.states}
        if (other := segments.setdefault(plan.segment, plan)) is not plan and (one_run or whole_project):
            at = plan.raw.value_at.get("segment", plan.raw.at)
            message = f"{project.relative(other.path)} is also the segment `{plan.segment}`; rename one with `segment:`"
            problems.append(Problem(at, "repeated-id", message))
    if whole_project and not any(plan.problems for plan in plans):
        problems += _unowned_cassettes(project, owned)
    return Findings(_in_order(problem for problem in problems if problem.rule not in WARNINGS), warnings)


def demand_runnable(findings: Findings, project: Project, plans: Sequence[Plan]) -> None:
    """Raises PlanError for all but advice, which only `e2e lint` gives. A missing plan or document is no advice."""
    fatal = {*project.requirements.problems, *(problem for plan in plans for problem in plan.problems)}
    if blocking := [problem for problem in findings.problems if problem.rule not in ADVICE or problem in fatal]:
        raise PlanError(*blocking)


def lint_files(files: Sequence[Path], *, affected: bool = False) -> tuple[list[Plan], Findings]:
    """Lints the plans that the files are, hold or are shared by. They may belong to several projects."""
    by_config: dict[Path | None, list[Path]] = {} if files else {find_config(Path.cwd()): []}
    for file in files:
        if not file.exists() and not affected:
            raise UsageError(f"there is no {file}")
        # A requirements document may lie outside the folder of the e2e.yaml that names it.
        config = find_config(file) or (None if is_plan(file) or file.is_dir() else find_config(Path.cwd()))
        by_config.setdefault(config, []).append(absolute(file))
    plans, findings = [], Findings()
    for config, given in by_config.items():
        project = load_project(config, Path.cwd())
        shared = {project.config_path, *project.config.plugins, *project.requirements.paths}
        whole = not given or any(path in shared or path.resolve() in shared for path in given)
        paths = [path for path in given if path not in shared and path.resolve() not in shared]
        if affected:
            ours = project.yaml_files
            whole |= any(path in ours and is_cassette(path) for path in paths)
            paths = [path for path in paths if is_plan(path) and (path in ours or config is None)]
        paths = [*project.plan_paths(), *paths] if whole and given else paths
        if paths or (whole and not affected):
            loaded = load_plans(project, paths)
            plans += loaded
            found = lint(project, loaded, whole_project=whole)
            findings.problems += found.problems
            findings.warnings |= found.warnings
    return plans, findings


def _in_config(project: Project) -> list[Problem]:
    if project.raw is None:
        return []
    problems = list(_in_text(project.raw.at.source, []))
    for name, app in project.config.apps.items():
        problems += check_lone_app(app, project.raw["apps"].key_at[name])
    for owner in (*mapping(project.raw, "flows").values(), *mapping(project.raw, "states").values()):
        StepChecker(None, problems, {}).under(owner, "steps")
    check_fixtures(project.raw, problems)
    return problems


def _in_text(source: SourceFile, secrets: list[str]) -> Iterator[Problem]:
    yield from silence_problems(source)
    keys = {key for key in _KEY.findall(source.text) if not _NOT_REAL.search(key)}
    keys |= {secret for secret in secrets if len(secret) >= 8 and secret in source.text}
    for number, line in enumerate(source.lines if keys else (), 1):
        for key in (key for key in keys if key in line):
            message = "this looks like a real secret; name it under `secrets`, and write ${{ secrets.NAME }}"
            yield Problem(Position(source, number, line.index(key) + 1, len(key)), "literal-secret", message)


def _unowned_cassettes(project: Project, owned: set[Path]) -> Iterator[Problem]:
    computed = [
        "*".join(map(glob.escape, re.split(r"\$\{\{.*?\}\}", str(path)))) for path in owned if "${{" in str(path)
    ]
    for path in project.yaml_files:
        if path not in owned and is_cassette(path) and not any(path.match(pattern) for pattern in computed):
            source = SourceFile(path, path.read_text(encoding="utf-8-sig", errors="replace")[:4096])
            yield Problem(Position(source), "unowned-cassette", "no case names this cassette; delete it")
