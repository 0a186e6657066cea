"""The case that is being recorded. It is always read as the text that would be saved, and by the same lint."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from e2eplan.authoring.recording.app_choice import as_written_in, chosen_apps
from e2eplan.authoring.recording.differences import same
from e2eplan.authoring.recording.entries import NO_CLAIM, Entry, Layout
from e2eplan.authoring.recording.portable import portable
from e2eplan.authoring.recording.yaml_edits import edited
from e2eplan.authoring.recording.yaml_text import Unsaved, dump, read_value
from e2eplan.authoring.scaffold.first_plan import SCHEMAS, plans_folder
from e2eplan.base.errors import PlanError, Problem, UsageError, unknown
from e2eplan.base.source import Plain, plain_data, relative_path, shown_path
from e2eplan.base.spec import as_list
from e2eplan.base.yaml_file import load_yaml
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import write_whole
from e2eplan.lint.project import lint
from e2eplan.lint.rules import ADVICE
from e2eplan.plan.discovery import CONFIG_NAMES, absolute
from e2eplan.plan.plans import Case, Plan, load_plan, raw_cases
from e2eplan.plan.project import find_config, load_project
from e2eplan.plan.secrets import secrets_of
from e2eplan.steps.core.step import STEPS, Probe, verbs_in

_WORDS = {"id": "recording", "what": "It is being recorded.", "why": "It is being recorded."}
_EMPTY_CASE = _WORDS | {"how": [], "oracle": [NO_CLAIM]}  # for a plan that has none, and would not lint
_LABELS = ("id", "what", "why", "how", "oracle")
_NOT_WHILE_TRYING = ("known", "skip", "manual")


def read_steps(given: Any, argument: str) -> list[Any]:
    if not (steps := as_list(read_value(given))):
        raise UsageError(f"`{argument}` is empty; give a list of steps, each a mapping with one verb")
    for step in (step for step in steps if isinstance(step, dict)):  # JSON can write a bare verb only with null
        step.update({key: None for key, it in step.items() if key in STEPS and isinstance(it, Plain) and it == "null"})
    return steps


def _plan_path(written: str) -> Path:
    path = absolute(Path(written))
    if path.suffix.lower() not in (".yaml", ".yml") or path.name in CONFIG_NAMES or path.is_dir():
        raise UsageError(f"`plan` must name a plan's file, such as plans/notes.yaml, not {written}")
    return path


class Draft:
    def __init__(
        self, redactor: Redactor, plan: str, app: Any, apps: Any, own: dict[str, Any], case_id: str = ""
    ) -> None:
        """`own` has the case's `from`, `env`, `fixtures` and `prepare`. Raises PlanError or UsageError.

        With `case_id`, it is a new version of that case of the plan.
        """
        self.redactor = redactor
        self.new_secrets: set[str] = set()  # the plan declares those of them that the case uses
        self._named = _plan_path(plan) if plan else None
        self.project = load_project(find_config(self._named or Path.cwd()), Path.cwd())
        self.path = self._named or plans_folder(self.project) / "recording.yaml"
        self._existing = self._read(self.path) if self._named and self.path.exists() else None
        if self._existing and self._existing.raw.keys() & {"app", "apps"} and (app or apps):
            raise UsageError(f"{plan} says which app it tests; leave out `app`, or name a new plan")
        self._apps = chosen_apps(app, apps, list(self.project.config.apps)) if app or apps or not self._existing else {}
        self._text = self.path.read_bytes().decode() if self._existing else None
        self._words = _WORDS | {"id": "recording" + "+" * (self._text or "").count("recording")}
        own = {key: read_steps(it, key) if key == "prepare" else read_value(it) for key, it in own.items() if it}
        secrets = (self._existing or load_plan(self.project, self.path, Unsaved(self.path))).secrets
        redactor.add(*secrets.values())  # before anything can go wrong with the case
        self.own: dict[str, Any] = portable(own, {"secrets": secrets})
        self._id = case_id or self._words["id"]
        self.original: dict[str, Any] | None = None  # the case as it was read
        self.layout = self._take_up(case_id) if case_id else Layout()
        self.entries = self.layout.entries()
        self.case = self.extended([])
        redactor.add(*secrets_of([self.case], {}))

    def _take_up(self, case_id: str) -> Layout:
        cases = {case.id: case for case in self._existing.cases} if self._existing else {}
        if (case := cases.get(case_id)) is None:
            raise UsageError(f"{shown_path(self.path)}: {unknown('case', case_id, cases)}")
        self.original = case.raw
        self._words = {key: case.raw[key] for key in _WORDS}
        self.own = {key: it for key, it in case.raw.items() if key not in _LABELS}
        return Layout(case.raw["how"], case.raw["oracle"], case.setup, case.plan.flows)

    def _read(self, path: Path) -> Plan:
        plan = load_plan(self.project, path)
        if not plan.raw.get("cases", True):  # a plan that waits for its first case is read as if it had one
            text = edited(path, plan.raw.at.source.text, plan.raw | {"cases": [_EMPTY_CASE]})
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

    def _plan_at(self, path: Path, before: str | None) -> tuple[str, dict[str, Any]]:
        """The plan's text, and what it says once it has the app that was chosen."""
        text = before or self._new_plan(path)
        return text, as_written_in(path, self._apps) | load_yaml(Unsaved(path, text))

    def _with_case(self, plan: dict[str, Any], case: dict[str, Any]) -> dict[str, Any]:
        cases, own_secrets = as_list(plan["cases"]), as_list(plan.get("secrets"))
        if self._replaces(case["id"]):
            cases = [_as_it_was_typed(case, old) if old.get("id") == case["id"] else old for old in cases]
        else:
            cases = [*cases, case]
        used = self.new_secrets.intersection(secrets_in(case)).difference(own_secrets, self.project.config.secrets)
        return plan | {"cases": cases} | ({"secrets": [*own_secrets, *sorted(used)]} if used else {})

    def _replaces(self, name: str) -> bool:
        return self.original is not None and self.original["id"] == name

    def extended(self, more: list[Entry], *, reads: frozenset[int] = frozenset()) -> Case:
        """The case with more entries at its end. `reads` counts from the first of those."""
        return self.case_of([*self.entries, *more], frozenset(len(self.entries) + index for index in reads))

    def case_of(self, entries: list[Entry], reads: frozenset[int] = frozenset()) -> Case:
        """The case whose `how` has one step for each entry. Raises PlanError if it does not lint.

        `reads` are the places of probes that need not assert.
        """
        own = {key: it for key, it in self.own.items() if key not in _NOT_WHILE_TRYING}
        text, says = self._plan_at(self.path, self._text)
        wanted = self._with_case(says, self._words | own | self.layout.to_try(entries))
        try:
            text = edited(self.path, text, wanted)
        except UsageError:  # this text is never saved, so its layout is no loss
            text = dump(wanted)
        plan = load_plan(self.project, self.path, Unsaved(self.path, text))
        written: Any = next((it for it in raw_cases(plan.raw) if it.get("id") == self._words["id"]), {})
        idle = {at for index in reads if written for at in written["how"][index].key_at.values()}
        if problems := [it for it in self._problems(plan)[0] if it.rule != "asserts-nothing" or it.at not in idle]:
            raise PlanError(*problems)
        return next(case for case in plan.cases if case.id == self._id)

    def save(
        self, words: dict[str, Any], entries: list[Entry], plan: str, secrets: dict[str, str], sandbox: Path
    ) -> Path:
        """Writes the plan only if it lints. `words` are `id`, `what` and `why`."""
        words = portable(words, {"secrets": secrets}) | {"id": (name := words["id"])}
        case, acts = words | self.own | self.layout.to_save(entries), any(map(_acts, entries))
        if not acts and not any(entry.is_unwritten for entry in entries):
            case = words | {"startup": Plain("true")} | case
        elif acts and not any(map(_acts, self.layout.entries())):  # what was said of it no longer holds
            case.pop("startup", None)
        path = self.destination(name, plan)
        if self._replaces(name):
            self._demand_unchanged(path, name)
        self._write(path, lambda says: self._with_case(says, case), sandbox)
        return path

    def save_shared(self, path: Path, key: str, name: str, body: dict[str, Any], sandbox: Path) -> None:
        """Writes a flow or a state, under `key`. The case belongs to that plan from then on, so that it can use it."""
        self._text = self._write(path, lambda says: says | {key: {**(says.get(key) or {}), name: body}}, sandbox)
        self._named, self.path, self._existing = path, path, self._read(path)

    def _write(self, path: Path, change: Callable[[dict[str, Any]], dict[str, Any]], sandbox: Path) -> str:
        """Changes what the plan says, and returns its new text."""
        before = path.read_bytes().decode(errors="replace") if path.exists() else None
        if before is not None:
            self._demand_same_app(path)
        text, says = self._plan_at(path, before)
        text = edited(path, text, wanted := change(says))
        if str(sandbox) in text:
            cure = "`omit` it, and use `workspace` or `home`"
            raise UsageError(f"a step names {sandbox}, which no later run has; {cure}")
        with_a_case = text if wanted["cases"] else edited(path, text, wanted | {"cases": [_EMPTY_CASE]})
        problems, advice = self._problems(load_plan(self.project, path, Unsaved(path, with_a_case)))
        problems += [it for it in advice if it.at.source.path == path and it.at.text not in (before or "")]
        if problems:
            raise PlanError(*problems)
        _replace(path.resolve(), text)
        return text

    def destination(self, name: str, plan: str) -> Path:
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "case"
        path = _plan_path(plan or str(self._named or plans_folder(self.project) / f"{stem}.yaml"))
        if self._existing and path != self.path:
            raise UsageError(f"the case was recorded with the set-up of {shown_path(self.path)}; save it there")
        if find_config(path) != self.project.config_path:
            raise UsageError(f"{plan} belongs to another project than the open app; name it in `open`")
        return path

    def _demand_same_app(self, path: Path) -> None:
        plan = self._read(path)
        if self._existing and not plan.raw.keys() & {"app", "apps"}:  # it gets the one that was chosen
            return
        if any(plain_data(plan.raw.get(key)) != plain_data(it) for key, it in as_written_in(path, self._apps).items()):
            raise UsageError(f"{shown_path(path)} tests another app; name another `plan`")

    def _demand_unchanged(self, path: Path, name: str) -> None:
        now = raw_cases(self._read(path).raw) if path.exists() else []
        if not any(same(case, self.original) for case in now):
            cure = "nothing was written; give it another id to save it beside that one"
            raise UsageError(f"`{name}` has changed in {shown_path(path)} since it was opened, so {cure}")


def secrets_in(data: Any) -> set[str]:
    return set(re.findall(r"\bsecrets\.(\w+)", dump([data])))


def _as_it_was_typed(case: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """`What:` keeps its letter case, a sentence the space around it, and a lone step or claim stays without a list."""
    spelt, typed = {key.lower(): key for key in old}, {}
    for key, value in case.items():
        before = old.get(name := spelt.get(key, key))
        if isinstance(before, str) and isinstance(value, str) and before.strip() == value.strip():
            value = before
        elif isinstance(value, list) and len(value) == 1 and key in _LABELS:
            is_alike = any(isinstance(before, it) and isinstance(value[0], it) for it in (str, dict))
            value = value[0] if is_alike else value
        typed[name] = value
    return typed


def _acts(entry: Entry) -> bool:
    steps = as_list(entry.data.get("expect")) if entry.is_check else [entry.data]
    return any(not issubclass(STEPS[verb], Probe) and verb != "screenshot" for step in steps for verb in verbs_in(step))


def _replace(path: Path, text: str) -> None:
    mode = path.stat().st_mode if path.exists() else None
    write_whole(path, text.encode())
    if mode is not None:
        path.chmod(mode)
