"""A run's code coverage, with the commit that it is of."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from e2eplan.app_code.lcov import write_code
from e2eplan.app_code.loaded import Inbox
from e2eplan.app_code.model import Code
from e2eplan.app_code.taken import clear, gather
from e2eplan.base.errors import UsageError
from e2eplan.base.memory import uncollected
from e2eplan.evidence.records import Run
from e2eplan.evidence.redact import Redactor
from e2eplan.plan.discovery import real
from e2eplan.plan.project import Project
from e2eplan.run.changes.git import files_at, git, uncommitted
from e2eplan.system.processes import DEVNULL, describe_exit
from e2eplan.worker.child_start import Child, start_child

_NAMED_FILES = 20
_MINIFIED_COLUMN = 1000  # nobody writes a function this far along a line
_QUIET_SECONDS = 3.0  # of waiting for the analysis without a word, and after Ctrl-C


class CodeCoverage:
    _analyser: Child

    def __init__(self, project: Project, evidence: Path) -> None:
        """Before the first case, as a file may be edited and put back while the run goes."""
        self._project, self._evidence = project, evidence
        self._before = uncommitted(project)

    async def start(self) -> Path:
        """Starts the process that analyses scripts, and returns its inbox. Raises Blocked."""
        root, sources = real(self._project.root), []
        self._analyser = await start_child("e2eplan.worker.analyser", stderr=DEVNULL)
        with suppress(UsageError):
            sources = git(root, "ls-files", "--cached", "--others", "--exclude-standard", "-z")
        self._tell([str(root), [str(root / name) for name in sources]])
        return self._analyser.scratch

    def _tell(self, facts: object) -> None:
        assert self._analyser.process.stdin
        self._analyser.process.stdin.write(f"{json.dumps(facts)}\n".encode())

    async def wait(self, say: Callable[[str], None], is_interrupted: Callable[[], bool]) -> None:
        """After the last case, until each script has been analysed."""
        assert self._analyser.process.stdout
        self._tell(None)
        done = asyncio.create_task(self._analyser.process.stdout.readline())
        await asyncio.wait([done], timeout=_QUIET_SECONDS)
        if not (done.done() or is_interrupted()):
            say("analysing the app's code")
        while not (done.done() or is_interrupted()):
            await asyncio.wait([done], timeout=0.1)
        done.cancel()

    async def end(self) -> None:
        await self._analyser.end()

    @uncollected()
    def write(self, run: Run, redactor: Redactor) -> Code:
        inbox = Inbox(self._analyser.scratch)
        code = gather(self._evidence, run.cases, lambda key: inbox.analysis(key).reworded(redactor.text))
        if (status := self._analyser.process.returncode) is not None:
            code.notes.append(f"the process that analyses the app's code {describe_exit(status)}")
        (first, before), (last, after) = self._before, uncommitted(self._project)
        code.commit = first if first == last else None
        code.uncommitted = sorted({*before, *after})[:_NAMED_FILES]
        code.built, said = self._built_without_maps(code, after), "\n".join(code.notes)
        code.notes += [f"{it} has no source map; the built file is shown" for it in code.built if it not in said]
        write_code(code, self._evidence)
        clear(self._evidence)
        return code

    def _built_without_maps(self, code: Code, changed: list[str]) -> list[str]:
        """A script is taken for a build's if it is minified, or if git ignores it."""
        root = real(self._project.root)
        plain = {it.file for it in code.scripts.values() if it.file and not (it.mapped or it.inline)}
        built = plain & {it.file for it in code.functions.values() if it.column > _MINIFIED_COLUMN}
        if code.commit:
            committed = files_at(root, code.commit)
            built |= {file for file in plain - set(changed) if real(root / file) not in committed}
        return sorted(built)
