"""Terminal"""

from typing import TYPE_CHECKING, Any, ClassVar

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Reading, WiderView, in_place_of_an_answer
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Nothing, Probe, Recording, step

if TYPE_CHECKING:
    from e2eplan.apps.terminal.app import TerminalApp


class InWindowOrOnScreen(Action):
    """An action for any app that a person looks at, whether it has windows or a screen of characters."""

    needs = "display"
    keys_for_windows: ClassVar[tuple[str, ...]] = ()  # a screen has no elements and no other windows to name

    @classmethod
    def needs_as_written(cls, raw: dict[str, Any]) -> str | None:
        return "window" if any(raw.get(key) is not None for key in cls.keys_for_windows) else "display"

    def needs_in(self, context: StepContext) -> str | None:
        return "screen" if context.app_takes("screen") else "window"

    async def run(self, context: StepContext) -> None:
        if self.needs_in(context) == "window":
            return await self.in_window(context)
        for key in (key for key in self.keys_for_windows if getattr(self, self.keys()[key])):
            raise Failure(f"a screen has no elements or windows, so leave `{key}` empty", at=self.at(key))
        return await self.on_screen(context)

    async def in_window(self, context: StepContext) -> None:
        raise NotImplementedError

    async def on_screen(self, context: StepContext) -> None:
        raise NotImplementedError


class _Screens:
    def __init__(self, app: "TerminalApp") -> None:
        self._frames, self._watch = app.frames, app.frames.watch()

    async def values(self) -> list[Any]:
        await self._frames.drawn()
        return self._watch.screens()

    def close(self) -> None:
        self._frames.unwatch(self._watch)


@step
class Screen(Probe):
    """Yields the text on a terminal app's screen: a line for each row, without trailing blanks or empty last rows."""

    screen: Nothing
    always_exists = True
    needs = "screen"
    textual = True

    async def read(self, context: StepContext) -> Any:
        return context.screen_app.frames.text

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        app = context.screen_app
        if whole := app.frames.grid.text_with_scrollback():
            return reading.with_views([WiderView(whole, "with the rows that have scrolled off")])
        is_blank = app.is_running and not reading.value
        return in_place_of_an_answer(reading, "the screen is blank") if is_blank else reading

    def recording(self, context: StepContext) -> Recording:
        return _Screens(context.screen_app)

    def explained(self, miss: NotYet, context: StepContext) -> NotYet:
        app = context.screen_app
        if miss.compared and isinstance(screen := miss.compared[1], str):
            app.will_quote(screen)
        if not app.is_running:
            miss.details.append(f"the app {'is stopped' if app.stopped else app.how_it_ended}")
        return miss
