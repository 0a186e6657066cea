"""What became of each of a claim's probes on its last try, for the evidence."""

from dataclasses import dataclass
from typing import Any, Literal

from e2eplan.base.errors import Failure
from e2eplan.language.compare import show
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe, Yields
from e2eplan.steps.engine.wording import check_in_words, condition_of

SEEN_CHARACTERS = 500
_NOTHING = Missing("it was not read")


@dataclass
class CheckMade:
    raw: Any
    context: StepContext
    status: Literal["held", "failed", "skipped", "unjudged"]
    step: Yields | None = None
    value: Any = _NOTHING

    def held(self, value: Any) -> None:
        self.status, self.value = "held", value

    def failed(self, failure: Failure) -> None:
        """A failure of its `fail_if` is about another value."""
        own = failure.compared and not (self.step and self.step.fail_if)
        self.status, self.value = "failed", failure.compared[1] if failure.compared and own else _NOTHING

    def entry(self) -> dict[str, Any]:
        entry = {"words": check_in_words(self.raw, self.context.scope), "status": self.status}
        if self.status == "skipped":
            return entry | {"if": condition_of(self.raw)}
        says_it_all = isinstance(self.step, Probe) and self.step.self_evident and not self.step.save
        if says_it_all or isinstance(self.value, Missing | bytes):
            return entry
        return entry | {"seen": show(self.value, SEEN_CHARACTERS)}
