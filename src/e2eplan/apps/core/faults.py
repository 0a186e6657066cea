"""A copy of an app with a patch applied, for `e2e prove --faults`."""

import os
import shutil
import subprocess
from pathlib import Path

from e2eplan.apps.core.spec import AppSpec
from e2eplan.base import limits
from e2eplan.base.errors import Blocked
from e2eplan.base.links import stand_in_for
from e2eplan.base.walking import Deadline, digest_of, walk


def _source_folder(spec: AppSpec) -> Path:
    source = spec.argument if spec.has_source else None
    if not isinstance(source, Path) or not source.exists():
        raise Blocked("a fault is applied to a copy of an `electron` or `web` folder, and this app has none")
    if source.is_dir():
        return source
    return next((folder for folder in source.parents if (folder / "package.json").is_file()), source.parent)


class FaultyCopy:
    """A patched copy of a folder, in `place`. What lies around the folder is linked, so `../` still works."""

    def __init__(self, source: Path, patch: Path, place: Path) -> None:
        self.folder = copy = place / source.name
        self._patch = patch
        shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns("node_modules", ".git", "evidence"))
        links = {place / near.name: near for near in source.parent.iterdir() if near != source and near.name != ".git"}
        for folder, link_in in ((source, copy), *((above, place) for above in source.parents)):
            if (folder / "node_modules").is_dir():
                links.setdefault(link_in / "node_modules", folder / "node_modules")
        for link, target in links.items():
            stand_in_for(target, link)
        if not shutil.which("git"):
            raise Blocked("a fault is applied with git; install it")
        if (done := self._apply()).returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()[0].removeprefix("error: ")
            raise Blocked(f"{patch.name} does not apply to {source}: {said}")

    def _apply(self, *options: str) -> subprocess.CompletedProcess[bytes]:
        env = {"PATH": os.environ.get("PATH", ""), "GIT_CONFIG_NOSYSTEM": "1"}
        env["GIT_CEILING_DIRECTORIES"] = str(self.folder.parent)
        command = ["git", "apply", *options, str(self._patch)]
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, check=False)

    def contents(self) -> dict[Path, str]:
        own = walk(self.folder, Deadline(limits.WALK_SECONDS), lambda folder: folder.name != "node_modules")
        return {path: digest_of(path) for path in own if path.is_file()}

    def is_undone(self) -> bool:
        return self._apply("--reverse", "--check").returncode != 0


def with_fault(spec: AppSpec, patch: Path, place: Path) -> AppSpec:
    """The same app, run from a patched copy in `place`."""
    source = _source_folder(spec)
    return spec.at_place(FaultyCopy(source, patch, place).folder / spec.argument.relative_to(source))
