"""`fail_if`: probes that must not hold for as long as their step lasts."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from e2eplan.base.errors import Ambiguous, Failure, NotYet, Unreadable
from e2eplan.base.spec import as_list
from e2eplan.language.compare import show
from e2eplan.language.doubts import Doubt, Doubts, slip
from e2eplan.language.judgements import Unfit, WrongKind
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import DEFAULT_SECONDS, Probe, Yields, blamed
from e2eplan.steps.engine.checking import Rejected, flattened, read, rely_on, weighed
from e2eplan.steps.engine.sampling import Sampler
from e2eplan.steps.targets.missed_targets import note_absent
from e2eplan.steps.targets.target import Target


class Refused(Failure):
    """A `fail_if` probe held, which no later try can undo."""


def _alarms(step: Yields, context: StepContext) -> list[tuple[Probe, StepContext]]:
    probes = flattened(as_list(step.fail_if.raw) if step.fail_if else [], context)
    return [(probe, inner) for probe, inner, _ in probes if isinstance(probe, Probe)]


async def refuse(step: Yields, context: StepContext, doubts: Doubts) -> None:
    """Raises if one of the step's `fail_if` probes holds now."""
    for probe, inner in _alarms(step, context):
        at = probe.at(probe.verb)
        if isinstance(probe.argument, Target):
            note_absent(probe.argument, inner)
        try:
            value = await read(probe, inner, doubts)
        except Unreadable:
            continue
        except NotYet as miss:
            doubts.replace(at, "unread", _unread(probe, miss))
        else:
            doubts.replace(at, "unread", None)
            _refuse_value(probe, value, inner, doubts)


@asynccontextmanager
async def refusing_each_frame(step: Yields, context: StepContext, doubts: Doubts) -> AsyncIterator[None]:
    """Raises at the end if one of the step's `fail_if` probes held inside the page, if only for one frame."""
    async with AsyncExitStack() as stack:
        alarms = _alarms(step, context.limited(DEFAULT_SECONDS))
        samplings = [await stack.enter_async_context(Sampler(*alarm)) for alarm in alarms]
        yield
        for sampling in samplings:
            for value in await sampling.values() or ():
                _refuse_value(sampling.probe, value, sampling.context, doubts)


def _refuse_value(probe: Probe, value: Any, context: StepContext, doubts: Doubts) -> None:
    picked, judgement = weighed(probe, value, context, doubts, negative=True)
    at, unfit = probe.at(probe.verb), judgement.raised
    if isinstance(unfit, WrongKind):
        if unfit.subject is not None:
            words = f"this `fail_if` cannot hold: {next(iter(judgement.lines))}"
            doubts.add(at, "kind", slip("idle-fail-if", words, certain=isinstance(unfit.subject, list | dict)))
    elif judgement.negated().seen or isinstance(unfit, Unfit):  # what is missing sets off no alarm
        doubts.add(at, "kind", None)
    else:
        with blamed(probe, context):
            raise Refused("`fail_if` holds", [f"`{probe.verb}` yields {show(picked.value)}", *judgement.remarks])
    rely_on(judgement, probe, doubts)


def _unread(probe: Probe, miss: NotYet) -> Doubt | None:
    if isinstance(probe.argument, Target) and not isinstance(miss, Ambiguous | Rejected):
        return None  # the element is not there, as the plan hopes
    return slip("idle-fail-if", f"this `fail_if` cannot be read: {miss.message}", certain=isinstance(miss, Ambiguous))
