"""What it means for a claim that one of its queries has no matcher."""

from typing import Any, NamedTuple

from e2eplan.base.errors import Failure
from e2eplan.language.compare import show
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Bare, Query


def unjudged_words(verb: str) -> str:
    return f"nothing judges what `{verb}` yields; add a matcher such as `equals`"


class BareQuery(NamedTuple):
    query: Query
    value: Any  # after `pick`

    @property
    def says(self) -> Bare:
        if isinstance(self.value, bool):
            return Bare.HOLDS if self.value else Bare.FALSE
        if self.query.pick and isinstance(self.value, Missing | None):
            return Bare.PROVES_NOTHING
        return self.query.without_matcher(self.value)

    def failure(self) -> Failure:
        shown = self.value.why if isinstance(self.value, Missing) else f"it yields {show(self.value)}"
        at = self.query.at(self.query.verb)
        if self.says is Bare.FALSE:
            return Failure("did not hold", [shown, "if that is what you expect, say so with a matcher"], at)
        return Failure(unjudged_words(self.query.verb), [shown], at)


def weigh(queries: list[BareQuery], context: StepContext, *, alone: bool) -> None:
    """`alone` says that the claim applied no matcher, so that it rests on these queries."""
    alone = alone and not any(bare.says is Bare.HOLDS for bare in queries)
    for bare in queries:
        says, query = bare.says, bare.query
        if not query.save and (says is Bare.FALSE or (alone and says is Bare.PROVES_NOTHING)):
            raise bare.failure()
        if alone or (says is Bare.PROVES_NOTHING and not query.save):
            context.warn(unjudged_words(query.verb), query.at(query.verb), "unjudged-value")
