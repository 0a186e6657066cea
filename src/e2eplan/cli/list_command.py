import json
from pathlib import Path
from typing import Any

import click

from e2eplan.cli.options import selection_options, shard_options, take_filters
from e2eplan.cli.printing.output import console, errors
from e2eplan.run.core.listing import listed, listing
from e2eplan.run.core.selection import select
from e2eplan.run.core.sharding import sharded
from e2eplan.session.settings import Settings


@click.command()
@selection_options
@shard_options
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, for a CI matrix or a script.")
@click.option("--markdown", is_flag=True, help="Print the plans as a document that people review.")
@click.option("--known", is_flag=True, help="List each known, skip and manual, with its reason and its command.")
def command(
    app: str | None, given_vars: dict[str, str], shard: tuple[int, int] | None, timings: Path | None, **flags: Any
) -> None:
    """List the cases that a selection holds."""
    settings = Settings(app=app, vars=given_vars, live=True)
    selection = select(take_filters(flags), settings)
    cases = sharded(selection.cases, shard, timings)
    for reason in selection.reasons:
        errors.print(f"selected {reason}", style="dim")
    if flags["known"]:
        from e2eplan.run.core.known import known_in, known_lines

        found = [known for case in cases for known in known_in(case, settings)]
        if flags["as_json"]:
            click.echo(json.dumps([known._asdict() for known in found], ensure_ascii=False))
        else:
            for line in (line for known in found for line in known_lines(known)):
                console.print(line)
    elif flags["markdown"]:
        from e2eplan.requirements.markdown import plans_as_markdown

        click.echo(plans_as_markdown(cases), nl=False)
    elif flags["as_json"]:
        click.echo(json.dumps([listed(case, settings) for case in cases], ensure_ascii=False))
    else:
        for line in listing(cases, settings):
            console.print(line)
