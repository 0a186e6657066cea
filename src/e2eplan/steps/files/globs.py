"""A glob, or a folder, where a step takes the name of one file. Not finding that name proves nothing."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from e2eplan.base.errors import NotYet
from e2eplan.base.git_patterns import matching
from e2eplan.base.walking import find
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.files.disk import off_the_loop
from e2eplan.steps.files.paths import in_workspace


def _is_glob(name: str) -> bool:
    return "*" in name or "?" in name


async def demand_no_match(written: str, context: StepContext) -> None:
    """For a path at which there is nothing."""
    if _is_glob(written):
        search = partial(find, str(in_workspace(written, context)), Path(), hidden=True)
        if paths := (await off_the_loop(search, context)).paths:
            raise NotYet(f"`{written}` is taken as one name, but as a glob it matches {paths[0]}")


def demand_whole_names(sought: Iterable[Any], files: dict[str, Any]) -> None:
    """For the names that `contains` seeks in a tree."""

    for name in (name for name in sought if isinstance(name, str) and name not in files):
        if _is_glob(name) and (path := next(filter(matching([name]), files), None)):
            raise NotYet(f"`{name}` is taken as one name, but as a glob it matches {path}")
        if path := next((path for path in files if path.startswith(name.rstrip("/") + "/")), None):
            raise NotYet(f"a tree lists only files, and `{name}` is a folder that holds {path}")
