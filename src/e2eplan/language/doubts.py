"""The reasons why a check cannot tell: a gap in what was read, or a slip in the plan."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from e2eplan.base.readings import Weight
from e2eplan.base.source import Position

SLIP: Weight = "warns"  # what becomes of a check that holds only by what may be a slip


class Doubt(NamedTuple):
    rule: str
    words: Callable[[], str]  # most doubts are cleared before anyone reads them
    weight: Weight = SLIP
    headline: str = "held only by a mistake in the plan"  # of the failure


def slip(rule: str, words: str, *, certain: bool = False) -> Doubt:
    """`certain` says that no correct plan has it."""
    return Doubt(rule, lambda: words, "fails" if certain else SLIP)


class Doubts:
    """Those of one step or claim. One stands at the end only if no try cleared its place."""

    def __init__(self) -> None:
        self._by_place: dict[tuple[Position | None, Hashable], Doubt | None] = {}

    def add(self, at: Position | None, about: Hashable, doubt: Doubt | None) -> None:
        """None clears the place for good."""
        if self._by_place.get((at, about), True) is not None:
            self._by_place[at, about] = doubt

    def replace(self, at: Position | None, about: Hashable, doubt: Doubt | None) -> None:
        """For a place at which only the last look counts."""
        self._by_place[at, about] = doubt

    def standing(self) -> list[tuple[Position | None, Doubt]]:
        return [(at, doubt) for (at, _), doubt in self._by_place.items() if doubt]
