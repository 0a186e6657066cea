"""Starting and stopping"""

from collections.abc import Iterable
from typing import Literal

from e2eplan.apps.core.spec import LAUNCH_SECONDS
from e2eplan.base.errors import Failure, Problem
from e2eplan.base.spec import Text, show_duration
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, step

_KILL_SECONDS = 1.0  # of the step's time limit, kept for the end and for the message


def _named_twice(written: Action) -> Iterable[Problem]:
    if written.argument and written.has("app") and (at := written.at("app")):
        yield Problem(at, "invalid", f"`{written.verb}` names what it means already; leave out `app`")


def _way(written: str, context: StepContext, name: str | None = None) -> str:
    """What has no windows is closed by asking it to quit."""
    return "quit" if written == "close" and not getattr(context.startable(name), "window", None) else written


class Launching(Action):
    args: list[Text] = []
    """More arguments, for this launch only."""
    env: dict[str, Text] = {}
    """More environment variables, for this launch only."""


@step
class Start(Launching):
    """Starts the app, or the named one of `apps` or of the `process` fixtures, and waits until it is ready."""

    start: Text | None
    refers_to = "what starts"
    default_seconds = None  # an app has its own `within`, and so has a fixture's `ready`

    async def run(self, context: StepContext) -> None:
        try:
            await context.startable(self.start).start(self.args, self.env)
        except Failure as failure:
            failure.at = self.at("start")
            raise

    def lint_problems(self) -> Iterable[Problem]:
        return _named_twice(self)


@step
class Stop(Action):
    """Ends the app, or the named one of `apps` or of the `process` fixtures, and waits until it has gone."""

    stop: Text | None
    how: Literal["quit", "close", "kill"] = "quit"
    """`quit` asks it to end, which for a fixture is SIGTERM. `close` closes an Electron app's windows first.
    `kill` gives it no chance."""
    refers_to = "what stops"
    default_seconds = 10.0

    def awaits_rest(self, context: StepContext) -> bool:
        return self.how != "kill" and self.stop not in context.fixtures.startable

    async def run(self, context: StepContext) -> None:
        seconds = max(context.seconds_left - _KILL_SECONDS, context.seconds_left / 2)
        if not await context.stop(self.stop, _way(self.how, context, self.stop), seconds):
            name, waited = f"`{self.stop}`" if self.stop else "the app", show_duration(seconds)
            raise Failure(f"{name} was asked to quit, and still runs after {waited}", ["`how: kill` does not ask"])

    def lint_problems(self) -> Iterable[Problem]:
        return _named_twice(self)


@step
class Restart(Launching):
    """Ends the app and starts it again with the same user data.

    `quit` asks it to, as its menu does. `close` uses the close button of each window. `kill` gives it no chance.
    """

    restart: Literal["quit", "close", "kill"]
    needs = "app"
    default_seconds = LAUNCH_SECONDS

    def awaits_rest(self, context: StepContext) -> bool:
        return self.restart != "kill"

    async def run(self, context: StepContext) -> None:
        if context.hosted is None:
            raise Failure("there is no app to restart")
        way = _way(self.restart, context)
        if not await context.hosted.restart(way, context.seconds_left / 3, self.args, self.env):
            raise Failure("the app did not quit when asked; it may cancel its quit (`restart: kill` does not ask)")
