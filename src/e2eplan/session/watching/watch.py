"""One check for absence, read at each change, with the messages that it has met."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from e2eplan.apps.browser.listening.new_texts import without_numbers
from e2eplan.apps.core.scripts import linked
from e2eplan.language.doubts import Doubts
from e2eplan.language.slips import Slips
from e2eplan.plan.plans import Case
from e2eplan.session.context import RunContext
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.waiting import GRACE_SECONDS, Pace
from e2eplan.steps.engine.checking import flattened, weighed
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.element_probe import ElementProbe

READABLE_SECONDS = 0.1
FADE_SECONDS = 0.5
_MOST_MESSAGES = 5

Lines = dict[str, str]  # by their form without numbers


@dataclass
class Message:
    came: float
    may_be_older: bool  # found at the first look, or drawn again after a moment, so it may be on its way out
    lines: Lines = field(default_factory=dict)  # of its whole page
    alerts: Lines = field(default_factory=dict)
    later: deque[tuple[float, Lines]] = field(default_factory=lambda: deque(maxlen=2))  # while it stayed
    left: float | None = None

    def is_stale(self, now: float) -> bool:
        return not self.left and now - (self.later[-1][0] if self.later else self.came) > FADE_SECONDS

    def lines_at(self, moment: float) -> Lines:
        return next((lines for read, lines in reversed(self.later) if read <= moment), self.lines)


@dataclass
class Watch:
    claim: int | None  # None for a step
    probe: ElementProbe
    context: StepContext
    was_there: bool = True  # unless a look shows otherwise
    messages: list[Message] = field(default_factory=list)
    last_there: float = -math.inf  # when what it denies was last known to be there

    async def is_denied(self) -> bool | None:
        """Whether the probe would fail now."""
        with suppress(Exception):  # the claim says what is wrong
            async with asyncio.timeout(GRACE_SECONDS):
                return self.denies(await self.probe.read_noting(self.context, Slips()))
        return None

    def denies(self, value: Any) -> bool:
        return not weighed(self.probe, value, self.context.limited(GRACE_SECONDS), Doubts())[1].seen

    async def look(self, *, is_first: bool) -> None:
        began, is_there = time.monotonic(), await self.is_denied()
        if is_there is False and self.was_there:
            self.last_there = began
        if is_there is False and self.messages:
            self.messages[-1].left = self.messages[-1].left or time.monotonic()
        elif is_there and not self.was_there and len(self.messages) < _MOST_MESSAGES:
            self.messages.append(message := Message(began, is_first or began - self.last_there < FADE_SECONDS))
            message.lines, message.alerts = await self.page_lines()
        elif is_there and self.messages and self.messages[-1].is_stale(began):
            lines, _ = await self.page_lines()
            self.messages[-1].later.append((time.monotonic(), lines))
        self.was_there = self.was_there if is_there is None else is_there

    async def page_lines(self) -> list[Lines]:
        target = self.probe.argument
        with suppress(Exception):  # the page has gone
            body = await locate(Target.model_construct(frame=target.its_frame, window=target.its_window), self.context)
            read = linked("(all) => all.map(shownLines)", "session/watching/shown-lines")
            [found] = await body.locator.evaluate_all(read)
            return [{without_numbers(line): line for line in lines} for lines in found]
        return [{}, {}]


def probes_of(case: Case, steps: Iterable[Any], context: RunContext) -> Iterator[Watch]:
    """The element probes among those steps, and those of the case's claims."""
    expected = [(index, claim, raw) for index, claim in enumerate(case.spec.oracle) for raw in claim.expect]
    for index, claim, raw in [*((None, None, raw) for raw in steps), *expected]:
        with suppress(Exception):  # it may need a name that is saved later
            app = claim.app if claim else None
            its = context.on_app(app.resolve(context.scope), claim.at("app")) if claim and app else context
            for probe, inner, _ in flattened([raw], its):
                if isinstance(probe, ElementProbe):
                    yield Watch(index, probe, inner)


async def look_at_each_change(watches: Sequence[Watch]) -> None:
    pace, is_first = Pace(watches[0].context.changes), True
    while True:
        began = time.monotonic()
        for watch in watches:
            await watch.look(is_first=is_first)
        is_first = False
        if (seconds := time.monotonic() - began) > READABLE_SECONDS:
            await asyncio.sleep(seconds)  # a large page needs time for the claims too
        await pace.next_try()
