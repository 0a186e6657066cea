"""Asks JavaScript worlds for their ledgers."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable

from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.core.work import Question, Span, Work, reported
from e2eplan.apps.core.worlds import World

_LEDGER = "globalThis[Symbol.for('e2e.work')]?."
_ANSWER_SECONDS = 0.25


def in_a_page() -> str:
    """Begins the ledger of a page or a web worker, unless it has one."""
    return linked("followWeb()", "apps/rest/web")


class Asking:
    """A world that does not answer is running code. It is asked nothing new until it has answered."""

    def __init__(self) -> None:
        self._silent: dict[World, tuple[float, asyncio.Task[list[Work]]]] = {}

    async def ask(self, worlds: Iterable[World], question: Question) -> list[Work]:
        now = time.monotonic()
        earlier = {world: it for world, it in self._silent.items() if not it[1].done()}
        asked = {world: earlier.get(world) or (now, asyncio.create_task(_work_of(world, question))) for world in worlds}
        self._silent = asked
        if tasks := [task for began, task in asked.values() if began == now]:
            await asyncio.wait(tasks, timeout=_ANSWER_SECONDS)
        found = []
        for world, (began, task) in asked.items():
            silence = Work("code", "", deque([Span(began)]), where=world.name)
            found += task.result() if task.done() and began == now else [silence]
        return found


async def _work_of(world: World, question: Question) -> list[Work]:
    asked = time.monotonic()
    if not (report := await world.evaluate(called(_LEDGER, *question))):
        return []
    # The reply may have been long on its way, and work is compared across worlds.
    made = min(max(asked, (now := time.monotonic()) - (time.time() - report["date"])), now)
    return list(reported(report, world.name, made))
