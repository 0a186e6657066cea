"""The record of a teardown that is owed. It lets another process run the teardown if the worker is killed.

It lies in the worker's scratch folder from before `prepare` until `teardown` has run. It holds no secret: only the
name of the variable from which whoever reads it gets the value.
"""

import json
import os
import re
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel, ConfigDict

from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.language.normalise import map_texts
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_in
from e2eplan.plan.words import names_read
from e2eplan.session.shared import SessionParts
from e2eplan.system.keeper import OWED
from e2eplan.system.scratch import lock

_RUNNING = "teardown.lock"  # held by the worker that will run it, which may outlive its parent
_VARIABLE = re.compile("\0e2e:([^\0]+)\0")


class Owed(BaseModel):
    model_config = ConfigDict(defer_build=True)

    project: str
    plan: str
    case: str
    makes: str | None
    sandbox: str
    keep: bool
    app: str | None
    copies: dict[str, str]
    secrets: list[str]  # the names of those that were set
    values: dict[str, dict[str, Any]]  # `vars` from the command line, the `matrix`, and what was `saved`
    state: str | None = None  # the folder of the saved state that it started from
    apps_up: list[str | None] = []
    done: int = 0  # how many of the teardown's steps have run

    def value_of(self, key: str) -> dict[str, Any]:
        """With the secrets of this process's environment put back."""
        whole: dict[str, Any] = map_texts(self.values[key], lambda _, text: _VARIABLE.sub(_variable, text))
        return whole


def _variable(found: re.Match[str]) -> str:
    return os.environ.get(found[1], "")


def _without_secrets(value: Any, secrets: Mapping[str, str], redactor: Redactor) -> Any:
    if names := {secret: name for name, secret in secrets.items()}:
        any_secret = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
        value = map_texts(value, lambda _, text: any_secret.sub(lambda found: f"\0e2e:{names[found[0]]}\0", text))
    return redactor.data(value)


def read_owed(scratch: Path) -> Owed | None:
    with suppress(OSError, ValueError):
        return Owed.model_validate(json.loads((scratch / OWED).read_bytes()))
    return None


def is_in_hand(scratch: Path) -> bool:
    """Whether a live worker is going to run the teardown."""
    with suppress(OSError):
        if not (file := lock(scratch / _RUNNING)):
            return True
        file.close()
    return False


class OwedTeardown:
    """The worker's side: it keeps the record up to date. A full disk blocks the case by other means."""

    def __init__(self, scratch: Path, record: Owed, names: Container[str] = ()) -> None:
        """`names` are those that the teardown may read."""
        self.record, self._names = record, names
        self._file, self._written = scratch / OWED, b""
        self._lock: BinaryIO | None = None
        with suppress(OSError):
            self._lock = lock(scratch / _RUNNING)

    @classmethod
    def begin(
        cls, scratch: Path, parts: SessionParts, case: Case, copies: Mapping[str, str], state: Path | None
    ) -> "OwedTeardown":
        plan, settings, redactor = case.plan, parts.settings, parts.now.evidence.redactor
        given = {"vars": settings.vars, "matrix": case.matrix, "saved": {}}
        record = Owed(
            project=str(plan.project.root),
            plan=str(plan.path),
            case=case.id,
            makes=case.makes,
            sandbox=str(parts.sandbox.root),
            keep=settings.keep,
            app=settings.app,
            copies=dict(copies),
            state=str(state) if state else None,
            secrets=list(plan.secrets),
            values={key: _without_secrets(its, plan.secrets, redactor) for key, its in given.items()},
        )
        return cls(scratch, record, names_read(case, list(steps_in(plan.spec.teardown, plan.flows))))

    def update(self, parts: SessionParts, apps_up: list[str | None]) -> None:
        """Of the saved values, it keeps only those that the teardown may read."""
        now, saved = parts.now, {name: value for name, value in parts.saved.items() if name in self._names}
        self.record.values["saved"] |= _without_secrets(saved, now.case.plan.secrets, now.evidence.redactor)
        self.record.apps_up = apps_up
        if (data := to_json(dict(self.record))) != self._written:
            with suppress(OSError):
                write_whole(self._file, data)
                self._written = data

    def end(self) -> None:
        with suppress(OSError):
            self._file.unlink()
        if self._lock:
            self._lock.close()
