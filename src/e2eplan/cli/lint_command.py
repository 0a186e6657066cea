import json
from pathlib import Path

import click

from e2eplan.base.errors import PlanError, Problem
from e2eplan.base.source import shown_path
from e2eplan.cli.options import strict_option
from e2eplan.lint.project import all_is_well, lint_files


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the problems as a JSON list.")
@click.option("--github", is_flag=True, help="Print GitHub annotations too. That is the default in GitHub Actions.")
@click.option("--affected", is_flag=True, help="FILE is any changed file: lint the plans that it affects, if any.")
@strict_option
def command(files: tuple[Path, ...], as_json: bool, github: bool, affected: bool, strict: bool) -> int:
    """Find what is wrong with plans, without starting anything.

    FILE is a plan or a folder of plans; e2e.yaml or a requirements document stands for all plans, as does no FILE.
    """
    try:
        plans, findings = lint_files(files, affected=affected)
        problems, warnings = findings.split(strict=strict)
    except PlanError as error:
        plans, problems, warnings = [], list(error.problems), []
    found = [*(("error", problem) for problem in problems), *(("warning", warning) for warning in warnings)]
    if as_json:
        click.echo(json.dumps([_as_data(*finding) for finding in found], ensure_ascii=False))
    elif found:
        from e2eplan.cli.printing.problems import print_problems

        print_problems(problems, warnings, annotate=github)
    elif plans:
        click.echo(all_is_well(plans))
    return 2 if problems else 0


def _as_data(level: str, problem: Problem) -> dict[str, str | int]:
    at, rule, message = problem
    place: dict[str, str | int] = {"file": shown_path(at.source.path), "line": at.line, "column": at.column}
    return {**place, "rule": rule, "message": message, "level": level}
