"""The files of a project that `--update` must not replace, though a plan names one as its golden file."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from e2eplan.fixtures.model.cassettes.cassette_files import is_cassette, is_companion
from e2eplan.plan.discovery import CONFIG_NAMES, is_plan, real
from e2eplan.plan.named_files import PATH_KEYS, NamedFile, Naming, files_named_by, inputs_of, with_imports
from e2eplan.plan.plans import Case, Plan, load_plan


def role_of(path: Path, case: Case, given_vars: Mapping[str, str]) -> str | None:
    """What the file is, in words, or None if it may be replaced."""
    target, plan = real(path), case.plan
    if target.is_file() and (is_cassette(target) or is_companion(target)):
        return "a cassette"
    if target == real(plan.path) or is_plan(target, surely=True):
        return "a plan"
    if target.name in CONFIG_NAMES:
        return "the configuration of a project"
    roles = _roles(plan, tuple(given_vars.items()))
    inputs = [(file, "an input of this case") for file in inputs_of(case, Naming(case, given_vars))]
    return next((role for named, role in (*roles, *inputs) if named.covers(target)), None)


@lru_cache(maxsize=1)
def _roles(running: Plan, given_vars: tuple[tuple[str, str], ...]) -> list[tuple[NamedFile, str]]:
    project = running.project
    plans = [running, *(load_plan(project, path) for path in project.plan_paths() if path != running.path)]
    named = {file for plan in plans for file in files_named_by(plan, dict(given_vars), PATH_KEYS)}
    code = [Path(file.path) for file in named if file.key in ("python", "run", "command")]
    paths = {
        "a plan": [plan.path for plan in plans],
        "the configuration of a project": [project.config_path] if project.config_path else [],
        "a plugin": project.config.plugins,
        "Python code that the plans run": with_imports([*code, *project.config.plugins]),
        "a requirements document": project.requirements.paths,
    }
    roles = [(NamedFile("", str(real(path))), role) for role, some in paths.items() for path in some]
    return roles + [(file, "compared by `same_as`") for file in named if file.key == "same_as"]
