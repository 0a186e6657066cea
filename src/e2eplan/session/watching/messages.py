"""A message that the last action brought up was shown, even if it went away before the claim that denies it held.

So the claims' checks for absence are read from that action on. A sign of progress is told from a message by how it
leaves: as some work ends, or with something new in its place. A check for absence among the steps after that action may
be a mere wait, so only an alert or an error fails it.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.base.spec import show_duration
from e2eplan.language.compare import show
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_in
from e2eplan.session.context import RunContext
from e2eplan.session.watching.confirmations import Confirmations
from e2eplan.session.watching.errors import PassingErrors
from e2eplan.session.watching.fallbacks import remember_place, why_fallen_back
from e2eplan.session.watching.watch import (
    FADE_SECONDS,
    READABLE_SECONDS,
    Lines,
    Message,
    Watch,
    look_at_each_change,
    probes_of,
)
from e2eplan.steps.core.step import Action, Probe, Step, Structure, Yields, blamed, kind_of_step
from e2eplan.steps.engine.checks_made import CheckMade
from e2eplan.steps.targets.on_element import OnElement
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.element_probe import ElementProbe
from e2eplan.steps.verbs.structure import Group

_MOST_SEEN = 500
_CURE = "if it is meant to come and go, first check that it is there, or give this check a `within`"


class PassingMessages:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._checks_after = {id(raw): checks for raw, checks in _last_to_act(case)}
        self._steps = [*_ungrouped([*case.setup, *case.spec.how])]
        self._outermost = set(map(id, self._steps))
        self._context: RunContext | None = None  # while one of the outermost steps runs
        self._checks: list[Any] | None = None  # the probes among the steps after it, if it is one of the last to act
        self._probes: list[Watch] = []  # of those, and of the claims
        self._watches: list[Watch] = []  # the checks for absence among them
        self._errors, self._confirmations = PassingErrors(case), Confirmations()
        self._looking: asyncio.Task[None] | None = None
        self._seen: deque[tuple[ElementProbe, Any]] = deque(maxlen=_MOST_SEEN)

    def begin_step(self, raw: Any, context: RunContext) -> None:
        if not context.depth or id(raw) in self._outermost:
            self._context = context if id(raw) in self._outermost else None
            self._checks = self._checks_after.get(id(raw))

    def saw(self, step: Yields, value: Any) -> None:
        if isinstance(step, ElementProbe) and not step.checks_absence:
            self._seen.append((step, value))

    async def before_action(self, action: Step) -> None:
        self._forget_the_last_action()
        if self._context:
            steps = (raw for raw in self._steps if (kind := kind_of_step(raw)) and issubclass(kind, Probe))
            await self._errors.add(filter(_may_not_linger, probes_of(self._case, steps, self._context)))
        if self._context and self._checks is not None:
            self._probes = list(probes_of(self._case, self._checks, self._context))
            self._watches = list(filter(self._is_watched, self._probes))
        if not isinstance(action, OnElement):  # which may first have to wait for a dialog, say
            await self.before_input()

    async def before_input(self) -> None:
        for watch in () if self._looking else (it for it in self._probes if it.probe.checks_absence):
            is_there = await watch.is_denied()
            watch.was_there = is_there is not False
            if is_there:
                await remember_place(watch)
                for twin in (it for it in self._errors.watches if it.probe._source is watch.probe._source):
                    twin.last_there = time.monotonic()  # its own look may not have come yet

    def watch_the_launch(self, context: RunContext) -> None:
        """For a case that does nothing else."""
        if context.rest.is_untouched:
            watches = filter(self._is_watched, probes_of(self._case, [], context))
            self._watches = [replace(it, was_there=False) for it in watches]
            self.keep_looking()

    def keep_looking(self) -> None:
        self._confirmations.follow(self._probes)
        if self._watches and not self._looking:
            self._looking = asyncio.create_task(look_at_each_change(self._watches))

    def stop(self) -> None:
        self._forget_the_last_action()
        self._errors.stop()

    def _forget_the_last_action(self) -> None:
        if self._looking:
            self._looking.cancel()
        self._looking, self._probes, self._watches = None, [], []
        self._confirmations.stop()

    def _is_watched(self, watch: Watch) -> bool:
        # A limit that several checks share is there for the slowest, and does not say that a message may linger.
        claim = None if watch.claim is None else self._case.spec.oracle[watch.claim]
        return _may_not_linger(watch) and not (claim and claim.within and not claim.expect[1:])

    async def was_confirmed(self, probe: Probe, context: Any) -> bool:
        return await self._confirmations.had_its_time(probe, context)

    async def why_no_answer(self, probe: Probe, target: Target, context: Any) -> str:
        """Any other step may only be waiting for the way to be clear."""
        is_last = any(it.probe._source is probe._source for it in self._probes)
        if target.its_frame or not (is_last or context.performer.claim is not None):
            return ""
        seen = (Watch(None, it, context) for it, _ in self._seen)
        return await why_fallen_back(target, chain(seen, probes_of(self._case, self._checks or [], context)), context)

    async def refuse(self, claim: int | None, checks: list[CheckMade], context: RunContext) -> None:
        """For a claim or a step that has just held at rest."""
        held, sources = time.monotonic(), {id(made.raw) for made in checks}
        every = (
            ((it, self._words_of) for it in self._watches),
            ((it, self._errors.words_of) for it in self._errors.watches),
        )
        for watch, words_of in chain(*every):
            probe = watch.probe
            if (
                not watch.messages
                or id(probe._source) not in sources
                or watch.claim != claim
                or self._is_expected(watch)
            ):
                continue
            lines, _ = await watch.page_lines()
            for message in [*watch.messages]:
                left = message.left or held
                if (words := await words_of(watch, message, left, lines, context)) and not self._was_checked(words):
                    seconds = show_duration(round(left - message.came, 1))
                    shown = f"{probe.argument} showed {show(words)} for {seconds}, and that went away by itself"
                    failure = Failure("did not hold", [shown, _CURE])
                    for made in (it for it in checks if it.raw is probe._source):
                        made.failed(failure)
                    with blamed(probe, watch.context):
                        raise failure

    def _was_checked(self, words: str) -> bool:
        """A probe has found it by its words, with another target."""
        found = [(value, probe.argument.text and probe.argument.text.equals) for probe, value in self._seen]
        return any(
            isinstance(text, str) and text.strip() and text in words and len(text) > len(words) / 4
            for text in chain(*found)
        )

    @staticmethod
    async def _words_of(watch: Watch, message: Message, left: float, lines: Lines, context: RunContext) -> str:
        """Empty for a sign of progress. `lines` are what its page says now."""
        before = message.lines_at(fading := max(message.came, left - FADE_SECONDS))
        gone = {key: line for key, line in before.items() if key not in lines}
        alerts = [line for key, line in gone.items() if key in message.alerts]
        if alerts and (left - message.came >= READABLE_SECONDS or not message.may_be_older):
            return " ".join(alerts)
        least_seconds = FADE_SECONDS if message.may_be_older else READABLE_SECONDS
        # A splash screen leaves just as a message does.
        if not gone or watch.claim is None or left - message.came < least_seconds or context.rest.is_untouched:
            return ""
        is_replaced = lines.keys() - before.keys()
        return "" if is_replaced or await context.rest.ended_work(fading, left) else " ".join(gone.values())

    def _is_expected(self, watch: Watch) -> bool:
        """An earlier probe has seen it. Either target may have further keys."""
        target = _keys_of(watch.probe.argument)
        return any(
            (target <= (its := _keys_of(probe.argument)) or its <= target)
            and (probe.verb != watch.probe.verb or watch.denies(value))
            for probe, value in self._seen
        )


def _may_not_linger(watch: Watch) -> bool:
    return watch.probe.checks_absence and not watch.probe.within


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
