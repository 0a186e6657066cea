"""Prints what lint found."""

from collections.abc import Sequence

from rich.text import Text

from e2eplan.base.errors import Problem
from e2eplan.cli.output import console, errors
from e2eplan.evidence.records import Place
from e2eplan.report.terminal import excerpt
from e2eplan.report.text import printable

_MOST = 200


def print_problems(problems: Sequence[Problem], *, to_stderr: bool = False) -> None:
    out = errors if to_stderr else console
    secret_lines = {(at.source, at.line) for at, rule, _ in problems if rule == "literal-secret"}
    for at, rule, message in problems[:_MOST]:
        out.print(Text.assemble((printable(f"{at}: "), "bold"), printable(message), (f"  [{rule}]", "dim")))
        if at.text and (at.source, at.line) not in secret_lines:
            place = Place(file="", line=at.line, column=at.column, length=at.length, source=at.text)
            out.print(Text("\n").join(excerpt(place, "")))
        out.print()
    shown = f"; the first {_MOST} are shown" if len(problems) > _MOST else ""
    out.print(f"{len(problems)} problem{'s' * (len(problems) != 1)}{shown}", style="bold red")
