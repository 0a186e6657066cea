"""Lays the converted cases out in plans, and writes those."""

import json
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.cases import ImportedCase, ImportedSession
from e2eplan.authoring.from_playwright.changes import Stored
from e2eplan.authoring.from_playwright.flows import extract_flows, flows_used, slug, unused
from e2eplan.authoring.from_playwright.journal import Recording
from e2eplan.authoring.from_playwright.locators import Keys
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.authoring.scaffold.web_servers import servers_of
from e2eplan.base.errors import Problem
from e2eplan.base.source import relative_path
from e2eplan.evidence.writer import write_whole
from e2eplan.lint.project import lint
from e2eplan.plan.plans import load_plans
from e2eplan.plan.project import Project, load_project

_BEFORE_A_GAP = re.compile(r"(?m)^(?=(flows|cases):$)|(?<!^cases:\n)^(?=  - id: )")  # where a blank line goes
_AS_IN_THE_TEST = ("taken-literally", "selector-as-testid", "always-holds")


@dataclass
class PlanFile:
    path: Path
    keys: Keys
    cases: list[ImportedCase]
    problems: list[Problem] = field(default_factory=list)


def segment_for(file: Path) -> str:
    return slug(re.sub(r"(\.(spec|test|e2e))*\.\w+$", "", file.name)) or "suite"


def _keys_of(sessions: list[ImportedSession]) -> Keys:
    """Variables that differ between the cases go to each case."""
    first = sessions[0]
    if len(first.apps) > 1:
        head, *later = first.apps
        keys: Keys = {"apps": {head: first.apps[head]} | {name: first.apps[name] | {"start": False} for name in later}}
    else:
        envs = [app.get("env", {}) for session in sessions for app in session.apps.values()]
        common = {name: value for name, value in envs[0].items() if all(env.get(name) == value for env in envs)}
        (app,) = first.apps.values()
        keys = {"app": {key: value for key, value in (app | {"env": common}).items() if value}}
        for session, env in zip(sessions, envs, strict=True):
            _add_before_steps(session.cases[0], env={name: value for name, value in env.items() if name not in common})
    keys |= {"secrets": sorted({name for session in sessions for name in session.secrets})}
    if len(first.cases) > 1:
        errors = [error for case in first.cases for error in case.keys.pop("allow_errors", ())]
        keys |= {"session": "shared", "allow_errors": list(dict.fromkeys(errors))}
    if all(session.prepare == first.prepare for session in sessions):
        keys["prepare"] = first.prepare
    else:
        for session in sessions:
            _add_before_steps(session.cases[0], prepare=session.prepare)
    return keys


def _add_before_steps(case: ImportedCase, **more: Any) -> None:
    steps = {key: case.keys.pop(key) for key in ("setup", "how", "oracle") if key in case.keys}
    case.keys |= {key: value for key, value in more.items() if value} | steps


def _laid_out(sessions: list[ImportedSession], out: Path, taken: Iterable[str]) -> list[PlanFile]:
    """A plan for each file, and one more for each other way to launch."""
    alike: dict[object, list[ImportedSession]] = defaultdict(list)
    for session in sessions:
        apps = [app if len(session.apps) > 1 else app | {"env": None} for app in session.apps.values()]
        way = id(session) if len(session.cases) > 1 else json.dumps(apps, default=str, sort_keys=True)
        alike[session.cases[0].test.file, way].append(session)
    plans: list[PlanFile] = []
    for its in alike.values():
        cases = [case for session in its for case in session.cases]
        segment = unused(segment_for(cases[0].test.file), [*taken, *(plan.path.stem for plan in plans)])
        for index, case in enumerate(cases):
            case.segment, case.keys["id"] = segment, unused(case.keys["id"], (it.keys["id"] for it in cases[:index]))
        plans.append(PlanFile(out / f"{segment}.yaml", _keys_of(its), cases))
    return plans


def _as_written(value: Any, folder: Path, store: Path) -> Any:
    """For a file in `folder`. Files that it needs are copied into `store`."""
    if isinstance(value, dict):
        if isinstance(kept := value.get("copy"), Stored):
            store.mkdir(parents=True, exist_ok=True)
            copy = store / unused(Path(value["to"]).name, os.listdir(store))
            value = value | {"copy": f"${{{{ project_dir }}}}/{relative_path(Path(shutil.copy(kept, copy)), folder)}"}
        return {key: _as_written(item, folder, store) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item, folder, store) for item in value]
    return value if value is None or isinstance(value, str) else read_value(value)


def _write(path: Path, keys: Keys, root: Path, store: Path) -> None:
    for app in [keys["app"]] if isinstance(keys.get("app"), dict) else keys.get("apps", {}).values():
        app |= {key: relative_path(it, path.parent) for key, it in app.items() if isinstance(it, Path)}
    text = "".join(dump({key: _as_written(value, root, store)}) for key, value in keys.items() if value)
    write_whole(path, _BEFORE_A_GAP.sub("\n", text).lstrip().encode())


def _silence(plan_path: Path, problems: list[Problem]) -> None:
    """Lint takes some texts for slips, which the test has used as they are."""
    lines = plan_path.read_text(encoding="utf-8").split("\n")
    wanted = {(it.at.line, it.rule) for it in problems if it.rule in _AS_IN_THE_TEST and it.at.source.path == plan_path}
    for line, rule in sorted(wanted, reverse=True):
        indent = re.match(" *", lines[line - 1])
        lines.insert(line - 1, f"{indent and indent[0]}# e2e: ignore[{rule}] The test has it so.")
    if wanted:
        write_whole(plan_path, "\n".join(lines).encode())


def _move_to_config(plans: list[PlanFile], flows: Keys, out: str) -> Keys:
    """Takes out of the plans what they share."""
    uses = Counter(name for plan in plans for name in plan.keys["flows"])
    shared = {name: flows[name] for name in sorted(uses) if uses[name] > 1}
    apps = [plan.keys["app"] for plan in plans if "app" in plan.keys]
    usual = max(apps, key=apps.count, default=None)
    secrets = sorted({name for plan in plans for name in plan.keys.pop("secrets")})
    for plan in plans:
        plan.keys["flows"] = {name: flow for name, flow in plan.keys["flows"].items() if name not in shared}
        plan.keys |= {"app": "app"} if usual and plan.keys.get("app") == usual else {}
    return {"plans": [out], "apps": usual and {"app": usual}, "secrets": secrets, "flows": shared}


def write_plans(sessions: list[ImportedSession], recording: Recording, project: Project, out: Path) -> list[PlanFile]:
    """A project with no e2e.yaml gets one."""
    root, store, config = project.root, out / "files", project.config_path or project.root / "e2e.yaml"
    segments = [plan.segment for plan in load_plans(project, [])] if project.config_path else []
    plans = _laid_out(sessions, out, [*segments, *(path.stem for path in out.glob("*.y*ml"))])
    flows = extract_flows([case.keys for plan in plans for case in plan.cases], project.config.flows)
    known = {server.ready for server in project.config.servers.values()}
    servers = servers_of(recording.servers, recording.config_folder, out if project.config_path else root)
    servers = {name: server for name, server in servers.items() if server["ready"] not in known}
    for plan in plans:
        used = flows_used(cases := [case.keys for case in plan.cases], flows)
        plan.keys |= {"servers": project.config_path and servers, "flows": {it: flows[it] for it in sorted(used)}}
        plan.keys["cases"] = cases
    written = [plan.path for plan in plans]
    if not project.config_path:
        shared = _move_to_config(plans, flows, relative_path(out, root))
        _write(config, {"servers": servers} | shared, root, store)
        written.append(config)
    for plan in plans:
        _write(plan.path, plan.keys, root, store)

    def problems() -> list[Problem]:
        loaded = load_project(config, root)
        return list(lint(loaded, load_plans(loaded, [plan.path for plan in plans])).problems)

    found = problems()
    for path in written:
        _silence(path, found)
    found = problems()
    for plan in plans:
        plan.problems = [it for it in found if it.at.source.path in (plan.path, config)]
    return plans
