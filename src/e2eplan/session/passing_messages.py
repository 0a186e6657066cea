"""A message that the last action brought up was shown, even if it went away before the claim that denies it held.

So the claims' checks for absence are read from that action on. A sign of progress is told from a message by how it
leaves: as some work ends, or with something new in its place. A check for absence among the steps after that action may
be a mere wait, so only an alert fails it.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from e2eplan.apps.browser.listening.new_texts import without_numbers
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.base.spec import show_duration
from e2eplan.language.compare import show
from e2eplan.language.doubts import Doubts
from e2eplan.language.slips import Slips
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_in
from e2eplan.session.context import RunContext
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Step, Structure, Yields, blamed, kind_of_step
from e2eplan.steps.core.waiting import GRACE_SECONDS, Pace
from e2eplan.steps.engine.checking import flattened, weighed
from e2eplan.steps.engine.checks_made import CheckMade
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.on_element import OnElement
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.elements import ElementProbe
from e2eplan.steps.verbs.structure import Group

_READABLE_SECONDS = 0.1
_FADE_SECONDS = 0.5
_MOST_MESSAGES = 5
_MOST_SEEN = 500
_CURE = "if it is meant to come and go, first check that it is there, or give this check a `within`"

Lines = dict[str, str]  # by their form without numbers


@dataclass
class _Message:
    came: float
    may_be_older: bool  # found at the first look, so it may have come just before the action, and be fading out
    lines: Lines = field(default_factory=dict)  # of its whole page
    alerts: Lines = field(default_factory=dict)
    later: deque[tuple[float, Lines]] = field(default_factory=lambda: deque(maxlen=2))  # while it stayed
    left: float | None = None

    def is_stale(self, now: float) -> bool:
        return not self.left and now - (self.later[-1][0] if self.later else self.came) > _FADE_SECONDS

    def lines_at(self, moment: float) -> Lines:
        return next((lines for read, lines in reversed(self.later) if read <= moment), self.lines)


@dataclass
class _Watch:
    claim: int | None  # None for a step
    probe: ElementProbe
    context: StepContext
    was_there: bool = True  # unless a look shows otherwise
    messages: list[_Message] = field(default_factory=list)

    async def is_there(self) -> bool | None:
        with suppress(Exception):  # the claim says what is wrong
            async with asyncio.timeout(GRACE_SECONDS):
                return self.denies(await self.probe.read_noting(self.context, Slips()))
        return None

    def denies(self, value: Any) -> bool:
        return not weighed(self.probe, value, self.context.limited(GRACE_SECONDS), Doubts())[1].seen

    async def look(self, *, is_first: bool) -> None:
        began, is_there = time.monotonic(), await self.is_there()
        if is_there is False and self.messages:
            self.messages[-1].left = self.messages[-1].left or began
        elif is_there and not self.was_there and len(self.messages) < _MOST_MESSAGES:
            self.messages.append(message := _Message(began, is_first))
            message.lines, message.alerts = await self.page_lines()
        elif is_there and self.messages and self.messages[-1].is_stale(began):
            lines, _ = await self.page_lines()
            self.messages[-1].later.append((time.monotonic(), lines))
        self.was_there = self.was_there if is_there is None else is_there

    async def page_lines(self) -> list[Lines]:
        target = self.probe.argument
        with suppress(Exception):  # the page has gone
            body = await locate(Target.model_construct(frame=target.its_frame, window=target.its_window), self.context)
            [found] = await body.locator.evaluate_all(linked("(all) => all.map(shownLines)", "session/shown-lines"))
            return [{without_numbers(line): line for line in lines} for lines in found]
        return [{}, {}]


class PassingMessages:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._checks_after = {id(raw): checks for raw, checks in _last_to_act(case)}
        self._outermost = set(map(id, _ungrouped([*case.setup, *case.spec.how])))
        self._context: RunContext | None = None  # while one of the last steps to act runs
        self._checks: list[Any] = []  # the probes among the steps after it
        self._watches: list[_Watch] = []
        self._looking: asyncio.Task[None] | None = None
        self._seen: deque[tuple[ElementProbe, Any]] = deque(maxlen=_MOST_SEEN)

    def begin_step(self, raw: Any, context: RunContext) -> None:
        if not context.depth or id(raw) in self._outermost:
            self._context = context if id(raw) in self._checks_after else None
            self._checks = self._checks_after.get(id(raw), [])

    def saw(self, step: Yields, value: Any) -> None:
        if isinstance(step, ElementProbe) and not step.checks_absence:
            self._seen.append((step, value))

    async def before_action(self, action: Step) -> None:
        self.stop()
        self._watches = list(self._to_watch(self._context, self._checks)) if self._context else []
        if not isinstance(action, OnElement):  # which may first have to wait for a dialog, say
            await self.before_input()

    async def before_input(self) -> None:
        for watch in () if self._looking else self._watches:
            watch.was_there = await watch.is_there() is not False

    def watch_the_launch(self, context: RunContext) -> None:
        """For a case that does nothing else."""
        if context.rest.is_untouched:
            self._watches = [replace(it, was_there=False) for it in self._to_watch(context, [])]
            self.keep_looking()

    def keep_looking(self) -> None:
        if self._watches and not self._looking:
            self._looking = asyncio.create_task(self._look_at_each_change())

    def stop(self) -> None:
        if self._looking:
            self._looking.cancel()
        self._looking, self._watches = None, []

    def _to_watch(self, context: RunContext, steps: list[Any]) -> Iterator[_Watch]:
        # A limit that several checks share is there for the slowest, and does not say that a message may linger.
        claims = [(index, it) for index, it in enumerate(self._case.spec.oracle) if not it.within or it.expect[1:]]
        expected = [(index, claim, raw) for index, claim in claims for raw in claim.expect]
        for index, claim, raw in [*((None, None, raw) for raw in steps), *expected]:
            with suppress(Exception):  # it may need a name that is saved later
                app = claim.app if claim else None
                its = context.on_app(app.resolve(context.scope), claim.at("app")) if claim and app else context
                for probe, inner, _ in flattened([raw], its):
                    if isinstance(probe, ElementProbe) and probe.checks_absence and not probe.within:
                        yield _Watch(index, probe, inner)

    async def _look_at_each_change(self) -> None:
        pace, is_first = Pace(self._watches[0].context.changes), True
        while True:
            began = time.monotonic()
            for watch in self._watches:
                await watch.look(is_first=is_first)
            is_first = False
            if (seconds := time.monotonic() - began) > _READABLE_SECONDS:
                await asyncio.sleep(seconds)  # a large page needs time for the claims too
            await pace.next_try()

    async def refuse(self, claim: int | None, checks: list[CheckMade], context: RunContext) -> None:
        """For a claim or a step that has just held at rest."""
        held, sources = time.monotonic(), {id(made.raw) for made in checks}
        its = (it for it in self._watches if id(it.probe._source) in sources and it.claim == claim)
        for watch in (it for it in its if it.messages and not self._is_expected(it)):
            probe, (lines, _) = watch.probe, await watch.page_lines()
            for message in watch.messages:
                left = message.left or held
                if words := await self._words_of(message, left, lines, context, is_claim=claim is not None):
                    seconds = show_duration(round(left - message.came, 1))
                    shown = f"{probe.argument} showed {show(words)} for {seconds}, and that went away by itself"
                    failure = Failure("did not hold", [shown, _CURE])
                    for made in (it for it in checks if it.raw is probe._source):
                        made.failed(failure)
                    with blamed(probe, watch.context):
                        raise failure

    async def _words_of(
        self, message: _Message, left: float, lines: Lines, context: RunContext, *, is_claim: bool
    ) -> str:
        """Empty for a sign of progress. `lines` are what its page says now."""
        before = message.lines_at(fading := max(message.came, left - _FADE_SECONDS))
        gone = {key: line for key, line in before.items() if key not in lines}
        alerts = [line for key, line in gone.items() if key in message.alerts]
        if alerts and (left - message.came >= _READABLE_SECONDS or not message.may_be_older):
            return " ".join(alerts)
        least_seconds = _FADE_SECONDS if message.may_be_older else _READABLE_SECONDS
        # A splash screen leaves just as a message does.
        if not gone or not is_claim or left - message.came < least_seconds or context.rest.is_untouched:
            return ""
        is_replaced = lines.keys() - before.keys()
        return "" if is_replaced or await context.rest.ended_work(fading, left) else " ".join(gone.values())

    def _is_expected(self, watch: _Watch) -> bool:
        """An earlier probe has seen it. Either target may have further keys."""
        target = _keys_of(watch.probe.argument)
        return any(
            (target <= (its := _keys_of(probe.argument)) or its <= target)
            and (probe.verb != watch.probe.verb or watch.denies(value))
            for probe, value in self._seen
        )


def _keys_of(target: Target) -> set[str]:
    return {f"{key} {value}" for key, value in target if value is not None}


def acts(kind: type[Step]) -> bool:
    return issubclass(kind, Action) and not issubclass(kind, Structure) and kind.verb != "screenshot"


def _ungrouped(steps: list[Any]) -> Iterator[Any]:
    """A title changes nothing about what is watched."""
    for raw in steps:
        is_a_group = isinstance(raw, dict) and raw.keys() - {"note"} == {"group", "do"} and kind_of_step(raw) is Group
        yield from _ungrouped(raw["do"]) if is_a_group else [raw]


def _last_to_act(case: Case) -> Iterator[tuple[Any, list[Any]]]:
    """The steps after which a claim is judged with no action between, and the steps between. Only these cost reads."""
    is_last = True
    after: list[Any] = []
    for raw in reversed([*_ungrouped([*case.setup, *case.spec.how])]):
        kinds = [kind for it in steps_in([raw], case.plan.flows) if (kind := kind_of_step(it))]
        if any(kind.refers_to == "claim" for kind in kinds):
            is_last = True
        if any(map(acts, kinds)):
            if is_last:
                yield raw, after
            is_last, after = False, []
        elif is_last:
            after.append(raw)
