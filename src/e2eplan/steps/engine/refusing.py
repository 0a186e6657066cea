"""`fail_if`: probes that must not hold for as long as their step lasts."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from e2eplan.base.errors import Ambiguous, Failure, NotYet, Unreadable
from e2eplan.base.spec import as_list
from e2eplan.language.compare import show
from e2eplan.language.doubts import Doubt, Doubts, slip
from e2eplan.language.judgements import Missing, Unfit, WrongKind
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe, Yields, blamed
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.engine.checking import Rejected, flattened, read, weighed
from e2eplan.steps.engine.sampling import Sampler
from e2eplan.steps.files.disk import off_the_loop
from e2eplan.steps.files.misnamed import files_like, is_misspelt_path
from e2eplan.steps.targets.reading import note_absent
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
            value = await read(probe, inner, doubts, negative=True)
        except Unreadable:
            continue
        except NotYet as miss:
            doubts.replace(at, "unread", _unread(probe, miss))
        else:
            doubt = _refuse_value(probe, value, inner, doubts)
            doubts.replace(at, "unread", await _misnamed(probe, value, inner) if isinstance(value, Missing) else doubt)


@asynccontextmanager
async def refusing_each_frame(step: Yields, context: StepContext, doubts: Doubts) -> AsyncIterator[None]:
    """Raises at the end if one of the step's `fail_if` probes held inside the page, if only for one frame."""
    async with AsyncExitStack() as stack:
        alarms = _alarms(step, context.limited(generous_limit(context)))
        samplings = [await stack.enter_async_context(Sampler(*alarm)) for alarm in alarms]
        yield
        for sampling in samplings:
            for value in await sampling.values() or ():
                _refuse_value(sampling.probe, value, sampling.context, doubts)


def _refuse_value(probe: Probe, value: Any, context: StepContext, doubts: Doubts) -> Doubt | None:
    """Returns why it cannot tell, if that may pass."""
    picked, judgement = weighed(probe, value, context, doubts, negative=True)
    at, unfit = probe.at(probe.verb), judgement.raised
    if isinstance(unfit, WrongKind):
        if unfit.subject is not None:
            doubts.add(at, "kind", slip("idle-fail-if", f"this `fail_if` cannot hold: {next(iter(judgement.lines))}"))
    elif judgement.negated().seen or isinstance(unfit, Unfit):  # what is missing sets off no alarm
        doubts.add(at, "kind", None)
    else:
        with blamed(probe, context):
            raise Refused("`fail_if` holds", [f"`{probe.verb}` yields {show(picked.value)}", *judgement.remarks])
    for doubt in judgement.doubts:
        if doubt.rule != "no-answer":
            with blamed(probe, context):
                raise Refused("`fail_if` may hold", doubt.lines)
    return next(iter(judgement.doubts), None)


async def _misnamed(probe: Probe, missing: Missing, context: StepContext) -> Doubt | None:
    """A file may rightly never come, so it takes a sign that another one was meant."""
    if missing.path is None:
        return None
    for path in await off_the_loop(partial(files_like, missing.path, context.workspace), context):
        other = probe.model_copy(update={probe.keys()[probe.verb]: str(path)})
        if is_misspelt_path(missing.path, path) or (not probe.has("exists") and await _holds(other, context)):
            return slip("idle-fail-if", f"this `fail_if` cannot hold, as {missing.why}; did you mean {path}?")
    return None


async def _holds(probe: Probe, context: StepContext) -> bool:
    try:
        return bool(weighed(probe, await read(probe, context, Doubts()), context, Doubts())[1].seen)
    except Failure:
        return False


def _unread(probe: Probe, miss: NotYet) -> Doubt | None:
    if isinstance(probe.argument, Target) and not isinstance(miss, Ambiguous | Rejected):
        return None  # the element is not there, as the plan hopes
    return slip("idle-fail-if", f"this `fail_if` cannot be read: {miss.message}")
