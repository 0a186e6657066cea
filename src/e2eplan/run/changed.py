"""`--changed REF`: the plans that a change may affect, and why."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from e2eplan.base.errors import UsageError
from e2eplan.base.source import Map, Template
from e2eplan.fixtures.model.cassette_files import companions
from e2eplan.plan.plans import Plan, load_plan
from e2eplan.plan.project import Project, absolute
from e2eplan.plan.walk import fixtures_of, steps_of

_PLAN_DIR = re.compile(r"\$\{\{\s*plan_dir\s*\}\}")


def _git(root: Path, *arguments: str) -> list[str]:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("--changed needs git") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"--changed: {said or 'no common ancestor'} (a CI checkout may need its whole history)")
    return [name for name in re.split("[\0\n]" if "-z" not in arguments else "\0", os.fsdecode(done.stdout)) if name]


def changed_files(root: Path, ref: str) -> list[Path]:
    """All that differs from where this branch left `ref`: committed, edited, deleted or new."""
    top = absolute(root / "".join(_git(root, "rev-parse", "--show-cdup")))
    (base,) = _git(top, "merge-base", "--end-of-options", ref, "HEAD")
    names = _git(top, "diff", "--name-only", "--no-renames", "-z", base)
    names += _git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return sorted({top / name for name in names})


class _Globs:
    """Globs from one folder, which may lead out of it with `..`."""

    def __init__(self, folder: Path, globs: Sequence[str]) -> None:
        import pathspec

        self._specs = []
        for written in globs:
            ups = re.match(r"(?:\.\.?/)*", written)
            assert ups
            base, rest = absolute(folder / ups[0]), written[ups.end() :] or "**"
            self._specs.append((base, pathspec.GitIgnoreSpec.from_lines([f"/{rest}" if ups[0] else rest])))

    def match(self, path: Path) -> bool:
        return any(path.is_relative_to(base) and spec.match_file(path.relative_to(base)) for base, spec in self._specs)


def _named_paths(value: Any, folder: Path, plan: Plan) -> Iterator[str]:
    """Whatever in a step or a fixture may name a file, as a glob: golden files, cassettes, scripts, seeds."""
    if isinstance(value, dict):
        for item in value.values():
            yield from _named_paths(item, value.at.folder if isinstance(value, Map) else folder, plan)
    elif isinstance(value, list):
        for item in value:
            yield from _named_paths(item, folder, plan)
    elif isinstance(value, str) and 0 < len(value) < 300 and "\n" not in value:
        text = re.sub(r"(?<=\.py):\w+$", "", _PLAN_DIR.sub(lambda _: str(plan.path.parent), value))
        if not (isinstance(value, Template) and text.startswith("${{")) and text.strip("./"):
            yield os.path.normpath(folder / re.sub(r"\$\{\{.*?\}\}", "*", text))


def files_named_by(plan: Plan) -> set[str]:
    steps = {id(step): step for case in plan.cases for step in steps_of(case)}
    fixtures = [fixtures_of(plan.cases[:1], None), *(case.spec.fixtures for case in plan.cases)]
    named = set(_named_paths([*steps.values(), *fixtures], plan.path.parent, plan))
    return named | {str(companion) for name in named if name.endswith(".yaml") for companion in companions(Path(name))}


def _is_named(path: Path, named: set[str]) -> bool:
    places = (path, *list(path.parents)[:-1])
    return any(str(place) in named for place in places) or any(
        place.match(pattern) for pattern in named if "*" in pattern and "**" not in pattern for place in places
    )


def changed_plans(project: Project, plans: list[Plan], ref: str) -> tuple[set[Plan], list[str]]:
    changed = [path for path in changed_files(project.root, ref) if not path.is_relative_to(project.root / "evidence")]
    ignored = _Globs(project.root, project.config.ignore)
    reasons: dict[Plan, str] = {}
    claimed: set[Path] = set()
    loaded = {plan.path for plan in plans}
    # A file that only a deselected plan watches is still watched.
    others = (load_plan(project, path) for path in project.plan_paths() if path not in loaded)
    for plan in (*plans, *(other for other in others if not other.problems)):
        watches, named = _Globs(plan.path.parent, plan.spec.watches), files_named_by(plan)
        for path in changed:
            why = "is its plan" if path == plan.path else "is watched" if watches.match(path) else None
            if why := why or ("is named by it" if _is_named(path, named) else None):
                claimed.add(path)
                reasons.setdefault(plan, f"{project.relative(path)} {why}")
    for path in changed:
        shared = path == project.config_path or path in project.config.plugins
        if shared or not (path in claimed or ignored.match(path)):
            why = "all plans share it" if shared else "nothing watches or ignores it"
            return set(plans), [f"everything: {project.relative(path)} changed, and {why}"]
    lines = [f"{plan.segment}: {why}" for plan, why in reasons.items() if plan.path in loaded]
    return set(reasons), lines or [f"nothing: no change since {ref} affects a plan"]
