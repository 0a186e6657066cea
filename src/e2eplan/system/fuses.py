"""A copy of a packaged Electron app in which the fuse that allows Node's inspector is on."""

import mmap
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

from e2eplan.base.errors import Blocked
from e2eplan.system.binaries import find_executable, package_of

_SENTINEL = b"dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX"  # then a version, a count, and "0" or "1" for each fuse
_INSPECT_FUSE = len(_SENTINEL) + 2 + 3
_FRAMEWORK = "Contents/Frameworks/Electron Framework.framework/Electron Framework"


def _inspect_fuses(binary: Path) -> dict[int, bool]:
    """Where each is, and whether it is on. A universal binary has one for each processor."""
    fuses, start = {}, 0
    if binary.stat().st_size:
        with binary.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image:
            while (found := image.find(_SENTINEL, start)) >= 0:
                start = found + _INSPECT_FUSE
                fuses[start] = image[start : start + 1] == b"1"
    return fuses


def _copy_package(package: Path, copy: Path) -> None:
    shutil.copytree(package, copy, symlinks=True)
    for link in [path for path in copy.rglob("*") if path.is_symlink()]:
        target = Path(os.path.realpath(package / link.relative_to(copy)))
        if not target.is_relative_to(package):  # a relative link would no longer find it
            link.unlink()
            link.symlink_to(target)


def electron_binary(program: Path) -> Path:
    """The file that holds Electron itself."""
    package = package_of(program := program.resolve())
    return program if package == program.parent else (package / _FRAMEWORK).resolve()


def with_inspect_fuse_on(app: Path, place: Path) -> Path:
    """The app itself if its fuse is on already, and else its copy in `place`. Raises Blocked or OSError."""
    program = find_executable(app).resolve()
    package, binary = package_of(program), electron_binary(program)
    if not (fuses := _inspect_fuses(binary)):
        raise Blocked(
            f"`inspect: copy` finds no Electron fuses in {binary}; "
            "name the app's own binary, not a script, an AppImage or an installer"
        )
    if all(fuses.values()):
        return app
    if place.is_relative_to(package) or not binary.is_relative_to(package):
        raise Blocked(f"`inspect: copy` needs the package in a folder of its own, which {package} is not")
    _copy_package(package, copy := place / package.name)
    changed = copy / binary.relative_to(package)
    changed.chmod(changed.stat().st_mode | stat.S_IWUSR)
    with changed.open("r+b") as file:
        for offset in fuses:
            file.seek(offset)
            file.write(b"1")
    if sys.platform == "darwin":  # which refuses to run a binary that no longer fits its signature
        # With no entitlements: it needs none outside the hardened runtime, and is killed for one that needs a profile.
        command = ["codesign", "--force", "--deep", "--sign", "-", str(copy)]
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise Blocked(f"`inspect: copy` could not sign its copy of the app: {done.stderr.strip()}")
    return copy / program.relative_to(package)
