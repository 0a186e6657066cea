"""Answers a page's `showOpenFilePicker` and its siblings. The other half is `pickers.cjs`."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, ConsoleMessage, Error

from e2eplan.apps.browser.listening.page_events import PICKER
from e2eplan.apps.core.app import AppHost
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure


class Pickers:
    def __init__(self, host: AppHost, call_hook: Callable[..., Awaitable[Any]]) -> None:
        self._host, self._call_hook = host, call_hook

    async def listen(self, context: BrowserContext) -> None:
        context.on("console", self._on_console)
        await context.add_init_script(linked("replacePickers()", "apps/electron/pickers"))

    async def _on_console(self, message: ConsoleMessage) -> None:
        if not (message.text.startswith(PICKER) and len(message.args) == 2 and message.page):
            return
        with suppress(Error, Failure):  # the window may close meanwhile
            text, picker = message.args
            request = json.loads((await text.json_value()).removeprefix(PICKER))
            if not (paths := await self._chosen(request)):
                await picker.evaluate("(picker) => picker.cancel()")
                return
            session = await message.page.context.new_cdp_session(message.page)  # to detach would take it online
            place = await picker.evaluate("(picker) => picker.awaitDrop()")
            data = {"items": [], "files": paths, "dragOperationsMask": 1}
            for kind in ("dragEnter", "dragOver", "drop"):
                await session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})

    async def _chosen(self, request: dict[str, Any]) -> list[str]:
        settings = {"multiple": request["multiple"], "folders": request["wanted"] == "folder"}
        answer = await self._call_hook("ask", request["kind"], settings | {"defaultPath": request.get("name")})
        paths: list[str] = [answer] if isinstance(answer, str) else answer or []
        try:
            if request["kind"] == "save" and paths:  # the browser, too, leaves an empty file
                Path(paths[0]).parent.mkdir(parents=True, exist_ok=True)
                Path(paths[0]).write_bytes(b"")
            for path in paths:
                Path(path).stat()
        except OSError as error:
            self._host.fail(Failure(f"the page's file picker cannot {request['kind']} {paths[0]}: {error.strerror}"))
            return []
        return paths
