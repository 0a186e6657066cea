"""Passes the mouse on to the app, and records clicks, drags, the wheel, and the hovers that they need."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from playwright.async_api import Error, Page

from e2eplan.apps.core.scripts import linked
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.dropdowns import ask_for_colour, ask_for_option
from e2eplan.authoring.recording.input.events import Mouse
from e2eplan.authoring.recording.input.questions import Questions
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.targets.hovers import hovers_for
from e2eplan.authoring.recording.targets.naming import target_of
from e2eplan.authoring.recording.targets.spots import Spot, spot_at, watch_for_reveals
from e2eplan.authoring.recording.written import held_keys, pixels, plain, with_keys
from e2eplan.base.errors import NotYet
from e2eplan.session.context import RunContext

_BUTTONS: dict[int, Literal["left", "middle", "right"]] = {0: "left", 1: "middle", 2: "right"}
_SLIP = 5  # pixels that a click may move
_STRIDE = 12  # pixels between the points that are kept of a stroke
_POINTS = 200
_AIMS = 3
_LINE = 20  # pixels
_NO_DOUBLE_CLICK = "The editor would take two quick clicks for a double click."
_MOVING = "The page was still moving when you clicked. Check that this is the element that you meant."


@dataclass
class ButtonPress:
    """The latest press of a button."""

    spot: Spot
    event: Mouse
    facts: dict[str, Any]
    target: Any
    entry: Entry
    path: list[tuple[float, float]] = field(default_factory=list)  # from where it began


def _aimed(target: Any, facts: dict[str, Any]) -> Any:
    """At the very point of a press."""
    return with_keys(target, offset=pixels(*facts["offset"]))


def _options(event: Mouse) -> dict[str, Any]:
    options: dict[str, Any] = {"button": _BUTTONS[event.button]} if event.button else {}
    return options | ({"modifiers": held_keys(event.modifiers)} if event.modifiers else {})


async def _why_out_of_reach(context: RunContext, spot: Spot, offset: list[float]) -> str:
    """As the step that stands for the click would judge it."""
    way = {"by": "pointer", "offset": offset, "views": [], "drags": False}
    if not spot.frame.parent_frame:
        with suppress(NotYet):  # the window may be closing
            sight = await context.window_app.windows.sight_of(spot.page)
            way |= {"views": sight.views, "drags": sight.drags}
    return str((await spot.element.evaluate(linked("readReach", "steps/targets/read"), way))["why"])


class Pointer:
    def __init__(self, transcript: Transcript, questions: Questions) -> None:
        self.press: ButtonPress | None = None
        self._transcript, self._questions = transcript, questions
        self._down: set[int] = set()
        self._at: tuple[Page, float, float] | None = None

    async def move(self, context: RunContext, page: Page, x: float, y: float) -> None:
        if self._at == (page, x, y):
            return
        if self._down and (press := self.press):
            point = (x - press.event.x, y - press.event.y)
            press.path += [point] if math.dist(point, press.path[-1] if press.path else (0, 0)) >= _STRIDE else []
        else:  # also while nothing is recorded, as a claim may need it
            with suppress(Error):  # the page may be navigating
                await watch_for_reveals(page, x, y, context.window_app.spec.testid_attribute)
        self._at = page, x, y
        await page.mouse.move(x, y)

    async def take(self, context: RunContext, page: Page, event: Mouse) -> None:
        await self.move(context, page, event.x, event.y)
        if event.kind == "down" and event.button not in _BUTTONS:
            self._transcript.say("That button of the mouse does not reach the app.")
        elif event.kind == "down":
            await self._on_down(context, page, event)
        elif event.kind == "up" and event.button in self._down:
            self._down.remove(event.button)
            await self._on_up(context, page, event)

    async def release(self) -> None:
        """Before written steps, which move the pointer themselves."""
        held, at, self._down, self._at, self.press = self._down, self._at, set(), None, None
        for button in held:
            assert at
            await at[0].mouse.up(button=_BUTTONS[button])

    async def _on_down(self, context: RunContext, page: Page, event: Mouse) -> None:
        earlier, self.press = self.press, None
        try:
            if not await self._aim(context, page, event, earlier):
                return None
        except Error:
            self._transcript.missed("The click", "the page changed under it")
        self._down.add(event.button)
        return await page.mouse.down(button=_BUTTONS[event.button], click_count=max(event.clicks, 1))

    async def _aim(self, context: RunContext, page: Page, event: Mouse, earlier: ButtonPress | None) -> bool:
        """Records the press. False if it must not reach the app."""
        transcript, attribute = self._transcript, context.window_app.spec.testid_attribute
        spot = await spot_at(context, page, event.x, event.y)
        for tries in range(_AIMS):
            if spot is None:
                transcript.missed("The click", "it was on no element")
                break
            facts = await spot.ask("pressed", spot.x, spot.y, attribute)
            if why := await _why_out_of_reach(context, spot, facts["offset"]):
                transcript.say(f"A real click would not reach that, as it is {why}.")
                return False
            if transcript.recording and (hovers := await hovers_for(context, spot, is_recorded=True)):
                transcript.rewrite(context, [], hovers)
            if ask := {"dropdown": ask_for_option, "color": ask_for_colour}.get(facts["kind"] * facts["enabled"]):
                await ask(context, spot, transcript, self._questions)
                return False
            if not transcript.recording:
                break
            await self._record_press(context, spot, event, facts, earlier)
            # Naming it took time, in which a menu may have opened over it.
            named, spot = spot, await spot_at(context, page, event.x, event.y)
            if not (press := self.press) or "clicks" in press.entry.data:
                break
            if tries == _AIMS - 1 or (spot and await spot.is_same(named)):
                transcript.doubt(press.entry, _MOVING if tries else press.entry.doubt)
                break
            transcript.rewrite(context, [press.entry], [])
            self.press = None
        return True

    async def _record_press(
        self, context: RunContext, spot: Spot, event: Mouse, facts: dict[str, Any], earlier: ButtonPress | None
    ) -> None:
        """As a click, at once: the press alone may open a dialog, or end the app."""
        transcript = self._transcript
        if earlier and event.clicks > 1 and transcript.ends_with(earlier.entry) and "click" in earlier.entry.data:
            again = earlier.entry.data | {"clicks": plain(min(int(earlier.entry.data.get("clicks", 1)) + 1, 10))}
            entry = transcript.rewrite(context, [earlier.entry], [again])[0]
            self.press = ButtonPress(earlier.spot, event, earlier.facts | {"tick": None}, earlier.target, entry)
        elif not facts["enabled"]:
            transcript.missed("The click", "the element is disabled")
        elif (target := await target_of(context, spot)) is None:
            transcript.missed("The click", "no target finds that element alone")
        else:
            if earlier and facts["is_drawn_text"] and abs(earlier.event.y - event.y) < _LINE:
                transcript.add(context, {"visible": target, "stays": "500ms", "note": _NO_DOUBLE_CLICK})
            step = {"click": _aimed(target, facts) if facts["needs_offset"] else target} | _options(event)
            self.press = ButtonPress(spot, event, facts, target, transcript.add(context, step))

    async def _on_up(self, context: RunContext, page: Page, event: Mouse) -> None:
        press = self.press if self.press and self._transcript.ends_with(self.press.entry) else None
        if press and math.dist((event.x, event.y), (press.event.x, press.event.y)) > _SLIP:
            await self._record_drag(context, press, event)
        await page.mouse.up(button=_BUTTONS[event.button], click_count=max(event.clicks, 1))
        if press and press.entry.data.keys() <= {"click", "drag", "by", "through", "app"}:
            with suppress(Error):  # the click may have closed the page
                await self._record_outcome(context, press)

    async def _record_drag(self, context: RunContext, press: ButtonPress, event: Mouse) -> None:
        by = (event.x - press.event.x, event.y - press.event.y)
        attribute = context.window_app.spec.testid_attribute
        end = await spot_at(context, press.spot.page, event.x, event.y)
        stayed = end and await end.is_same(press.spot)
        if stayed and press.facts["is_control"] and math.hypot(*by) < 3 * _SLIP:
            return
        step = {"drag": _aimed(press.target, press.facts), "by": pixels(*by)}
        if end and not stayed and press.facts["is_draggable"] and (to := await target_of(context, end)):
            # Where in it may decide between before and after.
            step = {"drag": press.target, "to": _aimed(to, await end.ask("pressed", end.x, end.y, attribute))}
        elif press.facts["is_surface"] and any(_off_the_line(point, by) > _SLIP for point in press.path):
            step["through"] = [pixels(*point) for point in press.path[:: len(press.path) // _POINTS + 1]]
        clicks = {key: value for key, value in press.entry.data.items() if key == "clicks"}
        press.entry = self._transcript.rewrite(context, [press.entry], [step | _options(press.event) | clicks])[0]

    async def _record_outcome(self, context: RunContext, press: ButtonPress) -> None:
        """A step that says the result holds wherever the control is, and whatever it was."""
        was, step = press.facts["tick"], None
        if press.facts["kind"] == "range":
            step = {"fill": press.target, "with": await press.spot.element.input_value()}
        elif was and "click" in press.entry.data and (now := await press.spot.ask("tick")) in {"on", "off"} - {was}:
            step = {"check": press.entry.data["click"]} | ({"with": plain(False)} if now == "off" else {})
        if step:
            press.entry = self._transcript.rewrite(context, [press.entry], [step])[0]


def _off_the_line(point: tuple[float, float], end: tuple[float, float]) -> float:
    return abs(point[0] * end[1] - point[1] * end[0]) / math.hypot(*end)
