"""Puts a mutant into what Node loads: Electron's main process, the preloads, and any other Node process."""

import json
from pathlib import Path

from e2eplan.app_code.model import World
from e2eplan.app_code.mutation import Mutation
from e2eplan.apps.base import AppHost
from e2eplan.apps.scripts import script


def _installer(mutation: Mutation | None, *worlds: World) -> str:
    if not (mutation and (targets := mutation.among(*worlds))):
        return ""
    given = {"targets": [target.model_dump() for target in targets], "marks": mutation.marks}
    return f"({script('mutate')})(require, {json.dumps(given)})"


def in_main(host: AppHost) -> str:
    """It must run early, since a package's first script is compiled before the process is held."""
    return _installer(host.mutation, "main", "preload")


def in_preloads(host: AppHost) -> list[str]:
    """Statements for a main process that is held. A page that has Node can `require` its scripts too."""
    if not (installer := _installer(host.mutation, "preload", "page")):
        return []
    preload = host.sandbox.private / "mutant-preload.js"
    preload.write_text(f"if (!process.sandboxed) {installer}", encoding="utf-8")
    return [f"({script('add-preload')})(require, {json.dumps(str(preload))})"]


def in_children(mutation: Mutation | None, private: Path, env: dict[str, str]) -> dict[str, str]:
    """The environment with which any Node process loads the mutant."""
    if not (installer := _installer(mutation, "node")):
        return env
    if not (first := private / "mutant-node.cjs").exists():
        first.write_text(installer, encoding="utf-8")
    return env | {
        "NODE_OPTIONS": f"--require {json.dumps(str(first), ensure_ascii=False)} {env.get('NODE_OPTIONS', '')}"
    }
