"""What `e2e run` does and prints."""

import asyncio
import os
import sys
import time
from collections.abc import Iterator
from contextlib import aclosing, nullcontext
from typing import Any

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from e2eplan.base.errors import UsageError
from e2eplan.base.source import shown_path
from e2eplan.cli.options import take_filters
from e2eplan.cli.printing import github
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.records import CaseResult
from e2eplan.report.code import code_lines
from e2eplan.report.github import job_summary
from e2eplan.report.terminal import case_line, explained, failure_lines, summary_line
from e2eplan.report.text import printable
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.runner import Runner, RunOptions, interruptible
from e2eplan.run.core.selection import Selection, select
from e2eplan.run.core.shared_modules import shared_modules
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.system.display import user_has_display
from e2eplan.system.user_code import in_thread
from e2eplan.worker.child_start import Child
from e2eplan.worker.forked import Workers


def run_plans(loop: asyncio.Runner, worker: Child | None, given_vars: dict[str, str], **flags: Any) -> int:
    filters = take_filters(flags)
    flags["headed"] |= flags["pause"] and user_has_display()
    settings = Settings(vars=given_vars, **{name: flags.pop(name) for name in Settings.model_fields if name in flags})
    options = RunOptions(settings, say=lambda text: console.print(printable(text), style="dim"), **flags)
    if settings.watch and options.shard:
        raise UsageError("--watch chooses its cases anew each time, so it cannot take a --shard")
    if settings.keep_trace and not settings.trace:
        raise UsageError("--keep-trace needs the trace that --no-trace leaves out")
    if settings.update and os.environ.get("CI", "").lower() not in ("", "0", "false"):
        raise UsageError(
            "--update is refused in CI, as a run that rewrites what it expects proves nothing; "
            "in a job that is meant to write golden files, set CI=false"
        )
    with Workers() as workers:
        pool = Pool(worker, workers.start)
        if settings.watch:
            workers.get_ready()
            from e2eplan.cli.watching import WatchLoop

            return loop.run(WatchLoop(options, pool, _run_and_tell).go_on(filters))
        selection = select(filters, settings)
        workers.get_ready(shared_modules(selection, options))
        return loop.run(_once(selection, Runner(selection, options, pool)))


async def _once(selection: Selection, runner: Runner) -> int:
    with interruptible(runner.scheduler):
        async with aclosing(runner.scheduler.pool):
            return await _run_and_tell(selection, runner)


async def _run_and_tell(selection: Selection, runner: Runner) -> int:
    for reason in selection.reasons:
        console.print(f"selected {reason}", style="dim")
    latest = runner.folder.parent / "latest"
    is_latest = not runner.options.evidence and latest.resolve() == runner.folder.resolve()
    evidence = shown_path(latest if is_latest else runner.folder)
    with github.workflow_commands_off():
        await _run(runner)
        run = runner.run
        if failed := explained(run.cases):
            console.print()
        for case in failed:
            console.print(Text("\n").join(failure_lines(case, evidence)))
    github.annotate(run, selection.project.root)
    github.add_to_job_summary(job_summary(run))
    for line in code_lines(runner.code, evidence) if runner.code else ():
        console.print(line)
    console.print(summary_line(run))
    if runner.write_error:
        errors.print(f"error: the evidence could not be written to {evidence}: {runner.write_error.strerror}")
        return run.exit_status() or 3
    console.print(f"Report: {evidence}/report.html", style="dim")
    return run.exit_status()


class _Progress:
    """What each worker is doing, redrawn below the finished cases."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.spinner = Spinner("dots", style="cyan")

    def __rich_console__(self, *_: Any) -> Iterator[Text]:
        runner, frame = self.runner, self.spinner.render(time.monotonic())
        assert isinstance(frame, Text)
        for worker, key in list(runner.scheduler.running.items()):
            line = Text.assemble(
                frame, " " * 7, printable(key.replace("/", " / ", 1)), (f"  {printable(worker.doing)}", "dim")
            )
            line.truncate(console.width - 1, overflow="ellipsis")
            yield line
        stopping = "; stopping, Ctrl-C again to skip teardown" if runner.scheduler.stopped_by == INTERRUPTED else ""
        yield Text(
            f"{len(runner.run.cases)} of {runner.total}, {time.time() - runner.run.started:.0f}s{stopping}", "dim"
        )


async def _run(runner: Runner) -> None:
    async def pause(case: CaseResult) -> None:
        console.print(Text("\n").join(failure_lines(case, None)))
        console.print("Paused: the app and its fixtures are still up. Press Enter to go on.", style="bold")
        if not runner.options.settings.headed:
            console.print("You have no display, so its windows cannot be seen.", style="dim")
        reading = in_thread(lambda: os.read(sys.stdin.fileno(), 4096))
        while not reading.done() and runner.scheduler.stopped_by != INTERRUPTED:
            await asyncio.wait([reading], timeout=0.1)

    def finished(case: CaseResult) -> None:
        if case.seconds or case.reason != runner.scheduler.stopped_by:  # those that never started are only counted
            console.print(case_line(case))

    live = console.is_terminal and not os.environ.get("CI") and not runner.options.settings.pause
    with Live(_Progress(runner), console=console, transient=True) if live else nullcontext():
        await runner.start(finished, pause)
