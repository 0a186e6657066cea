"""Tells a loop from work that the plan's steps set off again and again."""

from collections import deque

import pytest

from e2eplan.apps.core.work import Span, Work
from e2eplan.apps.rest.counting import MAIN, Look
from e2eplan.apps.rest.loops import Actions, is_a_loop


def timers(first, count, seconds, gap=0.0):
    starts = [first + n * (seconds + gap) for n in range(count)]
    return [Span(at, None if at == starts[-1] else at + seconds, seconds) for at in starts]


def loops(spans, clicks, kind="timer"):
    actions = Actions()
    actions.spans.extend(Span(at, at + 0.03) for at in clicks)
    return is_a_loop(Work(kind, "", deque(spans)), actions)


@pytest.mark.parametrize(
    ("spans", "clicks", "kind"),
    [
        (timers(1, 2, 0.25), [], "timer"),  # from the launch
        (timers(1, 8, 0.25), [1.1 + n / 20 for n in range(30)], "timer"),  # steps do not disturb it
        (timers(1, 8, 0.25, gap=0.04), [2.41, 2.7], "timer"),  # nor when it goes by way of something else
        (timers(5, 7, 0.25), [4.99], "timer"),
        (timers(5, 3, 1.0), [4.99], "timer"),
        (timers(5, 70, 0.016), [4.99], "frame"),
        (timers(5, 1, 0.53), [4.99], "interval"),
        (timers(1, 1, 0.1), [4.99], "interval"),
    ],
)
def test_what_goes_on_by_itself(spans, clicks, kind):
    assert loops(spans, clicks, kind)


@pytest.mark.parametrize(
    ("spans", "clicks", "kind"),
    [
        (timers(1, 1, 0.25), [], "timer"),
        (timers(5, 4, 0.4), [4.99], "timer"),  # three retries
        (timers(5, 5, 0.1), [4.99], "interval"),  # a progress bar
        (timers(5, 50, 0.016), [4.99], "frame"),  # a count-up
        (timers(5, 20, 0.3, gap=0.05), [4.98 + n * 0.35 for n in range(20)], "timer"),  # one for each click
        ([Span(5 + n / 1000, None, 0.5) for n in range(33)], [4.99], "timer"),  # many at once
        (
            [*timers(5, 32, 0.01)[:-1], Span(6, None, 0.01)],
            [4.99, 5.98],
            "timer",
        ),  # a loop has ended, and a click follows
    ],
)
def test_what_comes_to_an_end(spans, clicks, kind):
    assert not loops(spans, clicks, kind)


@pytest.mark.parametrize(
    ("first", "rounds", "call_ended", "counts"),
    [
        (5.01, 4, None, True),
        (5.01, 4, 5.1, False),  # the call has its answer
        (5.01, 8, None, False),  # it has gone on for too long
        (1.0, 9, None, False),  # it ran before the call
    ],
)
def test_a_loop_counts_while_it_may_be_retrying_for_a_call(first, rounds, call_ended, counts):
    actions, spans = Actions(), timers(first, rounds, 0.8)
    actions.spans.append(Span(4.99, 5.02))
    loop = Work("timer", "", deque(spans), where=MAIN)
    work = [Work("call", "save", deque([Span(5, call_ended)])), loop]
    assert is_a_loop(loop, actions)
    assert Look(work, actions, [], spans[-1].began + 0.1, True).busy(is_next=False) == [loop] * counts


def test_an_interval_that_was_followed_in_vain_then_gets_only_its_five_rounds():
    actions = Actions()
    actions.spans.extend(Span(at, at + 0.03) for at in (4.99, 8.99))

    def is_one(first, rounds, stack):
        return is_a_loop(Work("interval", "", deque(timers(first, rounds, 0.05)), stack), actions)

    assert not is_one(5, 8, "at trapFocus")
    assert is_one(5, 25, "at trapFocus")
    assert not is_one(9, 4, "at trapFocus")
    assert is_one(9, 8, "at trapFocus")
    assert not is_one(9, 8, "at showProgress")
