"""Warnings: what is suspicious, without being proof of a fault."""

from collections.abc import Sequence

from e2eplan.base.errors import Failure
from e2eplan.base.source import Position
from e2eplan.plan.project import Project


def warning_text(message: str, at: Position | None, rule: str | None, project: Project) -> str:
    place = f"{project.relative(at.source.path)}:{at.line}: " if at else ""
    return place + message + (f" [{rule}]" if rule else "")


def strict_failure(warnings: Sequence[str], at: Position | None) -> Failure:
    return Failure("under `strict`, a warning is a failure", warnings, at)
