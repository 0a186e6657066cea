"""A packaged app: Electron's own files with the app in `resources/app`, as every packager lays them out."""

import mmap
import os
import shutil
from pathlib import Path

from harness import case_text

FUSES = b"dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX"  # then a version, a count, and "0" or "1" for each fuse
INSPECT_FUSE = 3


def test_a_packaged_app_is_driven_with_its_inspect_fuse_on_or_off(project):
    runtime, package = Path(os.environ["E2E_ELECTRON"]).resolve(), project.root / "package"
    shutil.copytree(project.root / "app", package / "resources/app")
    for part in runtime.parent.iterdir():
        if part.name != "resources" and part != runtime:
            (package / part.name).symlink_to(part)
    binary = Path(shutil.copy(runtime, package / "cases"))
    cases = case_text("ui", "{click: add}, {restart: quit}, {click: add}", "{text: count, equals: 1}")
    cases += case_text("main", "", "{state: electron.app.isPackaged, process: main, equals: true}")
    plan = "app: {executable: ../package/cases}\nsession: shared\ncases:\n" + cases
    try:
        assert project.run_plan(plan).verdicts == {"ui": "passed", "main": "passed"}
        with binary.open("r+b") as file, mmap.mmap(file.fileno(), 0) as image:
            image[image.find(FUSES) + len(FUSES) + 2 + INSPECT_FUSE] = ord("0")
        result = project.run_plan(plan)
        assert result.verdicts == {"ui": "passed", "main": "blocked"}
        assert "fuse is off" in result.case("main")["reason"]
    finally:
        binary.unlink()
