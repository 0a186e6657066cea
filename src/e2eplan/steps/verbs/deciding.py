"""`when`: whether probes hold. Both answers need sight, and an app that is at rest."""

import time
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Ambiguous, Failure, NotYet, Unreadable
from e2eplan.language.doubts import Doubts
from e2eplan.language.judgements import WrongKind
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe, blamed
from e2eplan.steps.core.waiting import until
from e2eplan.steps.engine.checking import Rejected, check, flattened, read, weighed
from e2eplan.steps.engine.resting import still_busy
from e2eplan.steps.targets.reading import note_absent, read_elements
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.elements import Hidden

WAITING_KEYS = ("within", "stays", "fail_if")
READS_ONCE = "`when` reads its probe once, when the app is at rest; to wait for something, put a probe before it"


async def all_hold(raws: list[Any], context: StepContext, seconds: float) -> bool:
    """Only what cannot be told is read again, for that long."""
    deadline = time.monotonic() + seconds

    async def look() -> bool:
        if busy := await still_busy(context, deadline):
            work = await context.rest.named(busy)
            raise NotYet("cannot be told", [f"the app was still busy with {work}; its `background` can name that"])
        probes = [(probe, inner) for probe, inner, _ in flattened(raws, context) if isinstance(probe, Probe)]
        if not any(probe.demands().given for probe, _ in probes):
            raise Failure(
                "`when` has nothing to go by; it needs a probe with a matcher, and no `if` may leave that out"
            )
        for probe, inner in probes:
            if not await _holds(probe, inner.limited(deadline - time.monotonic())):
                return False
        return True

    return await until(context.changes, look, lambda: seconds)


async def _holds(probe: Probe, context: StepContext) -> bool:
    for key in filter(probe.has, WAITING_KEYS):
        raise Failure(READS_ONCE, at=probe.at(key))
    try:
        await check(probe, context, doubts := Doubts())
    except (Unreadable, Ambiguous, Rejected):
        raise
    except NotYet as miss:
        with blamed(probe, context):
            await _demand_the_opposite(probe, context, miss)
        return False
    doubts.settle()
    return True


async def _demand_the_opposite(probe: Probe, context: StepContext, miss: NotYet) -> None:
    """That a probe did not hold is not enough, as it may have missed by a slip, or by what it cannot see."""
    doubts, target = Doubts(), probe.argument if isinstance(probe.argument, Target) else None
    if target and not probe.checks_absence:
        note_absent(target, context)
    try:
        value = await read(probe, context, doubts, negative=True)
    except (Unreadable, Ambiguous, Rejected):
        raise
    except NotYet:
        if not target or probe.checks_absence:
            raise
        # Its element is not there, or one that holds it. That must be so wherever `hidden` would look.
        outermost = target
        while outermost.in_ and not await _is_found(outermost.in_.or_in(target.its_window), context):
            outermost = outermost.in_.or_in(target.its_window)
        await check(Hidden.model_construct(hidden=outermost), context, doubts)
        return doubts.settle()
    _, judgement = weighed(probe, value, context, doubts, negative=True)
    if isinstance(judgement.raised, WrongKind) and judgement.raised.subject is not None:
        raise miss
    for doubt in judgement.doubts:
        raise NotYet("cannot be told", doubt.lines)
    if not (judgement.negated().seen or judgement.raised):
        raise NotYet("cannot be told", miss.details or [miss.message])
    return doubts.settle()


async def _is_found(target: Target, context: StepContext) -> bool:
    with suppress(NotYet):
        return bool(await read_elements(target, "count", context))
    return False
