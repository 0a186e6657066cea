"""Desktop"""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from e2eplan.apps.core.spec import WindowMatch
from e2eplan.base.errors import Failure
from e2eplan.base.spec import Spec, Texts
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, step
from e2eplan.steps.targets.on_element import demand_no_modal, reached
from e2eplan.steps.targets.reading import locate_one
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.verbs.page import InWindow
from e2eplan.steps.verbs.screens import InWindowOrOnScreen


def _window_as_target(value: Any) -> Any:
    return {"window": value} if isinstance(value, dict) and value.keys() & {"title", "url"} else value


def _size(value: Any) -> Any:
    return dict(zip(("width", "height"), value, strict=True)) if isinstance(value, list) and len(value) == 2 else value


WindowOrTarget = Annotated[Target, BeforeValidator(_window_as_target, json_schema_input_type=WindowMatch | Target)]


@step
class Focus(Action):
    """Brings a window to the front: `{title: …}`, `{url: …}`, by default the main one. Or focuses an element."""

    focus: WindowOrTarget | None
    needs = "window"

    async def run(self, context: StepContext) -> None:
        if self.focus and not self.focus.is_page:
            await (await locate_one(self.focus, context)).locator.focus()  # which may make it appear, as Tab would
            await reached(self.focus, "keys", context)
        else:
            await context.window_app.windows.focus((await locate_one(self.focus or WHOLE_PAGE, context)).page)


@step
class Close(Action):
    """Closes a window as its close button does, so the app may refuse: `{title: …}`, `{url: …}` or the main one."""

    close: WindowOrTarget | None
    needs = "window"

    async def run(self, context: StepContext) -> None:
        if self.close and not self.close.is_page:
            raise Failure("`close` takes a window, such as {title: Settings}, not an element")
        await context.window_app.windows.close(await context.window_app.page(self.close.window if self.close else None))


class Size(Spec):
    """A window's size in pixels: a mapping, or `[width, height]`."""

    width: int = Field(gt=0)
    """Its width."""
    height: int = Field(gt=0)
    """Its height."""
    window: WindowMatch | None = None
    """Which window. The default is the main one."""


@step
class Resize(InWindowOrOnScreen, InWindow):
    """Sets a window's size, or a web page's viewport: `[width, height]`. For a terminal, `[columns, rows]`."""

    resize: Annotated[Size, BeforeValidator(_size, json_schema_input_type=tuple[int, int] | Size)]
    keys_for_windows = ("window",)

    async def on_screen(self, context: StepContext) -> None:
        context.screen_app.resize(self.resize.width, self.resize.height)

    async def in_window(self, context: StepContext) -> None:
        page = await context.window_app.page(self.window or self.resize.window)
        await context.window_app.windows.resize(page, self.resize.width, self.resize.height)


@step
class Menu(Action):
    """Chooses an item by its labels, as in `[File, Save]`: in the context menu that is open, else in the menu bar."""

    menu: Annotated[Texts, Field(min_length=1)]
    needs = "window"

    async def run(self, context: StepContext) -> None:
        await demand_no_modal(await context.window_app.page(), context, menu=True)
        await context.electron_app("`menu`").choose_menu(self.menu)
