from pathlib import Path

import click
from rich.text import Text

from e2eplan.app_code.lcov import write_code
from e2eplan.app_code.shards import code_of_shards
from e2eplan.base.errors import UsageError
from e2eplan.base.source import shown_path
from e2eplan.cli.options import PATH
from e2eplan.cli.printing import github
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.folders import claim_folder, release_folder
from e2eplan.evidence.merge import doubts, merge, read_shards
from e2eplan.report.code import code_lines
from e2eplan.report.github import job_summary
from e2eplan.report.html import write_html
from e2eplan.report.junit import write_junit
from e2eplan.report.terminal import failure_lines, summary_line


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="A new or empty folder, or old evidence.")
def command(folders: tuple[Path, ...], out: Path) -> int:
    """Join the evidence of shards into one run.

    Exit status: 2 if a shard or a case is missing, doubled, unfinished, or from another selection, other plans or
    another version of the app; else as `e2e run`.
    """
    shards = read_shards(folders)
    for folder in folders:
        if out.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(out.resolve()):
            raise UsageError(f"--out {out} overlaps the shard {folder}; name a folder of its own")
    for doubt in doubts(shards):
        errors.print(f"warning: {doubt}")
    code = code_of_shards([folder for folder, _ in shards])
    out = claim_folder(out)
    run = merge(shards, out)
    if code:
        write_code(code, out)
    write_junit(run, out)
    write_html(run, out)
    release_folder(out)
    with github.workflow_commands_off():
        for case in run.cases:
            if case.verdict == "failed":
                console.print(Text("\n").join(failure_lines(case, shown_path(out))))
    github.add_to_job_summary(job_summary(run))
    for line in code_lines(code, shown_path(out)) if code else ():
        console.print(line)
    console.print(summary_line(run))
    console.print(f"Report: {shown_path(out / 'report.html')}", style="dim")
    return run.exit_status()
