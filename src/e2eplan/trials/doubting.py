"""What `doubts_input` adds to two trials: what a field holds because a step entered it is not the app's doing."""

from typing import Any

from e2eplan.session.context import RunContext
from e2eplan.steps.core.step import Step
from e2eplan.trials.entered import ENTERING, is_read_back
from e2eplan.trials.roles import RESTARTS
from e2eplan.trials.step_by_step import StepByStep
from e2eplan.trials.without_actions import WithoutActions


class DoubtingWithoutActions(WithoutActions):
    """A probe that may read back such a step is left to the next trial."""

    def leaves_out(self, step: Step) -> bool:
        if (is_left_out := super().leaves_out(step)) and self.trial.doubts_input and step.verb in ENTERING:
            self.entering.append(step)
        elif isinstance(step, RESTARTS):
            self.entering.clear()
        return is_left_out


class DoubtingStepByStep(StepByStep):
    """A probe that such a step makes true by itself no longer counts as having been false."""

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        value = await super().run(step, raw, context)
        if self.is_trying and self.trial.doubts_input and step.verb in ENTERING:
            probes: dict[object, Step] = {}

            def note(key: object, probe: Step) -> bool:
                probes.update({key: probe} if key in self._false else {})
                return False

            await self._look(context, note, None)
            echoes = {key for key, probe in probes.items() if await is_read_back(probe, step, context)}
            await self._look(context, lambda key, _: key in echoes, None)
        return value
