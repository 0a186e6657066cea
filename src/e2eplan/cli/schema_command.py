import sys
from contextlib import redirect_stdout

import click

from e2eplan.authoring.reference.schema import schema_text
from e2eplan.plan.project import open_project


@click.command()
@click.option("--config", is_flag=True, help="Print the schema of e2e.yaml instead.")
def command(config: bool) -> int:
    """Print the JSON Schema of plans, for editors. It holds the steps and fixtures of the project's plugins."""
    with redirect_stdout(sys.stderr):  # what a plugin prints is no part of the schema
        open_project()
        text = schema_text(config=config)
    click.echo(text, nl=False)
    return 0
