"""The one waiting loop: woken by events, with a short poll behind them."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import show_duration

T = TypeVar("T")

POLL_SECONDS = 0.1  # for what sends no event: files, app state, shadow DOM
GRACE_SECONDS = 1.0  # a try that began in time may finish
_SHARE = 0.15  # of the time, at most, is spent on tries: fixtures answer on the same loop
_SAVED_SECONDS = 0.2  # a wait that was quiet for this long has earned some tries with no rest between them
_LONGEST_REST = 1.0
_SLOW_LAUNCH_SECONDS = 1.0


class Changes:
    """Fired by whatever may have changed what a probe reads."""

    def __init__(self) -> None:
        self.count = 0
        self.lull = asyncio.Event()  # set once a wait has gone two polls with nothing happening
        self._quiet_polls = 0
        self._waiting: set[asyncio.Future[None]] = set()

    def fire(self) -> None:
        self.count += 1
        for waiter in self._waiting:
            if not waiter.done():
                waiter.set_result(None)

    @contextmanager
    def lull_if_slow(self) -> Iterator[None]:
        """Around a launch. A large app spends most of that loading its scripts, on one core."""
        timer = asyncio.get_running_loop().call_later(_SLOW_LAUNCH_SECONDS, self.lull.set)
        try:
            yield
        finally:
            timer.cancel()

    async def after(self, count: int, seconds: float = POLL_SECONDS) -> None:
        """Returns once there was a change since `count` was read, or after `seconds`."""
        if self.count != count:
            await asyncio.sleep(0.002)  # a flood of changes must leave time for the rest
            return
        self._waiting.add(waiter := asyncio.get_running_loop().create_future())
        try:
            await asyncio.wait([waiter], timeout=min(seconds, POLL_SECONDS))
            self._quiet_polls = 0 if waiter.done() else self._quiet_polls + 1
            if self._quiet_polls >= 2:
                self.lull.set()
        finally:
            self._waiting.discard(waiter)


class Pace:
    """Spaces the tries of one wait. Make it just before the first."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._count = changes.count
        self._rested_at = 0.0
        self._work_before = time.thread_time()
        self._last_work = 0.0

    async def next_try(self, seconds: float = math.inf, sooner: asyncio.Future[Any] | None = None) -> None:
        """Returns at the next change or poll, but not before the last try is paid for. Takes `seconds` at most."""
        now, work = time.monotonic(), time.thread_time() - self._work_before
        # One costly try says little: it may have paid for an import, or for other steps that ran meanwhile.
        cost, self._last_work = min(work, self._last_work), work
        self._rested_at = min(max(self._rested_at, now - _SAVED_SECONDS) + cost / _SHARE, now + _LONGEST_REST)
        await self._changes.after(self._count, seconds)
        if (rest := min(self._rested_at, now + seconds) - time.monotonic()) > 0:
            await (asyncio.wait([sooner], timeout=rest) if sooner else asyncio.sleep(rest))
        self._count, self._work_before = self._changes.count, time.thread_time()


async def bounded(work: Awaitable[T], seconds: float, failure: Callable[[], Failure]) -> T:
    try:
        async with asyncio.timeout(seconds) as limit:
            return await work
    except TimeoutError:
        if limit.expired():
            raise failure() from None
        raise


async def until(changes: Changes, attempt: Callable[[], Awaitable[T]], limit: Callable[[], float]) -> T:
    """Tries until no NotYet is raised. `limit` is asked after each miss, as it may depend on what missed."""
    started, pace = time.monotonic(), Pace(changes)
    while True:
        try:
            return await attempt()
        except NotYet as failure:
            if (left := started + limit() - time.monotonic()) <= 0:
                raise await given_up(failure, f"within {show_duration(limit())}") from None
        await pace.next_try(left)


async def given_up(failure: Failure, when: str) -> Failure:
    """Completes the failure of a last try. `when` is as in "within 5s"."""
    if failure.message in ("did not hold", "cannot be told"):
        failure.message = f"{failure.message} {when}".strip()
    elif when:
        failure.details.insert(0, failure.message)
        failure.message = f"did not succeed {when}"
    if failure.explain:
        with suppress(Exception):  # the failure stands, with or without more to say
            failure.details += await asyncio.wait_for(failure.explain(), GRACE_SECONDS)
        failure.explain = None
    return failure
