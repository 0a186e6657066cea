"""The reasons why a check cannot tell: a gap in what was read, or a slip in the plan."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from e2eplan.base.errors import Failure
from e2eplan.base.source import Position


class Doubt(NamedTuple):
    rule: str  # by which a comment silences it
    words: Callable[[], str]  # most doubts are cleared before anyone reads them
    blocks: bool = False  # the runner could not watch, which is no fault of the plan's or the app's

    @property
    def lines(self) -> list[str]:
        return [self.words(), f"if the plan is right as it is, add the comment `# e2e: ignore[{self.rule}] REASON`"]


def slip(rule: str, words: str) -> Doubt:
    return Doubt(rule, lambda: words)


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

    def settle(self) -> None:
        """For a step that has otherwise passed."""
        for (at, _), doubt in self._by_place.items():
            if doubt:
                fail_unless_silenced(doubt, at)


def fail_unless_silenced(doubt: Doubt, at: Position | None) -> None:
    if not (at and at.silences(doubt.rule)):
        raise Failure("held only by a mistake in the plan", doubt.lines, at)
