"""What the sessions of one worker share."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from e2eplan.apps.browser.desktop import Desktop
from e2eplan.network.needs import Needs
from e2eplan.session.settings import Settings
from e2eplan.system.sandbox import Sandbox

if TYPE_CHECKING:
    from e2eplan.network.gateway import Gateway


def _needs(settings: Settings) -> tuple[bool, ...]:
    return settings.headed, settings.trace, settings.keep_trace, settings.video, settings.keep


class Machine:
    def __init__(self, scratch: Path, settings: Settings) -> None:
        self.scratch = scratch
        self._made_for = _needs(settings)
        self.desktop = Desktop(
            scratch, headed=settings.headed, trace=settings.trace, keep_trace=settings.keep_trace, video=settings.video
        )
        self._sandboxes = scratch.parent if settings.keep else scratch  # the scratch folder never outlives the worker
        self._next: Sandbox | None = None
        self._next_gateway: Gateway | None = None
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

    def next_gateway(self, needs: Needs) -> "Gateway":
        """Likewise, the proxy that the next session will get if it needs one."""
        from e2eplan.network.gateway import Gateway

        self._next_gateway = self._next_gateway or Gateway(needs)
        self._next_gateway.needs = needs
        return self._next_gateway

    def take_gateway(self, needs: Needs) -> "Gateway":
        gateway, self._next_gateway = self.next_gateway(needs), None
        return gateway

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
        if self._next_gateway:
            await self._next_gateway.stop()
        if self._next:
            self._next.remove()
