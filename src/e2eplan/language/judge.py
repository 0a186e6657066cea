"""Holds a reading to the matchers of one mapping, after its `pick`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Reading
from e2eplan.base.source import plain_data
from e2eplan.language.compare import show
from e2eplan.language.doubts import Doubt, slip
from e2eplan.language.judgements import Judgement, Judging, Missing, Unfit, all_of, doubts_of
from e2eplan.language.matchers import Matcher, Matchers
from e2eplan.language.picks import apply_pick, filters_each_item, goes_by_place, outcome_of, says_absent
from e2eplan.language.slips import Slips

LINES = 40

Applying = Callable[[Matcher, Reading, Judging], Judgement]


def applied(matcher: Matcher, subject: Reading, judging: Judging) -> Judgement:
    judging.deadline.check()
    try:
        if isinstance(subject.value, Missing) and matcher.key != "exists":
            raise Unfit(subject.value.why)
        judgement = matcher.judge(subject, judging)
        if subject.views and judgement.seen is not None:
            judgement.doubts += tuple(_doubts_of_views(matcher, subject, judging, seen=judgement.seen))
        return judgement
    except Unfit as unfit:
        return _unfit(unfit, subject)
    except Failure as failure:
        failure.at = judging.slips.at or failure.at
        raise


def _doubts_of_views(matcher: Matcher, subject: Reading, judging: Judging, *, seen: bool) -> Iterator[Doubt]:
    """An answer that rests on absence must be the same in each wider view. A true or false has views only then."""
    is_absence = matcher.denies if seen else judging.negative and not matcher.denies
    if matcher.nests == "value" or not (is_absence or isinstance(subject.value, bool)):
        return
    demands_of_each = matcher.key == "every" and not matcher.expected.denies
    for view in subject.views:
        if (demands_of_each and not view.is_alike) or matcher.idle_failure(view.reading):
            continue
        if (there := applied(matcher, view.reading, judging)).seen is seen:
            yield from there.doubts
        elif not isinstance(there.raised, Unfit):
            finding = lines_of(there) if seen else [matcher.denial(view.reading)]
            details = [] if isinstance(view.reading.value, bool) else finding[:1]
            parts = [f"it is otherwise {view.where}", *details, view.cure]
            yield slip("found-elsewhere", "; ".join(filter(None, parts)))


def judged(
    matchers: Matchers, subject: Reading, judging: Judging, apply: Applying = applied
) -> tuple[Reading, Judgement]:
    """What was picked, and whether all of the matchers hold for it."""
    try:
        picked = _picked(matchers, subject, judging)
    except Unfit as unfit:
        unfit.at = unfit.at or matchers.at("pick")
        return subject, _unfit(unfit, subject)

    def each() -> Iterator[Judgement]:
        for matcher in matchers.each:
            slips = Slips(judging.slips.doubts, matchers.at(matcher.key))
            judgement = apply(matcher, picked, replace(judging, slips=slips, beside=matchers))
            judgement.matcher = matcher.key
            yield judgement
            if isinstance(judgement.raised, Unfit):
                return

    return picked, all_of(each())


def failure_of(judgement: Judgement, matchers: Matchers, picked: Reading) -> NotYet:
    """For a judgement that does not hold. It points at the matcher."""
    failure = judgement.raised or NotYet("did not hold")
    failure.details = [*lines_of(judgement), *dict.fromkeys(doubt.words() for doubt in judgement.doubts[:3])]
    if matcher := next((it for it in matchers.each if it.key == judgement.matcher), None):
        failure.at = matchers.at(matcher.key) or failure.at
        if matcher.key != "golden" and not isinstance(picked.value, Missing | bytes):
            failure.compared, failure.matcher = (matcher.written, picked.value), matcher.key
    return failure


def lines_of(judgement: Judgement) -> list[str]:
    return [*islice(judgement.lines, LINES), *judgement.remarks]


def demand_fit(matchers: Matchers, value: Any, *, textual: bool) -> None:
    """Raises NotYet unless the matchers hold for what there is. For a choice, not for a verdict."""
    picked, judgement = judged(matchers, Reading(value), Judging(textual))
    if not judgement.seen:
        raise failure_of(judgement, matchers, picked)


def _unfit(unfit: Unfit, subject: Reading) -> Judgement:
    doubts = doubts_of(subject, gaps=[*subject.gaps, *unfit.gaps])
    return Judgement(None, unfit.details, doubts, raised=unfit)


def _picked(matchers: Matchers, subject: Reading, judging: Judging) -> Reading:
    if (pick := matchers.pick) is None:
        return subject
    slips = Slips(judging.slips.doubts, matchers.at("pick"))
    denying = judging.negative or matchers.denies or matchers.has("not")
    picking = partial(apply_pick, pick, slips=slips, strict=matchers.expected("exists") is None, denying=denying)
    picked = picking(subject)
    if subject.views:
        is_find = isinstance(picked.value, bool) and picked.value != says_absent(pick)
        picked = picked.with_views(() if is_find or goes_by_place(pick) else subject.in_each_view(picking))
    if _says_no(pick, value := picked.value) and _wants_only_presence(matchers):
        unfit = Unfit(f"pick `{pick}` yields {show(value)}", picked.gaps)
        unfit.at = matchers.at(matchers.given[0])
        raise unfit
    if value and _is_hollow(value) and filters_each_item(pick) and _wants_items(matchers):
        cure = "end the pick with `| []` to count the matches"
        raise Unfit(f"the filter matches nothing, and leaves {show(value)}; {cure}", picked.all_gaps)
    return picked


def _says_no(pick: str, picked: Any) -> bool:
    """A filter that matches nothing, or a comparison that is false. Either exists, but no plan means that."""
    outcome = outcome_of(pick)
    return (outcome == "filter_projection" and picked == []) or (outcome == "comparator" and picked is False)


def _is_hollow(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_hollow, value))


def _wants_only_presence(matchers: Matchers) -> bool:
    """`exists: true`, or `not: {equals: null}`."""
    if matchers.given == ["not"] and (inner := matchers.expected("not")) and inner.pick is None:
        return bool(inner.given == ["equals"] and plain_data(inner.expected("equals")) is None)
    return matchers.given == ["exists"] and bool(matchers.expected("exists"))


def _wants_items(matchers: Matchers) -> bool:
    """Whether they take a list that is not empty for a find, with no look at what it holds."""
    if matchers.has("every") or matchers.has("equals"):
        return False
    inner = matchers.expected("not")
    if inner and inner.pick is None and (inner.expected("equals") == [] or _denies_length(inner)):
        return True
    return _wants_only_presence(matchers) or (matchers.has("length") and not _denies_length(matchers))


def _denies_length(matchers: Matchers) -> bool:
    return any(it.key == "length" and it.denies for it in matchers.each)
