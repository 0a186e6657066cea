import json
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from e2eplan.cli.options import selection_options, shard_options, take_filters
from e2eplan.cli.output import console, errors
from e2eplan.plan.plans import Case
from e2eplan.report.text import printable
from e2eplan.run.selection import select
from e2eplan.run.sharding import sharded
from e2eplan.session.results import why_not_run
from e2eplan.session.settings import Settings


@click.command()
@selection_options
@shard_options
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, for a CI matrix or a script.")
@click.option("--markdown", is_flag=True, help="Print the plans as a document that people review.")
def command(
    app: str | None, given_vars: dict[str, str], shard: tuple[int, int] | None, timings: Path | None, **flags: Any
) -> None:
    """List the cases that a selection holds."""
    settings = Settings(app=app, vars=given_vars, live=True)
    selection = select(take_filters(flags), settings)
    cases = sharded(selection.cases, shard, timings)
    for reason in selection.reasons:
        errors.print(f"selected {reason}", style="dim")
    if flags["markdown"]:
        from e2eplan.requirements.markdown import plans_as_markdown

        click.echo(plans_as_markdown(cases), nl=False)
    elif flags["as_json"]:
        click.echo(json.dumps([listed(case, settings) for case in cases], ensure_ascii=False))
    else:
        for index, case in enumerate(cases):
            if not index or case.plan is not cases[index - 1].plan:
                console.print(
                    Text.assemble(
                        (printable(case.plan.segment), "bold"), (" (shared session)" * case.plan.shared, "dim")
                    )
                )
            status = listed(case, settings)["status"]
            mark = f" [{status}]" if status != "automated" else " [live]" if case.spec.live else ""
            console.print(
                Text.assemble(
                    "  ",
                    printable(case.id),
                    (mark, "yellow"),
                    (f"  {printable(' '.join(case.spec.what.split()))}", "dim"),
                )
            )


def listed(case: Case, settings: Settings) -> dict[str, Any]:
    return {
        "segment": case.plan.segment,
        "id": case.id,
        "status": (why_not_run(case, settings) or ("automated",))[0],
        "what": case.spec.what,
        "why": case.spec.why,
        "tags": case.tags,
        "requirements": case.all_requirements,
        "session": case.plan.spec.session,
        "exclusive": case.spec.exclusive,
        "live": case.spec.live is not None,
        "file": case.plan.project.relative(case.plan.path),
        "line": case.raw.value_at["id"].line,
    }
