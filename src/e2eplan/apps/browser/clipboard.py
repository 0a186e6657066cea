"""The clipboard of an app that is on the user's own desktop: a folder of the sandbox, with a file for each type.

This serves `clipboard.cjs` in the pages. The main process and the stand-ins for programs use the folder themselves.
"""

import asyncio
import base64
import shutil
from contextlib import suppress
from urllib.parse import quote, unquote

from playwright.async_api import BrowserContext, ConsoleMessage, Error, JSHandle, Page

from e2eplan.apps.core.scripts import linked
from e2eplan.base.tasks import BackgroundTasks
from e2eplan.system.sandbox import Sandbox
from e2eplan.system.stand_in_programs import clipboard_folder

ASKS_THE_CLIPBOARD = "e2e:clipboard "


def _is_text(kind: str) -> bool:
    return kind.startswith("text/") or "/" not in kind


class PrivateClipboard:
    def __init__(self, sandbox: Sandbox) -> None:
        self._folder = clipboard_folder(sandbox.root)
        self._serving = BackgroundTasks()
        self._in_order = asyncio.Lock()

    async def listen(self, context: BrowserContext) -> None:
        context.on("console", self._on_console)
        script = linked("replaceClipboard()", "apps/browser/clipboard")
        await context.add_init_script(script)
        # Only a package that could not be held has pages by now.
        loaded = (frame for page in context.pages for frame in page.frames)
        await asyncio.gather(*(frame.evaluate(script) for frame in loaded), return_exceptions=True)

    async def catch_up(self, page: Page) -> None:
        """Returns once a copy or a paste that the page has begun is done."""
        with suppress(Error):
            await page.evaluate("0")
        await asyncio.gather(*self._serving)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.text.startswith(ASKS_THE_CLIPBOARD) and len(message.args) == 2:
            self._serving.start(self._serve(message.args[1]))

    async def _serve(self, request: JSHandle) -> None:
        with suppress(Error):  # the window may close meanwhile
            async with self._in_order:
                if (parts := await request.evaluate("(request) => request.parts()")) is not None:
                    self._write(parts)
            await request.evaluate("(request, parts) => request.reply(parts)", self._read() if parts is None else {})

    def _read(self) -> dict[str, str]:
        stored = {unquote(file.name): file.read_bytes() for file in self._folder.glob("*")}
        return {
            kind: data.decode(errors="replace") if _is_text(kind) else base64.b64encode(data).decode()
            for kind, data in stored.items()
        }

    def _write(self, parts: dict[str, str]) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(exist_ok=True)
        for kind, part in parts.items():
            data = part.encode(errors="replace") if _is_text(kind) else base64.b64decode(part)
            (self._folder / quote(kind, safe="")).write_bytes(data)
