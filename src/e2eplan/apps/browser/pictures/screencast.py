"""The frames of one page, as JPEGs, as they are painted.

Chromium keeps a screencast for each DevTools session, so one on a connection of our own neither disturbs another
nor fills Playwright's trace. It drops what is painted while earlier frames are unanswered, and the first frame after
a resize, so the last look can be lost. Starting again makes it send the present one.
"""

import asyncio
import base64
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any, NamedTuple

from e2eplan.apps.browser.listening.spare_links import borrow, give_back
from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.base.errors import Failure

_QUIET_SECONDS = 0.15
_ZOOM_SECONDS = 0.1  # a page that is busy, or shows a dialog, does not answer


class Frame(NamedTuple):
    jpeg: bytes
    time: float  # when it was painted, as `time.time()` counts
    width: float  # of the page in CSS pixels, whatever the picture's own size
    height: float


class _Screencast:
    def __init__(self, connection: Inspector, options: dict[str, Any]) -> None:
        self._connection, self._options = connection, options
        self._newest: dict[str, Any] | None = None
        self._painted_at = 0.0
        self._unanswered: list[int] = []
        self._news = asyncio.Event()
        self._zoom = 1.0
        self._measuring: asyncio.Task[None] | None = None
        connection.listeners["Page.screencastFrame"] = self._painted
        connection.when_closed(self._news.set)

    def _painted(self, event: dict[str, Any]) -> None:
        if (painted := event["metadata"].get("timestamp", 0)) >= self._painted_at:  # they are encoded side by side
            self._newest, self._painted_at = event, painted
        self._unanswered.append(event["sessionId"])
        self._news.set()

    async def start_again(self) -> bool:
        """False while the page is between two documents."""
        self._painted_at = 0.0
        try:
            await self._connection.send("Page.stopScreencast")
            await self._connection.send("Page.startScreencast", **self._options)
        except Gone:
            raise
        except Failure:
            return False
        return True

    async def next(self, seconds: float | None) -> dict[str, Any] | None:
        """The newest frame that has not been taken, or None if none comes in time."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._news.wait(), seconds)
        self._news.clear()
        event, unanswered, self._newest, self._unanswered = self._newest, self._unanswered, None, []
        for number in unanswered:
            await self._connection.send("Page.screencastFrameAck", sessionId=number)
        return event

    async def _measure(self) -> None:
        with suppress(Failure):
            self._zoom = (await self._connection.send("Page.getLayoutMetrics"))["cssVisualViewport"].get("zoom", 1)

    async def frame(self, event: dict[str, Any]) -> Frame:
        if self._measuring is None or self._measuring.done():
            self._measuring = asyncio.create_task(self._measure())
            await asyncio.wait([self._measuring], timeout=_ZOOM_SECONDS)
        facts = event["metadata"]
        scale = self._zoom * (facts["pageScaleFactor"] or 1)
        size = facts["deviceWidth"] / scale, facts["deviceHeight"] / scale
        return Frame(base64.b64decode(event["data"]), facts.get("timestamp") or time.time(), *size)


async def frames(
    address: str, *, per_second: float = 20, longest_side: int = 1920, quality: int = 80
) -> AsyncGenerator[Frame, None]:
    """The page's present look, and then each new one, until it closes. A hidden window may paint none.

    A slow reader gets the newest frame, and misses those between. Read it within `contextlib.aclosing`.
    """
    options = {"format": "jpeg", "quality": quality, "maxWidth": longest_side, "maxHeight": longest_side}
    with suppress(Gone):
        connection = await borrow(address)
        try:
            cast, shown, is_current = _Screencast(connection, options), None, False
            while not await cast.start_again():
                await asyncio.sleep(_QUIET_SECONDS)
            while not connection.is_closed:
                event = await cast.next(None if is_current else _QUIET_SECONDS)
                if event is None:
                    is_current = await cast.start_again()
                elif event["data"] != shown:
                    shown, is_current, due = event["data"], False, time.monotonic() + 1 / per_second
                    yield await cast.frame(event)
                    await asyncio.sleep(due - time.monotonic())
        finally:
            give_back(connection, address)
