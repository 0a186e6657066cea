"""A run's folder: making it, pointing `latest` at it and pruning old ones. Only what a run wrote is removed."""

import hashlib
import itertools
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from e2eplan.base.errors import UsageError
from e2eplan.base.links import is_link, point_at_sibling
from e2eplan.evidence.written import remove_run

MARK = ".e2e-evidence"  # holds the id of the process that writes the folder
_RESERVED = ".goldens"
# A run with any other name was renamed by the user, to keep it.
_RUN_NAME = re.compile(r"[0-9]{8}-[0-9]{6}(?:-[2-9]|-[1-9][0-9])?")


def _mark(folder: Path) -> None:
    (folder / MARK).write_text(str(os.getpid()))


def _in_use(folder: Path) -> bool:
    with suppress(OSError, ValueError, psutil.Error):
        writer = psutil.Process(int((folder / MARK).read_text()))
        # Ids are reused, but not by a process that started before the mark was made.
        started_before = writer.create_time() <= (folder / MARK).stat().st_mtime + 2
        return writer.pid != os.getpid() and started_before and writer.status() != psutil.STATUS_ZOMBIE
    return False


def reserve_file(case_folder: Path, file: Path, content: bytes, owner: str) -> str | None:
    """Returns another owner that has reserved other content. The workers of a run share only its folder."""
    if (run := next(filter(_is_ours, case_folder.parents), None)) is None:
        return None
    (folder := run / _RESERVED).mkdir(exist_ok=True)
    entry = folder / hashlib.sha256(os.fsencode(os.path.realpath(file))).hexdigest()
    ours = hashlib.sha256(content).hexdigest()
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
        draft.write(f"{ours} {owner}".encode())
    try:
        os.link(draft.name, entry)  # whole, and only if it is the first
    except FileExistsError:
        theirs, _, first = entry.read_text(encoding="utf-8").partition(" ")
        if first != owner:
            return None if theirs == ours else first
        os.replace(draft.name, entry)
    return None


def release_folder(folder: Path) -> None:
    shutil.rmtree(folder / _RESERVED, ignore_errors=True)
    with suppress(OSError):
        (folder / MARK).write_text("")


def _is_ours(folder: Path) -> bool:
    return (folder / MARK).is_file()


def claim_folder(folder: Path) -> Path:
    """Makes `folder` an evidence folder with no run in it. It must be new, empty, or earlier evidence."""
    folder = Path(os.path.abspath(folder))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            if not _is_ours(folder):
                raise UsageError(f"{folder} holds files that e2e did not write; name a new or empty folder")
            if _in_use(folder):
                raise UsageError(f"another run is writing to {folder}")
            remove_run(folder)
        _mark(folder)
    except OSError as error:
        raise UsageError(f"cannot write evidence to {folder}: {error.strerror}") from None
    return folder


def new_run_folder(parent: Path, keep: int) -> Path:
    """A new folder, named by the time, to which `latest` points. The newest `keep` runs stay."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    try:
        parent.mkdir(parents=True, exist_ok=True)
        if not any(parent.iterdir()):
            (parent / ".gitignore").write_text("*\n")
        for number in itertools.count(1):
            with suppress(FileExistsError):
                (folder := parent / (stamp if number == 1 else f"{stamp}-{number}")).mkdir()
                break
        _mark(folder)
    except OSError as error:
        raise UsageError(f"cannot write evidence to {parent}: {error.strerror}") from None
    _point_latest(parent, folder)
    timed = [run for run in parent.iterdir() if _RUN_NAME.fullmatch(run.name) and not is_link(run) and _is_ours(run)]
    for old in sorted(timed, key=lambda run: (run.name[:15], len(run.name), run.name))[:-keep]:
        if old != folder and not _in_use(old):
            with suppress(OSError):
                remove_run(old)
                (old / MARK).unlink()  # what is left is the user's
                old.rmdir()
    return folder


def _point_latest(parent: Path, folder: Path) -> None:
    if is_link(link := parent / "latest") or not link.exists():
        with suppress(OSError):  # some file systems have no links; `latest_run` does without
            point_at_sibling(link, folder)


def latest_run(root: Path) -> Path:
    """The newest evidence of the project at `root`."""
    link = root / "evidence" / "latest"
    runs = [] if link.is_dir() else [path.parent for path in link.parent.glob("*/run.json")]
    return max(runs, key=lambda run: run.name, default=link)
