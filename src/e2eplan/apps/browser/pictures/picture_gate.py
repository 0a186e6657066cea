"""The one way for a picture of a window to leave the app: with whatever shows a secret painted over."""

import asyncio
import io
import math
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from weakref import WeakKeyDictionary

from e2eplan.apps.browser.listening.page_link import PageLink
from e2eplan.apps.browser.pictures.secret_places import WHOLE, Region
from e2eplan.apps.browser.pictures.secret_watch import UNKNOWN, SecretWatch
from e2eplan.apps.core.app import AppHost
from e2eplan.base.errors import Failure
from e2eplan.evidence.covered import Covered, painted

_TRIES = 3  # for a picture in which no secret moves
_PATIENCE_SECONDS = 0.7
_MARGIN = 2  # pixels


class PictureGate:
    def __init__(self, host: AppHost) -> None:
        self._host = host
        self.was_told_a_secret = False  # the app, by a step, so that it may have drawn it
        self._turns: WeakKeyDictionary[PageLink, asyncio.Lock] = WeakKeyDictionary()

    @property
    def is_needed(self) -> bool:
        return self._host.evidence.redactor.has_secrets

    async def take(
        self, link: PageLink, shoot: Callable[[], Awaitable[bytes]], part: Callable[[], Awaitable[Region]] | None = None
    ) -> Covered:
        """`shoot` pictures the viewport, or the `part` of it. If the page cannot be looked at, all is painted over."""
        if not self.is_needed:
            return Covered(await shoot())
        redactor, now = self._host.evidence.redactor, asyncio.get_running_loop().time
        async with self._turns.setdefault(link, asyncio.Lock()):  # to picture an element shifts what others would see
            began = now()
            for _ in range(_TRIES):
                async with AsyncExitStack() as ending:
                    watch, seen = None, UNKNOWN
                    with suppress(Failure):
                        watch = await SecretWatch(
                            link.address, redactor, ending, canvases=self.was_told_a_secret
                        ).begin()
                    image = await shoot()
                    region = await part() if part else WHOLE
                    with suppress(Failure):
                        seen = await watch.end() if watch else UNKNOWN
                if seen.is_exact or (now() - began > _PATIENCE_SECONDS and seen != UNKNOWN):
                    break
        return _covered(image, [*seen.boxes], None if seen == UNKNOWN else region)


def _covered(image: bytes, boxes: Sequence[Region], region: Region | None) -> Covered:
    if not boxes:
        return Covered(image)
    from PIL import Image

    size = Image.open(io.BytesIO(image)).size
    if region is None:
        return painted(image, [(0, 0, *size)])
    scale = [size[axis] / (region[2 + axis] - region[axis]) for axis in (0, 1)]

    def pixels(box: Region) -> tuple[int, int, int, int]:
        left, top, right, bottom = ((edge - region[at % 2]) * scale[at % 2] for at, edge in enumerate(box))
        return (
            math.floor(left) - _MARGIN,
            math.floor(top) - _MARGIN,
            math.ceil(right) + _MARGIN,
            math.ceil(bottom) + _MARGIN,
        )

    return painted(image, list(map(pixels, boxes)))
