"""Work that an earlier case has left pending in a reused app, and whether it may have swayed the running case."""

import asyncio
import math
import time
from collections.abc import Iterator
from pathlib import Path

from e2eplan.apps.core.work import Span, Work
from e2eplan.base import limits
from e2eplan.base.walking import Deadline, is_searchable, walk
from e2eplan.plan.walk import steps_of
from e2eplan.session.apps import SessionApps
from e2eplan.session.case_state import CaseState
from e2eplan.session.rest import Rest

_GOES_ON_AT_ITS_END = ("timer", "put off", "interval", "request", "call", "child", "download")
_RECORDS = ("log", "console", "native", "network", "messages", "clipboard")  # each by its probe
_CLOCKS_DIFFER = 0.02
_THROWS_WITHIN = 0.5
_SHOWS_WITHIN = 0.25
_READ_FILES = {"file", "tree", "rows"}


def _is_the_same_world(one: Work, other: Work) -> bool:
    return (one.app, one.where) == (other.app, other.where) and abs(one.born - other.born) < _CLOCKS_DIFFER


def _followed_by_a_write(moments: list[float], folder: Path) -> set[float]:
    """If the folder cannot be read, any of them may have been."""
    to_monotonic = time.monotonic() - time.time()
    try:
        paths = (folder, *walk(folder, Deadline(limits.WALK_SECONDS), is_searchable))
        changes = [path.lstat().st_mtime + to_monotonic for path in paths]
    except OSError:
        return set(moments)
    return {at for at in moments if any(-_CLOCKS_DIFFER < it - at < _SHOWS_WITHIN for it in changes)}


class LeftWork:
    """Made as a case hands its app on. An app that has nothing pending then is not asked again."""

    def __init__(self, rest: Rest, apps: SessionApps, workspace: Path) -> None:
        self._rest, self._apps, self._workspace = rest, apps, workspace
        self._left_at = math.inf
        self._pending: list[tuple[Work, Span]] = []
        self._ended: list[tuple[float, Work]] = []

    async def note(self) -> None:
        self._pending = [(work, span) for work, span in self._left(await self._rest.set_off(0)) if not span.ended]
        self._left_at = time.monotonic()

    def _left(self, work: list[Work]) -> Iterator[tuple[Work, Span]]:
        lasting = (it for it in work if it.kind in _GOES_ON_AT_ITS_END)
        return ((it, span) for it in lasting for span in it.spans if span.began < self._left_at)

    async def follow(self) -> None:
        """A page takes its ledger with it when it goes, so what was due in one by now counts as having ended."""
        if not self._pending:
            return
        work = await self._rest.set_off(time.monotonic() - self._left_at)
        for it, span in self._pending:
            if (due := span.began + span.seconds) < time.monotonic() and not any(
                _is_the_same_world(it, other) for other in work
            ):
                self._ended.append((max(due, self._left_at), it))
        self._pending = [(it, span) for it, span in self._left(work) if not span.ended]
        since = self._left_at - _CLOCKS_DIFFER
        self._ended += [(span.ended, it) for it, span in self._left(work) if span.ended and span.ended > since]

    async def doubt(self, state: CaseState) -> str | None:
        """Names the work, if something was thrown, shown or written as it ended, or if a record grew after that."""
        keys = {key for step in steps_of(state.case, with_states=False) for key in step}
        if "advance" in keys:  # it fires timers where no ledger sees that
            self._ended += [(self._left_at, work) for work, _ in self._pending]
        await self.follow()
        read = [name for name in _RECORDS if keys & {name, "python"}]
        # A fixture counts unread too, as its script moves on. Nothing tells when the clipboard is written.
        last = max({"clipboard": math.inf, **state.last_heard}.get(name, -math.inf) for name in (*read, "fixture"))
        threw = state.last_heard.get("errors", -math.inf) if state.result.failure else -math.inf
        # What changed as the app was handed on is a part of the state that it was left in.
        late = [ended for ended, _ in self._ended if ended > self._left_at + _SHOWS_WITHIN]
        effective = set(filter(self._brought_text, late))
        if late and keys & _READ_FILES:
            effective |= await asyncio.to_thread(_followed_by_a_write, late, self._workspace)
        for ended, work in self._ended:
            has_thrown = -_CLOCKS_DIFFER < threw - ended < _THROWS_WITHIN
            if ended - _CLOCKS_DIFFER < last or has_thrown or ended in effective:
                return await self._rest.named([work])
        return None

    def _brought_text(self, ended: float) -> bool:
        """Text that comes around an action is taken to be its doing."""
        first, last = ended - _CLOCKS_DIFFER, ended + _SHOWS_WITHIN
        if any(it.began < last and (it.ended or last) > first - _SHOWS_WITHIN for it in self._rest.actions):
            return False
        return any({*it.new_texts.since(first)} - {*it.new_texts.since(last)} for it in self._apps.windows)
