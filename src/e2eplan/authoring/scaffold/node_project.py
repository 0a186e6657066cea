"""A project as its package.json and its package manager's files describe it."""

import glob
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from e2eplan.base.errors import PlanError, Problem, UsageError
from e2eplan.base.source import Position
from e2eplan.base.yaml_file import load_yaml, read_source

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}


class NodeProject:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.package = _read_package(folder)
        self.main = str(self.package.get("main") or "index.js")
        self.scripts = {name: str(line) for name, line in self.section("scripts").items()}
        locks = (above / name for above in (folder, *folder.parents) for name in _LOCK_FILES)
        self.lock = next(filter(Path.is_file, locks), None)
        declared = re.match(r"(npm|pnpm|yarn|bun)@", str(self.package.get("packageManager")))
        self.manager = declared[1] if declared else _LOCK_FILES[self.lock.name] if self.lock else "npm"

    def section(self, name: str) -> dict[str, Any]:
        return section if isinstance(section := self.package.get(name), dict) else {}

    def members(self) -> list["NodeProject"]:
        """The packages of its workspace; without one, those of the folders in it."""
        listed = self.section("workspaces").get("packages") or self.package.get("workspaces")
        if (pnpm := self.folder / "pnpm-workspace.yaml").is_file():
            listed = settings.get("packages") if isinstance(settings := load_yaml(read_source(pnpm)), dict) else None
        globs = [str(it) for it in listed] if isinstance(listed, list) else ["*", "apps/*", "packages/*"]

        def found(patterns: Iterable[str]) -> set[Path]:
            # Deeper than this, `**` would mostly walk through installed packages.
            spelt = (it.replace("**", deep) for it in patterns for deep in ("*", "*/*"))
            files = (file for it in spelt for file in glob.glob(f"{it}/package.json", root_dir=self.folder))
            return {self.folder / Path(file).parent for file in files if "node_modules" not in file}

        return list(map(NodeProject, sorted(found(globs) - found(it[1:] for it in globs if it.startswith("!")))))

    def depends_on(self, name: str) -> bool:
        return any(name in self.section(section) for section in ("devDependencies", "dependencies"))

    def runs(self, line: str, pattern: str, seen: frozenset[str] = frozenset()) -> bool:
        """Whether a script's line, or a script that it calls, has a command that fits the pattern."""
        called = set(re.findall(r"\b(?:npm|pnpm|yarn|bun) +(?:run +)?([\w:.-]+)", line)) & self.scripts.keys()
        return bool(re.search(rf"(?:^|\s){pattern}(?:\s|$)", line)) or any(
            self.runs(self.scripts[name], pattern, seen | called) for name in called - seen
        )

    def uses(self, tool: str) -> bool:
        """In a workspace the dependency may be the root's, so the scripts count too."""
        return self.depends_on(tool) or self.has_a_script_for(tool)

    def has_a_script_for(self, tool: str) -> bool:
        return any(self.runs(line, tool) for line in self.scripts.values())

    def script_line(self, name: str) -> str:
        return f"{self.manager} run {name}"

    def command(self, line: str) -> list[str]:
        """The command that runs a line as a script is run: in a shell, with the project's tools on the PATH."""
        if any(line == self.script_line(name) for name in self.scripts):
            return line.split(maxsplit=2)
        if self.manager == "yarn" and self.lock and b"__metadata:" in self.lock.read_bytes():  # Yarn 2 or later
            return ["yarn", "exec", line]
        return ["pnpm", "--shell-mode", "exec", line] if self.manager == "pnpm" else ["npm", "exec", "--call", line]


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
