"""Copies a file or a folder within a time limit, and never through a link that leaves the sandbox."""

import os
import shutil
from pathlib import Path

from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline, chunks_of, walk
from e2eplan.steps.paths import demand_contained


def copy_file(source: Path, copy: Path, deadline: Deadline) -> None:
    for path in (source, copy):
        if path.exists() and not path.is_file():
            raise Failure(f"{path} is no ordinary file, so {source.name} is not copied")
    if copy.exists() and copy.samefile(source):
        raise Failure(f"{source} and its copy are the same file")
    with copy.open("wb") as file:
        file.writelines(chunks_of(source, deadline))
    shutil.copymode(source, copy)


def copy_folder(source: Path, copy: Path, sandbox: Path, deadline: Deadline) -> None:
    """Links are copied as links."""
    originals = list(walk(source, deadline))  # first, as the copy may lie inside its source
    copy.mkdir(exist_ok=True)
    folders = [(source, copy)]
    for original in originals:
        deadline.check(original)
        target = copy / original.relative_to(source)
        if original.is_symlink():
            target.symlink_to(os.readlink(original), original.is_dir())
            continue
        if target.is_symlink():
            demand_contained(target, sandbox)
        if original.is_dir():
            target.mkdir(exist_ok=True)
            folders.append((original, target))
        else:
            copy_file(original, target, deadline)
            shutil.copystat(original, target)
    for original, target in reversed(folders):
        shutil.copystat(original, target)
