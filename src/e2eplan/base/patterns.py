"""Regular expressions from plans, with a limit on the time that they may take."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import WrapValidator

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.source import Template
from e2eplan.base.spec import Text


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    import regex

    try:
        if any(int(count) > 10_000 for count in regex.findall(r"\{(\d+)", pattern)):
            raise OverflowError("a repeat count is above 10,000")
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"bad pattern `{pattern[:80]}`: {error}") from None


def search(pattern: str, text: str) -> bool:
    try:
        return compile_pattern(pattern).search(text, timeout=limits.PATTERN_SECONDS) is not None
    except TimeoutError:
        raise Failure(f"the pattern `{pattern}` took more than {limits.PATTERN_SECONDS:g}s; simplify it") from None


def checked_by(parse: Any) -> WrapValidator:
    """Validates text with `parse`, once no template is left in it."""

    def validate(value: Any, handler: Any) -> Any:
        text = handler(value)
        if not isinstance(value, Template):
            parse(text)
        return text

    return WrapValidator(validate)


Pattern = Annotated[Text, checked_by(compile_pattern)]
