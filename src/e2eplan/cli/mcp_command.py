import asyncio
import os
import signal
from pathlib import Path

import click

from e2eplan.cli.options import patience_option


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@patience_option
def command(folder: Path) -> int:
    """Serve coding agents over stdio: they open an app, try steps, and save them as a case.

    FOLDER is the project's. The server ends with its input, and so does every app.
    """
    from e2eplan.authoring.mcp_server.server import serve

    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the read of the input cannot be cancelled; keepers end the rest
    asyncio.run(serve())
    return 0
