"""`run`, `list` and `lint` are the command line's, in a process of their own, so their verdicts are the runner's."""

import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from e2eplan.mcp_server import tools
from e2eplan.mcp_server.reply import PAGE_CHARACTERS, Reply, paged
from e2eplan.system.processes import spawn

OnLine = Callable[[str], Awaitable[None]]
_GRACE_SECONDS = 5  # in which the keepers of a run that is ended remove its sandboxes
_STATUS = {
    1: "a case failed; `evidence` has more",
    2: "nothing was run",
    3: "blocked: a case could not be judged, or none ran",
}


async def _e2e(arguments: list[str], on_line: OnLine | None = None) -> tuple[int, list[str]]:
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "FORCE_COLOR"))}
    env |= {"NO_COLOR": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-P", "-m", "e2eplan", *arguments]
    process = await spawn(command, env=env, cwd=Path.cwd(), grace=_GRACE_SECONDS)
    assert process.stdout
    lines = []
    try:
        async for raw in process.stdout:
            if line := raw.decode(errors="replace").rstrip():
                lines.append(line)
                if on_line:
                    await on_line(line)
        return await process.wait(), lines
    finally:
        await process.stop()


def _selection(call: tools.Run | tools.List) -> list[str]:
    given = {"segment": call.segments, "case": call.cases, "tag": call.tags, "grep": [call.grep] if call.grep else []}
    return [*(f"--{flag}={value}" for flag, values in given.items() for value in values), "--", *call.plans]


async def run(call: tools.Run, on_line: OnLine) -> Reply:
    status, lines = await _e2e(["run", *(["--failed="] if call.failed else []), *_selection(call)], on_line)
    lines = [line for line in lines if not line.startswith("Report: ")]
    if sum(map(len, lines)) > PAGE_CHARACTERS:
        lines = [line for line in lines if not line.startswith("passed ")]
    *body, last = lines or [""]
    text = paged(body, rest=f"`{'lint' if status == 2 else 'evidence'}` has them") if body else ""
    ending = f"exit status {status}: {_STATUS.get(status, 'the run did not finish')}" if status else ""
    return Reply("\n".join(filter(None, [text, last, ending])), is_error=status != 0)


async def list_cases(call: tools.List) -> Reply:
    status, lines = await _e2e(["list", *_selection(call)])
    return Reply(paged(lines, call.cursor), is_error=status != 0)


async def lint(call: tools.Lint) -> Reply:
    status, lines = await _e2e(["lint", "--", *call.plans])
    return Reply(paged(lines, call.cursor), is_error=status != 0)
