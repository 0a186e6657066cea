"""Says why a step got no answer. An app is called frozen only after it was asked something trivial in vain."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from e2eplan.base.errors import Failure
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Step
from e2eplan.steps.core.waiting import bounded

T = TypeVar("T")


class Stalled(Failure):
    """Playwright ran out of time, and names no obstacle."""


async def answered(
    step: Step, work: Awaitable[T], seconds: float, late: Callable[[], Failure], context: StepContext
) -> T:
    """Does a step's work, and adds the app's state to a failure for lack of time."""

    def stalled() -> Failure:
        failure = late()
        return Stalled(failure.message, failure.details)

    try:
        return await bounded(work, seconds, stalled)
    except Stalled as failure:
        if step.needs_in(context) == "window" and context.app_kind and "window" in context.app_kind.takes:
            silence = await context.window_app.silence()
            failure.details.append(silence or "the app itself still answers; the step may need a longer `within`")
        raise Failure(failure.message, failure.details, failure.at) from None
