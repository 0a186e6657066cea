"""How a project is built and packaged: electron-vite, Electron Forge, electron-builder, or a plain `build` script."""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

from e2eplan.authoring.scaffold.node_project import NodeProject
from e2eplan.system.binaries import ARCH

_PACKAGER = r"(?:electron-builder(?! +install-app-deps)|electron-forge|electron-packager)"
_SECTION = r"""["']?\s*:(?:\s*\{((?:[^{}]|\{[^{}]*\})*)|[ \t]*\n((?:[ \t].*\n?|\n)*))"""  # in braces, or indented


class BuildOutput(NamedTuple):
    path: str
    line: str | None  # that builds it
    remark: str = ""


class Toolchain(NamedTuple):
    source: BuildOutput
    package: BuildOutput | None = None
    packs_everything: bool = False  # so the package would hold the evidence too


def toolchain_of(project: NodeProject) -> Toolchain:
    if project.depends_on("@electron-forge/cli") or project.uses("electron-forge"):
        return _forge(project)
    source = BuildOutput(".", _source_line(project))
    return _builder(project, source) if project.uses("electron-builder") else Toolchain(source)


def _source_line(project: NodeProject) -> str | None:
    """A `build` script often goes on to make installers, and may publish them. That part is left out."""
    if name := next((name for name in ("build", "compile") if name in project.scripts), None):
        if not project.runs(project.scripts[name], _PACKAGER):
            return project.script_line(name)
        steps = [step.strip() for step in project.scripts[name].split("&&")]
        if before := steps[: next(index for index, step in enumerate(steps) if project.runs(step, _PACKAGER))]:
            return " && ".join(before)
    return "electron-vite build" if project.uses("electron-vite") else None


def _configuration(project: NodeProject, in_package: object, *patterns: str) -> str:
    files = (path for pattern in patterns for path in sorted(project.folder.glob(pattern)) if path.is_file())
    if isinstance(in_package, dict):
        return json.dumps(in_package, ensure_ascii=False)
    return next((file.read_text(encoding="utf-8", errors="replace") for file in files), "")


def _setting(configuration: str, key: str, under: str = "") -> str | None:
    """A configuration may be a program, so it is not run, but searched for a key with a literal value."""
    if under:
        if not (part := re.search(rf"\b{under}{_SECTION}", configuration)):
            return None
        configuration = part[1] or part[2] or ""
    quoted, bare = r"[\"']([^\"'\n]+)[\"']", r"([^\s\"'`][^\n,#(]*?)[ \t]*(?:#.*)?$"
    found = re.search(rf"^(?:(?!//|#).)*?\b{key}[\"']?[ \t]*:[ \t]*(?:{quoted}|{bare})", configuration, re.MULTILINE)
    return (found[1] or found[2]) if found else None


def _forge(project: NodeProject) -> Toolchain:
    config = _configuration(project, project.section("config").get("forge"), "forge.config.*")
    named = (name for name, line in project.scripts.items() if re.search(r"\belectron-forge +package\s*$", line))
    line = next(map(project.script_line, named), "electron-forge package")
    name = _setting(config, "name", "packagerConfig") or project.package.get("productName")
    name = re.sub(r'[/\\?<>:*|"]', "-", str(name or project.package.get("name")))
    folder = f"{_setting(config, 'outDir') or 'out'}/{name}-${{{{ platform }}}}-${{{{ arch }}}}"
    package = BuildOutput(f"{folder}/{_setting(config, 'executableName') or name}", line)
    # Forge has no command that only bundles, and its webpack plugin leaves the bundle where `main` does not look.
    main = Path(project.main).parts
    if main[0] == ".webpack":
        return Toolchain(BuildOutput(".webpack/${{ arch }}/main/index.js", line), package)
    if main[0] == ".vite":
        return Toolchain(BuildOutput(".", line), package)
    return Toolchain(BuildOutput(".", _source_line(project)), package, packs_everything="evidence" not in config)


def _builder(project: NodeProject, source: BuildOutput) -> Toolchain:
    config = _configuration(project, project.package.get("build"), "electron-builder.*[lnst5]")
    named = (name for name, line in project.scripts.items() if re.search(r"\belectron-builder\b[^&]* --dir\b", line))
    script = next(named, None)
    line = project.script_line(script) if script else "electron-builder --dir"
    if source.line and not (script and "&&" in project.scripts[script]):
        line = f"{source.line} && {line}"
    name = str(project.package.get("name"))
    product = _setting(config, "productName") or str(project.package.get("productName") or name)
    system = {"darwin": "mac", "win32": "win"}.get(sys.platform, "linux")
    for_all = re.sub(rf"\b(?:linux|mac|win){_SECTION}", "", config)
    program = _setting(config, "executableName", system) or _setting(for_all, "executableName")
    program = re.sub(r'[/\\?<>:*|"]', "", program or (name.lower() if system == "linux" else product))
    folder = system + f"-{ARCH}" * (ARCH != "x64") + "-unpacked" * (system != "mac")
    output = _setting(config, "output", "directories") or "dist"
    output = output.replace("${version}", str(project.package.get("version"))).replace("${os}", system)
    package = BuildOutput(f"{output}/{folder}/{program}", line, "on this system; others have another path")
    takes_all = not re.search(r"\bfiles[\"']?\s*:[\s\[-]*[\"']?\w", config)
    return Toolchain(source, package, packs_everything=takes_all and "evidence" not in config)
