"""What the app asks of the person, where it would show a dialog or a menu that is not part of its page."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from e2eplan.base.errors import UsageError

AsksFor = Literal["choice", "text", "path", "paths"]
Reply = int | str | list[str] | None
_DISMISSED_BY_INPUT = ("menu", "select")


@dataclass
class Question:
    id: int
    kind: str
    title: str
    choices: list[str]
    asks_for: AsksFor


class _Waiting(NamedTuple):
    question: Question
    app: object
    take: Callable[[Any], Awaitable[None]]
    suggested: str


def _fitted(question: Question, reply: Reply, suggested: str) -> Any:
    """For a choice its index, for paths a list, and otherwise text."""
    match question.asks_for, reply:
        case _, None:
            return None
        case "choice", str() if reply in question.choices:
            return question.choices.index(reply)
        case "choice", int() if 0 <= reply < len(question.choices):
            return reply
        case "text", str():
            return reply or suggested
        case "path" | "paths", str() | list():
            paths = [path.strip() for path in (reply.splitlines() if isinstance(reply, str) else reply) if path.strip()]
            paths = paths or [suggested] * bool(suggested)
            if len(paths) == 1 or (paths and question.asks_for == "paths"):
                return paths
    wanted = {"choice": "one of its choices", "text": "text", "path": "one path", "paths": "one or more paths"}
    raise UsageError(f"the answer to this question is {wanted[question.asks_for]}")


class Questions:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.arrived = asyncio.Event()
        self._changed = changed
        self._waiting: dict[int, _Waiting] = {}
        self._ids = itertools.count(1)

    @property
    def open(self) -> list[Question]:
        return [waiting.question for waiting in self._waiting.values()]

    def ask(
        self,
        app: object,
        kind: str,
        title: str,
        wanted: AsksFor | list[str],
        take: Callable[[Any], Awaitable[None]],
        suggested: str = "",
    ) -> None:
        """`take` gets the reply, or None for a cancel. If it raises UsageError, the question stays.

        An empty reply stands for `suggested`.
        """
        choices, asks_for = (wanted, "choice") if isinstance(wanted, list) else ([], wanted)
        question = Question(next(self._ids), kind, title, choices, asks_for)  # type: ignore[arg-type]
        self._hold(_Waiting(question, app, take, suggested))
        self.arrived.set()

    def _hold(self, waiting: _Waiting) -> None:
        self._waiting[waiting.question.id] = waiting
        self._changed()

    def of(self, app: object) -> list[Question]:
        return [waiting.question for waiting in self._waiting.values() if waiting.app is app]

    def holds_up(self, app: object) -> bool:
        return any(question.kind not in _DISMISSED_BY_INPUT for question in self.of(app))

    async def answer(self, number: int, reply: Reply) -> None:
        if (waiting := self._waiting.get(number)) is None:
            raise UsageError("that question is no longer open")
        fitted = _fitted(waiting.question, reply, waiting.suggested)
        del self._waiting[number]
        self._changed()
        try:
            await waiting.take(fitted)
        except UsageError:
            self._hold(waiting)
            raise
