"""What the app asks of the person, where it would show a dialog or a menu that is not part of its page."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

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
    app: object
    take: Callable[[Any], Awaitable[None]]
    suggested: str

    def shown(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("id", "kind", "title", "choices", "asks_for")}


def _fitted(question: Question, reply: Reply) -> Any:
    """For a choice its index, for paths a list, and otherwise text."""
    match question.asks_for, reply:
        case _, None:
            return None
        case "choice", str() if reply in question.choices:
            return question.choices.index(reply)
        case "choice", int() if 0 <= reply < len(question.choices):
            return reply
        case "text", str():
            return reply or question.suggested
        case "path" | "paths", str() | list():
            paths = [path.strip() for path in (reply.splitlines() if isinstance(reply, str) else reply) if path.strip()]
            paths = paths or [question.suggested] * bool(question.suggested)
            if len(paths) == 1 or (paths and question.asks_for == "paths"):
                return paths
    wanted = {"choice": "one of its choices", "text": "text", "path": "one path", "paths": "one or more paths"}
    raise UsageError(f"the answer to this question is {wanted[question.asks_for]}")


class Questions:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.arrived = asyncio.Event()
        self.open: list[Question] = []
        self._changed = changed
        self._ids = itertools.count(1)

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
        self.open.append(Question(next(self._ids), kind, title, choices, asks_for, app, take, suggested))  # type: ignore[arg-type]
        self._changed()
        self.arrived.set()

    def of(self, app: object) -> list[Question]:
        return [question for question in self.open if question.app is app]

    def holds_up(self, app: object) -> bool:
        return any(question.kind not in _DISMISSED_BY_INPUT for question in self.of(app))

    async def answer(self, number: int, reply: Reply) -> None:
        if (question := next((it for it in self.open if it.id == number), None)) is None:
            raise UsageError("that question is no longer open")
        fitted = _fitted(question, reply)
        self.open.remove(question)
        self._changed()
        try:
            await question.take(fitted)
        except UsageError:
            self.open.append(question)
            self._changed()
            raise
