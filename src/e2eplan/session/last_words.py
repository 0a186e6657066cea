"""Adds to a failure what the app last reported and printed."""

from collections.abc import Iterator

from e2eplan.base.errors import about_app
from e2eplan.evidence.records import FailureRecord
from e2eplan.session.apps import SessionApps

_LINES = 8
_LINES_OF_ONE_THAT_ENDED = 12


def _news(lines: list[str], said: str) -> Iterator[str]:
    """A stack goes with the line above it."""
    is_new = False
    for line in lines:
        if not line.lstrip().startswith("at "):
            is_new = ": ".join(line.split(": ")[-2:]) not in said or ": " not in line
        if is_new:
            yield line


async def add_last_words(failure: FailureRecord, apps: SessionApps) -> None:
    """Of the app that the failure is about, or else of each. What the failure has said is not said again."""
    for hosted in apps:
        if (app := hosted.app) and failure.app in (None, hosted.name):
            errors = await hosted.errors.last()
            tail = await hosted.places.mapped(app.log_tail(_LINES if app.is_up else _LINES_OF_ONE_THAT_ENDED))
            if app.is_up:
                tail = list(_news(tail, "\n".join([failure.message, *errors])))
            name = None if failure.app else hosted.name
            failure.last_errors += [about_app(name, line) for line in errors]
            failure.log_tail += [about_app(name, line) for line in tail]
