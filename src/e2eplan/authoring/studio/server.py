"""The studio's server. It keeps what the page shows and the steps that were recorded, and passes requests on."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from e2eplan.authoring.children.calling import LAST_TEARDOWN_SECONDS, AuthoringChild
from e2eplan.authoring.children.messages import Answered, Handlers, Request
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.authoring.studio import messages
from e2eplan.authoring.studio.access import AccessControl
from e2eplan.authoring.studio.board import Board
from e2eplan.authoring.studio.history import History
from e2eplan.authoring.studio.messages import Kept
from e2eplan.base import limits
from e2eplan.base.errors import UsageError
from e2eplan.base.patience import stretched
from e2eplan.base.tasks import BackgroundTasks, cancel_all
from e2eplan.evidence.writer import to_json
from e2eplan.session.session import TEARDOWN_SECONDS
from e2eplan.worker.protocol import Message

_REQUESTS_AT_ONCE = 1000


class Studio:
    def __init__(self, workers: int | None) -> None:
        self._workers, self._board = workers, Board()
        self._history, self._recording = History(), False
        self._kept: Kept | None = None
        self._editor = AuthoringChild("e2eplan.authoring.studio.editor")
        self._runs = AuthoringChild("e2eplan.authoring.studio.runs")
        self._opening = asyncio.Lock()
        self._tasks = BackgroundTasks()
        self._handlers = Handlers(
            OpenCase=self._open_case, RestartCase=self._restart_case, CloseCase=self._close_case, Undo=self._undo
        )
        self._start_runs()

    def _start_runs(self) -> None:
        def lost(why: str) -> None:
            self._board.post("run", {"state": "ended", "problem": why} | messages.EMPTY_RUN)

        self._runs.hold(messages.ServeRuns(workers=self._workers), self._told, lost)

    async def _told(self, event: Message) -> None:
        match event:
            case messages.Post():
                self._board.post(event.key, event.value)
            case messages.KeepCase():
                self._kept, self._recording = event.kept, event.recording
                self._history.note(event.entries, event.edit)
                self._board.post("history", self._history.shown())
            case messages.NewSecret():
                os.environ[event.name] = event.value  # for each process that starts from now on
                self._tasks.start(self._runs.tell(event))

    def _open(self, kept: Kept, until: int | None) -> None:
        def lost(why: str) -> None:
            self._board.clear("editor/")
            self._board.post("editor", {"state": "lost", "problem": why})

        self._board.post("editor", {"state": "starting"})
        self._board.post("opened", {"plan": kept.plan, "id": kept.case})
        self._kept = kept
        self._editor.hold(messages.HoldCase(kept=kept, until=until, recording=self._recording), self._told, lost)

    async def _close_app(self) -> None:
        if self._editor.is_held:
            self._board.post("editor", {"state": "closing"})
            await self._editor.end(stretched(TEARDOWN_SECONDS))
        self._board.clear("editor/")

    def _forget_case(self) -> None:
        self._kept, self._history = None, History()
        for key in ("script", "editor", "history", "opened"):
            self._board.post(key, None)

    async def _open_case(
        self, plan: str = "", case: str = "", app: str = "", until: int | None = 0, recording: bool = False
    ) -> None:
        """With no `case`, it begins a new one."""
        async with self._opening:
            await self._close_app()
            self._forget_case()
            self._recording = recording
            self._open(Kept(plan=plan, case=case, app=app), until)

    async def _restart_case(self, until: int | None = 0) -> None:
        async with self._opening:
            await self._close_app()
            if self._kept:
                self._open(self._kept, until)

    async def _close_case(self) -> None:
        async with self._opening:
            await self._close_app()
            self._forget_case()

    async def _undo(self, again: bool = False) -> Answered:
        """With `again`, it redoes what was undone."""
        editor = self._open_editor()
        return await editor.ask(Request(kind="SetEntries", arguments={"kept": self._history.move(1 if again else -1)}))

    def _open_editor(self) -> AuthoringChild:
        if not self._editor.is_held:
            raise UsageError("no app is open; start it again first")
        return self._editor

    async def _answer(self, request: Request) -> Answered:
        if request in self._handlers:
            return await self._handlers.answer(request) or Answered()
        if request.kind not in messages.FOR_RUNS:
            return await self._open_editor().ask(request)
        if not self._runs.is_held:
            self._start_runs()
        return await self._runs.ask(request)

    async def talk(self, tab: ServerConnection) -> None:
        """Serves one tab. What it has asked for goes on if it leaves."""

        async def send(data: dict[str, Any]) -> None:
            with suppress(ConnectionClosed):
                await tab.send(to_json(data), text=True)

        async def show() -> None:
            async with aclosing(self._board.changes()) as changes:
                async for changed in changes:
                    await send({"posts": changed})

        async def answer(data: dict[str, Any]) -> None:
            kind, ticket = str(data.pop("kind", None)), data.pop("ticket", None)
            try:
                answered = await self._answer(Request(kind=kind, arguments=data))
            except UsageError as error:
                answered = Answered(error=str(error))
            finally:
                room.release()
            await send(answered.model_dump() | {"ticket": ticket})

        room, showing = asyncio.Semaphore(_REQUESTS_AT_ONCE), asyncio.create_task(show())
        try:
            with suppress(ConnectionClosed, ValueError, RecursionError):  # our page sends nothing but JSON
                async for text in tab:
                    if isinstance(data := json.loads(text), dict):
                        await room.acquire()
                        self._tasks.start(answer(data))
        finally:
            showing.cancel()

    def unsaved(self) -> str:
        """The steps and claims of the open case, as YAML, if it has changes."""
        entries = self._kept and self._kept.entries
        return dump([read_value(text) for text, *_ in entries]) if entries else ""

    async def end(self) -> None:
        await cancel_all(self._tasks)
        await asyncio.gather(*(child.end(LAST_TEARDOWN_SECONDS) for child in (self._editor, self._runs)))


@asynccontextmanager
async def serving(root: Path, port: int, workers: int | None, unsaved: Callable[[str], None]) -> AsyncIterator[str]:
    """The studio's address. On leaving, all that it has started is ended, and `unsaved` gets what would be lost."""
    access, studio = AccessControl(root / "evidence"), Studio(workers)
    try:
        try:
            server = await serve(
                studio.talk,
                "127.0.0.1",
                port,
                process_request=lambda _, request: access.answer(request),
                compression=None,  # most of what is sent is pictures
                max_size=limits.FILE_BYTES,
                close_timeout=1,
                server_header=None,
                logger=logging.Logger("studio", logging.CRITICAL),
            )
        except OSError as error:
            raise UsageError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; name another") from None
        async with server:
            yield f"http://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}/{access.token}/"
    finally:
        await studio.end()
        if steps := studio.unsaved():
            unsaved(steps)
