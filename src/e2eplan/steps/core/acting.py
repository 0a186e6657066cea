"""Runs an action as soon as it can run, and says why a step got no answer.

An app is called frozen only after it was asked something trivial in vain.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from e2eplan.base.errors import Crash, Failure
from e2eplan.base.spec import show_duration
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_playwright_error, playwright_message
from e2eplan.steps.core.step import Action, Step
from e2eplan.steps.core.time_limits import limit_of
from e2eplan.steps.core.waiting import GRACE_SECONDS, bounded, until

T = TypeVar("T")


class Stalled(Failure):
    """Playwright ran out of time, and names no obstacle."""


async def act(action: Action, context: StepContext) -> Any:
    """For an action that yields nothing to match."""
    note_secrets(action, context)
    if (seconds := limit_of(action, context)) is None:
        return await action.run(context)
    limited = action.model_copy(update={"within": seconds})  # so that its messages name the limit that it really had
    return await when_possible(limited, context.limited(seconds))


def note_secrets(action: Action, context: StepContext) -> None:
    """An app that is told a secret may draw it on a canvas, where no text gives it away."""
    if action.needs and (redactor := context.case.evidence.redactor).has_secrets:
        window = context.hosted and context.hosted.window
        if window and redactor.showing([repr(vars(action))]):
            window.camera.gate.was_told_a_secret = True


async def when_possible(action: Action, context: StepContext) -> Any:
    """Tries the action until it has run, or the context's time is up."""
    seconds = round(context.seconds_left, 2)

    def too_slow() -> Failure:
        return Failure(f"`{action.verb}` did not finish within {show_duration(seconds)}", action.so_far())

    async def attempt() -> Any:
        # Playwright has its own time limit, and says more about the cause.
        grace = GRACE_SECONDS if action.needs_in(context) == "window" else 0
        try:
            return await answered(action, action.run(context), context.seconds_left + grace, too_slow, context)
        except Exception as error:
            if is_playwright_error(error):
                raise Failure(playwright_message(error)) from None
            raise

    return await (attempt() if action.default_seconds is None else until(context.changes, attempt, lambda: seconds))


async def answered(
    step: Step, work: Awaitable[T], seconds: float, late: Callable[[], Failure], context: StepContext
) -> T:
    """Does a step's work, and adds the app's state to a failure for lack of time."""

    def stalled() -> Failure:
        failure = late()
        return Stalled(failure.message, failure.details)

    try:
        result = await bounded(work, seconds, stalled)
    except Stalled as failure:
        silence = None
        if step.needs_in(context) == "window" and context.app_takes("window"):
            silence = await context.window_app.silence()
            failure.details.append(silence or "the app itself still answers; the step may need a longer `within`")
        raise (Crash if silence else Failure)(failure.message, failure.details, failure.at) from None
    if inspect.iscoroutine(result):  # it would differ from every value, and so satisfy `not`
        result.close()
        raise Failure(f"`{step.verb}` did not `await` its call of `{result.__qualname__}`")
    return result
