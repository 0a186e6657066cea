"""Tells work that goes on by itself, such as a clock or a poller, from work that will come to an end.

A loop shows as one place in the code that begins its work again, although no step has done anything meanwhile.
"""

from bisect import bisect_right
from collections import deque
from itertools import pairwise

from e2eplan.apps.core.work import Span, Work

# A loop that a step has set off may be a retry or a progress bar, so it is followed for a while.
_FOLLOWED_ROUNDS = 5
_FOLLOWED_SECONDS = 1.0  # a quick loop gets more rounds
_LONGEST_SECONDS = 2.0
_MOST_ROUNDS = 30
_TIMED = ("timer", "interval", "frame")
_AT_ONCE = 0.002
_SILENCE = 1.5  # that ends a loop
_KEPT_ACTIONS = 500


class Actions:
    """When the plan did something, and what came of that."""

    def __init__(self) -> None:
        self.spans: deque[Span] = deque(maxlen=_KEPT_ACTIONS)
        self.endless_intervals: set[str] = set()  # the stacks of those that one began, and that were followed in vain

    def between(self, first: float, last: float) -> bool:
        """Whether one was running at any time between the two."""
        return any(it.began <= last and (it.ended or last) >= first for it in reversed(self.spans))

    def may_have_begun(self, work: Work, moment: float) -> bool:
        """False if its process or page had seen none by then, so that the launch began it."""
        return any(work.born < it.began <= moment for it in self.spans)


def is_a_loop(work: Work, actions: Actions) -> bool:
    """As of its latest round."""
    ends = sorted(span.ended for span in work.spans if span.ended is not None)
    first, rounds, usual_gap = work.spans[0], 0, 0.0
    is_endless = work.kind == "interval" and _is_endless(work, first, first, 1, actions)
    for before, span in pairwise(work.spans):
        ended = ends[at - 1] if (at := bisect_right(ends, span.began + _AT_ONCE / 2)) else before.began - 1
        if ended < before.began:  # the two run side by side
            continue
        gap = span.began - ended
        keeps_its_pace = is_endless and gap <= 2 * usual_gap + 0.02
        if gap > _SILENCE or (gap > _AT_ONCE and not keeps_its_pace and actions.between(ended, span.began)):
            first, rounds = span, 0
            is_endless = work.kind == "interval" and _is_endless(work, first, first, 1, actions)
        else:
            rounds, usual_gap = rounds + 1, gap
            is_endless = is_endless or _is_endless(work, first, span, rounds, actions)
    return is_endless


def was_running(loop: Work, moment: float) -> bool:
    return any(span.began < moment < (span.ended or moment) + _SILENCE for span in loop.spans)


def _is_endless(work: Work, first: Span, latest: Span, rounds: int, actions: Actions) -> bool:
    if work.kind in _TIMED and not actions.may_have_begun(work, first.began):
        return True
    if work.kind == "interval" and latest.seconds >= _FOLLOWED_SECONDS / 2:  # a clock, or a blinking cursor
        return True
    seconds = latest.began + latest.seconds - first.began
    # An interval that each dialog sets while it is open gets its whole second only once.
    is_known = work.stack in actions.endless_intervals
    is_past_its_share = rounds > _FOLLOWED_ROUNDS and (is_known or seconds > _FOLLOWED_SECONDS)
    if is_past_its_share and work.kind == "interval" and work.stack:
        actions.endless_intervals.add(work.stack)
    is_a_flood = rounds >= _MOST_ROUNDS and work.kind not in _TIMED
    return is_past_its_share or is_a_flood or (rounds > 1 and seconds > _LONGEST_SECONDS)
