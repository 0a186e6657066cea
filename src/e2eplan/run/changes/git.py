"""What Git says of a project: its commits, and what differs from them."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from e2eplan.base.errors import UsageError
from e2eplan.base.git_patterns import Globs
from e2eplan.base.source import path_within, relative_path
from e2eplan.evidence.folders import MARK
from e2eplan.plan.discovery import real
from e2eplan.plan.project import Project


def _output(root: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("--changed needs git") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"--changed: {said or 'no common ancestor'} (a CI checkout may need its whole history)")
    return done.stdout


def git(root: Path, *arguments: str) -> list[str]:
    return list(filter(None, re.split("\0" if "-z" in arguments else "[\0\n]", os.fsdecode(_output(root, *arguments)))))


def _top(root: Path) -> Path:
    return real(root / "".join(git(root, "rev-parse", "--show-cdup")))


def merge_base(root: Path, ref: str) -> str:
    return git(root, "merge-base", "--end-of-options", ref, "HEAD")[0]


def files_at(root: Path, commit: str) -> set[Path]:
    top = _top(root)
    return {top / name for name in git(top, "ls-tree", "-r", "--name-only", "-z", commit)}


def text_at(commit: str, path: Path, root: Path) -> str | None:
    """None if the commit lacks the file."""
    name = f"{commit}:./{relative_path(path, root)}"
    with suppress(UsageError):
        return _output(root, "cat-file", "blob", name).decode("utf-8-sig", "replace")
    return None


def changed_files(root: Path, ref: str) -> list[Path]:
    """All that differs from where this branch left `ref`: committed, edited, deleted or new."""
    top, base = _top(root), merge_base(root, ref)
    names = git(top, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", base)
    names += git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return sorted({top / name for name in names})


def changed_sources(root: Path, ref: str) -> list[Path]:
    """The changed files, apart from evidence."""
    holds_evidence = cache(lambda folder: folder == root / "evidence" or (folder / MARK).is_file())
    return [path for path in changed_files(root, ref) if not any(map(holds_evidence, path.parents))]


def uncommitted(project: Project) -> tuple[str | None, list[str]]:
    """The commit that is checked out, and the files that differ from it, apart from those that no case needs."""
    root = real(project.root)
    try:
        (commit,), changed = git(root, "rev-parse", "HEAD"), changed_sources(root, "HEAD")
    except UsageError:
        return None, []
    ignored = Globs(root, project.config.ignore)
    return commit, [path_within(path, root) for path in changed if not ignored.match(path)]


def changed_lines(root: Path, ref: str, files: Sequence[str]) -> dict[str, Sequence[float]]:
    """In those of `files` that differ, as they are now. Where lines were only deleted, it is a number and a half."""
    changed, base = set(changed_files(root, ref)), merge_base(root, ref)
    found: dict[str, Sequence[float]] = {}
    for file in (file for file in files if real(root / file) in changed):
        path = real(root / file)
        diff = git(
            root, "diff", "--unified=0", "--no-color", "--no-ext-diff", "--text", base, "--", f":(literal){path}"
        )
        hunks = filter(None, (re.match(r"@@ \S+ \+(\d+)(?:,(\d+))? @@", line) for line in diff))
        spans = [(int(hunk[1]), int(hunk[2] or 1)) for hunk in hunks]
        lines = [line for start, count in spans for line in list[float](range(start, start + count)) or [start + 0.5]]
        found[file] = lines if diff else range(1, path.read_bytes().count(b"\n") + 2)  # a new file has no diff
    return found
