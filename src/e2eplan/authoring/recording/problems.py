"""Lint's problems in a few lines, for a front end that has no terminal."""

from e2eplan.authoring.recording.yaml_text import Unsaved
from e2eplan.base.errors import PlanError
from e2eplan.base.source import shown_path
from e2eplan.language.compare import shortened

_PROBLEMS = 10


def problem_lines(error: PlanError) -> list[str]:
    lines = []
    for at, rule, message in error.problems[:_PROBLEMS]:
        on_disk = not isinstance(at.source, Unsaved)
        lines.append(f"{f'{shown_path(at.source.path)}:{at.line}: ' * on_disk}{message} [{rule}]")
        lines += [f"  in: {shortened(at.text.strip(), 200)}"] if at.text.strip() and rule != "literal-secret" else []
    if len(error.problems) > _PROBLEMS:
        lines.append(f"and {len(error.problems) - _PROBLEMS} more")
    return lines
