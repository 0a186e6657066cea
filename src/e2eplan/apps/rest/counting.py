"""Which pending work keeps an app from being at rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from e2eplan.apps.core.work import Span, Work
from e2eplan.apps.rest.loops import Actions, is_a_loop, was_running
from e2eplan.base.patience import patience

MAIN = "the main process"
LINGERING = 0.25  # a program that we cannot look into may act on what it has just heard or said
_SHORT = 1.0
_AWAITED = 2.0
_BEHIND_A_CALL = 5.0
_CLOCKS_DIFFER = 0.02


class Kind(NamedTuple):
    words: str
    seconds: float  # for how long it counts, beyond the time that it is due to take
    longest: float = math.inf  # one that is due to take longer does not count
    lingers: float = 0.0  # it counts for this long after its end
    awaits: bool = False  # it may be waiting for a reply that a gate holds
    has_a_place: bool = True  # its words can go on with where it happened


KINDS = {
    "timer": Kind("a timer of {seconds}", _AWAITED, longest=_SHORT),
    "put off": Kind("a timer of {seconds}", 0, longest=0),
    "interval": Kind("an interval of {seconds}", _AWAITED, longest=_SHORT),
    "frame": Kind("a callback for the next frame", 0.5),
    "animation": Kind("the animation {what}", 0.5),
    "request": Kind("the request {what}", _AWAITED, awaits=True),
    "call": Kind("the IPC call `{what}`", _AWAITED, awaits=True),
    "question": Kind("a message to `{what}`", _SHORT, awaits=True),
    "message": Kind("the message {what}", 0),
    "unheard": Kind("the IPC message `{what}` had no listener", 0),
    "invalid": Kind("a form's validation refused {what}", 0),
    "shortened": Kind("`animations: fast` cut an animation short; try `animations: real`", 0, has_a_place=False),
    "output": Kind("output from `{what}`", 0, lingers=LINGERING),
    "stream": Kind("the stream from {what}", LINGERING, awaits=True),
    "child": Kind("the child process `{what}`", _AWAITED, awaits=True),
    "worker": Kind("the start of the worker {what}", 0.5),
    "file": Kind("a call of `{what}`", _BEHIND_A_CALL),
    "window": Kind("a new window", LINGERING),
    "load": Kind("the loading of {what}", _BEHIND_A_CALL, awaits=True),
    "resource": Kind("the loading of {what}", _AWAITED, lingers=0.03, awaits=True),
    "download": Kind("the download of {what}", _BEHIND_A_CALL, awaits=True),
    "code": Kind("running code", _BEHIND_A_CALL),
    # The reply is then on its way, to a request that may be too old to count by itself.
    "delay": Kind("{what}", math.inf, lingers=LINGERING),
    "pause": Kind("{what}, pausing for {seconds}", math.inf),
    "answer": Kind("{what}", _AWAITED, awaits=True),
    "handler": Kind("{what}", math.inf, lingers=LINGERING),
    "gate": Kind("{what}", 0.1),
    "traffic": Kind("{what}", 0, lingers=LINGERING),
}
# Each of these is told apart by its name alone, or cannot go on for ever.
_NEVER_LOOPS = ("file", "stream", "pause", "gate", "download", "code", "shortened")
_RACED = ("timer", "request", "call", "question", "file", "load", "child")


def is_a_long_timer(work: Work) -> bool:
    return work.kind in ("timer", "put off") and work.spans[-1].seconds > KINDS[work.kind].longest


@dataclass
class Look:
    """All the work that the sources reported to one question."""

    work: list[Work]
    actions: Actions
    background: Sequence[str]
    now: float
    sees_all: bool  # no program runs that we cannot look into, but for the apps' children

    def busy(self, *, is_next: bool) -> list[Work]:
        """After another look, what has ended since counts too, as it may have handed on to another source."""
        return [it for it in self.wanted if self._is_active(it, is_next) or any(self.counting(it))]

    @property
    def foreground(self) -> list[Work]:
        """Without what the plan has named as `background`."""
        return [it for it in self.work if not any(text in it.what for text in self.background)]

    @cached_property
    def wanted(self) -> list[Work]:
        """Without what goes on by itself, and what the plan has named."""
        work = [it for it in self.foreground if not self._is_a_loop(it) or self._is_a_retry_for_a_call(it)]
        return [it for it in work if it.kind != "traffic" or self._has_unseen_parts]

    def _is_a_loop(self, work: Work) -> bool:
        return work.kind not in _NEVER_LOOPS and is_a_loop(work, self.actions)

    def _is_a_retry_for_a_call(self, work: Work) -> bool:
        """A loop that began only after a call that is still unanswered may be trying to answer it."""
        called = self._called_since - _CLOCKS_DIFFER
        is_in_time = work.where == MAIN and 0 <= self.now - called <= _BEHIND_A_CALL
        return is_in_time and work.kind in ("timer", "request") and not was_running(work, called)

    def ended(self, first: float, last: float) -> list[Work]:
        return [it for it in self.wanted if any(first < (span.ended or 0) <= last for span in it.spans)]

    def outrun_by(self, action: Span) -> list[Work]:
        """Short work that was pending from before the action until its end."""
        ended = max(action.began, (action.ended or self.now) - _CLOCKS_DIFFER)

        def is_outrun(span: Span) -> bool:
            lasted = (span.ended or self.now) - span.began
            return span.began < action.began and ended < span.began + lasted and lasted <= _AWAITED

        short = (it for it in self.wanted if it.kind in _RACED and it.spans[-1].seconds <= _SHORT)
        return [it for it in short if any(map(is_outrun, it.spans))]

    @property
    def _has_unseen_parts(self) -> bool:
        return not self.sees_all or any(it.kind == "child" and it.pending for it in self.work)

    def _is_active(self, work: Work, is_next: bool) -> bool:
        since = self.now - KINDS[work.kind].lingers if KINDS[work.kind].lingers else math.inf
        since = min(since, work.asked_before) if is_next and work.kind != "file" else since
        return any(span.ended is not None and span.ended > since for span in work.spans)

    def counting(self, work: Work) -> list[Span]:
        return [span for span in work.pending if self._counts(work, span)]

    def _counts(self, work: Work, span: Span) -> bool:
        kind, age = KINDS[work.kind], self.now - span.began
        if kind.awaits and span.began <= self._held_since + _CLOCKS_DIFFER:
            return False
        if max(age, span.seconds) <= _BEHIND_A_CALL and self._is_behind_a_call(work, span):
            return True
        if work.kind == "child" and not self.actions.may_have_begun(work, span.began):
            return False
        return span.seconds <= kind.longest and age <= span.seconds + kind.seconds * max(patience(), 1)

    def _is_behind_a_call(self, work: Work, span: Span) -> bool:
        """A child that is talked to lives on, and may well be waiting for a person."""
        is_talked_to = any(it.kind == "question" and it.what == work.what for it in self.work)
        is_work = work.kind in ("timer", "request", "file") or (work.kind == "child" and not is_talked_to)
        return is_work and work.where == MAIN and self._called_since <= span.began + _CLOCKS_DIFFER

    @cached_property
    def _held_since(self) -> float:
        """Whatever was awaited by the time that a gate held a reply may be waiting behind that gate."""
        return max((span.began for it in self.work if it.kind == "gate" for span in it.pending), default=-math.inf)

    @cached_property
    def _called_since(self) -> float:
        """What the main process began after a call that is unanswered may be the work behind that call."""
        asked = (it for it in self.foreground if it.kind == "call" and not self._is_a_loop(it))
        calls = (span.began for it in asked for span in it.pending)
        return min((began for began in calls if began > self._held_since + _CLOCKS_DIFFER), default=math.inf)
