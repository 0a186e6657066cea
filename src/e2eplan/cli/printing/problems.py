"""Prints what lint found."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from e2eplan.base.errors import Problem, counted
from e2eplan.cli.printing.github import in_github, problem_annotation, workflow_commands_off
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.records import Place
from e2eplan.report.terminal import excerpt
from e2eplan.report.text import printable

_MOST = 200


def print_problems(
    problems: Sequence[Problem], warnings: Sequence[Problem] = (), *, to_stderr: bool = False, annotate: bool = False
) -> None:
    """In GitHub Actions, or with `annotate`, each is an annotation too."""
    out = errors if to_stderr else console
    with workflow_commands_off(out):
        _print(problems, warnings, out)
    for level, found in (("error", problems), ("warning", warnings)) if annotate or in_github() else ():
        for problem in found:
            out.print(problem_annotation(level, problem))


def _print(problems: Sequence[Problem], warnings: Sequence[Problem], out: Console) -> None:
    secret_lines = {(at.source, at.line) for at, rule, _ in problems if rule == "literal-secret"}
    for index, (at, rule, message) in enumerate([*problems, *warnings][:_MOST]):
        level = ("warning: " * (index >= len(problems)), "yellow")
        out.print(Text.assemble((printable(f"{at}: "), "bold"), level, printable(message), (f"  [{rule}]", "dim")))
        if at.text and (at.source, at.line) not in secret_lines:
            place = Place(file="", line=at.line, column=at.column, length=at.length, source=at.text)
            out.print(Text("\n").join(excerpt(place, "")))
        out.print()
    counts = [counted(len(found), noun) for noun, found in (("problem", problems), ("warning", warnings)) if found]
    shown = f"; the first {_MOST} are shown" if len(problems) + len(warnings) > _MOST else ""
    out.print(", ".join(counts) + shown, style="bold red" if problems else "bold yellow")
