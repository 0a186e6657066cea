from pathlib import Path

import click

from e2eplan.authoring.scaffold.first_plan import initialise
from e2eplan.base.source import shown_path
from e2eplan.cli.printing.output import console
from e2eplan.plan.discovery import absolute


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--agents", is_flag=True, help="Also write instructions for coding agents, as a skill.")
def command(folder: Path, agents: bool) -> int:
    """Write an e2e.yaml and a first plan for an Electron project.

    FOLDER holds the app's package.json. For electron-vite, Electron Forge and electron-builder, the e2e.yaml says how
    to build the app, and names a second app for the package. FOLDER may also be the root of a monorepo that has one
    Electron app. The servers of a playwright.config are taken over.

    An e2e.yaml, a plan or a skill that is there already is kept; the schemas in .e2e/ are brought up to date.
    """
    outcome = initialise(absolute(folder), agents=agents)
    for word, paths in (("wrote", outcome.written), ("kept ", outcome.kept)):
        for path in paths:
            console.print(f"{word} {shown_path(path)}")
    where = "" if absolute(folder) == Path.cwd() else f", in {folder}"
    steps = [
        *outcome.to_do_first,
        f"Run the plans{where}: e2e run",
        *outcome.to_do_later,
        "Add a case, or let a coding agent record one through `e2e mcp`",
    ]
    console.print("\nNext:", style="bold")
    for number, step in enumerate(steps, 1):
        console.print(f"  {number}. {step}")
    return 0
