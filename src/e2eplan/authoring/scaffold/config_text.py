"""The text of a new `e2e.yaml`."""

import posixpath
from typing import Any

from e2eplan.authoring.scaffold.node_project import NodeProject
from e2eplan.authoring.scaffold.toolchains import BuildOutput, Toolchain
from e2eplan.base.yaml_writing import OneLine, dump_yaml, one_line

_HEAD = """\
# yaml-language-server: $schema={schema}
plans: plans/
strict: true  # a warning is a failure

apps:
"""


def config_text(project: NodeProject, toolchain: Toolchain, schema: str, place: str, servers: dict[str, Any]) -> str:
    """`place` is the app's folder, from that of the file."""
    lines: list[str] = []

    def add(name: str, kind: str, made: BuildOutput, *more: str) -> None:
        remark = f"  # {made.remark}" if made.remark else ""
        path = one_line(posixpath.normpath(posixpath.join(place, made.path)))
        lines.extend([f"  {name}", f"    {kind}: {path}{remark}", *more])
        lines.append("    animations: fast  # no step waits for a transition")
        if made.line:
            lines.extend(["    build:", f"      command: {one_line(project.command(made.line))}"])

    add("app:", "electron", toolchain.source)
    if toolchain.package:
        hooked = "    inspect: copy  # if its inspect fuse is off, a copy is run with that fuse on"
        add("packaged:  # e2e run --app packaged", "executable", toolchain.package, hooked)
    if servers:
        lines.append(
            "\n# From Playwright's `webServer`. Each starts once for a run; delete one that the app does not need."
        )
        listed = {name: server | {"command": OneLine(server["command"])} for name, server in servers.items()}
        lines.append(dump_yaml({"servers": listed}).rstrip())
    return _HEAD.format(schema=schema) + "\n".join(lines) + "\n"
