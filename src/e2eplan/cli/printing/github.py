"""What commands say to GitHub Actions."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console

from e2eplan.base.errors import Problem
from e2eplan.base.source import shown_path
from e2eplan.cli.printing.output import console
from e2eplan.evidence.records import Place, Run
from e2eplan.report.github import annotation, annotations


def in_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def workflow_commands_off(out: Console = console) -> Iterator[None]:
    """GitHub obeys any line that starts with `::`, and what an app printed must stay text."""
    token = secrets.token_hex(16)
    if in_github():
        out.print(f"::stop-commands::{token}")
    try:
        yield
    finally:
        if in_github():
            out.print(f"::{token}::")


def annotate(run: Run, root: Path, more: Callable[[str], Iterable[str]] = lambda _: ()) -> None:
    """`more` gives further annotations, for the path from the checkout to `root`."""
    if in_github():
        checkout = Path(os.environ.get("GITHUB_WORKSPACE", root))
        prefix = root.relative_to(checkout).as_posix() if root.is_relative_to(checkout) else ""
        for line in (*annotations(run, prefix), *more(prefix)):
            console.print(line)


def problem_annotation(level: str, problem: Problem) -> str:
    """GitHub wants paths from the repository's root, wherever the command runs."""
    at, checkout = problem.at, os.environ.get("GITHUB_WORKSPACE")
    path = Path(os.path.abspath(at.source.path))
    file = path.relative_to(checkout).as_posix() if checkout and path.is_relative_to(checkout) else shown_path(path)
    return annotation(level, Place(file=file, line=at.line, column=at.column), problem.rule, problem.message)


def add_to_job_summary(text: str) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(summary, "a", encoding="utf-8") as file:
            file.write(text)
