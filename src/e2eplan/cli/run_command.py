import asyncio
from typing import Any

import click

from e2eplan.base.memory import uncollected
from e2eplan.cli.options import (
    PATH,
    build_option,
    patience_option,
    selection_options,
    shard_options,
    strict_option,
    workers_option,
)
from e2eplan.worker.child_start import early_worker


@click.command()
@selection_options
@shard_options
@workers_option
@patience_option
@strict_option
@build_option
@click.option("--repeat", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Run every case N times.")
@click.option(
    "--retries", type=click.IntRange(0, 100), default=0, metavar="N", help="Try a failed case up to N times more."
)
@click.option("--watch", is_flag=True, help="Keep going: run again what each saved file affects.")
@click.option("--fail-fast", is_flag=True, help="Start nothing more after a failure.")
@click.option("--evidence", type=PATH, metavar="DIR", help="Where to write: a new or empty folder, or old evidence.")
@click.option("--update", is_flag=True, help="Rewrite golden files.")
@click.option("--record", is_flag=True, help="Record cassettes from their upstream.")
@click.option("--live", is_flag=True, help="Also run the cases that need a real model.")
@click.option("--headed", is_flag=True, help="Show the app on your own display.")
@click.option(
    "--pause", is_flag=True, help="At a failure, keep the app open until Enter. Implies --headed if there is a display."
)
@click.option("--keep", is_flag=True, help="Keep each sandbox.")
@click.option("--video", is_flag=True, help="Film each case, for the report.")
@click.option("--keep-trace", is_flag=True, help="Keep the trace of a case that passed, too.")
@click.option("--trace/--no-trace", default=True, help="Take Playwright's trace, which is kept on failure.")
@click.option(
    "--code-coverage", is_flag=True, help="Note which of the app's functions each case runs; write lcov.info."
)
@click.option("--pictures/--no-pictures", default=True, help="Take a picture for each claim.")
def command(**flags: Any) -> int:
    """Run plans and write their evidence.

    Exit status: 0 nothing failed; 1 a case failed; 2 a bad plan, flag or selection; 3 a case was blocked, or none ran;
    130 interrupted.
    """
    with asyncio.Runner() as loop, early_worker(loop) as worker:
        with uncollected():
            from e2eplan.cli.running import run_plans
        return run_plans(loop, worker, **flags)
