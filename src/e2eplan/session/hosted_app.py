"""One app of a session: its life, and the session as that app sees it."""

import pkgutil
import time
from functools import cache
from pathlib import Path
from typing import Any

from e2eplan.apps.base import App, new_answers
from e2eplan.apps.desktop import Desktop
from e2eplan.apps.faults import with_fault
from e2eplan.apps.kinds import kind_of, resolve_app
from e2eplan.base.errors import Failure
from e2eplan.base.memory import uncollected
from e2eplan.base.source import Position
from e2eplan.base.spec import show_duration
from e2eplan.base.walking import Deadline, chunks_of, find, why_unreadable
from e2eplan.evidence.writer import CaseEvidence, file_name
from e2eplan.plan.apps import WrittenApp
from e2eplan.session.surroundings import Surroundings
from e2eplan.steps.waiting import bounded

_LOG_MARK_SECONDS = 0.05
_LOG_FILES = 200
_LOG_SEARCH_SECONDS = 2.0
_LOG_COPY_SECONDS = 10.0


@cache
def _app_class(name: str) -> type[App]:
    with uncollected():
        found: type[App] = pkgutil.resolve_name(name)
    return found


class HostedApp:
    def __init__(self, written: WrittenApp, around: Surroundings, desktop: Desktop, fault: Path | None) -> None:
        self.written = written
        self.kind = kind_of(written.raw)
        self.app: App | None = None  # once it has been started
        self.sandbox, self.desktop = around.sandbox, desktop
        self.answers = new_answers()
        self.changed, self.fail = around.changes.fire, around.fail
        self._around = around
        self._fault = fault
        self._log_marked = 0.0

    @property
    def evidence(self) -> CaseEvidence:
        return self._around.now.evidence

    async def start(self) -> None:
        spec = resolve_app(self.written.raw, self._around.scope)
        spec = with_fault(spec, self._fault, self.sandbox.private / "faulty") if self._fault else spec
        self.app = _app_class(spec.runs_as)(spec, self, self._around.environment(app=spec))
        for name in ("app.log", *(f"{journal}.jsonl" for journal in self.app.journals)):
            self.evidence.touch(name)
        late = Failure(f"the app showed no window within {show_duration(spec.within)}", at=self.written.at)
        await bounded(self.app.start(), spec.within, lambda: late)

    async def end(self, *, passed: bool) -> None:
        if app := self.app:
            # Only its last words could tell a quit from a kill, as the sandbox goes too.
            await app.stop(gently=passed and bool(app.spec.logs or app.has_last_words or self._around.settings.keep))

    def copy_logs(self) -> None:
        root, workspace = self.sandbox.root, self.sandbox.workspace
        copying = Deadline(_LOG_COPY_SECONDS)
        for pattern in self.app.spec.logs if self.app else ():
            matches = find(pattern, workspace, Deadline(_LOG_SEARCH_SECONDS), hidden=True)
            if matches.unseen:
                self._around.now.note(f"the evidence may lack some of `{pattern}`: {matches.unseen}")
            for path in matches.files[:_LOG_FILES]:
                parts = path.relative_to(root).parts if path.is_relative_to(root) else [path.name]
                try:
                    for chunk in chunks_of(path, copying):
                        self.evidence.log("/".join(["logs", *map(file_name, parts)]), chunk)
                except OSError as error:
                    self._around.now.note(f"the evidence may lack some of `{pattern}`: {why_unreadable(error)}")

    # What the app reports.

    @property
    def seen_targets(self) -> set[str]:
        return self._around.now.seen_targets

    def record(self, journal: str, summary: str, **entry: Any) -> None:
        self.evidence.record(f"{journal}.jsonl", {"summary": summary, **entry})
        self.changed()

    def output(self, chunk: bytes) -> None:
        if time.time() - self._log_marked > _LOG_MARK_SECONDS:  # so that the timeline can place the log's lines
            self._log_marked = time.time()
            self.evidence.record("app.log.jsonl", {"offset": self.evidence.size("app.log")})
        self.evidence.log("app.log", chunk)
        self.changed()

    def note(self, text: str) -> None:
        self._around.now.note(text)

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        self._around.now.warn(message, at, rule)

    def allows(self, error: str) -> bool:
        return self._around.now.allows(error)

    def uncaught(self, where: str, text: str) -> None:
        if not self.allows(text):
            first, *stack = text.splitlines() or [""]
            details = [*(line.strip() for line in stack[:6]), "if that is expected, list it under `allow_errors`"]
            self.fail(Failure(f"an uncaught exception in {where}: {first}", details))
