"""The one way by which an app's error fails the case, and the app's last errors for any failure to show."""

import asyncio
import re
from collections import deque
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Protocol

from e2eplan.apps.core.places import Places, is_internal_frame
from e2eplan.base.errors import Failure
from e2eplan.base.source import Position
from e2eplan.language.compare import shortened

_CURE = "if that is expected, list it under `allow_errors`"
_KEPT = 200
_SHOWN = 5
_DETAILS = 8
_HANDLING_SECONDS = 1.0
_FRAME = re.compile(r"\n\s+at ")
_UNNAMED = re.compile(r"^at .*<anonymous>:\d+:\d+\)?$")  # as our scripts in a page are


def counting_repeats(lines: Sequence[str]) -> list[str]:
    runs = [(line, len(list(same))) for line, same in groupby(lines)]
    return [line + f" ({count} times)" * (count > 1) for line, count in runs]


def _worded(what: str, text: str) -> str:
    return f"{what}: {text.strip()}" if text.strip() else what


class ErrorsHost(Protocol):
    @property
    def places(self) -> Places: ...
    def record(self, journal: str, summary: str, **entry: Any) -> None: ...
    def allows(self, error: str) -> bool: ...
    def fail(self, failure: Failure) -> None: ...


class AppErrors:
    """`what` says where or how an error happened. `text` is the app's own, and may end in a stack."""

    def __init__(self, host: ErrorsHost) -> None:
        self._host = host
        self._last: deque[str] = deque(maxlen=_KEPT)
        self._waiting: dict[object, tuple[str, str]] = {}

    def fail(self, what: str, text: str = "", *, cure: str = _CURE, at: Position | None = None) -> None:
        """Fails the case, unless `allow_errors` names the error."""
        whole = _worded(what, text)
        first, *rest = whole.splitlines()
        is_allowed = any(map(self._host.allows, filter(None, [whole, text])))
        self._host.record("errors", shortened(first, 1000), text=whole, allowed=is_allowed)
        if is_allowed:
            return self.keep(what, text)
        details = [shortened(line.strip(), 500) for line in rest if line.strip() and not is_internal_frame(line)]
        if any(line.startswith("at ") and not _UNNAMED.search(line) for line in details):
            details = [line for line in details if not _UNNAMED.search(line)]

        async def explain() -> list[str]:
            return [*await self._host.places.mapped(details[:_DETAILS]), cure]

        failure = Failure(shortened(first, 1000), at=at)
        failure.explain = explain
        return self._host.fail(failure)

    def fail_unless_handled(self, key: object, what: str, text: str) -> None:
        """For a rejected promise, which sound code may await a moment later."""
        self._waiting[key] = what, text
        asyncio.get_running_loop().call_later(_HANDLING_SECONDS, self._give_up, key)

    def handled(self, key: object) -> None:
        self._waiting.pop(key, None)

    def wait_no_longer(self) -> None:
        for key in list(self._waiting):
            self._give_up(key)

    def _give_up(self, key: object) -> None:
        if error := self._waiting.pop(key, None):
            self.fail(*error)

    def keep(self, what: str, text: str = "") -> None:
        """For what fails nothing, as it is how apps report things, but may explain a failure."""
        self._last.append(_worded(what, text[:10_000]))

    def forget(self) -> None:
        self._last.clear()

    async def last(self) -> list[str]:
        """Oldest first, each on one line, with the app's own place from its stack."""
        kept = [*self._last, *(_worded(*error) for error in self._waiting.values())]
        lines = []
        for error in list(dict.fromkeys(reversed(kept)))[:_SHOWN]:
            words = " ".join(_FRAME.split(error, maxsplit=1)[0].split())
            place, count = await self._host.places.own(error.partition("\n")[2]), kept.count(error)
            lines.append(shortened(words, 300) + f" at {place}" * bool(place) + f" ({count} times)" * (count > 1))
        return lines[::-1]
