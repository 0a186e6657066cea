"""The `e2e` command, and the one place where an error becomes a message and an exit status."""

import gc
import importlib
import io
import sys

import click

from e2eplan import __version__
from e2eplan.base.memory import uncollected

# With their summaries, so that `e2e --help` imports none of them.
COMMANDS = {
    "init": "Write an e2e.yaml and a first plan for an Electron project.",
    "run": "Run plans and write their evidence.",
    "studio": "Run, step through and record cases on a page in your browser.",
    "list": "List the cases that a selection holds.",
    "lint": "Find what is wrong with plans, without starting anything.",
    "prove": "Show that claims can fail.",
    "coverage": "Give each requirement its status.",
    "import": "Turn Playwright tests, or a prose test plan, into plans.",
    "merge": "Join the evidence of shards into one run.",
    "report": "Write a run's reports again, or open them.",
    "schema": "Print the JSON Schema of plans, for editors.",
    "doctor": "Check that this machine can run the plans.",
    "mcp": "Serve coding agents over stdio.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            from e2eplan.base.errors import unknown

            ctx.fail(unknown("command", cmd_name, COMMANDS))
        with uncollected():
            command: click.Command = importlib.import_module(f"e2eplan.cli.{cmd_name}_command").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="e2e")
def e2e() -> None:
    """Run declarative end-to-end test plans against real desktop apps."""


def _run() -> int:
    from e2eplan.base.errors import Blocked, Failure, PlanError, UsageError

    try:
        status = e2e.main(prog_name="e2e", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return 2
    except (click.Abort, KeyboardInterrupt):
        return 130
    except PlanError as error:
        from e2eplan.cli.printing.problems import print_problems

        print_problems(error.problems, to_stderr=True)
        return 2
    except (UsageError, Failure, Blocked, OSError) as error:
        from e2eplan.cli.printing.output import errors

        errors.print(f"error: {error}")
        return 3 if isinstance(error, Blocked) else 2
    return status if isinstance(status, int) else 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe the code page of its language.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace")
    status = _run()
    gc.freeze()  # or Python looks for garbage on its way out, for a tenth of a lint's time
    sys.exit(status)
