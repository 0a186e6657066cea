"""Pieces of work, as their sources record them. Times are on the monotonic clock."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

_KEPT_SPANS = 33
_KEPT_SITES = 2000


class Question(NamedTuple):
    """Asks a source for the work that is pending, or has ended lately."""

    seconds: float
    is_next: bool = False  # it follows another at once, and nothing that has ended since that one may be left out


@dataclass
class Span:
    began: float
    ended: float | None = None
    seconds: float = 0.0  # that it is due to take, if that is known


@dataclass(eq=False)
class Work:
    """All that one place in the code has begun lately."""

    kind: str
    what: str
    spans: "deque[Span]" = field(default_factory=lambda: deque(maxlen=_KEPT_SPANS))
    stack: str = ""
    where: str = ""  # such as "the page"
    born: float = 0.0  # when its process or page began
    asked_before: float = 0.0  # when its source was last asked
    app: str | None = None  # among the plan's `apps`

    @property
    def pending(self) -> list[Span]:
        return [span for span in self.spans if span.ended is None]


def reported(report: dict[str, Any], where: str, now: float) -> Iterator[Work]:
    """From `ledger.cjs`."""
    for kind, what, stack, spans in report["work"]:
        timed = (Span(now - began, None if ended is None else now - ended, due) for began, ended, due in spans)
        in_order = deque(sorted(timed, key=lambda it: it.began))
        yield Work(kind, what, in_order, stack, where, now - report["age"], now - report["before"])


class Ledger:
    """The work that the runner sees for itself."""

    def __init__(self) -> None:
        self._sites: dict[tuple[str, str], Work] = {}
        self._born = self._asked = time.monotonic()

    def begin(self, kind: str, what: str, seconds: float = 0.0) -> Span:
        work = self._sites.pop((kind, what), None) or Work(kind, what, born=self._born)
        self._sites[kind, what] = work
        if len(self._sites) > _KEPT_SITES:
            del self._sites[next(iter(self._sites))]
        work.spans.append(span := Span(time.monotonic(), None, seconds))
        return span

    @contextmanager
    def during(self, kind: str, what: str, seconds: float = 0.0) -> Iterator[None]:
        span = self.begin(kind, what, seconds)
        try:
            yield
        finally:
            span.ended = time.monotonic()

    def happened(self, kind: str, what: str = "") -> None:
        with self.during(kind, what):
            pass

    def report(self, question: Question) -> list[Work]:
        before, self._asked = self._asked, time.monotonic()
        since = min(self._asked - question.seconds, before if question.is_next else self._asked)
        recent = (it for it in self._sites.values() if any((span.ended or since) >= since for span in it.spans))
        return [replace(it, asked_before=before) for it in recent]
