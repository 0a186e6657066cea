"""Whether a value is the same as another, or nearly."""

from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic import Field

from e2eplan.base.readings import Reading
from e2eplan.base.source import plain_data
from e2eplan.language.compare import as_number, differences, show
from e2eplan.language.judgements import Judgement, Judging, WrongKind, any_of, doubts_of_sameness, filled_in
from e2eplan.language.matchers import Matcher, Matchers, matcher


def sameness(wanted: Any, subject: Reading, judging: Judging, *, loose: bool, tolerance: float = 0) -> Judgement:
    judging.deadline.check()
    textual = judging.textual
    if judging.negative:
        judging.slips.comparison(wanted, filled_in(wanted, subject, []), loose=loose, textual=textual)
    lines = differences(wanted, subject.value, loose=loose, textual=textual, tolerance=tolerance)
    first = next(lines, None)
    doubts = doubts_of_sameness(wanted, subject, is_same=not first, loose=loose, textual=textual, tolerance=tolerance)
    return Judgement(not first, chain([first], lines) if first else (), doubts)


class _Sameness(Matcher):
    @property
    def written(self) -> Any:
        return plain_data(self.expected)

    @property
    def denies(self) -> bool:
        return not plain_data(self.expected)

    def refusal(self, beside: Matchers) -> str | None:
        return None if self.expected is None else super().refusal(beside)

    @classmethod
    def compared(cls, expected: Any, shape: Any) -> list[Any]:
        return [expected]


@matcher
class Equals(_Sameness):
    """Exactly this value."""

    key = "equals"
    words = ("is {it}", "is not {it}")
    demand = "be"

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        return sameness(self.expected, subject, judging, loose=False)


@matcher
class Like(_Sameness):
    """As `equals`, but mappings may have more keys. Lists keep their length and order."""

    key = "like"
    words = ("is like {it}", "is not like {it}")
    vacuous = ({},)

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        judgement = sameness(self.expected, subject, judging, loose=True)
        is_suspect = judging.negative and not judgement.seen and not judging.beside.is_one_expression(self.key)
        if is_suspect and _is_among(self.expected, subject.value):
            words = f"{show(subject.value, 80)} differs only by having more items; did you mean `contains`?"
            judging.slips.near_miss("longer", words)
        return judgement


def _is_among(ours: Any, theirs: Any) -> bool:
    if ours and isinstance(ours, list) and isinstance(theirs, list) and len(ours) < len(theirs):
        return all(any(_is_among(item, other) for other in theirs) for item in ours)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(key in theirs and _is_among(item, theirs[key]) for key, item in ours.items())
    return not any(differences(ours, theirs, loose=True))


@matcher
class OneOf(Matcher):
    """Equals one of these."""

    key = "one_of"
    expected: list[Any] = Field(min_length=1)
    words = ("is {it:any}", "is none of {it:all}")
    demand = "be one of"

    @property
    def denies(self) -> bool:
        return not all(plain_data(self.expected))

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        judgement = any_of(sameness(option, subject, judging, loose=False) for option in self.expected)
        judgement.lines = [f"expected one of {show(self.expected)}, got {show(subject.value)}"]
        return judgement

    @classmethod
    def compared(cls, expected: Any, shape: Any) -> list[Any]:
        return expected if isinstance(expected, list) else []


@matcher
class Near(Matcher):
    """A number within `tolerance` of this; or a mapping or list of such numbers, such as a box."""

    key = "near"
    words = ("is within {tolerance} of {it}", "is not within {tolerance} of {it}")
    demand = "be near"
    vacuous = ({},)

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        if not isinstance(value := subject.value, dict | list):
            if (number := as_number(value, textual=judging.textual)) is None:
                raise WrongKind(f"`near` needs a number, got {show(value)}", value)
            subject = Reading(number, subject.gaps)
        exactly = replace(judging, textual=False)
        return sameness(self.expected, subject, exactly, loose=True, tolerance=judging.beside.tolerance or 0)

    def refusal(self, beside: Matchers) -> str | None:
        return super().refusal(beside) or ("`near` needs a `tolerance`" if beside.tolerance is None else None)

    @classmethod
    def compared(cls, expected: Any, shape: Any) -> list[Any]:
        return [] if callable(shape) else [expected]
