"""What a matcher says of a reading: it holds, it fails, or it cannot tell."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from e2eplan.base.errors import NotYet
from e2eplan.base.readings import UNDECODED, Gap, Reading
from e2eplan.base.source import plain_data
from e2eplan.language.compare import differences
from e2eplan.language.doubts import Doubt
from e2eplan.language.growth import ComparisonLimit
from e2eplan.language.slips import Slips


class Missing:
    """A subject that is not there, which is not the same as null. `why` is told to the user."""

    def __init__(self, why: str, path: Path | None = None) -> None:
        self.why = why
        self.path = path  # if it is a file


class Unfit(NotYet):
    """The subject is missing or of the wrong kind, so that neither a matcher nor its negation can hold."""

    def __init__(self, line: str, gaps: Sequence[Gap] = ()) -> None:
        super().__init__("did not hold", [line])
        self.gaps = gaps  # what is missing may be in one of these


class WrongKind(Unfit):
    """The subject is there, and no value of its kind could satisfy the matcher."""

    def __init__(self, line: str, subject: Any) -> None:
        super().__init__(line)
        self.subject = subject


@dataclass(slots=True)
class Judgement:
    seen: bool | None  # whether it holds by what was read; None if that speaks for neither it nor its negation
    lines: Iterable[str] = ()  # why it does not hold
    doubts: tuple[Doubt, ...] = ()  # what was not read, and might turn it round
    remarks: tuple[str, ...] = ()  # to add to the lines, and to those of its negation
    raised: NotYet | None = None  # a failure that says more than its lines, such as an Unfit
    matcher: str | None = None  # the one that decided it

    @property
    def answer(self) -> Literal["holds", "fails", "cannot tell"]:
        return "cannot tell" if self.seen is None or self.doubts else "holds" if self.seen else "fails"

    def negated(self) -> "Judgement":
        """The one negation. What cannot tell still cannot."""
        return self if self.seen is None else Judgement(not self.seen, (), self.doubts, self.remarks)


def all_of(judgements: Iterable[Judgement]) -> Judgement:
    return _decided_by(False, judgements)


def any_of(judgements: Iterable[Judgement]) -> Judgement:
    return _decided_by(True, judgements)


def _decided_by(decisive: bool, judgements: Iterable[Judgement]) -> Judgement:
    """One sure answer of that kind decides. Without one, the doubts of those that come nearest to it all count."""
    doubtful: dict[bool | None, list[Judgement]] = {None: [], decisive: [], not decisive: []}
    for judgement in judgements:
        if judgement.answer == "cannot tell":
            doubtful[judgement.seen].append(judgement)
        elif judgement.seen is decisive:
            return judgement
    if nearest := next(filter(None, doubtful.values()), None):
        return replace(nearest[0], doubts=tuple(dict.fromkeys(doubt for it in nearest for doubt in it.doubts)))
    return Judgement(not decisive)


def doubts_of(
    subject: Reading, question: str = "if this holds", gaps: Iterable[Gap] | None = None, *, found: bool = False
) -> tuple[Doubt, ...]:
    """What the subject's own gaps, or else `gaps`, mean for an answer. What is `found` in a part is in the whole."""

    def doubt(gap: Gap) -> Doubt:
        rule = "no-answer" if gap.kind == "no answer" else "partial-text"
        return Doubt(rule, f"there is no telling {question}, as {gap.why}".__str__, gap.kind == "unwatched")

    gaps = subject.gaps if gaps is None else dict.fromkeys(gaps)
    return tuple(doubt(gap) for gap in gaps if not found or gap.lacks == "value")


def filled_in(wanted: Any, subject: Reading, used: list[Reading]) -> Any:
    """The value, with `wanted` wherever a gap may hide that. Those places are added to `used`."""
    value = subject.value
    if gaps := tuple(gap for gap in subject.gaps if _may_hide(gap, wanted, value)):
        used.append(Reading(value, gaps))
        return plain_data(wanted)
    if subject.parts and isinstance(wanted, dict) and isinstance(value, dict):
        return value | {key: filled_in(wanted[key], subject.part(key), used) for key in wanted if key in value}
    if subject.parts and isinstance(wanted, list) and isinstance(value, list) and len(wanted) == len(value):
        return [filled_in(item, part, used) for item, part in zip(wanted, subject.items(), strict=True)]
    return value


def _may_hide(gap: Gap, wanted: Any, value: Any) -> bool:
    if gap.may_be:
        return gap.may_be(wanted)
    if gap.lacks == "value" or not value:
        return True
    # What was read is there, so the whole is of the same kind, and not empty.
    return not isinstance(value, str | list | dict) or (
        bool(wanted) and isinstance(wanted, str) == isinstance(value, str)
    )


def doubts_of_sameness(wanted: Any, subject: Reading, *, is_same: bool, **how: Any) -> tuple[Doubt, ...]:
    """`how` is as for `differences`. A difference is sure if it lies in what was read."""
    used: list[Reading] = []
    filled = filled_in(wanted, subject, used)
    if not used or (not is_same and any(differences(wanted, filled, **how))):
        return ()

    def doubts(part: Reading) -> tuple[Doubt, ...]:
        is_said = bool(part.value) and all(gap.lacks == "answer" for gap in part.gaps)
        return doubts_of(part, "if it is the same", found=is_same and (is_said or is_text(part.value)))

    return tuple(doubt for part in used for doubt in doubts(part))


def is_text(value: Any) -> bool:
    """Whether there is text to compare, with no mark for a byte that did not decode."""
    return isinstance(value, str) and bool(value.strip()) and UNDECODED not in value


@dataclass(frozen=True)
class Judging:
    """How matchers are applied."""

    textual: bool = False  # the subject is all text, so scalars are read as typed
    slips: Slips = field(default_factory=Slips)
    # The plan wants the matchers not to hold, so a slip in them would go unseen. It changes no judgement.
    negative: bool = False
    deadline: ComparisonLimit = field(default_factory=ComparisonLimit)
    compare_file: Callable[[str, Reading, Any], None] | None = None  # raises NotYet if they differ
    beside: Any = None  # the mapping in which the matcher stands
