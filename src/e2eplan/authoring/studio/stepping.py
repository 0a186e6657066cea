"""Runs and changes the entries of the open case, one at a time, in the app that stays open."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from e2eplan.authoring.recording.draft import read_steps
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.live_case import LiveCase, only_reads
from e2eplan.authoring.recording.portable import portable
from e2eplan.authoring.studio.mending import failure_shown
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
        self.failure: tuple[Entry | None, CaseResult] | None = None  # the last one, and its entry if it has one
        self._finished: list[Entry] | None = None  # the entries, when all of them and the case's end had held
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
            self.failure = entry, failed
            return None
        self.script.outdated.discard(entry.number)
        if entry.is_check or (text := self.live.yielded(entry.data, 2)) is None:
            return ""
        self.script.values[entry.number] = shortened(text, _VALUE_CHARACTERS)
        return self.script.values[entry.number]

    async def advance(self, until: int | None = None) -> None:
        """Until so many entries have run. With no number it runs all, and then the case's end."""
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

    async def _attempt(self, entry: Entry, case: Case, index: int) -> dict[str, Any]:
        """Tries what is not part of the case yet, so its failure is only in the answer, and is not the case's."""
        before = self.failure, self._finished
        value = await self._try(entry, case, index)
        failed, (self.failure, self._finished) = self.failure, before
        shown = failed and self.live.context.redacted(failure_shown(failed[1], entry, self.live.context))
        return {"held": not failed, "value": value, "reason": failed and failed[1].reason, "failure": shown}

    async def change(self, number: int, text: str, then_try: bool = False) -> dict[str, Any]:
        """With `then_try`, it is changed only if it succeeds."""
        script, index = self.script, self.script.place_of(number)
        entries, typed = script.entries, read_entry(text)
        entries[index] = entry = self._portable(Entry(typed.data, typed.is_check, number))
        case = script.case(entries)
        script.values.pop(entry.number, None)
        if then_try and not (tried := await self._attempt(entry, case, index))["held"]:
            return tried
        script.arrange(entries, len(script.done))
        if then_try:
            script.outdated.discard(entry.number)
            if index == len(script.done):
                script.done.append(script.ahead.pop(0))
                await self.advance(None if all(map(script.is_passed_over, script.ahead)) else 0)
        return {"held": True}

    def forget_old_failure(self) -> None:
        if self.failure and self.failure[0] and not any(it is self.failure[0] for it in self.script.entries):
            self.failure = None

    async def try_typed(self, text: str, keep: bool = False) -> dict[str, Any]:
        return await self.try_new(read_entry(text), keep=keep)

    async def try_new(self, entry: Entry, *, keep: bool, replaces: int | None = None) -> dict[str, Any]:
        """Tries an entry where the case stands. It becomes part of the case only if it succeeds."""
        entry, script = self._portable(entry), self.script
        done, ahead = ([it for it in part if it.number != replaces] for part in (script.done, script.ahead))
        reads = frozenset([len(done)] if not (keep or entry.is_check) and only_reads(entry.data) else [])
        tried = await self._attempt(entry, script.case([*done, entry, *ahead], reads), len(done))
        if keep and tried["held"]:
            script.done[:], script.ahead[:] = [*done, entry], ahead
        return tried

    async def add_claim(
        self, that: str, expect: str, fills: int | None = None, before: Sequence[str] = ()
    ) -> dict[str, Any]:
        """`fills` is the number of a claim that is still a sentence. `before` are steps that it needs, as a hover."""
        begun = {} if fills is None else self.script.entries[self.script.place_of(fills)].data
        claim = {"that": that, **begun, "expect": read_steps(expect, "expect")}
        for step in map(read_entry, before):
            is_there = step == next((it for it in reversed(self.script.done) if not it.is_check), None)
            if not (tried := await self.try_new(step, keep=not is_there))["held"]:
                return tried
        return await self.try_new(Entry(claim, True), keep=True, replaces=fills)
