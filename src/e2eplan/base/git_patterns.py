"""Patterns for paths, written as in `.gitignore`."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.walking import alternatives


def matching(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Tells the paths that they name. That of a folder ends in `/`. As in Git, an invalid pattern matches nothing."""
    import pathspec

    valid: list[Any] = []
    for pattern in patterns:
        with suppress(ValueError, re.error):
            valid += pathspec.GitIgnoreSpec.from_lines([pattern]).patterns
    return pathspec.GitIgnoreSpec(valid).match_file


class Globs:
    """Patterns from one folder. They may lead out of it with `..`, or through a link."""

    def __init__(self, folder: Path, globs: Iterable[str]) -> None:
        self._each = []
        for written in (one for each in globs for one in alternatives(each)):
            base, rest = str(folder), written
            if fixed := re.match(r"(?:[^*?\[/]+/)+(?=.)|(?:\.\.?(?:/|$))+", written):
                base, rest = os.path.abspath(folder / fixed[0]), f"/{written[fixed.end() :] or '**'}"
            self._each.append((Path(os.path.realpath(base)).as_posix().rstrip("/") + "/", matching([rest])))

    def match(self, path: Path) -> bool:
        return self.matches(path.as_posix())

    def matches(self, path: str) -> bool:
        """For a path that is spelled with `/`."""
        return any(f"{path}/".startswith(base) and fits(path[len(base) :] or ".") for base, fits in self._each)
