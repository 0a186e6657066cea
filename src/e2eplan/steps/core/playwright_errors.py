"""Reads Playwright's errors, without importing it."""

from collections.abc import Iterator
from contextlib import contextmanager

_PAGE_GONE = ("has been closed", "context was destroyed", "was detached", "navigated or closed", "execution context")
_BAD_SELECTOR = (
    "while parsing",
    "not a valid selector",
    "Invalid regular expression",
    "Unknown engine",
    "engine expects",
    "Unsupported re.",
)


def is_playwright_error(error: BaseException) -> bool:
    return type(error).__module__.startswith("playwright.")


@contextmanager
def suppress_page_gone() -> Iterator[None]:
    """For what follows input that may close the window or leave the page."""
    try:
        yield
    except Exception as error:
        if not is_page_gone(error):
            raise


def is_page_gone(error: BaseException) -> bool:
    return any(words in str(error) for words in _PAGE_GONE)


def is_bad_selector(error: BaseException) -> bool:
    return is_playwright_error(error) and any(words in str(error).partition("\n")[0] for words in _BAD_SELECTOR)


def playwright_message(error: BaseException) -> str:
    """The first line, less the name of the call that failed."""
    first = str(error).strip().partition("\n")[0]
    call, colon, rest = first.partition(": ")
    return rest if colon and "." in call and " " not in call else first
