"""Time"""

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.spec import Duration
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, step

_NO_CLOCK = '`advance` needs a clock to move; give the app one, as in `clock: "2031-03-01T09:00:00Z"`'


@step
class Advance(Action):
    """Moves the app's `clock` on, and fires the timers that come due, in the main process and in every page."""

    advance: Duration
    needs = "window"
    needs_key = ("clock", _NO_CLOCK)
    default_seconds = 30.0

    def so_far(self) -> list[str]:
        return ["every timer that comes due is fired, so a short interval makes a long `advance` slow"]

    async def run(self, context: StepContext) -> None:
        app = context.window_app
        if app.clock is None:
            raise Failure(_NO_CLOCK)
        if not app.stopped:
            app.demand_running()
            if not app.is_up:
                raise NotYet("the app is relaunching itself")
        await app.clock.advance(self.advance, context.warn)
