"""The text of a new `e2e.yaml`."""

import json
import re

import pathspec

from e2eplan.base.source import relative_path
from e2eplan.scaffold.node_project import NodeProject
from e2eplan.scaffold.toolchains import Made, Toolchain

_HEAD = """\
# yaml-language-server: $schema={schema}
plans: plans/
strict: true  # a warning is a failure

apps:
"""
_NOT_SOURCE = ("/.*/", "/out/", "/dist*/", "/release/", "/coverage/", "/plans/", "/e2e.yaml", "*.log", "*.tsbuildinfo")


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\.|-*[A-Za-z][\w./*:-]*(?<!:)", text) else json.dumps(text, ensure_ascii=False)


def _list(texts: list[str]) -> str:
    return f"[{', '.join(map(_scalar, texts))}]"


def _inputs(project: NodeProject) -> list[str]:
    """All that may be source. One too many costs a build; one too few would let a stale bundle pass."""
    ignoring = project.folder / ".gitignore"
    lines = ignoring.read_text(encoding="utf-8", errors="replace").splitlines() if ignoring.is_file() else []
    ignored, usual = (pathspec.GitIgnoreSpec.from_lines(written) for written in (lines, _NOT_SOURCE))
    folders = (f"{path.name}/" for path in sorted(project.folder.iterdir()) if path.is_dir())
    made = [f"/{name}" for name in folders if ignored.match_file(name) and not usual.match_file(name)]
    outside = [path for path in (*project.linked_packages(), project.lock) if path]
    others = [relative_path(path, project.folder) for path in outside if not path.is_relative_to(project.folder)]
    return ["**", *(f"!{name}" for name in (*_NOT_SOURCE, *made) if name != "/node_modules/"), *others]


def config_text(project: NodeProject, toolchain: Toolchain, schema: str) -> str:
    lines: list[str] = []

    def add(name: str, kind: str, made: Made, *more: str) -> None:
        remark = f"  # {made.remark}" if made.remark else ""
        lines.extend([f"  {name}", f"    {kind}: {_scalar(made.path)}{remark}", *more])
        if made.line:
            is_shared = bool(toolchain.package and toolchain.source.line)
            inputs = (
                "*inputs" if is_shared and kind == "executable" else "&inputs " * is_shared + _list(_inputs(project))
            )
            lines.extend(
                ["    build:", f"      command: {_list(project.command(made.line))}", f"      inputs: {inputs}"]
            )

    add("app:", "electron", toolchain.source)
    if toolchain.package:
        hooked = "    inspect: copy  # if its inspect fuse is off, a copy is run with that fuse on"
        add("packaged:  # e2e run --app packaged", "executable", toolchain.package, hooked)
    return _HEAD.format(schema=schema) + "\n".join(lines) + "\n"
