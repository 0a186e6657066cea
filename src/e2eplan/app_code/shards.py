"""Joins the code coverage of shards."""

from collections.abc import Sequence
from pathlib import Path

from e2eplan.app_code.model import Code, read_code
from e2eplan.base.errors import UsageError


def code_of_shards(folders: Sequence[Path]) -> Code | None:
    """None if none has any. Raises UsageError if they are not of the same code."""
    shards = {folder: code for folder in folders if (code := read_code(folder))}
    if not shards:
        return None
    first, joined = next(iter(shards)), Code()
    if lacking := next((folder for folder in folders if folder not in shards), None):
        raise UsageError(f"{first} ran with --code-coverage, and {lacking} without it")
    for folder, code in shards.items():
        if file := next((file for file, its in code.files.items() if joined.files.get(file, its) != its), None):
            raise UsageError(f"{folder} ran another text of {file} than the shards before it")
        joined.add(code)
    commits = {code.commit for code in shards.values()}
    joined.commit = commits.pop() if len(commits) == 1 else None
    joined.uncommitted = sorted({file for code in shards.values() for file in code.uncommitted})
    return joined
