"""Pointer"""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.base.spec import Text, as_list
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import DEFAULT_SECONDS, step
from e2eplan.steps.targets.locators import Found
from e2eplan.steps.targets.on_element import OnElement, timeout_ms
from e2eplan.steps.targets.pointing import click, hover
from e2eplan.steps.targets.reading import locate_one
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.verbs.keys import key_name
from e2eplan.steps.verbs.scrolling import scroll_until

if TYPE_CHECKING:
    from playwright.async_api import Mouse

Point = tuple[float, float]

_FIRST_PIXELS = (2, 4, 6, 9, 12, 16, 22)
_RESTING_SECONDS = 0.6
_SEARCH_SECONDS = 30.0
_NAMED = BeforeValidator(lambda keys: [key_name(key) for key in as_list(keys)], json_schema_input_type=str | list[str])
Modifiers = Annotated[list[Literal["Alt", "Control", "ControlOrMeta", "Meta", "Shift"]], _NAMED]
Keys = Annotated[list[Text], _NAMED]


async def point_in(found: Found, target: Target, context: StepContext) -> Point:
    """Where to point at the element, in its window."""
    inside = await found.locator.evaluate(
        linked("pointIn", "steps/verbs/in-page"), target.offset and list(target.offset)
    )
    if inside is None or (box := await found.locator.bounding_box(timeout=timeout_ms(context))) is None:
        raise Failure(f"{target} is not visible")
    return box["x"] + inside[0], box["y"] + inside[1]


async def _demand_no_view_at(x: float, y: float, found: Found, context: StepContext) -> None:
    """Where a drag ends. What covers that place in the page gets the drop, as it would from a person."""
    for view in (await context.window_app.windows.sight_of(found.page)).views:
        if view["left"] <= x < view["right"] and view["top"] <= y < view["bottom"]:
            raise Failure(f"the place to let go is covered by {view['name']}")


async def _move(mouse: "Mouse", start: Point, end: Point, *, sets_off: bool) -> Point:
    """A hand sets off slowly. Libraries begin a drag after a few pixels, and measure it from there."""
    length = math.dist(start, end)
    for share in (pixels / length for pixels in _FIRST_PIXELS if sets_off and pixels < length):
        await mouse.move(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))
    await mouse.move(*end, steps=5)
    return end


async def _come_to_rest(found: Found, point: Point) -> None:
    """A hand lets go once the rows have made room. A drop target hears `dragover` again and again until then."""
    is_still, deadline = False, time.monotonic() + _RESTING_SECONDS
    while True:
        await found.page.mouse.move(*point)
        was_still, is_still = is_still, await found.page.evaluate(linked("isStill", "steps/verbs/in-page"))
        if (was_still and is_still) or time.monotonic() >= deadline:
            return


class Pointing(OnElement):
    modifiers: Modifiers = []
    """Keys that are held meanwhile: `Alt`, `Control`, `ControlOrMeta`, `Meta`, `Shift`."""

    @asynccontextmanager
    async def pointing(self, context: StepContext) -> AsyncIterator[Found]:
        """With the pointer on the element and the modifiers down."""
        async with self.element(context) as found:
            await hover(found, self.argument, context)
            for key in self.modifiers:
                await found.page.keyboard.down(key)
            yield found
            for key in self.modifiers:
                await found.page.keyboard.up(key)


class Pressing(Pointing):
    button: Literal["left", "right", "middle"] = "left"
    """Which button of the mouse."""
    clicks: int = Field(1, ge=1, le=10)
    """2 makes it a double click."""


@step
class Click(Pressing):
    """Clicks with real input, once the element is visible, still, enabled and not covered."""

    click: Target

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await click(found, self.click, context, self.modifiers, button=self.button, click_count=self.clicks)


@step
class Hover(Pointing):
    """Moves the pointer onto the element."""

    hover: Target

    async def run(self, context: StepContext) -> None:
        async with self.element(context) as found:
            await hover(found, self.hover, context, self.modifiers)


@step
class Drag(Pressing):
    """Presses on the element, moves and lets go: to reorder, to select text or to move a splitter."""

    drag: Target
    to: Target | None = None
    """The element to let go on."""
    by: tuple[float, float] | None = None
    """In place of `to`, how far to move: `[x, y]` in pixels."""
    through: list[tuple[float, float]] = Field([], max_length=1000)
    """Points to pass on the way, each in pixels from where it began. With no `to` or `by`, it ends at the last."""
    modifiers: Keys = []  # type: ignore[assignment]
    """Any keys that are held meanwhile, such as `Space`."""

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if (self.to and self.by) or not (self.to or self.by or self.through):
            raise ValueError("`drag` takes either `to` or `by`, or ends at the last of `through`")
        return self

    async def run(self, context: StepContext) -> None:
        to = self.to and self.to.or_in(self.drag.its_window)
        end = await locate_one(to, context) if to else None
        async with self.pointing(context) as found:
            if end and end.page is not found.page:
                raise Failure("`drag` cannot leave its window")
            mouse = found.page.mouse
            x, y = await point_in(found, self.drag, context)
            await mouse.move(x, y)
            await mouse.down(button=self.button, click_count=self.clicks)
            at = (x, y)
            for right, down in self.through:
                at = await _move(mouse, at, (x + right, y + down), sets_off=at == (x, y))
            if end and to:
                await end.locator.scroll_into_view_if_needed(timeout=timeout_ms(context))
                goal = await point_in(end, to, context)
                await _demand_no_view_at(*goal, found, context)
            else:
                right, down = self.by or self.through[-1]
                goal = (x + right, y + down)
            await _move(mouse, at, goal, sets_off=not self.through)
            await _come_to_rest(found, goal)
            await mouse.up(button=self.button, click_count=self.clicks)


@step
class Scroll(Pointing):
    """Brings the element into view; with `by` or `until`, turns the wheel over it."""

    scroll: Target | None
    by: tuple[float, float] | None = None
    """How far: `[x, y]` in pixels. With `until`, how far each turn goes; the default is most of a view, downwards."""
    until: Target | None = None
    """Scrolls on until this is there, and fails at the end of the list. The time limit is then 30s."""
    turns: int = Field(1, ge=1, le=1000)
    """In how many equal turns it goes as far as `by`. Some widgets move by the turn, and not by the pixel."""

    @property
    def default_seconds(self) -> float:  # type: ignore[override]
        return _SEARCH_SECONDS if self.until else DEFAULT_SECONDS

    @property
    def argument(self) -> Target:
        return self.scroll or WHOLE_PAGE

    def way(self) -> str:
        return "scrolling" if self.by is None and self.until is None else "pointer"

    async def run(self, context: StepContext) -> None:
        if self.until:
            async with self.pointing(context) as found:
                await scroll_until(found, self.argument, self.until.or_in(self.argument.its_window), self.by, context)
        elif self.by is None:
            async with self.element(context) as found:
                await found.locator.scroll_into_view_if_needed(timeout=timeout_ms(context))
        else:
            async with self.pointing(context) as found:
                for turn in range(self.turns):  # in whole pixels, as a widget may round each
                    parts = (far * (turn + 1) // self.turns - far * turn // self.turns for far in self.by)
                    await found.page.mouse.wheel(*parts)
