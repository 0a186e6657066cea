"""What the studio's child processes share: posting to the page, and turning whatever goes wrong into an answer."""

import sys
import traceback
from collections.abc import Awaitable
from typing import Any

from e2eplan.authoring.recording.problems import problem_lines
from e2eplan.authoring.studio.messages import Answered, PageRequest, Post
from e2eplan.base.errors import Blocked, Failure, PlanError, UsageError
from e2eplan.evidence.redact import Redactor
from e2eplan.steps.core.playwright_errors import is_playwright_error, playwright_message
from e2eplan.worker.serving import Parent


class PagePoster:
    def __init__(self, parent: Parent) -> None:
        self.parent = parent
        self.redactor = Redactor()
        self._posted: dict[str, Any] = {}

    def post(self, key: str, value: Any) -> None:
        """`value` must not be changed afterwards."""
        if self._posted.get(key) != value:
            self._posted[key] = value
            self.parent.tell(Post(key=key, value=value))
        if value is None:
            self._posted.pop(key, None)

    def explained(self, error: Exception) -> str:
        if isinstance(error, PlanError):
            text = "\n".join(problem_lines(error))
        elif isinstance(error, UsageError | Failure | Blocked | OSError):
            text = str(error)
        elif is_playwright_error(error):
            text = playwright_message(error)
        else:
            print(self.redactor.text("".join(traceback.format_exception(error))), file=sys.stderr)
            text = f"{type(error).__name__}: {error}; the studio's terminal has more"
        return self.redactor.text(text)

    async def answer(self, request: PageRequest, work: Awaitable[Any]) -> None:
        try:
            answered = Answered(ticket=request.ticket, value=await work)
        except Exception as error:
            answered = Answered(ticket=request.ticket, error=self.explained(error))
        self.parent.tell(answered)
