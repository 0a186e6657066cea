"""The code coverage of one session."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from e2eplan.app_code.loaded import Inbox
from e2eplan.app_code.taken import TAKEN, Taken
from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.instrument.code_coverage.ledger import Ledger
from e2eplan.apps.instrument.code_coverage.pages import PageCoverage
from e2eplan.apps.instrument.code_coverage.processes import Processes
from e2eplan.evidence.writer import CaseEvidence, write_whole
from e2eplan.system.sandbox import Sandbox

_ANSWER_SECONDS = 5


def _beside(state: Path) -> Path:
    return state.with_name(state.name + TAKEN)


class Collector:
    def __init__(self, sandbox: Sandbox, evidence: CaseEvidence, inbox: Path, state: Path | None) -> None:
        """`evidence` is the first case's. A session that starts from a saved state begins with what that ran."""
        taken = Taken.model_validate_json(_beside(state).read_bytes()) if state else Taken()
        taken.of_the_state = Taken(ran=taken.ran, losses=taken.losses).model_copy(deep=True) if state else None
        self._ledger = Ledger(Inbox(inbox), sandbox, evidence.redactor, taken)
        self._processes = Processes(sandbox.private / "code", self._ledger)
        self._browsers: list[PageCoverage] = []
        self._of_the_launch = Taken()

    def hooked(self, env: dict[str, str], app: str | None = None) -> dict[str, str]:
        """For a program that may be Node, or may start it. `app` is what to call it, if it is one."""
        return self._processes.hooked(env, app)

    @property
    def for_the_main_process(self) -> str:
        """A statement for one that is held before its first line."""
        return f"require({json.dumps(str(self._processes.hook))})"

    async def enter_pages(self, browser_address: str) -> None:
        self._browsers.append(pages := PageCoverage(await Inspector.connect(browser_address), self._ledger))
        await pages.start()

    def look_in(self, app: Path) -> None:
        if (folder := app if app.is_dir() else app.parent) not in self._ledger.app_folders:
            self._ledger.app_folders.append(folder)

    async def _take(self, *, with_requests: bool = True) -> None:
        takers: Sequence[PageCoverage | Processes] = [self._processes, *self._browsers]
        await asyncio.gather(*(taker.take(_ANSWER_SECONDS) for taker in takers))
        await self._ledger.hand_over()
        if with_requests:
            await self._ledger.fetch_maps()

    @asynccontextmanager
    async def ending(self) -> AsyncIterator[None]:
        """Around the ending of an app or a fixture."""
        await self._take()
        for pages in self._browsers:
            pages.before_ending()
        try:
            yield
        finally:
            self._processes.after_ending()
            for pages in self._browsers:
                await pages.after_ending()

    async def save(self, evidence: CaseEvidence, state: Path | None = None) -> None:
        """All that has run so far, for the case, and for the state that it has made."""
        await self._take()
        self._processes.note_the_unhooked()
        for pages in self._browsers:
            pages.enter_in_the_ledger()
        for path in (evidence.folder / TAKEN, *([_beside(state)] if state else [])):
            with suppress(OSError):  # `gather` says that it is missing
                write_whole(path, self._ledger.taken.model_dump_json().encode())

    async def remember(self) -> None:
        """What the launch has run counts for each case of a reused app."""
        await self._take(with_requests=False)
        for pages in self._browsers:
            pages.enter_in_the_ledger()
        self._of_the_launch = self._ledger.taken.model_copy(deep=True)

    def forget(self) -> None:
        """Goes back to that. A script that an earlier case has loaded stays loaded, with its first lines."""
        taken = self._of_the_launch.model_copy(deep=True)
        for key, ranges in self._ledger.taken.ran.items():
            taken.ran.setdefault(key, set()).update(it for it in ranges if it[0] == 0)
        self._ledger.taken = taken
        for pages in self._browsers:
            pages.forget()

    def close(self) -> None:
        for pages in self._browsers:
            pages.close()
