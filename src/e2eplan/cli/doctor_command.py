import asyncio

import click
from rich.text import Text

from e2eplan.cli.printing.output import console
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import open_project
from e2eplan.report.text import printable
from e2eplan.run.core.doctor import examine

_STYLES = {"ok": "green", "warning": "yellow", "missing": "bold red"}


@click.command()
def command() -> int:
    """Check that this machine can run the plans. Exit status 3 means that something they need is missing."""
    return asyncio.run(_examine())


async def _examine() -> int:
    project, status = open_project(), 0
    plans = [load_plan(project, path) for path in project.plan_paths()]
    for state, subject, detail in dict.fromkeys([finding async for finding in examine(project, plans)]):
        console.print(Text.assemble((f"{state:<9}", _STYLES[state]), (f"{subject:<20}", "bold"), printable(detail)))
        status = 3 if state == "missing" else status
    return status
