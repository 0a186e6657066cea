"""Puts a mutant into what Node loads: Electron's main process, the preloads, and any other Node process."""

import json
from pathlib import Path

from e2eplan.app_code.model import World
from e2eplan.app_code.mutation import Mutation
from e2eplan.apps.base import AppHost
from e2eplan.apps.scripts import requiring, script


def _installer(mutation: Mutation | None, *worlds: World) -> str:
    if not (mutation and (targets := mutation.among(*worlds))):
        return ""
    given = {"targets": [target.model_dump() for target in targets], "marks": mutation.marks}
    return f"({script('mutate')})(require, {json.dumps(given)})"


def in_main(host: AppHost) -> str:
    """It must run early, since a package's first script is compiled before the process is held."""
    return _installer(host.mutation, "main", "preload")


def from_main(host: AppHost) -> list[str]:
    """Statements for a main process that is held, which pass the mutant on to the preloads and to its children."""
    statements = []
    if installer := _installer(host.mutation, "preload", "page"):  # a page that has Node can `require` its scripts
        preload = host.sandbox.private / "mutant-preload.js"
        preload.write_text(f"if (!process.sandboxed) {installer}", encoding="utf-8")
        statements.append(f"({script('add-preload')})(require, {json.dumps(str(preload))})")
    if hook := _hook(host.mutation, host.sandbox.private):
        statements.append(f"({script('hook-children')})(require, {json.dumps(str(hook))})")
    return statements


def in_children(mutation: Mutation | None, private: Path, env: dict[str, str]) -> dict[str, str]:
    """The environment with which any Node process loads the mutant."""
    hook = _hook(mutation, private)
    return env | requiring(hook, env) if hook else env


def _hook(mutation: Mutation | None, private: Path) -> Path | None:
    if not (installer := _installer(mutation, "node")):
        return None
    if not (path := private / "mutant-node.cjs").exists():
        statements = f"{installer}; ({script('hook-children')})(require, __filename)"
        path.write_text(f"if (process.type !== 'renderer') {{{statements}}}", encoding="utf-8")
    return path
