"""What `e2e init` writes for an Electron project. It never changes a plan or an `e2e.yaml` that is there."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from e2eplan.apps.electron.unpackaged import main_script
from e2eplan.authoring.reference.schema import schema_text
from e2eplan.authoring.scaffold.agent_skill import SKILL, SKILL_FILES
from e2eplan.authoring.scaffold.config_text import config_text
from e2eplan.authoring.scaffold.node_project import NodeProject
from e2eplan.authoring.scaffold.playwright_config import config_in, web_servers_in
from e2eplan.authoring.scaffold.toolchains import toolchain_of
from e2eplan.authoring.scaffold.web_servers import servers_of
from e2eplan.base.errors import Blocked, UsageError, first_few
from e2eplan.base.source import relative_path, shown_path
from e2eplan.base.yaml_writing import one_line
from e2eplan.evidence.writer import write_whole
from e2eplan.plan.discovery import CONFIG_NAMES
from e2eplan.plan.project import Project, load_project
from e2eplan.system.binaries import NotDownloaded, find_electron

SCHEMAS = ".e2e"
_TOOLS = ("electron", "electron-vite", "electron-forge", "electron-builder")
_IMPORTS_ELECTRON = re.compile(r"""(?:require\s*\(|from|import\s*\(?)\s*["']electron(?:/main)?["']""")

_PLAN = """\
# yaml-language-server: $schema={schema}
app: {app}

cases:
  - id: starts
    startup: true  # It only checks how the app starts. Leave this out of a case that acts on the app.
    what: The app starts, and shows a window with something in it.
    why: Nothing else can work if the main process crashes or the page stays blank.
    how:
      - screenshot: start
    oracle:
      - that: The main window shows some text, a picture or a control.
        hint: A page that loads from a development server is blank while that server is down.
        expect:
          - count:
              css: >-
                :text-matches("\\\\S"):visible,
                :is(img, svg, canvas, video, iframe, webview, input, textarea, select, button):visible
            gte: 1
"""


@dataclass
class InitOutcome:
    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    to_do_first: list[str] = field(default_factory=list)
    to_do_later: list[str] = field(default_factory=list)

    def add(self, path: Path, text: str) -> None:
        if os.path.lexists(path):
            self.kept.append(path)
        else:
            write_whole(path, text.encode())
            self.written.append(path)


def initialise(folder: Path, *, agents: bool = False) -> InitOutcome:
    package = _app_in(NodeProject(folder))
    script = main_script(package.folder / (main := package.main))
    outcome = InitOutcome()
    config = next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), folder / CONFIG_NAMES[0])
    toolchain = toolchain_of(package)
    place, playwright = relative_path(package.folder, folder), config_in(folder, package.folder)
    entries, is_all = web_servers_in(playwright) if playwright else ([], True)
    servers = servers_of(entries, playwright.parent, folder) if playwright else {}
    outcome.add(config, config_text(package, toolchain, f"{SCHEMAS}/config.schema.json", place, servers))
    if playwright and not is_all and config in outcome.written:
        computed = f"{shown_path(playwright)} computes a `webServer`"
        outcome.to_do_first.append(f"If the app needs it, add it under `servers` in {config.name}: {computed}")
    plans = plans_folder(project := load_project(config, folder))
    if config in outcome.written:
        plans.mkdir(exist_ok=True)
    if existing := project.plan_paths():
        outcome.kept += existing[:5]
    else:
        schema = relative_path(folder / SCHEMAS / "plan.schema.json", plans)
        outcome.add(plans / "smoke.yaml", _PLAN.format(schema=schema, app=_app(project, plans)))
    for name in ("plan", "config"):  # generated, so always brought up to date
        write_whole(path := folder / SCHEMAS / f"{name}.schema.json", schema_text(config=name == "config").encode())
        outcome.written.append(path)
    for name in SKILL_FILES if agents else ():
        outcome.add(folder / name, SKILL)
    try:
        find_electron(package.folder)
    except NotDownloaded:
        pass  # the first run downloads it
    except Blocked as missing:
        outcome.to_do_first.append(f"Get Electron: {missing}")
    is_new, line = config in outcome.written, toolchain.source.line
    is_built = any(isinstance(app, dict) and "build" in app for app in project.config.apps.values())
    if script is None and not is_built:
        outcome.to_do_first.append(f"Build the app, as {main} is not there yet{f': {line}' if line else ''}")
    if is_new and toolchain.package:
        outcome.to_do_later.append("Run them on the packaged app: e2e run --app packaged")
    if is_new and toolchain.packs_everything:
        outcome.to_do_later.append("Tell your packager to leave out evidence/, or it will be shipped with the app")
    if not any((folder / name).exists() for name in SKILL_FILES):
        outcome.to_do_later.append("Give your coding agent instructions for writing cases: e2e init --agents")
    return outcome


def plans_folder(project: Project) -> Path:
    """Where a new plan is found by `e2e run`: the first of `plans`, up to its file name or pattern."""
    parts = []
    for part in Path(next(iter(project.config.plans), "plans")).parts:
        if re.search(r"[*?\[]|\.ya?ml$", part):
            break
        parts.append(part)
    return project.root.joinpath(*parts)


def _app_in(root: NodeProject) -> NodeProject:
    """Itself, or the one package in it that is an Electron app. A monorepo's root may have Electron only for those."""
    script = main_script(root.folder / root.main)
    if _uses_electron(root) and (script or "main" in root.package):
        return root
    apps = [it for it in root.members() if "main" in it.package and _uses_electron(it)]
    # A library for Electron depends on it too, but does not start it.
    apps = [it for it in apps if any(map(it.has_a_script_for, _TOOLS))] or apps
    if apps[1:]:
        named = first_few([shown_path(it.folder) for it in apps], 8)
        raise UsageError(f"there are several Electron apps: {named}; name one, as in `e2e init FOLDER`")
    if not (apps or _uses_electron(root)):
        raise UsageError(
            f"{shown_path(root.folder / 'package.json')} is no Electron app's: it does not depend on `electron`, "
            f"{root.main} {'does not import it' if script else 'is not there'}, and no package in this folder is one"
        )
    return apps[0] if apps else root


def _uses_electron(package: NodeProject) -> bool:
    if any(map(package.uses, _TOOLS)):
        return True
    script = main_script(package.folder / package.main)
    return bool(script and _IMPORTS_ELECTRON.search(script.read_text(encoding="utf-8", errors="replace")))


def _app(project: Project, plans: Path) -> str:
    apps = project.config.apps
    name = next((name for name, app in apps.items() if isinstance(app, dict) and "electron" in app), None)
    return one_line({"electron": relative_path(project.root, plans)} if name is None else name)
