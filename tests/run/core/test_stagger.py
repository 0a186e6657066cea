import asyncio

import pytest

from e2eplan.run.core import stagger


def order_of_events(monkeypatch, sessions, *, tells=True):
    monkeypatch.setattr(stagger, "cores", lambda: 1)
    turns, events, both = stagger.Stagger(), [], asyncio.Barrier(2)

    async def work(worker):
        events.append(f"{worker} starts")
        await asyncio.sleep(0)
        events.append(f"{worker} has started")
        if tells:
            turns.under_way(worker)
        await both.wait()

    asyncio.run(asyncio.wait_for(turns.run(["a", "b"], work, sessions), 30))
    return events


@pytest.mark.parametrize(("sessions", "second"), [(3, "a has started"), (2, "b starts")])
def test_a_worker_waits_for_a_free_core_only_if_more_sessions_are_to_come(monkeypatch, sessions, second):
    assert order_of_events(monkeypatch, sessions)[1] == second


def test_an_app_that_does_not_come_up_holds_no_worker_back_for_good(monkeypatch):
    monkeypatch.setattr(stagger, "_HEAD_START_SECONDS", 0.01)
    assert "b has started" in order_of_events(monkeypatch, 3, tells=False)
