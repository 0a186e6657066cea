"""The case that an agent records. Unlike the studio's, its fixtures can change, and it can become a flow or a state."""

from pathlib import Path
from typing import Any

from e2eplan.authoring.recording.app_choice import as_written_in
from e2eplan.authoring.recording.draft import Draft, _replace
from e2eplan.authoring.recording.entries import NO_CLAIM, Entry
from e2eplan.authoring.recording.yaml_edits import edited
from e2eplan.authoring.recording.yaml_text import Unsaved, with_case
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.yaml_file import load_yaml, read_source
from e2eplan.plan.plans import load_plan


class AgentDraft(Draft):
    @property
    def own(self) -> dict[str, Any]:
        return self._own

    @own.setter
    def own(self, own: dict[str, Any]) -> None:
        self._own = own

    def destination(self, name: str, plan: str) -> Path:
        return self._destination(name, plan)

    def without(self, omit: list[int]) -> list[Entry]:
        for number in (number for number in omit if not 1 <= number <= len(self.entries)):
            raise UsageError(f"`omit`: nothing has the number {number}; `look` at `case` lists what is recorded")
        return [entry for number, entry in enumerate(self.entries, 1) if number not in omit]

    def written_in(self, path: Path, key: str, name: str) -> Any:
        """The case, flow or state of that name that the file has now, if any."""
        self._written.clear()  # what is replaced goes by the file
        root = load_yaml(read_source(path)) if path.exists() else None
        parts = root.get(key) if isinstance(root, dict) else None
        if isinstance(parts, list):
            return next((it for it in parts if isinstance(it, dict) and it.get("id") == name), None)
        return parts.get(name) if isinstance(parts, dict) else None

    def save_shared(self, path: Path, key: str, name: str, body: dict[str, Any], sandbox: Path) -> None:
        """Writes a flow or a state, under `key`. The case belongs to that plan from then on, so that it can use it."""
        if before := path.read_bytes().decode(errors="replace") if path.exists() else "":
            self._demand_same_app(path)
        root = load_yaml(Unsaved(path, (text := before or self._new_plan(path)).removeprefix("\ufeff")))
        wanted = as_written_in(path, self._apps) | root | {key: {**(root.get(key) or {}), name: body}}
        if str(sandbox) in (text := edited(path, text, wanted)):
            raise UsageError(f"a step names {sandbox}, which no later run has; `omit` it")
        user = self._words | {"how": [], "oracle": [NO_CLAIM]}  # a plan with no case does not lint
        whole = text if root.get("cases") else with_case(path, text, user)
        problems, advice = self._problems(load_plan(self.project, path, Unsaved(path, whole.removeprefix("\ufeff"))))
        if problems := problems + [it for it in advice if it.at.source.path == path and it.at.text not in before]:
            raise PlanError(*problems)
        _replace(path.resolve(), text)
        self._named, self.path, self._text, self._existing = path, path, text, self._read(path)
