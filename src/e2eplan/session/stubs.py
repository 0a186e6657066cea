"""Which of a session's scripted replies are due, and which of those were never used."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import NotYet, counted
from e2eplan.base.source import plain_data
from e2eplan.base.spec import as_list
from e2eplan.fixtures.base import Stub
from e2eplan.fixtures.http.patterns import METHODS
from e2eplan.plan.walk import values_under

FixtureRead = tuple[str, tuple[str, ...]]  # the fixture, and the texts that were sought if it was only for absence


class DueStubs:
    """A plan's routes and channels serve many cases, so none is due. Its turns are, by the end of the session."""

    def __init__(self) -> None:
        self.read_by_claims: set[FixtureRead] = set()  # such claims say what must be asked
        self._of_case: list[tuple[str, Stub]] = []
        self._of_session: list[tuple[str, Stub]] = []

    def begin_case(self) -> None:
        self.read_by_claims, self._of_case = set(), []

    def add_of_plan(self, fixture: str, stubs: Iterable[Stub]) -> None:
        self._of_session += [(fixture, stub) for stub in stubs if stub.is_turn]

    def add_of_case(self, fixture: str, stubs: Iterable[Stub], replaced: Any = None) -> None:
        """A case that replaces the plan's fixture repeats its other routes, which are still not the case's own."""
        self._of_case += [(fixture, stub) for stub in stubs if not _is_written_in(replaced, stub)]

    def check(self, *, last: bool) -> None:
        """`last` says that no case follows in the session."""
        due = [*(self._of_session if last else ()), *self._of_case]
        unused = [it for name, it in due if not it.is_used and (it.is_turn or not self._is_claimed(name, it))]
        if unused:
            more = [f"{counted(len(unused) - 1, 'more scripted answer')} went unused too"] if unused[1:] else []
            raise NotYet(unused[0].missed, [unused[0].advice, *more], unused[0].at)

    def _is_claimed(self, fixture: str, stub: Stub) -> bool:
        """That something else is absent says nothing of whether this was asked for."""
        reads = [denied for name, denied in self.read_by_claims if name == fixture]
        return any(not (denied and stub.name) or any(_names(it, stub.name) for it in denied) for denied in reads)


def _names(text: str, stub: str) -> bool:
    """Whether a text or a pattern could mean this route or channel: by its method, a part, or a path that fits."""
    method, slash, path = stub.partition("?")[0].partition("/")
    fitting = ".+".join(map(re.escape, re.split(r"\{.*?\}", slash + path)))
    if text.lower() in stub.lower() or (slash and re.fullmatch(fitting, text)) or (text in METHODS and not method):
        return True
    with suppress(re.error):
        return any(re.search(text, it) for it in (stub, method.strip(), slash + path))
    return False


def _is_written_in(fixture: Any, stub: Stub) -> bool:
    if stub.written is None:
        return False
    key, replies = stub.written
    return any(plain_data(as_list(value)) == plain_data(replies) for _, value in values_under(fixture, key))
