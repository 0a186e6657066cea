"""An app that is one program, which the runner reaches through its standard input and output."""

from collections.abc import Sequence

from e2eplan.apps.core.app import App
from e2eplan.system.processes import PIPE, STDOUT, Owned, spawn


class ProgramApp(App):
    async def launch(self, command: Sequence[str], *, stderr: int = STDOUT) -> Owned:
        """Runs the program. Its output goes to the log, or only its errors if `stderr` is a pipe."""
        process = await spawn(command, env=self.env, cwd=self.cwd, stdin=PIPE, stderr=stderr)
        logged = process.stderr or process.stdout
        assert logged
        self.follow(process, logged)
        return process

    async def ask_to_quit(self) -> bool:
        assert self.process and self.process.stdin
        self.process.stdin.close()
        return True
