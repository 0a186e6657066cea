"""What `e2e init` writes for an Electron project. It never changes a plan or an `e2e.yaml` that is there."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from e2eplan.apps.unpackaged import main_script
from e2eplan.base.errors import Blocked, PlanError, Problem, UsageError
from e2eplan.base.source import Position, shown_path
from e2eplan.base.yaml_file import read_source
from e2eplan.plan.discovery import CONFIG_NAMES
from e2eplan.plan.project import Project, load_project
from e2eplan.reference.schema import schema_text
from e2eplan.system.binaries import find_electron

SCHEMAS = ".e2e"
_IMPORTS_ELECTRON = re.compile(r"""(?:require\s*\(|from|import\s*\(?)\s*["']electron(?:/main)?["']""")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}

_CONFIG = """\
# yaml-language-server: $schema={schema}
plans: plans/
strict: true  # a warning is a failure

apps:
  app:
    electron: .
"""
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
      - that: The main window shows at least one element.
        hint: A page that loads from a development server is blank while that server is down.
        expect:
          - count: {{css: "body :visible"}}
            gte: 1
"""


@dataclass
class Outcome:
    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    to_do_first: list[str] = field(default_factory=list)

    def add(self, path: Path, text: str) -> None:
        if os.path.lexists(path):
            self.kept.append(path)
        else:
            _write(path, text)
            self.written.append(path)


def initialise(folder: Path) -> Outcome:
    package = _read_package(folder)
    main = str(package.get("main") or "index.js")
    script = main_script(folder / main)
    if not _uses_electron(package, script):
        raise UsageError(
            f"{shown_path(folder / 'package.json')} is no Electron app's: it does not depend on `electron`, and {main} "
            f"{'does not import it' if script else 'is not there'}; in a monorepo, name the app's own folder"
        )
    outcome = Outcome()
    config = next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), folder / CONFIG_NAMES[0])
    outcome.add(config, _CONFIG.format(schema=f"{SCHEMAS}/config.schema.json"))
    plans = plans_folder(project := load_project(config, folder))
    if config in outcome.written:
        plans.mkdir(exist_ok=True)
    if existing := project.plan_paths():
        outcome.kept += existing[:5]
    else:
        schema = relative_path(folder / SCHEMAS / "plan.schema.json", plans)
        outcome.add(plans / "smoke.yaml", _PLAN.format(schema=schema, app=_app(project, plans)))
    for name in ("plan", "config"):  # generated, so always brought up to date
        _write(path := folder / SCHEMAS / f"{name}.schema.json", schema_text(config=name == "config"))
        outcome.written.append(path)
    try:
        find_electron(folder)
    except Blocked as missing:
        outcome.to_do_first.append(f"Get Electron: {missing}")
    if script is None:
        outcome.to_do_first.append(f"Build the app, as {main} is not there yet{_build_command(folder, package)}")
    return outcome


def plans_folder(project: Project) -> Path:
    """Where a new plan is found by `e2e run`: the first of `plans`, up to its file name or pattern."""
    parts = []
    for part in Path(next(iter(project.config.plans), "plans")).parts:
        if re.search(r"[*?\[]|\.ya?ml$", part):
            break
        parts.append(part)
    return project.root.joinpath(*parts)


def relative_path(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def _read_package(folder: Path) -> dict[str, Any]:
    if not (path := folder / "package.json").is_file():
        raise UsageError(
            f"there is no package.json in {folder}; run `e2e init` in an Electron app's folder, or name it"
        )
    source = read_source(path)
    try:
        package = json.loads(source.text)
    except json.JSONDecodeError as error:
        at = Position(source, error.lineno, error.colno)
        raise PlanError(Problem(at, "syntax", f"not valid JSON: {error.msg}")) from None
    if not isinstance(package, dict):
        raise PlanError(Problem(Position(source), "invalid", "package.json must hold an object"))
    return package


def _section(package: dict[str, Any], name: str) -> dict[str, Any]:
    return section if isinstance(section := package.get(name), dict) else {}


def _uses_electron(package: dict[str, Any], script: Path | None) -> bool:
    """In a workspace the dependency may be the root's, so the scripts and the code count too."""
    if any("electron" in _section(package, name) for name in ("devDependencies", "dependencies")):
        return True
    if any(re.search(r"(?:^|\s)electron\b", str(command)) for command in _section(package, "scripts").values()):
        return True
    return bool(script and _IMPORTS_ELECTRON.search(script.read_text(encoding="utf-8", errors="replace")))


def _build_command(folder: Path, package: dict[str, Any]) -> str:
    locks = (
        tool for above in (folder, *folder.parents) for name, tool in _LOCK_FILES.items() if (above / name).exists()
    )
    names = (name for name in ("build", "compile", "package") if name in _section(package, "scripts"))
    return f": {next(locks, 'npm')} run {name}" if (name := next(names, None)) else ""


def _app(project: Project, plans: Path) -> str:
    apps = project.config.apps
    name = next((name for name, app in apps.items() if isinstance(app, dict) and "electron" in app), None)
    if name is None:
        return f"{{electron: {json.dumps(relative_path(project.root, plans))}}}"
    return name if re.fullmatch(r"[\w-]+", name) else json.dumps(name)
