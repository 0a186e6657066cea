"""The one gate for steps that change files: outside the sandbox, only a step that says `outside: true` may."""

import os
import stat
from pathlib import Path

from e2eplan.base.errors import Failure
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Step


class MayChangeOutside(Step):
    outside: bool = False
    """Lets the step change a file outside the sandbox. Without it, that fails."""


def demand_changeable(path: Path, step: Step, context: StepContext, *, removing: bool = False) -> None:
    if refusal := refusal_to_change(path, step, context, removing=removing):
        raise refusal


def refusal_to_change(path: Path, step: Step, context: StepContext, *, removing: bool = False) -> Failure | None:
    """Writing changes what a link leads to. Removing takes away only the link."""
    if isinstance(step, MayChangeOutside) and step.outside:
        return None
    sandbox = context.workspace.parent
    real = Path(os.path.realpath(path.parent), path.name) if removing else Path(os.path.realpath(path))
    cure = ["if the step is meant to change it, add `outside: true`"] * isinstance(step, MayChangeOutside)
    if sandbox not in real.parents and (removing or real != sandbox):
        where = f"{path} is" if real == path else f"{path} leads to {real}, which is"
        return Failure(f"{where} outside the sandbox, so it is not changed", cure)
    if not removing and _has_a_name_outside(real, sandbox):
        return Failure(f"{path} is a hard link to a file outside the sandbox, so it is not changed", cure)
    return None


def _has_a_name_outside(file: Path, sandbox: Path) -> bool:
    if not file.exists() or not stat.S_ISREG((facts := file.stat()).st_mode) or facts.st_nlink < 2:
        return False
    others = (os.lstat(Path(folder, name)) for folder, _, names in os.walk(sandbox) for name in names)
    return sum(os.path.samestat(facts, other) for other in others) < facts.st_nlink
