"""The saved states of one run: each is made once, by the first worker that needs it."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e2eplan.evidence.records import CaseResult
from e2eplan.plan.plans import Case
from e2eplan.plan.states import identity, making
from e2eplan.run.core.kept_states import MakeState, kept_state
from e2eplan.worker.child_start import Child, hold_folder


class MadeState(NamedTuple):
    name: str
    folder: Path
    result: CaseResult

    @property
    def usable(self) -> bool:
        return self.result.verdict in ("passed", "flaky")

    def pass_on(self, result: CaseResult) -> None:
        """A case that started from it shares its warnings and its luck."""
        result.warnings = list(dict.fromkeys([*self.result.warnings, *result.warnings]))
        result.notes = list(dict.fromkeys([*self.result.notes, *result.notes]))
        result.seen_targets = sorted({*result.seen_targets, *self.result.seen_targets})
        if self.result.verdict == "flaky" and result.verdict == "passed":
            result.verdict, result.reason = "flaky", f"the state `{self.name}`: {self.result.reason}"

    def block(self, result: CaseResult, evidence: Path) -> None:
        """Gives a case that cannot run the failure and the evidence of its state."""
        if self.result.verdict == "skipped":
            result.verdict, result.reason = "skipped", self.result.reason
            return
        result.reason = f"the state `{self.name}` could not be made: {self.result.reason}"
        result.failure, result.started = self.result.failure, self.result.started
        with suppress(OSError):
            shutil.copytree(evidence / self.result.folder, evidence / result.folder, dirs_exist_ok=True)


class States:
    def __init__(self, store: Path | None = None) -> None:
        """`store` is a folder in which they outlive the run."""
        self._store = store
        self._made: dict[tuple[str, str | None], MadeState] = {}
        self._turns: dict[tuple[str, str | None], asyncio.Lock] = {}
        self._holder: Child | None = None
        self._holding = asyncio.Lock()

    async def of(self, case: Case, fault: str | None, make: MakeState) -> MadeState:
        """Raises Blocked if there is no room for it."""
        assert case.state
        maker = making(case, case.state)
        async with self._turns.setdefault(key := (identity(maker), fault), asyncio.Lock()):
            if key not in self._made and self._store and not fault:
                self._made[key] = MadeState(case.state, *await kept_state(self._store, maker, make))
            if key not in self._made:
                async with self._holding:
                    self._holder = self._holder or await hold_folder()
                folder = self._holder.scratch / str(list(self._turns).index(key))
                self._made[key] = MadeState(case.state, folder, await make(maker, folder))
        return self._made[key]

    async def remove(self) -> None:
        if self._holder:
            await self._holder.end()
