"""An error was shown, whichever action brought it up and however it left, unless a later action put it right.

An error is told from other messages by its words, or by those of the check that denies it.
"""

import asyncio
import re
from collections.abc import Iterable
from typing import Any

from e2eplan.base.source import plain_data
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_of, values_under
from e2eplan.session.context import RunContext
from e2eplan.session.watching.watch import FADE_SECONDS, Lines, Message, Watch, look_at_each_change
from e2eplan.steps.targets.near_misses import OF_AN_ERROR
from e2eplan.steps.verbs.element_probe import ElementProbe

_OF_A_MESSAGE = re.compile(r"alert|toast|snack|notif", re.IGNORECASE)
_LEAST_SECONDS = 0.25


def _words_of(probe: ElementProbe) -> str:
    return f"{probe.argument} {[probe._source[key] for key in probe.given] if probe._source else ''}"


def may_mean_an_error(probe: ElementProbe) -> bool:
    return bool(OF_AN_ERROR.search(words := _words_of(probe)) or _OF_A_MESSAGE.search(words))


def _stages_a_failure(written: Any) -> bool:
    def under(*keys: str) -> list[Any]:
        return [plain_data(value) for key in keys for _, value in values_under(written, key)]

    is_refused = any(isinstance(status, int) and status >= 400 for status in under("status"))
    return is_refused or any(under("drop", "error", "rpc_error", "offline"))


class PassingErrors:
    def __init__(self, case: Case) -> None:
        self._case = case
        self.watches: list[Watch] = []
        self._looking: asyncio.Task[None] | None = None

    async def add(self, watches: Iterable[Watch]) -> None:
        """Before each action, as a probe may need a name that has only now been saved."""
        known = {(it.claim, id(it.probe._source)) for it in self.watches}
        for watch in watches:
            if (watch.claim, id(watch.probe._source)) not in known and may_mean_an_error(watch.probe):
                watch.was_there = await watch.is_denied() is not False
                self.watches.append(watch)
        if self.watches and not self._looking:
            self._looking = asyncio.create_task(look_at_each_change(self.watches))

    def stop(self) -> None:
        if self._looking:
            self._looking.cancel()
        self._looking, self.watches = None, []

    async def words_of(self, watch: Watch, message: Message, left: float, lines: Lines, context: RunContext) -> str:
        """Empty for what is no error, or was meant. `lines` are what its page says now."""
        gone = [line for key, line in message.lines.items() if key not in lines]
        words = [line for line in gone if OF_AN_ERROR.search(line)]
        words = words or (gone if OF_AN_ERROR.search(_words_of(watch.probe)) else [])
        if not words or left - message.came < (FADE_SECONDS if message.may_be_older else _LEAST_SECONDS):
            return ""
        action = next((it for it in reversed(context.rest.actions) if it.began < left), context.rest.actions[0])
        acted = action.ended or left
        if (message.came < acted and left < acted + FADE_SECONDS) or self._is_asked_for():
            return ""
        # A page that has just loaded may say that it has no connection until it has one.
        may_recover = (
            action.began > message.came
            or context.rest.has_just_loaded
            or _stages_a_failure(self._case.plan.raw.get("fixtures"))
        )
        return "" if may_recover and await context.rest.ended_work(left - FADE_SECONDS, left) else " ".join(words)

    def _is_asked_for(self) -> bool:
        """A case that breaks something on purpose expects the app to say so until it has recovered."""
        steps = [*steps_of(self._case, with_states=False)]
        return _stages_a_failure([self._case.raw, steps]) or any("stop" in it for it in steps)
