"""Probes of what has happened so far, of which the runner may know only a part."""

import re
from typing import Any

from e2eplan.base.errors import Blocked, NotYet
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe

_FINDING = {"contains", "some", "matches"}
_DEPENDS_ON_THE_REST = re.compile(r"\w\(|\[[-\d: ]+\]|[!|&{]")  # a function, an index or a choice


class History(Probe):
    """A part of a history proves that something did happen. It never proves that nothing else did."""

    _gap: str | None = None

    def part(self, value: Any, gap: str | None) -> Any:
        """The value, if it will do for this step. `gap` says what it lacks, if anything."""
        self._gap = gap
        finds = self.given and set(self.given) <= _FINDING and not _DEPENDS_ON_THE_REST.search(self.pick or "")
        if gap and (self.save or not finds):
            raise Blocked(f"{self._incomplete()}; only `contains`, `some` and `matches` can be judged on the rest")
        return value

    def _incomplete(self) -> str:
        return f"`{self.verb}` is incomplete: {self._gap}"

    def explained(self, miss: NotYet, context: StepContext) -> NotYet:
        if self._gap:
            miss.details.append(self._incomplete())
        return miss

    def demand_whole(self) -> None:
        if self._gap:
            raise Blocked(f"{self._incomplete()}, so it cannot tell that this did not happen")
