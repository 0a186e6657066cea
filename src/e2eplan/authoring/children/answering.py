"""The child's side: it answers each call, and turns whatever goes wrong into words."""

import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from e2eplan.authoring.children.messages import Answered
from e2eplan.authoring.recording.yaml_text import Unsaved
from e2eplan.base.errors import Blocked, Failure, PlanError, Problem, UsageError
from e2eplan.base.source import shown_path
from e2eplan.evidence.redact import Redactor
from e2eplan.language.compare import shortened
from e2eplan.steps.core.playwright_errors import is_playwright_error, playwright_message
from e2eplan.worker.serving import Parent

_PROBLEMS = 10


def _problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    for at, rule, message in problems[:_PROBLEMS]:
        on_disk = not isinstance(at.source, Unsaved)
        yield f"{f'{shown_path(at.source.path)}:{at.line}: ' * on_disk}{message} [{rule}]"
        if at.text.strip() and rule != "literal-secret":
            yield f"  in: {shortened(at.text.strip(), 200)}"
    if len(problems) > _PROBLEMS:
        yield f"and {len(problems) - _PROBLEMS} more"


class Answerer:
    def __init__(self) -> None:
        self.parent = Parent()
        self.redactor = Redactor()

    async def serve(self, carry_out: Callable[[Any], Awaitable[Any]]) -> None:
        await self.parent.serve(lambda order: self.answer(carry_out(order)))

    async def answer(self, work: Awaitable[Any], ticket: int = 0) -> None:
        try:
            answered = Answered(ticket=ticket, value=await work)
        except Exception as error:
            answered = Answered(ticket=ticket, error=self.explained(error))
            answered.outcome = "blocked" if isinstance(error, Blocked) else "error"
        self.parent.tell(answered)

    def explained(self, error: Exception) -> str:
        if isinstance(error, PlanError):
            text = "\n".join(_problem_lines(error.problems))
        elif isinstance(error, UsageError | Failure | Blocked | OSError):
            text = str(error)
        elif is_playwright_error(error):
            text = playwright_message(error)
        else:
            print(self.redactor.text("".join(traceback.format_exception(error))), file=sys.stderr)
            text = f"{type(error).__name__}: {error}; the standard error of `e2e` has more"
        return self.redactor.text(text)
