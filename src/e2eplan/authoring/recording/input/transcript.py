"""The steps that a person's input has become so far. Others may change the list between two inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.written import in_app
from e2eplan.base.source import values_in
from e2eplan.session.context import RunContext

_BY_PLACE = "Only its place among others like it tells this element apart. A test id or a label would be safer."


def _is_by_place(step: dict[str, Any]) -> bool:
    return any(isinstance(it, dict) and "nth" in it for it in values_in(step))


@dataclass
class Transcript:
    entries: list[Entry]
    changed: Callable[[], None]
    say: Callable[[str], None]
    recording: bool = False  # while it is off, input only reaches the app

    def add(self, context: RunContext, step: dict[str, Any]) -> Entry:
        return self.rewrite(context, [], [step])[0]

    def ends_with(self, *entries: Entry | None) -> bool:
        last = self.entries[-len(entries) :]
        return self.recording and len(last) == len(entries) and all(a is b for a, b in zip(last, entries, strict=True))

    def rewrite(self, context: RunContext, old: list[Entry], steps: list[dict[str, Any]]) -> list[Entry]:
        """Puts the steps where the last of `old` is, or else at the end."""
        new = [Entry(step | in_app(context), doubt=_BY_PLACE * _is_by_place(step)) for step in steps]
        if self.recording:
            places = [place for place, entry in enumerate(self.entries) if any(entry is it for it in old)]
            after = places[-1] + 1 if places else len(self.entries)
            self.entries[after:after] = new
            for place in reversed(places):
                del self.entries[place]
            self.changed()
        return new

    @property
    def last_action(self) -> Entry | None:
        return next((it for it in reversed(self.entries) if not it.is_check and "answer" not in it.data), None)

    def add_answer(self, context: RunContext, step: dict[str, Any]) -> None:
        """An answer is armed before the step that makes the app ask."""
        if self.recording:
            cause = self.last_action
            place = next((place for place, entry in enumerate(self.entries) if entry is cause), len(self.entries))
            self.entries.insert(place, Entry(step | in_app(context)))
            self.changed()

    def doubt(self, entry: Entry, why: str) -> None:
        entry.doubt = why
        self.changed()

    def missed(self, what: str, why: str) -> None:
        if self.recording:
            self.say(f"{what} was not recorded, as {why}.")
