"""A splash screen is part of the app's start, so waiting for what follows it takes none of a step's time."""

from contextlib import suppress

from e2eplan.base.errors import Failure
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import suppress_page_gone
from e2eplan.steps.core.step import Step
from e2eplan.steps.core.waiting import Pace
from e2eplan.steps.targets.reading import read_elements
from e2eplan.steps.targets.target import Target


async def wait_out_splash(step: Step, context: StepContext) -> None:
    """Returns at once if the step is about the splash screen itself."""
    target, app = step.argument, context.hosted and context.hosted.window
    if not (app and isinstance(target, Target)):
        return
    pace = Pace(context.changes)
    while app.is_up and await app.windows.shows_a_splash():
        with suppress(Failure), suppress_page_gone():
            if await read_elements(target, "count", context):
                return
        await pace.next_try()
