"""Whether a value satisfies a JSON Schema."""

from collections.abc import Iterator

from e2eplan.base.errors import Problem
from e2eplan.base.readings import Reading
from e2eplan.base.source import Map, plain_data
from e2eplan.base.spec import Data
from e2eplan.language.doubts import slip
from e2eplan.language.json_schema import schema_judgement, schema_validator
from e2eplan.language.judgements import Judgement, Judging
from e2eplan.language.matchers import Matcher, Matchers, matcher
from e2eplan.language.schema_keywords import ignored_keywords


@matcher
class FitsSchema(Matcher):
    """A JSON Schema that the value satisfies."""

    key = "schema"
    expected: Data
    words = ("fits the schema {it}", "does not fit the schema {it}")
    demand = "fit the schema"
    vacuous = ({},)

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        for ignored in ignored_keywords(self.expected) if judging.beside.is_computed(self.key) else ():  # else lint has
            judging.slips.note(ignored.message, slip(ignored.rule, ignored.message) if ignored.certain else None)
        return schema_judgement(self.expected, subject, judging)

    def refusal(self, beside: Matchers) -> str | None:
        if not (why := super().refusal(beside)) and not beside.is_computed(self.key):
            schema_validator(self.expected)
        return why

    @classmethod
    def holds_for_anything(cls, raw: Map) -> bool:
        return plain_data(raw[cls.key]) is True

    @classmethod
    def lint_problems(cls, raw: Map) -> Iterator[Problem]:
        yield from super().lint_problems(raw)
        for ignored in ignored_keywords(schema) if isinstance(schema := raw[cls.key], Map) and schema else ():
            yield Problem(ignored.at or raw.key_at[cls.key], ignored.rule, ignored.message)
