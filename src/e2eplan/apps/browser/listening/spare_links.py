"""Lends connections to a page. None is closed while the page lives, as Chromium would then take the page online."""

import asyncio
from contextlib import suppress

from e2eplan.apps.core.inspector import Inspector
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_idle: dict[Inspector, str] = {}
_returning = BackgroundTasks()


async def borrow(address: str) -> Inspector:
    if link := next((link for link, to in _idle.items() if to == address and not link.is_closed), None):
        del _idle[link]
        return link
    link = await Inspector.connect(address)
    link.when_closed(lambda: _idle.pop(link, None))
    return link


def give_back(link: Inspector, address: str) -> None:
    """Ends its scripts, bindings and screencast, without waiting for a page that may be frozen."""

    async def once_it_is_quiet() -> None:
        with suppress(Failure):
            await asyncio.gather(link.send("Page.disable"), link.send("Runtime.disable"))
            _idle[link] = address

    link.listeners.clear()
    _returning.start(once_it_is_quiet())
