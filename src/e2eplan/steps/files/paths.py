"""Where a step's paths lead."""

import os
from pathlib import Path

from e2eplan.base.errors import Failure
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Step
from e2eplan.steps.files.outside import demand_changeable


def in_workspace(written: str, context: StepContext) -> Path:
    """For what a case makes and reads. `~` is the sandbox's home, never the user's."""
    if written == "~" or written.startswith("~/"):
        return Path(os.path.normpath(context.home / written[2:]))
    return Path(os.path.normpath(context.workspace / written))


def output_path(written: str, step: Step, context: StepContext) -> Path:
    """For what a step writes."""
    demand_changeable(path := in_workspace(written, context), step, context)
    return path


def input_path(written: str, step: Step, context: StepContext) -> Path:
    """For what a case brings along: beside the file that names it if it is there, else in the workspace."""
    at = step.at()
    beside = Path(os.path.normpath(at.folder / written)) if at else None
    return beside if beside and beside.exists() else in_workspace(written, context)


def existing_input(written: str, step: Step, context: StepContext) -> Path:
    if not (path := input_path(written, step, context)).exists():
        raise Failure(
            f"there is no {written}" + ("" if os.path.isabs(written) else " beside the plan or in the workspace")
        )
    return path
