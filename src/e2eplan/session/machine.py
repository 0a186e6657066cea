"""What the sessions of one worker share."""

import asyncio
from pathlib import Path

from e2eplan.apps.desktop import Desktop
from e2eplan.session.settings import Settings
from e2eplan.system.sandbox import Sandbox


def _needs(settings: Settings) -> tuple[bool, ...]:
    return settings.headed, settings.trace, settings.keep


class Machine:
    def __init__(self, scratch: Path, settings: Settings) -> None:
        self._made_for = _needs(settings)
        self.desktop = Desktop(scratch, headed=settings.headed, trace=settings.trace)
        self._sandboxes = scratch.parent if settings.keep else scratch  # the scratch folder never outlives the worker
        self._next: Sandbox | None = None
        self._removal: asyncio.Future[None] | None = None

    def suits(self, settings: Settings) -> bool:
        return _needs(settings) == self._made_for

    def next_sandbox(self) -> Sandbox:
        """The sandbox that the next session will get, so that its app can be launched ahead."""
        self._next = self._next or Sandbox(self._sandboxes)
        return self._next

    def take_sandbox(self) -> Sandbox:
        sandbox, self._next = self.next_sandbox(), None
        return sandbox

    async def remove(self, sandbox: Sandbox, *, wait: bool) -> None:
        """One at a time. Unless `wait`, it goes on beside the next session's start."""
        await self._removed()
        self._removal = asyncio.ensure_future(asyncio.to_thread(sandbox.remove))
        if wait:
            await self._removed()

    async def _removed(self) -> None:
        if self._removal:
            await asyncio.shield(self._removal)

    async def stop(self) -> None:
        await self.desktop.stop()
        await self._removed()
        if self._next:
            self._next.remove()
