"""The system around an Electron app"""

from contextlib import suppress
from typing import Any, ClassVar

from pydantic import Field

from e2eplan.apps.core.spec import LAUNCH_SECONDS
from e2eplan.base.errors import Failure, NotYet, nearest
from e2eplan.base.readings import history
from e2eplan.base.spec import Text, Texts
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Nothing, Probe, step
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.keys import Keys, chord_of


@step
class Shortcut(Keys):
    """Presses keys as `press` does, unless the app has registered them as a global shortcut, which then gets them."""

    shortcut: Text
    at_: Target | None = Field(None, alias="at")
    """The element or window that gets the focus first. The default is the main window."""

    async def run(self, context: StepContext) -> None:
        (app := context.electron_app(f"`{self.verb}`")).gaps.demand("shortcuts")
        if await app.windows.keys_of(self.shortcut) is None:
            raise Failure(f"`{self.shortcut}` is no shortcut; give modifiers and one key, as in ControlOrMeta+Shift+K")
        if await app.main.call_hook("pressGlobally", self.shortcut):
            return
        if not self.at_ and not any(window["visible"] for window in await app.windows.listed()):
            context.note(f"`{self.shortcut}` went nowhere: it is no global shortcut, and no window is showing")
            return
        await self.press_at(self.at_, chord_of(self.shortcut.lower()), context)
        with suppress(Failure):  # the keys may have ended the app
            await app.main.call_hook("ping")


@step
class Tray(Action):
    """Chooses in the menu of the app's tray icon, by labels. With no value, it clicks the icon."""

    tray: Texts | None
    nth: int | None = None
    """Which of several icons, from 0 for the oldest."""
    needs = "window"

    async def run(self, context: StepContext) -> None:
        (app := context.electron_app(f"`{self.verb}`")).gaps.demand("tray")
        if not (problem := await app.main.call_hook("useTray", self.tray or [], self.nth)):
            return
        if (icons := problem.get("icons")) is not None:
            raise NotYet(
                f"the app has {icons} tray icons; choose one with `nth`"
                if icons > 1
                else "the app has only one tray icon"
                if icons
                else "the app has no tray icon"
            )
        if "lacks" in problem:
            close = nearest(problem["lacks"], problem["has"])
            message = f"unknown tray item `{problem['lacks']}`" + (f"; did you mean `{close}`?" if close else "")
            raise NotYet(message, [f"known: {', '.join(problem['has'][:100]) or 'none'}"])
        if "disabled" in problem:
            raise NotYet(f"the tray item `{problem['disabled']}` is disabled")
        raise Failure(f"`{problem['opens']}` opens a submenu; name one of its items too")


@step
class Trays(Probe):
    """Yields each tray icon: `tooltip`, `title` and `items`, which have `label`, `enabled`, `checked` and `items`."""

    trays: Nothing
    always_exists = True
    value_shape: ClassVar[Any] = [dict.fromkeys(("tooltip", "title", "items"))]
    needs = "window"

    async def read(self, context: StepContext) -> Any:
        (app := context.electron_app(f"`{self.verb}`")).gaps.demand("tray")
        return history(self.verb, await app.main.call_hook("trays"), app.gaps.why("trays"))


@step
class Launch(Action):
    """Starts the app a second time with these arguments, as the system does for a link or a file."""

    launch: Texts | None
    needs = "window"
    default_seconds = LAUNCH_SECONDS

    def so_far(self) -> list[str]:
        return ["a second start should hand over to the first and quit, as with `app.requestSingleInstanceLock()`"]

    async def run(self, context: StepContext) -> None:
        await context.electron_app(f"`{self.verb}`").start_again(self.launch or [])
