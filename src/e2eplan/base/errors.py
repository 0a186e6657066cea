"""What can go wrong, sorted by what the runner does about it, and the phrases that its messages share."""

import difflib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, NamedTuple

from e2eplan.base.source import Position


class Problem(NamedTuple):
    """A mistake in a file, found before anything starts."""

    at: Position
    rule: str
    message: str


class PlanError(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(f"{problem.at}: {problem.message}" for problem in problems))
        self.problems = problems


class UsageError(Exception):
    """A bad flag or selection: exit status 2."""


class Blocked(Exception):
    """The case cannot be judged. The message says what is missing, and the cure."""

    app: str | None = None  # which of a plan's `apps` it is about


class Skipped(Blocked):
    """The case has found that it does not apply. The message is the reason."""


class Failure(Exception):
    """The case fails. `details` are lines printed under the message."""

    app: str | None = None  # which of a plan's `apps` it is about
    at_launch = False  # the app failed before any step had used it
    in_expression = False  # an expression had no value, so nothing was compared
    groups: tuple[str, ...] = ()  # the titles of those that hold the step, outermost first
    is_crash = False  # a program died, threw or froze, which `known` excuses only by name

    def __init__(self, message: str, details: Sequence[str] = (), at: Position | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.details = list(details)
        self.at = at
        self.compared: tuple[Any, Any] | None = None  # expected, actual
        self.matcher: str | None = None  # the one that compared them
        self.cause: tuple[str, float] | None = None  # the fixture that raised it, and when
        self.images: dict[str, bytes] = {}
        self.explain: Callable[[], Awaitable[list[str]]] | None = None  # more details, too slow to get on each try

    def __str__(self) -> str:
        return "\n".join([self.message, *self.details])


class Crash(Failure):
    is_crash = True


class NotYet(Failure):
    """A failure that may pass on a later try, such as an element that has not appeared."""


class Unreadable(NotYet):
    """The page was navigating or closing, which says nothing about the probe."""


class WindowClosed(NotYet):
    """The window that a step names was there, and is no more."""


class Ambiguous(NotYet):
    """Several things match where a step needs one."""


def about_app(name: str | None, message: str) -> str:
    return f"app `{name}`: {message}" if name else message


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def first_few(names: Sequence[str], most: int, total: int | None = None) -> str:
    """Such as `a, b and 3 more`. `total` is for a list that has been cut short already."""
    rest = (total or len(names)) - len(names[:most])
    return ", ".join(names[:most]) + f" and {rest} more" * (rest > 0)


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower = {str(candidate).lower(): candidate for candidate in known}
    found = difflib.get_close_matches(str(name).lower()[:200], by_lower, n=1, cutoff=cutoff)
    return by_lower[found[0]] if found else None


def unknown(kind: str, name: str, known: Iterable[str], listed: int = 12) -> str:
    """Says that `name` is no known `kind`, with the nearest name or else the choices."""
    choices = list(known)
    if close := nearest(name, choices):
        return f"unknown {kind} `{name}`; did you mean `{close}`?"
    if not choices:
        return f"unknown {kind} `{name}`; there are none"
    return f"unknown {kind} `{name}`; known: {first_few(choices, listed)}"
