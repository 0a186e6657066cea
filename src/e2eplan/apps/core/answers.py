"""The replies that a plan has armed, and which of them the app never asked for."""

from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

from e2eplan.base.source import Position


@dataclass
class Armed:
    reply: Any
    at: Position | None = None
    expected: bool = False  # leaving it unused fails the case
    for_session: bool = False  # `prepare` or `setup` armed it, so any case of a shared session may use it


class ArmedAnswers(defaultdict[str, deque[Armed]]):
    """Those of one app, by kind of request, oldest first."""

    def __init__(self) -> None:
        super().__init__(deque)
        self.copy_to_the_app: Callable[[str, Armed], Awaitable[None]] | None = None

    async def arm(self, kind: str, armed: Armed) -> None:
        self[kind].append(armed)
        if self.copy_to_the_app:
            await self.copy_to_the_app(kind, armed)

    def keep_for_the_session(self) -> None:
        """Called once `prepare` and `setup` have run."""
        for answers in self.values():
            for armed in answers:
                armed.for_session = True

    def give_up_on_unused(self, *, last: bool) -> Iterator[tuple[str, Position | None]]:
        """Gives the kind and place of each that the case should have used. `last` says that no case follows."""
        for kind, answers in self.items():
            for armed in answers:
                if armed.expected and (last or not armed.for_session):
                    armed.expected = False
                    yield kind, armed.at
