"""A confirmation such as "Copied" is meant to go, so one that the app's own timer has taken away was shown."""

import asyncio
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from e2eplan.session.context import RunContext
from e2eplan.session.watching.watch import Lines, Watch
from e2eplan.steps.core.step import Probe
from e2eplan.steps.core.waiting import Pace
from e2eplan.steps.targets.near_misses import OF_AN_ERROR
from e2eplan.steps.targets.reading import read_elements

_CONFIRMS = re.compile(
    r"toast|snack|success|\b(copied|saved|sent|added|created|updated|deleted|applied)\b|成功|已复制|已保存",
    re.IGNORECASE,
)
_DENIES = re.compile(r"\b(un|not (yet )?)(saved|sent|applied)\b|未保存", re.IGNORECASE)
_MOST_CHARACTERS = 120
_FIRST_LOOK_SECONDS = 0.15  # most claims have been judged by then, and so cost no reads


@dataclass
class _Shown:
    watch: Watch
    seen: float
    lines: Lines = field(default_factory=dict)  # of its whole page, then
    left: float | None = None


class Confirmations:
    def __init__(self) -> None:
        self._shown: list[_Shown] = []
        self._looking: list[asyncio.Task[None]] = []

    def follow(self, watches: Iterable[Watch]) -> None:
        """Once the last action has ended."""
        for watch in () if self._looking else watches:
            probe = watch.probe
            is_text = probe.verb == "text" and _CONFIRMS.search(str(probe._source))
            if watch.claim is not None and (probe.verb == "visible" or is_text) and not (probe.stays or probe.save):
                self._looking.append(asyncio.create_task(self._follow(watch)))

    def stop(self) -> None:
        for task in self._looking:
            task.cancel()
        self._shown, self._looking = [], []

    async def _follow(self, watch: Watch) -> None:
        await asyncio.sleep(_FIRST_LOOK_SECONDS)
        pace, target = Pace(watch.context.changes), watch.probe.argument
        while await watch.is_denied() is not False:
            await pace.next_try()
        with suppress(Exception):  # it has gone already
            seen, [(text, lost)] = time.monotonic(), await read_elements(target.seen(), "legible", watch.context)
            if not lost and 0 < len(text) <= _MOST_CHARACTERS and _CONFIRMS.search(f"{target} {text}"):
                self._shown.append(shown := _Shown(watch, seen))
                shown.lines, _ = await watch.page_lines()
                while await watch.is_denied() is False:
                    await pace.next_try()
                shown.left = time.monotonic()

    async def had_its_time(self, probe: Probe, context: RunContext) -> bool:
        """Not if an error, its opposite or a blank page came after it, which makes its going a step back."""
        shown = next((it for it in self._shown if it.watch.probe._source is probe._source), None)
        if not shown:
            return False
        texts = (text for window in context.apps.windows for text in window.new_texts.since(shown.seen))
        lines, _ = await shown.watch.page_lines()
        is_denied = any(_DENIES.search(line) for key, line in lines.items() if key not in shown.lines)
        is_blank = not lines and len(shown.lines) > 1
        is_taken_back = is_denied or is_blank or any(map(OF_AN_ERROR.search, texts))
        return not is_taken_back and await context.rest.timed_out(shown.seen, shown.left or time.monotonic())
