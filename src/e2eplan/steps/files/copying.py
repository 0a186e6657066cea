"""Copies a file or a folder within a time limit."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline, chunks_of, walk


def copy_file(source: Path, copy: Path, deadline: Deadline) -> None:
    for path in (source, copy):
        if path.exists() and not path.is_file():
            raise Failure(f"{path} is no ordinary file, so {source.name} is not copied")
    if copy.exists() and copy.samefile(source):
        raise Failure(f"{source} and its copy are the same file")
    with copy.open("wb") as file:
        file.writelines(chunks_of(source, deadline))
    shutil.copymode(source, copy)


def copy_folder(source: Path, copy: Path, demand_changeable: Callable[[Path], None], deadline: Deadline) -> None:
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
        if os.path.lexists(target):
            demand_changeable(target)
        if original.is_dir():
            target.mkdir(exist_ok=True)
            folders.append((original, target))
        else:
            copy_file(original, target, deadline)
            shutil.copystat(original, target)
    for original, target in reversed(folders):
        shutil.copystat(original, target)
