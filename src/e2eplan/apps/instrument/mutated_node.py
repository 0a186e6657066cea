"""Puts a mutant into what Node loads: Electron's main process, the preloads, and any other Node process."""

import json
from pathlib import Path
from typing import Any

from e2eplan.app_code.model import World
from e2eplan.app_code.mutation import Mutation
from e2eplan.apps.core import scripts

_INSTALL = f"{scripts.module('apps/instrument/node_process/mutate')}.install"


def _among(mutation: Mutation | None, *worlds: World) -> dict[str, Any] | None:
    if not (mutation and (targets := mutation.among(*worlds))):
        return None
    return {"targets": [target.model_dump() for target in targets], "marks": mutation.marks}


def in_main(mutation: Mutation | None) -> str:
    """It must run early, since a package's first script is compiled before the process is held."""
    return f"{_INSTALL}({json.dumps(its)})" if (its := _among(mutation, "main")) else ""


def from_main(mutation: Mutation, private: Path) -> dict[str, Any]:
    """The settings of `mutants.cjs`."""
    in_pages = None
    if its := _among(mutation, "preload", "page"):  # a page that has Node can `require` its scripts
        preload = scripts.hook(private / "mutant-preload.cjs", f"if (!process.sandboxed) {_INSTALL}", its)
        in_pages = {"hook": str(preload), "mutation": its}
    hook = _hook(mutation, private)
    return {"inPages": in_pages, "inChildren": hook and str(hook), "intercepts": bool(mutation.among("page", "worker"))}


def in_children(mutation: Mutation | None, private: Path, env: dict[str, str]) -> dict[str, str]:
    """The environment with which any Node process loads the mutant."""
    hook = _hook(mutation, private)
    return env | scripts.requiring(hook, env) if hook else env


def _hook(mutation: Mutation | None, private: Path) -> Path | None:
    if not (its := _among(mutation, "node")):
        return None
    if not (path := private / "mutant-node.cjs").exists():
        children = scripts.module("apps/instrument/node_process/children")
        statements = f"{_INSTALL}({json.dumps(its)}); {children}.hookChildren(__filename)"
        path.write_text(f"if (process.type !== 'renderer') {{{statements}}}", encoding="utf-8")
    return path
