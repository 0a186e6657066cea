import webbrowser
from pathlib import Path

import click

from e2eplan.base.source import shown_path
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.folders import latest_run
from e2eplan.evidence.reader import read_run
from e2eplan.report.html import write_html
from e2eplan.report.junit import write_junit
from e2eplan.report.terminal import summary_line


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--open", "show", is_flag=True, help="Open report.html in a browser.")
def command(folder: Path | None, show: bool) -> None:
    """Write report.html and junit.xml again from a run's evidence; by default the latest."""
    if folder is None:
        from e2eplan.plan.project import project_root

        folder = latest_run(project_root())
    run = read_run(folder)
    folder = folder.parent if folder.is_file() else folder
    write_junit(run, folder)
    write_html(run, folder)
    page = folder / "report.html"
    console.print(summary_line(run))
    console.print(f"Report: {shown_path(page)}", style="dim")
    if show and not webbrowser.open(page.resolve().as_uri()):
        errors.print("no browser was found; open the file by hand")
