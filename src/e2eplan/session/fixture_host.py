"""The session, as one fixture sees it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.base.python_code import PythonFunction
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import file_name
from e2eplan.language.expressions import Scope
from e2eplan.language.normalise import Normaliser
from e2eplan.session.context import RunContext
from e2eplan.session.results import why_not_run
from e2eplan.session.session import Session
from e2eplan.system.processes import Owned


class SessionHost:
    def __init__(self, session: Session, name: str) -> None:
        self.name = name
        self.sandbox = session.sandbox
        self.record = session.settings.record
        self.live = session.settings.live
        self._session = session

    @property
    def redactor(self) -> Redactor:
        return self._session.redactor

    @property
    def scope(self) -> Scope:
        return self._session.scope

    @property
    def case_id(self) -> str:
        return self._session.case.id

    @property
    def last_case(self) -> bool:
        plan, settings = self._session.plan, self._session.settings
        later = plan.cases[plan.cases.index(self._session.case) + 1 :] if plan.shared else []
        return all(why_not_run(case, settings) for case in later)

    def reserve(self, path: Path) -> str | None:
        wanted, owner = str(path.resolve()), f"`{self.name}` of {self._session.cases[0].key}"
        # Workers share only the run's folder. Appending is atomic, so all of them see the same first line.
        ledger = self._session.evidence.folder.parents[1] / ".reserved.jsonl"
        with ledger.open("a", encoding="utf-8") as file:
            file.write(json.dumps([wanted, owner]) + "\n")
        with ledger.open(encoding="utf-8") as file:
            first: str = next(holder for name, holder in map(json.loads, file) if name == wanted)
        return None if first == owner else first

    def normaliser(self) -> Normaliser:
        return self._session.normaliser()

    def journal(self, summary: str, **entry: Any) -> None:
        self._session.record(f"fixtures/{file_name(self.name)}", summary, **entry)

    def changed(self) -> None:
        self._session.changed()

    def log(self, chunk: bytes) -> None:
        self._session.evidence.log(f"logs/{file_name(self.name)}.log", chunk)

    def note(self, text: str) -> None:
        self._session.note(text)

    def warn(self, message: str) -> None:
        self._session.warn(message)

    def fail(self, failure: Failure) -> None:
        self._session.fail(failure)

    async def pass_gate(self, gate: str) -> None:
        await self._session.gates[gate].wait()

    async def call(self, function: PythonFunction, **arguments: Any) -> Any:
        return await RunContext(self._session, self.scope).call(function, **arguments)

    async def spawn(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None, cwd: Path | None = None, **pipes: int
    ) -> Owned:
        return await self._session.spawn(argv, env=env, cwd=cwd, **pipes)
