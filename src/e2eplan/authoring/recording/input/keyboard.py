"""Passes keys on to the app, and records them: as one `fill` where that does the same, and otherwise key by key."""

import itertools
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error, Page

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.dropdowns import ask_for_option
from e2eplan.authoring.recording.input.events import Key, Text
from e2eplan.authoring.recording.input.menus import hooked
from e2eplan.authoring.recording.input.pointer import Pointer
from e2eplan.authoring.recording.input.questions import Questions
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.targets.naming import target_of, window_keys
from e2eplan.authoring.recording.targets.spots import Spot, focused_spot
from e2eplan.authoring.recording.written import held_keys, literal
from e2eplan.session.context import RunContext
from e2eplan.steps.core.playwright_errors import is_page_gone
from e2eplan.steps.verbs.keys import chord_of

Step = dict[str, Any]
# They do nothing by themselves: what they lead to comes with a later key, or as text.
_SILENT = re.compile("Alt|AltGraph|Control|Meta|Shift|CapsLock|NumLock|Dead|Process|Compose|Unidentified|Fn|OS")
_EDITS = re.compile(r"(\w+\+)*(Backspace|Delete|ArrowLeft|ArrowRight|Home|End)|ControlOrMeta\+(Shift\+)?[AZYV]")
_EDITS_LINES = re.compile(r"(Shift\+)?(Enter|ArrowUp|ArrowDown)")
_OPENS_A_LIST = ("Space", "Enter", "Alt+ArrowDown", "F4")


@dataclass
class _Stroke:
    verb: str  # `type`, `paste`, `press` or `shortcut`
    keys: str  # the text, or the chord

    @property
    def is_text(self) -> bool:
        return self.verb in ("type", "paste")


@dataclass
class _Run:
    """Keys in a row at one element."""

    spot: Spot
    target: Any
    is_named: bool
    can_fill: bool
    strokes: list[_Stroke] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    has_changed: bool = False
    lead_in: list[Step] = field(default_factory=list)  # earlier steps that a `fill` makes needless
    begun: list[Entry] = field(default_factory=list)  # earlier steps with the first part of this password


def _is_composed(event: Key) -> bool:
    """On Windows AltGr comes as Control and Alt, and on macOS Alt alone makes characters."""
    if "Alt" not in event.modifiers or "Meta" in event.modifiers or re.fullmatch("[A-Za-z0-9]", event.key):
        return False
    return "Control" in event.modifiers or not event.key.isascii() or event.code.startswith(("Key", "Digit"))


def _stroke(event: Key | Text, *, is_electron: bool) -> _Stroke:
    if isinstance(event, Text):
        return _Stroke("paste" if re.search(r"[\r\n\t]", event.text) else "type", event.text)
    held = set(event.modifiers) - {"Shift"}
    if len(event.key) == 1 and (not held or _is_composed(event)):
        return _Stroke("type", event.key)
    key = {" ": "Space", "+": "Plus"}.get(event.key, event.key)
    if len(key) == 1:  # by its place if it is no Latin letter, as Chromium does
        key = key.upper() if key.isascii() and key.isalnum() else re.sub("^(Key|Digit)", "", event.code) or key
    chord = "+".join([*held_keys(event.modifiers), key])
    return _Stroke("shortcut" if is_electron and (held or re.fullmatch(r"F\d+", key)) else "press", chord)


def _only_edits(stroke: _Stroke, before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Whether the key did to the field what it does to one that no script listens to."""
    if not after["editable"] or after["prevented"]:
        return False
    if before["is_rich"] and after["around"] != [after["value"], ""]:  # `fill` leaves the caret at the end
        return False
    if stroke.is_text:
        return before["around"] is None or bool(after["value"] == stroke.keys.join(before["around"]))
    if before["is_lines"] and _EDITS_LINES.fullmatch(stroke.keys):
        return "Enter" not in stroke.keys or bool(after["value"] == "\n".join(before["around"]))
    return bool(_EDITS.fullmatch(stroke.keys))


class Keyboard:
    def __init__(
        self, transcript: Transcript, questions: Questions, pointer: Pointer, secret: Callable[[str, str], str]
    ) -> None:
        self._transcript, self._questions, self._pointer, self._secret = transcript, questions, pointer, secret
        self._run: _Run | None = None
        self._password: _Run | None = None  # the last that was typed, until Enter may have sent it

    async def take(self, context: RunContext, page: Page, event: Key | Text) -> None:
        """A key is pressed and let go at once, as a step does it."""
        if isinstance(event, Key) and (event.kind == "up" or _SILENT.fullmatch(event.key)):
            return
        app = hooked(context)
        stroke, spot = _stroke(event, is_electron=bool(app)), await focused_spot(page)
        before = await spot.ask("typing", True)
        if stroke.keys == " " and not before["editable"]:
            stroke = _Stroke("press", "Space")
        if app and stroke.verb == "shortcut" and not await app.windows.keys_of(stroke.keys):
            stroke.verb = "press"
        if stroke.keys == "Enter":
            self._password = None
        if before["is_dropdown"] and stroke.keys in _OPENS_A_LIST:
            await ask_for_option(context, spot, self._transcript, self._questions)
        elif self._transcript.recording:
            await self._record(context, await self._run_at(context, spot, before), stroke, before)
        else:
            await _send(context, page, stroke)

    async def _run_at(self, context: RunContext, spot: Spot, facts: dict[str, Any]) -> _Run:
        transcript = self._transcript
        last = self._run if self._run and self._run.entries and await self._run.spot.is_same(spot) else None
        if last and transcript.ends_with(*last.entries):
            return last
        named = await target_of(context, spot) if facts["can_be_named"] else None
        target = named or await window_keys(context, spot.page) or None  # then keys go wherever the focus is
        self._run = run = _Run(spot, target, is_named=bool(named), can_fill=bool(named and facts["can_fill"]))
        if (begun := self._password) and facts["is_unsent"] and facts["value"]:
            since = itertools.dropwhile(lambda it: it not in begun.entries, transcript.entries)
            run.begun = [] if any(it.is_check for it in since) else [*begun.begun, *begun.entries]
        if facts["editable"] and (click := await self._idle_click(spot)):
            corrects = last and "fill" in last.entries[0].data and transcript.ends_with(*last.entries, click)
            run.entries = [*last.entries, click] if last and corrects else [click]
            run.lead_in = [entry.data for entry in run.entries]
        return run

    async def _idle_click(self, spot: Spot) -> Entry | None:
        """The last step, if it did no more than put the caret or a selection into this field."""
        if not ((press := self._pointer.press) and self._transcript.ends_with(press.entry)):
            return None
        is_plain = press.entry.data.keys() <= {"click", "drag", "by", "clicks", "app"}
        return press.entry if is_plain and await press.spot.is_same(spot) and await spot.ask("onlyFocused") else None

    async def _record(self, context: RunContext, run: _Run, stroke: _Stroke, before: dict[str, Any]) -> None:
        transcript = self._transcript
        # Written first, as the key may open a dialog or end the app.
        alone = [] if stroke.is_text else transcript.rewrite(context, [], _steps(context, run.target, [stroke]))
        try:
            await _send(context, run.spot.page, stroke)
        except Error as error:
            if "Unknown key" in error.message:
                transcript.rewrite(context, alone, [])
                return transcript.say(f"The key {stroke.keys} cannot be sent to the app.")
            if not is_page_gone(error):  # which the key may have caused
                raise
        after: dict[str, Any] = before | {"editable": False}
        with suppress(Error):
            after = await run.spot.ask("typing", False)
        edits = _only_edits(stroke, before, after)
        belongs = edits or (before["editable"] and _EDITS.fullmatch(stroke.keys))
        if alone and not (belongs and transcript.ends_with(*run.entries, *alone)):  # an answer may have come between
            self._run = None
            return None
        run.strokes.append(stroke)
        run.has_changed = run.has_changed or after["value"] != before["value"]
        run.can_fill = run.can_fill and edits
        steps = self._steps_of(context, run, before, after["value"])
        run.entries = transcript.rewrite(context, [*run.entries, *alone], steps)
        return None

    def _steps_of(self, context: RunContext, run: _Run, facts: dict[str, Any], value: str) -> list[Step]:
        if facts["is_password"] and (run.has_changed or any(it.is_text for it in run.strokes)):
            name = "_".join(re.findall("[A-Z][A-Z0-9]*", facts["name"].upper())[:4]) or "PASSWORD"
            for entry in run.begun:  # so that its name is free for the whole password
                entry.data = entry.data | {"with": ""}
            written, self._password = value and self._secret(name, value), run if run.is_named else None
            for entry in run.begun:
                entry.data = entry.data | {"with": written}
            # Never key by key, which would spell it.
            return [{"fill" if run.is_named else "type": run.target, "with": written}]
        if run.can_fill and run.has_changed:
            return [{"fill": run.target, "with": literal(value, context)}]
        return [*run.lead_in, *_steps(context, run.target, run.strokes)]


def _steps(context: RunContext, target: Any, strokes: list[_Stroke]) -> list[Step]:
    joined: list[_Stroke] = []
    for stroke in strokes:
        if joined and joined[-1].verb == stroke.verb == "type":
            joined[-1].keys += stroke.keys
        else:
            joined.append(_Stroke(stroke.verb, stroke.keys))
    return [
        {it.verb: target, "with": literal(it.keys, context)}
        if it.is_text
        else {it.verb: it.keys} | ({"at": target} if target else {})
        for it in joined
    ]


async def _send(context: RunContext, page: Page, stroke: _Stroke) -> None:
    """In the way of the step that stands for it."""
    if stroke.verb == "type":
        await (page.keyboard.insert_text if stroke.keys[1:] else page.keyboard.type)(stroke.keys)
    elif stroke.verb == "paste":
        await context.window_app.write_clipboard({"text": stroke.keys})
        await page.keyboard.press("ControlOrMeta+V")
    elif not (
        stroke.verb == "shortcut"
        and (app := hooked(context))
        and await app.main.call_hook("pressGlobally", stroke.keys)
    ):
        await context.window_app.windows.press(page, chord_of(stroke.keys))
