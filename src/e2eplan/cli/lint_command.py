import json
import os
from pathlib import Path

import click

from e2eplan.base.errors import PlanError, Problem
from e2eplan.base.source import shown_path
from e2eplan.lint.project import lint_files


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the problems as a JSON list.")
@click.option("--github", is_flag=True, help="Print GitHub annotations too. That is the default in GitHub Actions.")
@click.option("--affected", is_flag=True, help="FILE is any changed file: lint the plans that it affects, if any.")
def command(files: tuple[Path, ...], as_json: bool, github: bool, affected: bool) -> int:
    """Find what is wrong with plans, without starting anything.

    FILE is a plan or a folder of plans; e2e.yaml or a requirements document stands for all plans, as does no FILE.
    """
    try:
        plans, problems = lint_files(files, affected=affected)
    except PlanError as error:
        plans, problems = [], list(error.problems)
    if as_json:
        click.echo(json.dumps(list(map(_as_data, problems)), ensure_ascii=False))
    elif problems:
        from e2eplan.cli.github import workflow_commands_off
        from e2eplan.cli.problems import print_problems
        from e2eplan.report.github import annotation

        with workflow_commands_off():
            print_problems(problems)
        for at, rule, message in problems if github or os.environ.get("GITHUB_ACTIONS") == "true" else ():
            click.echo(annotation("error", shown_path(at.source.path), at.line, at.column, rule, message))
    elif plans:
        cases = sum(len(plan.cases) for plan in plans)
        click.echo(f"{len(plans)} plan{'s' * (len(plans) != 1)}, {cases} case{'s' * (cases != 1)}: no problems")
    return 2 if problems else 0


def _as_data(problem: Problem) -> dict[str, str | int]:
    at, rule, message = problem
    return {"file": shown_path(at.source.path), "line": at.line, "column": at.column, "rule": rule, "message": message}
