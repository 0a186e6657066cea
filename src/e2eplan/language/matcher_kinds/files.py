"""Whether a value is that of a file beside the plan. `steps/files/golden.py` reads and writes the files."""

from collections.abc import Iterable

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Reading
from e2eplan.base.spec import PlanPath
from e2eplan.language.judgements import Judgement, Judging, Unfit, doubts_of, is_text
from e2eplan.language.matchers import Matcher, matcher


class _OfFile(Matcher):
    expected: PlanPath

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        if judging.compare_file is None:
            raise Failure(f"`{self.key}` cannot be used here")
        is_by_bytes = self.key == "same_as" and isinstance(subject.value, str)  # whether or not they decode
        doubts = doubts_of(subject, "if it is the same", found=is_by_bytes or is_text(subject.value))
        try:
            judging.compare_file(self.key, subject, judging.beside)
        except Unfit:
            raise
        except NotYet as failure:
            return Judgement(False, failure.details, doubts, raised=failure)
        return Judgement(True, doubts=doubts)


@matcher
class SameAs(_OfFile):
    """A file or folder that is the same byte for byte. Nothing rewrites it."""

    key = "same_as"
    words = ("is the same as {it:code}", "differs from {it:code}")
    demand = "be the same as"
    if_no_file = ""

    def denial(self, subject: Reading) -> str:
        return f"expected it to differ from {self.expected.name}"


@matcher
class Golden(_OfFile):
    """A file with the expected value, normalised. `--update` rewrites it."""

    key = "golden"
    words = ("is as approved in {it:code}", "is not as approved in {it:code}")
    if_no_file = "; run with --update to write it"

    def under_not(self) -> Iterable[Matcher]:
        raise Failure("`golden` cannot stand under `not`, as --update would make it fail; use `same_as`")
