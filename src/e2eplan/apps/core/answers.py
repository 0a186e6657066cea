"""The replies that a plan has armed, and which of them the app never asked for."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from e2eplan.base.source import Position


@dataclass
class Armed:
    reply: Any
    at: Position | None = None
    expected: bool = False  # leaving it unused earns a warning
    for_session: bool = False  # `prepare` or `setup` armed it, so any case of a shared session may use it


class Answers:
    """Those for one kind of request, oldest first."""

    def __init__(self) -> None:
        self._waiting: deque[Armed] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[Armed]:
        return iter(self._waiting)

    def append(self, armed: Armed) -> None:
        self._waiting.append(armed)

    def popleft(self) -> Any:
        """Uses the oldest, and gives its reply."""
        return self._waiting.popleft().reply
