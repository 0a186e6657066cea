import asyncio
from types import SimpleNamespace

import pytest

from e2eplan.run.core import stagger

GB = 2**30


class Machine:
    """Each running worker uses so many cores and so much memory."""

    def __init__(self, cores, each=0.0, memory=16 * GB, each_memory=GB // 2):
        self.cores, self.running = cores, 0
        self._each, self._memory, self._each_memory = each, memory, each_memory
        self._idle = self._now = 0.0

    def idle_seconds(self, now):
        self._idle += (now - self._now) * max(self.cores - self.running * self._each, 0)
        self._now = now
        return self._idle, self._idle

    def free_memory(self):
        return self._memory - self.running * self._each_memory


@pytest.mark.parametrize(
    ("machine", "workers"),
    [
        (Machine(2, each=1.2), 2),
        (Machine(2, each=0.6), 3),
        (Machine(2, each=0.2), 8),
        (Machine(8, each=1.5), 6),
        (Machine(0.5, each=0.4), 1),
        (Machine(8, each=0.1, memory=4 * GB, each_memory=GB), 4),
        (Machine(8, each=0.1, memory=GB), 1),
    ],
)
def test_workers_are_added_while_there_is_room(machine, workers):
    room = stagger.Room(machine)
    machine.running = room.at_first
    for tenths in range(300):
        machine.running += machine.running < 8 and room.take(machine.running, tenths / 10, span=2)
    assert machine.running == workers


@pytest.mark.parametrize(("each", "wanted"), [(0.1, "abcd"), (1, "ab")])
def test_by_default_only_the_workers_that_fit_get_work(monkeypatch, each, wanted):
    machine, worked = Machine(2, each), []
    monkeypatch.setattr(stagger, "Capacity", lambda: machine)
    monkeypatch.setattr(stagger, "_SHORTEST_SPAN", 0.01)
    monkeypatch.setattr(stagger, "_LOOK_SECONDS", 0.01)
    looks, over = iter(range(30, -1, -1)), asyncio.Event()

    def waiting():
        if not (left := next(looks)):
            over.set()
        return left

    async def work(worker):
        worked.append(worker)
        machine.running += 1
        if worker == "d":
            over.set()
        await over.wait()

    asyncio.run(stagger.Stagger().run_as_fit(list("abcd"), work, waiting))
    assert "".join(worked) == wanted


@pytest.mark.parametrize(("left", "wanted"), [(2, "ab"), (90, "abc")])
def test_no_worker_is_added_when_the_others_are_nearly_done(monkeypatch, left, wanted):
    turns, worked, over, now = stagger.Stagger(), [], asyncio.Event(), 0
    monkeypatch.setattr(stagger, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(stagger, "Room", lambda _: SimpleNamespace(at_first=2, take=lambda *_: now > 10))
    monkeypatch.setattr(stagger, "_LOOK_SECONDS", 0.001)

    def waiting():
        nonlocal now
        if (now := now + 1) == 4:
            turns.under_way("a")
        if now > 20:
            over.set()
        return 100 if now < 5 else left

    async def work(worker):
        worked.append(worker)
        if worker == "c":
            over.set()
        await over.wait()

    asyncio.run(turns.run_as_fit(list("abc"), work, waiting))
    assert "".join(worked) == wanted


def order_of_events(monkeypatch, sessions, *, tells=True):
    monkeypatch.setattr(stagger, "Capacity", lambda: Machine(cores=1))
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
