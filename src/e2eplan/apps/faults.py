"""A copy of an app with a patch applied, for `e2e prove --faults`."""

import os
import shutil
import subprocess
from pathlib import Path

from e2eplan.apps.spec import AppSpec
from e2eplan.base.errors import Blocked


def _source_folder(spec: AppSpec) -> Path:
    source = spec.argument if spec.has_source else None
    if not isinstance(source, Path) or not source.exists():
        raise Blocked("a fault is applied to a copy of an `electron` or `web` folder, and this app has none")
    if source.is_dir():
        return source
    return next((folder for folder in source.parents if (folder / "package.json").is_file()), source.parent)


def with_fault(spec: AppSpec, patch: Path, place: Path) -> AppSpec:
    """The same app, run from a patched copy in `place`. What lies around the app is linked, so `../` still works."""
    source = _source_folder(spec)
    copy = place / source.name
    shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns("node_modules", ".git", "evidence"))
    links = {place / near.name: near for near in source.parent.iterdir() if near != source and near.name != ".git"}
    for folder, link_in in ((source, copy), *((above, place) for above in source.parents)):
        if (folder / "node_modules").is_dir():
            links.setdefault(link_in / "node_modules", folder / "node_modules")
    for link, target in links.items():
        link.symlink_to(target)
    if not shutil.which("git"):
        raise Blocked("a fault is applied with git; install it")
    env = {"PATH": os.environ.get("PATH", ""), "GIT_CEILING_DIRECTORIES": str(place), "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(["git", "apply", str(patch)], cwd=copy, env=env, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()[0].removeprefix("error: ")
        raise Blocked(f"{patch.name} does not apply to {source}: {said}")
    return spec.model_copy(update={spec.kind: copy / spec.argument.relative_to(source)})
