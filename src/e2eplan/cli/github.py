"""What commands say to GitHub Actions."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from e2eplan.cli.output import console
from e2eplan.evidence.records import Run
from e2eplan.report.github import annotations, job_summary


def _in_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def workflow_commands_off() -> Iterator[None]:
    """GitHub obeys any line that starts with `::`, and what an app printed must stay text."""
    token = secrets.token_hex(16)
    if _in_github():
        console.print(f"::stop-commands::{token}")
    try:
        yield
    finally:
        if _in_github():
            console.print(f"::{token}::")


def annotate(run: Run, root: Path, more: Callable[[str], Iterable[str]] = lambda _: ()) -> None:
    """`more` gives further annotations, for the path from the checkout to `root`."""
    if _in_github():
        checkout = Path(os.environ.get("GITHUB_WORKSPACE", root))
        prefix = root.relative_to(checkout).as_posix() if root.is_relative_to(checkout) else ""
        for line in (*annotations(run, prefix), *more(prefix)):
            console.print(line)


def add_job_summary(run: Run) -> None:
    add_to_job_summary(job_summary(run))


def add_to_job_summary(text: str) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(summary, "a", encoding="utf-8") as file:
            file.write(text)
