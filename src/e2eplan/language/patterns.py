"""Regular expressions from plans, with a limit on the time that they may take."""

import re
from functools import lru_cache
from typing import Annotated, Any

from pydantic import WrapValidator

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.source import Template
from e2eplan.base.spec import Text

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\]){0,500}\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)
_GROUP_NAME = re.compile(r"(?<!\\)\(\?P?<([^\W\d]\w*)>")


def _unrolled(pattern: str) -> int:
    """The engine writes out the least count of each repeat when it compiles, where no time limit reaches."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern[: limits.PATTERN_REPEATS + 1]):
        if token[0] == "(":
            groups.append(last := 0)
        elif token[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif token[1] or token[0] == "+":
            times = int(token[1][:12]) if token[1] else 2
            groups[-1], last = groups[-1] + last * max(times - 1, 0), last * max(times, 1)
        elif not token[0].isspace():  # under (?x), a count may stand apart from what it repeats
            groups[-1] += (last := 1)
        if groups[-1] > limits.PATTERN_REPEATS:
            break
    return max(sum(groups), len(pattern))


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    import regex

    try:
        if _unrolled(pattern) > limits.PATTERN_REPEATS:
            raise OverflowError(f"it is longer than {limits.PATTERN_REPEATS:,} with its repeats written out")
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"bad pattern `{pattern[:80]}`: {error}") from None


def search(pattern: str, text: str) -> bool:
    return first_match(pattern, text) is not None


def is_text_or_pattern_in(wanted: str, text: str) -> bool:
    """People paste a message, whose brackets are then no pattern's."""
    try:
        return wanted in text or search(wanted, text)
    except ValueError:
        return False


def group_names(pattern: Any) -> list[str]:
    """Those of a pattern as it is written, which may hold an expression."""
    return _GROUP_NAME.findall(pattern) if isinstance(pattern, str) else []


def groups_in(pattern: str, text: str) -> dict[str, str | None]:
    return dict(found.groupdict()) if (found := _found(pattern, text)) else {}


def first_match(pattern: str, text: str) -> str | None:
    return str(found[0]) if (found := _found(pattern, text)) else None


def _found(pattern: str, text: str) -> Any:
    try:
        return compile_pattern(pattern).search(text, timeout=limits.PATTERN_SECONDS)
    except TimeoutError:
        raise Failure(f"the pattern `{pattern}` took more than {limits.PATTERN_SECONDS:g}s; simplify it") from None


def without_slashes(pattern: str) -> str | None:
    """What a pattern means if it is written as in JavaScript."""
    if (literal := re.fullmatch(r"/(.+)/([gimsu]*)", pattern)) is None:
        return None
    bare = f"(?i){literal[1]}" if "i" in literal[2] else literal[1]
    try:
        compile_pattern(bare)
    except ValueError:
        return None
    return bare


def checked_by(parse: Any) -> WrapValidator:
    """Validates text with `parse`, once no template is left in it."""

    def validate(value: Any, handler: Any) -> Any:
        text = handler(value)
        if not isinstance(value, Template):
            parse(text)
        return text

    return WrapValidator(validate)


Pattern = Annotated[Text, checked_by(compile_pattern)]
