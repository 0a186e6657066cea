"""The case that is being recorded. It is always read as the text that would be saved, and by the same lint."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from e2eplan.base.errors import PlanError, Problem, UsageError
from e2eplan.base.source import Plain, plain_data, shown_path
from e2eplan.base.yaml_file import read_source
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import write_whole
from e2eplan.lint.project import lint
from e2eplan.lint.rules import ADVICE
from e2eplan.plan.discovery import CONFIG_NAMES, absolute
from e2eplan.plan.plans import Case, Plan, load_plan
from e2eplan.plan.project import find_config, load_project
from e2eplan.recording.app_choice import as_written_in, chosen_apps
from e2eplan.recording.portable import portable
from e2eplan.recording.yaml_text import Unsaved, dump, read_value, with_case
from e2eplan.scaffold.config_text import relative_path
from e2eplan.scaffold.first_plan import SCHEMAS, plans_folder
from e2eplan.steps.base import STEPS, Probe, as_list, verbs_in

_WORDS = {"id": "recording", "what": "It is being recorded.", "why": "It is being recorded."}
_NO_CLAIM = {"that": "Nothing is checked yet.", "manual": "It only fills the oracle."}


@dataclass
class Entry:
    """A step that succeeded, or a claim that held."""

    data: dict[str, Any]
    is_check: bool = False


def read_steps(given: Any, argument: str) -> list[Any]:
    if not (steps := as_list(read_value(given))):
        raise UsageError(f"`{argument}` is empty; give a list of steps, each a mapping with one verb")
    # JSON can write a bare verb only with null.
    return [
        {
            key: None if key in STEPS and item == "null" and isinstance(item, Plain) else item
            for key, item in step.items()
        }
        if isinstance(step, dict)
        else step
        for step in steps
    ]


def _plan_path(written: str) -> Path:
    path = absolute(Path(written))
    if path.suffix.lower() not in (".yaml", ".yml") or path.name in CONFIG_NAMES or path.is_dir():
        raise UsageError(f"`plan` must name a plan's file, such as plans/notes.yaml, not {written}")
    return path


class Draft:
    def __init__(self, redactor: Redactor, plan: str, app: Any, apps: Any, own: dict[str, Any]) -> None:
        """`own` has the case's `env`, `fixtures` and `prepare`. Raises PlanError or UsageError if any is wrong."""
        self.redactor = redactor
        self.entries: list[Entry] = []
        self._named = _plan_path(plan) if plan else None
        self.project = load_project(find_config(self._named or Path.cwd()), Path.cwd())
        self.path = self._named or plans_folder(self.project) / "recording.yaml"
        self._existing = self._read(self.path) if self._named and self.path.exists() else None
        self._written: dict[tuple[Path, str], tuple[str | None, str]] = {}  # a saved file's text, before and after
        if self._existing and (app or apps):
            raise UsageError(f"{plan} says which app it tests; leave out `app`, or name a new plan")
        self._apps = {} if self._existing else chosen_apps(app, apps, list(self.project.config.apps))
        self._text = self.path.read_bytes().decode() if self._existing else None
        self._words = _WORDS | {"id": "recording" + "+" * (self._text or "").count("recording")}
        own = {key: read_steps(it, key) if key == "prepare" else read_value(it) for key, it in own.items() if it}
        secrets = (self._existing or load_plan(self.project, self.path, Unsaved(self.path))).secrets
        for secret in secrets.values():
            redactor.add(secret)
        self._own: dict[str, Any] = portable(own, {"secrets": secrets})
        self.case = self.extended([])

    def _read(self, path: Path) -> Plan:
        plan = load_plan(self.project, path)
        if not plan.raw.get("cases", True):  # a plan that waits for its first case is read as if it had one
            text = with_case(path, read_source(path).text, _WORDS | {"how": [], "oracle": [_NO_CLAIM]})
            plan = load_plan(self.project, path, Unsaved(path, text))
        if problems := self._problems(plan)[0]:
            raise PlanError(*problems)
        return plan

    def _problems(self, plan: Plan) -> tuple[list[Problem], list[Problem]]:
        """Those that stop a run, and those that are advice."""
        found = lint(self.project, [plan]).problems
        advice = [problem for problem in found if problem.rule in ADVICE and problem not in plan.problems]
        return [problem for problem in found if problem not in advice], advice

    def _new_plan(self, path: Path) -> str:
        schema = self.project.root / SCHEMAS / "plan.schema.json"
        head = f"# yaml-language-server: $schema={relative_path(schema, path.parent)}\n" if schema.is_file() else ""
        return f"{head}{dump(as_written_in(path, self._apps))}\ncases:\n"

    def _written_case(self, words: dict[str, Any], entries: list[Entry], *, final: bool) -> dict[str, Any]:
        """In the end, only a check that steps follow needs a name and a `verify`."""
        last_step = max((index for index, entry in enumerate(entries) if not entry.is_check), default=-1)
        how: list[Any] = []
        oracle: list[Any] = []
        for index, entry in enumerate(entries):
            if not entry.is_check:
                how.append(entry.data)
            elif final and index > last_step:
                oracle.append(entry.data)
            else:
                oracle.append({"name": f"check-{len(oracle) + 1}", **entry.data})
                how.append({"verify": oracle[-1]["name"]})
        return words | self._own | {"how": how, "oracle": oracle or [_NO_CLAIM]}

    def extended(self, more: list[Entry], *, reads: frozenset[int] = frozenset()) -> Case:
        """The case with more entries, whose steps are the last of its `how`. Raises PlanError if it does not lint.

        `reads` are the places in `more` of probes that need not assert.
        """
        case = self._written_case(self._words, [*self.entries, *more], final=False)
        text = with_case(self.path, self._text or self._new_plan(self.path), case).removeprefix("\ufeff")
        plan = load_plan(self.project, self.path, Unsaved(self.path, text))
        steps = plan.raw["cases"][-1]["how"] if reads and "cases" in plan.raw else []
        idle = {at for index in reads if steps for at in steps[index - len(more)].key_at.values()}
        if problems := [it for it in self._problems(plan)[0] if it.rule != "asserts-nothing" or it.at not in idle]:
            raise PlanError(*problems)
        return plan.cases[-1]

    def save(
        self, words: dict[str, Any], plan: str, omit: list[int], names: dict[str, Any], sandbox: Path
    ) -> tuple[Path, str]:
        """Writes the plan only if it lints. `words` are `id`, `what` and `why`. Returns its path, and what to say."""
        for number in (number for number in omit if not 1 <= number <= len(self.entries)):
            raise UsageError(f"`omit`: nothing has the number {number}; `look` at `case` lists what is recorded")
        entries = [entry for number, entry in enumerate(self.entries, 1) if number not in omit]
        if not any(entry.is_check for entry in entries):
            raise UsageError("a case with no check proves nothing; call `check` with what must be true, then `save`")
        words = portable(words, {"secrets": names["secrets"]}) | {"id": (name := words["id"])}
        words |= {} if any(map(_acts, entries)) else {"startup": Plain("true")}
        case = self._written_case(words, entries, final=True)
        if str(sandbox) in (case_text := dump([case])):
            raise UsageError(
                f"a step names {sandbox}, which no later run has; `omit` it, and use `workspace` or `home`"
            )
        path = self._destination(name, plan)
        before = path.read_bytes().decode(errors="replace") if path.exists() else None
        if (earlier := self._written.get((path, name))) and earlier[1] == before:
            before = earlier[0]
        elif before is not None:
            self._demand_same_app(path)
        text = with_case(path, before or self._new_plan(path), case)
        problems, advice = self._problems(load_plan(self.project, path, Unsaved(path, text.removeprefix("\ufeff"))))
        problems += [it for it in advice if it.at.source.path == path and it.at.text not in (before or "")]
        if problems:
            raise PlanError(*problems)
        _replace(path.resolve(), text)
        self._written[path, name] = before, text
        return path, f"Saved in {shown_path(path)}, and it lints:\n{case_text.rstrip()}"

    def _destination(self, name: str, plan: str) -> Path:
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "case"
        path = _plan_path(plan or str(self._named or plans_folder(self.project) / f"{stem}.yaml"))
        if self._existing and path != self.path:
            raise UsageError(f"the case was recorded with the set-up of {shown_path(self.path)}; save it there")
        if find_config(path) != self.project.config_path:
            raise UsageError(f"{plan} belongs to another project than the open app; name it in `open`")
        return path

    def _demand_same_app(self, path: Path) -> None:
        plan = self._read(path)
        if any(plain_data(plan.raw.get(key)) != plain_data(it) for key, it in as_written_in(path, self._apps).items()):
            raise UsageError(f"{shown_path(path)} tests another app; name another `plan`")


def _acts(entry: Entry) -> bool:
    steps = entry.data["expect"] if entry.is_check else [entry.data]
    return any(not issubclass(STEPS[verb], Probe) and verb != "screenshot" for step in steps for verb in verbs_in(step))


def _replace(path: Path, text: str) -> None:
    mode = path.stat().st_mode if path.exists() else None
    write_whole(path, text.encode())
    if mode is not None:
        path.chmod(mode)
