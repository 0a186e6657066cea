"""Passes the wheel on to the app, and records it by what it has moved."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Error, Page

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.events import Wheel
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.targets.naming import TEXT_KEYS, target_of, window_keys
from e2eplan.authoring.recording.targets.spots import Spot, spot_at
from e2eplan.authoring.recording.written import held_keys, pixels, plain, with_keys
from e2eplan.session.context import RunContext

_UNEVEN = "The app handles the wheel itself, and this step turns it more evenly than you did."


@dataclass
class _Scrolling:
    """Turns in a row that one step stands for."""

    spot: Spot
    target: Any
    is_native: bool
    turns: list[Wheel]
    entries: list[Entry]


def _way(event: Wheel) -> tuple[Any, ...]:
    """A touchpad always strays a little to the side."""
    is_sideways = abs(event.dx) > abs(event.dy)
    return is_sideways, (event.dx if is_sideways else event.dy) > 0, event.modifiers


class WheelRecorder:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._last: _Scrolling | None = None

    async def take(self, context: RunContext, page: Page, event: Wheel) -> None:
        spot = None
        with suppress(Error):  # the page may be navigating
            if self._transcript.recording and (spot := await spot_at(context, page, event.x, event.y)):
                await spot.ask("beforeTurn", spot.x, spot.y)
        await page.mouse.wheel(event.dx, event.dy)
        if spot and not (facts := await spot.ask("afterTurn"))["is_idle"]:
            await self._record(context, await spot.related("turned") or spot, event, facts)

    async def _record(self, context: RunContext, spot: Spot, event: Wheel, facts: dict[str, Any]) -> None:
        run, is_native = self._last, facts["moved"] is not None
        goes_on = run and run.is_native == is_native and _way(run.turns[-1]) == _way(event)
        if not (run and goes_on and self._transcript.ends_with(*run.entries) and await run.spot.is_same(spot)):
            if not spot.frame.parent_frame and await spot.ask("isPage"):
                target = await window_keys(context, spot.page)
            elif (target := await target_of(context, spot, without=TEXT_KEYS)) is None:
                return self._transcript.missed("The scrolling", "no target finds that element alone")
            target = with_keys(target, offset=pixels(*facts["offset"])) if facts["offset"] else target
            run = _Scrolling(spot, target or None, is_native, [], [])
        run.turns.append(event)
        step = {"scroll": run.target, "by": pixels(sum(it.dx for it in run.turns), sum(it.dy for it in run.turns))}
        step |= {"turns": plain(len(run.turns))} if run.turns[1:] and not is_native else {}
        step |= {"modifiers": held_keys(event.modifiers)} if event.modifiers else {}
        run.entries = self._transcript.rewrite(context, run.entries, [step])
        if "turns" in step and len({(it.dx, it.dy) for it in run.turns}) > 1:
            self._transcript.doubt(run.entries[0], _UNEVEN)
        # More may be loaded at the end, and what was turned past it must not count then.
        has_ended = is_native and math.hypot(*facts["moved"]) < max(abs(event.dx), abs(event.dy)) - 1
        self._last = None if has_ended else run
        return None
