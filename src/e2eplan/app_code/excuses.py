"""The comment `// e2e: ignore[mutant] REASON`, which says why no claim need notice that a function does nothing."""

import re
from collections.abc import Iterator

from e2eplan.app_code.model import Function
from e2eplan.base.errors import Problem
from e2eplan.base.source import Position, SourceFile

_EXCUSE = re.compile(r"(?://|/\*+|^\s*\*)\s*(e2e:\s*ignore\[mutant\])(.*?)(?:\*/|$)", re.IGNORECASE)
_NO_CODE = re.compile(r"\s*(//|/\*(?!.*\*/\s*\S)|\*(\s|/|$)|@|$)")  # a comment, a decorator or a blank line


def excuses_in(source: SourceFile, functions: list[Function]) -> Iterator[tuple[Function, str] | Problem]:
    """Each is for the first function that begins on its own line, or else on the next line of code."""
    first = {it.line: it for it in sorted(functions, key=lambda it: it.column, reverse=True)}
    for number, line in enumerate(source.lines, 1):
        if not (found := _EXCUSE.search(line)):
            continue
        at, reason = Position(source, number, found.start(1) + 1, len(found[1])), found[2].strip()
        later = range(number, len(source.lines) + 1)
        meant = next((it for it in later if it in first or not _NO_CODE.match(source.lines[it - 1])), 0)
        if not re.search(r"\w", reason):
            yield Problem(at, "invalid", "this excuse gives no reason; add why no user could notice")
        elif meant not in first:
            yield Problem(at, "invalid", "this excuse is for no function; put it just above the line where one begins")
        else:
            yield first[meant], reason
