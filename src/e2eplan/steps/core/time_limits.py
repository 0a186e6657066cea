"""How long a step may take, given its own `within`, the plan's, and the run's patience."""

from e2eplan.base.patience import stretched
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import DEFAULT_SECONDS, Step


def limit_of(step: Step, context: StepContext) -> float | None:
    """The plan's `within` takes the place of the usual default, and can only lengthen a verb's special one."""
    if step.within:
        return stretched(step.within)
    if (default := step.default_seconds) is None:
        return None
    return usual_limit(context) if default == DEFAULT_SECONDS else generous_limit(context, default)


def usual_limit(context: StepContext) -> float:
    return stretched(context.parts.within or DEFAULT_SECONDS)


def generous_limit(context: StepContext, seconds: float = DEFAULT_SECONDS) -> float:
    """For a wait that a short `within` of the plan's must not cut."""
    return stretched(max(seconds, context.parts.within or 0))
