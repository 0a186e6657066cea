"""Reads one probe, and holds one value to a step's matchers."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Blocked, Failure, NotYet, Unreadable
from e2eplan.base.readings import Gap, Reading, derived, reading_of
from e2eplan.language.doubts import Doubt, Doubts, slip
from e2eplan.language.growth import ComparisonLimit
from e2eplan.language.judge import failure_of, judged
from e2eplan.language.judgements import Judgement, Judging, Missing, doubts_of
from e2eplan.language.patterns import group_names, groups_in
from e2eplan.language.slips import Slips
from e2eplan.steps.core.acting import answered
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_page_gone, is_playwright_error, playwright_message
from e2eplan.steps.core.step import Grouping, Probe, Yields, blamed, context_for, resolve_step
from e2eplan.steps.core.waiting import GRACE_SECONDS
from e2eplan.steps.files.golden import Outdated, compare_file

_WIDE_GRACE_SECONDS = 6.0  # a last try, too, must ask each frame and view, one after another


class Rejected(NotYet):
    """The page refused the read, as it does for a script that throws or a bad selector."""


class NoAnswer(Unreadable):
    """What was read stands in place of an answer, as a screen does that is still blank."""


def weighed(
    step: Yields, value: Any, context: StepContext, doubts: Doubts, *, negative: bool = False
) -> tuple[Reading, Judgement]:
    """What the step picks, and what its matchers say of that. Raises Blocked if a history is too incomplete to say."""
    with_file, limit = partial(compare_file, step, context), ComparisonLimit(context.seconds_left)
    judging = Judging(step.is_textual(), Slips(doubts), negative, limit, with_file)
    reading = reading_of(value)
    if negative or step.checks_absence or step.save or isinstance(reading.value, int):  # made from what it was given
        arguments = (step._source or {}).keys() - {*step.given, "note", "fail_if"}
        reading = reading.lacking(*(gap.derived() for gap in _gaps_under(arguments, step, context)))
    with blamed(step, context):
        picked, judgement = judged(matchers := step.demands(), reading, judging)
        judgement.doubts += doubts_of(picked, "what to compare with", _gaps_under(step.given, step, context))
        # What is sought may yet come, and then it holds whatever else is lacking.
        seeks = all(it.finds for it in matchers.each) and all(gap.lacks == "entries" for gap in picked.gaps)
        unknown = () if seeks and not (negative or judgement.seen) else judgement.doubts
        if step.save:  # a name can also be typed or compared with, where no matcher would know of the gap
            unknown += doubts_of(picked, "what to save", picked.all_gaps)
        if doubt := next((doubt for doubt in unknown if doubt.blocks), None):
            raise Blocked(doubt.words())
    judgement.doubts = tuple(doubt for doubt in judgement.doubts if not _is_silenced(doubt, step))
    return picked, judgement


def _is_silenced(doubt: Doubt, step: Yields) -> bool:
    return any((at := step.at(key)) and at.silences(doubt.rule) for key in (step.verb, *step.given))


def _gaps_under(keys: Iterable[str], step: Yields, context: StepContext) -> list[Gap]:
    """Those of the saved names that the step uses under these keys."""
    return context.scope.gaps_in([step._source[key] for key in keys]) if step._source else []


def match_value(step: Yields, value: Any, context: StepContext, doubts: Doubts) -> Any:
    """Holds a value or a reading to the step's matchers, saves it if asked, and returns what was picked."""
    picked, judgement = weighed(step, value, context, doubts)
    with blamed(step, context):
        if not judgement.seen:
            raise step.explained(failure_of(judgement, step.demands(), picked), context)
        for doubt in judgement.doubts:
            kind = NoAnswer if doubt.rule == "no-answer" else NotYet
            message = "did not hold" if doubt.rule == "found-elsewhere" else "cannot be told"
            raise kind(message, doubt.lines, step.at(judgement.matcher or step.verb))
    if step.given == ["exists"] and step.expected("exists") and not (step.pick or step.always_exists):
        idle = slip("always-holds", "the value is `false`, which exists; did you mean `equals: true`?")
        doubts.replace(step.at("exists"), "false", idle if picked.value is False else None)
    if step.save and isinstance(picked.value, Missing) and not step.given:
        raise NotYet(f"there is nothing to save as `{step.save}`: {picked.value.why}")
    if step.save:
        context.save(step.save, (replace(picked, value=None) if isinstance(picked.value, Missing) else picked).lean)
    if group_names(pattern := step.expected("matches")):
        for name, text in groups_in(pattern, picked.value).items():
            context.save(name, derived(text, [picked]).lean)
    context.performer.passing.saw(step, value)
    return picked.value


def match_final_value(step: Yields, value: Any, context: StepContext, doubts: Doubts) -> Any:
    """For a value that will not change, so that `--update` need not wait for it to settle."""
    try:
        return match_value(step, value, context, doubts)
    except Outdated as outdated:
        if not context.case.files.updating:
            raise
        outdated.rewrite()
        return match_value(step, value, context, doubts)


async def read(probe: Probe, context: StepContext, doubts: Doubts, *, negative: bool = False) -> Any:
    """`negative` says that the plan wants the probe not to hold."""
    with blamed(probe, context):
        try:
            look = probe.read_noting(context, Slips(doubts, probe.at(probe.verb)))
            value = await answered(probe, look, context.seconds_left + GRACE_SECONDS, _no_answer, context)
            if not (negative or probe.checks_absence or probe.save):
                return value
            wide = probe.widened(reading_of(value), context)
            return (await answered(probe, wide, context.seconds_left + _WIDE_GRACE_SECONDS, _no_answer, context)).lean
        except Exception as error:
            if not is_playwright_error(error):
                raise
            raise (Unreadable if is_page_gone(error) else Rejected)(playwright_message(error)) from None


async def check(probe: Probe, context: StepContext, doubts: Doubts) -> Any:
    """One try of one probe."""
    with blamed(probe, context):
        picked = match_value(probe, await read(probe, context, doubts), context, doubts)
        probe.held(context)
        return picked


def _no_answer() -> Failure:
    return Failure("no answer within the step's time limit")


def flattened(
    raws: Iterable[Any],
    context: StepContext,
    left_out: Callable[[Any, StepContext], None] = lambda raw, context: None,
    opened: Iterator[int] | None = None,
    way: Hashable = (),
) -> Iterator[tuple[Yields, StepContext, Hashable]]:
    """Each probe, with flows and loops opened, and the way to it. Lazy, so one may use what the one before saved."""
    opened = opened or itertools.count(1)
    for raw in raws:
        step = resolve_step(raw, context)
        if isinstance(step, Grouping):
            for steps, inner in step.groups(context_for(step, context)):
                if next(opened) > limits.EACH_ITEMS:
                    message = f"loops and flows among these probes make more than {limits.EACH_ITEMS:,} rounds"
                    raise Failure(message, at=step.at(step.verb))
                yield from flattened(steps, inner, left_out, opened, (way, raw.at, repr(step.item_of(inner))))
        elif isinstance(step, Yields):
            yield step, context_for(step, context), (way, raw.at)
        elif step is None:
            left_out(raw, context)
        else:
            raise Failure(f"`{step.verb}` is an action, and only probes can stand here", at=step.at(step.verb))
