import asyncio
import os
import webbrowser
from pathlib import Path

import click

from e2eplan.cli.options import patience_option, workers_option


class _Ending(asyncio.Event):
    def interrupt(self) -> None:
        self.set()


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The default is any free one.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@workers_option
@patience_option
def command(folder: Path, port: int, no_open: bool, workers: int | None) -> int:
    """Run, step through and record cases on a page in your browser.

    FOLDER is the project's. Whoever has the printed address can run commands as you. Ctrl-C ends the studio, and all
    that it has started.
    """
    os.chdir(folder)
    asyncio.run(_serve(port, workers, show=not no_open))
    return 0


def _print_unsaved(steps: str) -> None:
    from e2eplan.report.text import printable

    click.echo("\n".join(["The open case was not saved. It had:", *map(printable, steps.splitlines())]))


async def _serve(port: int, workers: int | None, *, show: bool) -> None:
    from e2eplan.authoring.studio.server import serving
    from e2eplan.plan.project import project_root
    from e2eplan.run.core.runner import interruptible
    from e2eplan.system.display import user_has_display
    from e2eplan.system.user_code import in_thread

    with interruptible(ending := _Ending()):
        async with serving(project_root(), port, workers, _print_unsaved) as address:
            click.echo(f"The studio is at {address}\nCtrl-C ends it.")
            if show and user_has_display():  # or else a text browser would take over the terminal
                in_thread(lambda: webbrowser.open(address))
            await ending.wait()
