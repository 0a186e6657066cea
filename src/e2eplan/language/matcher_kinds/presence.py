"""Whether a value is there."""

from e2eplan.base.readings import Reading
from e2eplan.language.compare import show
from e2eplan.language.judgements import Judgement, Judging, Missing, doubts_of
from e2eplan.language.matchers import Matcher, matcher


@matcher
class Exists(Matcher):
    """Whether the value is there and not null. The only matcher that can hold on a missing value."""

    key = "exists"
    expected: bool
    words = ("exists", "does not exist")

    @property
    def denies(self) -> bool:
        return self.expected is False

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        if (value := subject.value) is not None and not isinstance(value, Missing):
            return Judgement(self.expected, [] if self.expected else [f"expected nothing, got {show(value)}"])
        doubts = doubts_of(subject, "if it is there")
        return Judgement(not self.expected, [getattr(value, "why", "it is null")], doubts)
