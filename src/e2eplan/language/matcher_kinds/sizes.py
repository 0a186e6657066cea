"""How large a number is, and how long a value is."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator

from e2eplan.base.readings import Reading
from e2eplan.base.source import Map, as_text, plain_data
from e2eplan.language.compare import as_number, is_number, show
from e2eplan.language.judge import judged, lines_of
from e2eplan.language.judgements import Judgement, Judging, WrongKind, doubts_of
from e2eplan.language.matchers import Matcher, Matchers, matcher


def _length(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    if not as_text(value).isdigit():
        raise ValueError("`length` takes a whole number, or matchers such as {gte: 1}")
    return {"equals": int(value)}


@matcher
class Length(Matcher):
    """The number of items or characters: a number, or matchers such as `{gte: 1}`."""

    key = "length"
    expected: Annotated[Matchers, BeforeValidator(_length, json_schema_input_type=int | dict[str, Any])]
    takes = (str, list, dict, bytes)
    words = ("has a length that {it:matchers}", "does not have a length that {it:matchers}")
    demand = "have the length"

    @property
    def denies(self) -> bool:
        return self.expected.denies

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        size = len(self.taken(subject.value))
        _, judgement = judged(self.expected, Reading(size), replace(judging, textual=False))
        if not judgement.seen:
            judgement.lines = [f"length: {line}, in {show(subject.value)}" for line in lines_of(judgement)]
        judgement.doubts = doubts_of(subject, "how long it is", found=bool(subject.gaps) and self._is_passed(size))
        return judgement

    def _is_passed(self, size: int) -> bool:
        """Whether each greater size would get the same answer."""
        bounds = ((it.key, plain_data(it.expected)) for it in self.expected.each)
        return all(is_number(it) and (size >= it if key in ("gte", "lt") else size > it) for key, it in bounds)

    @classmethod
    def holds_for_anything(cls, raw: Map) -> bool:
        return bool(plain_data(raw[cls.key]) == {"gte": 0})


class _Bound(Matcher):
    expected: float
    takes = (float,)
    compare: ClassVar[Callable[[float, float], bool]]
    is_upper: ClassVar[bool] = False

    @property
    def denies(self) -> bool:
        return self.is_upper

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        if (number := as_number(subject.value, textual=judging.textual)) is None:
            raise WrongKind(f"`{self.key}` needs a number, got {show(subject.value)}", subject.value)
        holds = type(self).compare(number, self.expected)
        line = f"expected {self.demand.removeprefix('be ')} {self.expected:.15g}, got {show(subject.value)}"
        # What was counted in a part is at least that often in the whole.
        return Judgement(holds, [line], doubts_of(subject, found=holds != self.is_upper))


@matcher
class Above(_Bound):
    """A number above this."""

    key, compare, demand = "gt", operator.gt, "be more than"
    words = ("is more than {it}", "is not more than {it}")


@matcher
class AtLeast(_Bound):
    """A number that is at least this."""

    key, compare, demand = "gte", operator.ge, "be at least"
    words = ("is at least {it}", "is less than {it}")

    @classmethod
    def holds_for_anything(cls, raw: Map) -> bool:
        return "count" in raw and plain_data(raw[cls.key]) == 0


@matcher
class Below(_Bound):
    """A number below this."""

    key, compare, demand, is_upper = "lt", operator.lt, "be less than", True
    words = ("is less than {it}", "is not less than {it}")


@matcher
class AtMost(_Bound):
    """A number that is at most this."""

    key, compare, demand, is_upper = "lte", operator.le, "be at most", True
    words = ("is at most {it}", "is more than {it}")
