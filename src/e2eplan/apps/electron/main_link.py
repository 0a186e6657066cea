"""Our connection to an app's main process, across the app's relaunches."""

import asyncio
from typing import Any

from e2eplan.apps.core.app import App
from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.electron import hooks, unhooked
from e2eplan.base.errors import NotYet


class MainLink:
    def __init__(self, app: App) -> None:
        self._app = app
        self.inspector: Inspector | None = None  # none for a package that could not be hooked
        self.reports: hooks.Reports | None = None
        self.relaunch: dict[str, Any] | None = None  # the app's own call of app.relaunch()
        self.launching: asyncio.Task[None] | None = None

    def _hooked(self) -> Inspector:
        self._app.demand_running()
        if self.inspector is None:
            raise unhooked.needs_hooks("this step")
        return self.inspector

    async def _evaluate(self, expression: str) -> Any:
        # The inspector interrupts whatever is running. In the middle of `new BrowserWindow`, even a read can crash.
        in_its_own_turn = f"((require) => new Promise(setImmediate).then(() => {expression}))(require)"
        try:  # V8 may collect a promise that nothing holds, even one that has its value
            return await self._hooked().evaluate(f"globalThis[Symbol.for('e2e.asked')] = {in_its_own_turn}")
        except Gone:
            self.wait_for_relaunch()
            raise

    async def call(self, hook: str, *arguments: Any) -> Any:
        """Also while the app is being launched."""
        return await self._evaluate(hooks.call(hook, *arguments))

    async def evaluate(self, expression: str) -> Any:
        if self.launching:
            raise NotYet("the app is relaunching itself")
        return await self._evaluate(f"((electron) => {expression})(require('electron'))")

    async def call_hook(self, hook: str, *arguments: Any) -> Any:
        return await self.evaluate(hooks.call(hook, *arguments))

    async def send(self, method: str, params: dict[str, Any]) -> Any:
        """Sends a message of the DevTools protocol."""
        try:
            return await self._hooked().send(method, **params)
        except Gone:
            self.wait_for_relaunch()
            raise

    def will_relaunch(self) -> bool:
        """Asked once the process is ending."""
        if self.reports:
            self.reports.catch_up()
        return self.relaunch is not None

    def wait_for_relaunch(self) -> None:
        if self.will_relaunch() and not self._app.ending:
            raise NotYet("the app is relaunching itself")
