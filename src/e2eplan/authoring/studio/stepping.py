"""Runs and changes the entries of the open case, one at a time, in the app that stays open."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from e2eplan.authoring.recording.draft import read_steps
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.live_case import LiveCase, only_reads
from e2eplan.authoring.recording.portable import portable
from e2eplan.authoring.studio import messages
from e2eplan.authoring.studio.script import EditedCase, read_entry
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.evidence.records import CaseResult
from e2eplan.language.compare import shortened
from e2eplan.plan.plans import Case

_VALUE_CHARACTERS = 20_000


class Stepper:
    def __init__(self, script: EditedCase, live: LiveCase, changed: Callable[[], None]) -> None:
        self.script, self.live = script, live
        self.running: int | None = None  # the number of an entry
        self.failure: tuple[int | None, CaseResult] | None = None  # the last one, and its entry if it has one
        self._finished: list[Entry] | None = None  # the entries, when all of them and the case's end had held
        self.removed: list[tuple[int, Entry]] = []  # each with the place that it had
        self._changed = changed

    @property
    def finished(self) -> bool:
        return self._finished == self.script.entries and not (self.failure or self.script.outdated)

    def demand_open(self) -> None:
        if not self.live.is_open:
            raise UsageError("the app is not open; start it again first")

    def _portable(self, entry: Entry) -> Entry:
        names = self.live.context.scope.shared if self.live.is_open else {}
        return Entry(portable(entry.data, names), entry.is_check, entry.number)

    async def _try(self, entry: Entry, case: Case, index: int) -> str | None:
        """What it yielded, or None if it failed."""
        self.demand_open()
        self.running, self.failure, self._finished = entry.number, None, None
        self._changed()
        try:
            failed = await self.live.attempt(case, [case.spec.how[index]])
        finally:
            self.running = None
        if failed:
            self.failure = entry.number, failed
            return None
        self.script.outdated.discard(entry.number)
        if entry.is_check or (text := self.live.yielded(entry.data, 2)) is None:
            return ""
        self.script.values[entry.number] = shortened(text, _VALUE_CHARACTERS)
        return self.script.values[entry.number]

    async def advance(self, until: int | None) -> None:
        self.demand_open()
        script, case = self.script, self.script.case()
        while script.ahead and (until is None or len(script.done) < until):
            entry = script.ahead[0]
            if not script.is_passed_over(entry) and await self._try(entry, case, len(script.done)) is None:
                return
            script.done.append(script.ahead.pop(0))
            await asyncio.sleep(0)
        if until is None:
            with suppress(PlanError):  # the plan's `setup` judges one of its claims
                failed = await self.live.finish(script.case([]))
                self.failure, self._finished = ((None, failed), None) if failed else (None, script.entries)

    async def change(self, request: messages.ChangeEntry) -> None:
        script, index = self.script, self.script.place_of(request.number)
        entries, typed = script.entries, read_entry(request.text)
        entries[index] = entry = self._portable(Entry(typed.data, typed.is_check, request.number))
        case = script.case(entries)
        script.arrange(entries, len(script.done))
        script.values.pop(entry.number, None)
        if request.then_try and await self._try(entry, case, index) is not None and index == len(script.done):
            script.done.append(script.ahead.pop(0))

    def remove(self, number: int) -> None:
        entries, index, done = self.script.entries, self.script.place_of(number), len(self.script.done)
        self.removed.append((index, entries.pop(index)))
        self.script.arrange(entries, done - (index < done))
        self.failure = None if self.failure and self.failure[0] == number else self.failure

    def restore(self) -> None:
        if self.removed:
            (index, entry), entries, done = self.removed.pop(), self.script.entries, len(self.script.done)
            entries.insert(index, entry)
            self.script.arrange(entries, done + (index < done))

    def move(self, number: int, by: int) -> None:
        entries, index = self.script.entries, self.script.place_of(number)
        if 0 <= index + by < len(entries):
            entries.insert(index + by, entries.pop(index))
            self.script.arrange(entries, len(self.script.done))

    async def try_new(self, entry: Entry, *, keep: bool, replaces: int | None = None) -> dict[str, Any]:
        """Tries an entry where the case stands. It becomes part of the case only if it succeeds."""
        entry, script = self._portable(entry), self.script
        done, ahead = ([it for it in part if it.number != replaces] for part in (script.done, script.ahead))
        reads = frozenset([len(done)] if not (keep or entry.is_check) and only_reads(entry.data) else [])
        value = await self._try(entry, script.case([*done, entry, *ahead], reads), len(done))
        if keep and value is not None:
            script.done[:], script.ahead[:] = [*done, entry], ahead
        reason = self.failure[1].reason if self.failure else None
        return {"held": value is not None, "value": value, "reason": reason}

    async def add_claim(self, request: messages.AddClaim) -> dict[str, Any]:
        begun = {} if request.fills is None else self.script.entries[self.script.place_of(request.fills)].data
        claim = {"that": request.that, **begun, "expect": read_steps(request.expect, "expect")}
        return await self.try_new(Entry(claim, True), keep=True, replaces=request.fills)
