"""Passes one client's calls on to the right child process."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from e2eplan.authoring.children.calling import LAST_TEARDOWN_SECONDS, AuthoringChild, Listener
from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.evidence import read_evidence
from e2eplan.authoring.mcp_server.reply import ToolReply
from e2eplan.base.errors import UsageError
from e2eplan.worker.child_start import Child, hold_folder

_TOOL_PROCESS, _APP_PROCESS = (f"e2eplan.authoring.mcp_server.{name}_process" for name in ("tool", "app"))


async def _ask(child: AuthoringChild, call: tools.ToolCall, listener: Listener | None = None) -> ToolReply:
    if (answered := await child.call(call, listener)).error is None:
        return ToolReply.model_validate(answered.value)
    cure = "\ncall `open` again" * (answered.outcome == "failed" and not listener)
    return ToolReply(text=f"{answered.outcome}: {answered.error}{cure}", is_error=True)


class _KeptChild:
    """Stays warm from call to call, and takes one at a time."""

    def __init__(self) -> None:
        self.child, self._turn = AuthoringChild(_TOOL_PROCESS), asyncio.Lock()

    async def ask(self, call: tools.ToolCall, listener: Listener | None = None) -> ToolReply:
        async with self._turn:
            try:
                return await _ask(self.child, call, listener)
            except asyncio.CancelledError:
                await self.child.end()
                raise


class CallRouter:
    def __init__(self) -> None:
        self._app, self._app_turn = AuthoringChild(_APP_PROCESS), asyncio.Lock()  # each `open` gets a new one
        self._runner, self._reader = _KeptChild(), _KeptChild()  # so that plans can be read during a run
        self._holder: Child | None = None

    async def _store(self) -> Path:
        """For what outlives an open app. It is removed however this process ends."""
        self._holder = self._holder or await hold_folder()
        return self._holder.scratch

    async def answer(self, call: tools.ToolCall, listener: Listener) -> ToolReply:
        match call:
            case tools.RunCall():
                return await self._runner.ask(call, listener)
            case tools.EvidenceCall():
                return await asyncio.to_thread(read_evidence, call)
            case tools.ListCall() | tools.LintCall() | tools.HelpCall():
                return await self._reader.ask(call)
        async with self._app_turn:
            reply = await self._on_app(call)
        if not (isinstance(call, tools.SaveCall) and reply.saved):
            return reply
        if not call.run:
            return ToolReply(text=f"{reply.text}\nIt has not been run, so it has no verdict yet.")
        proving = tools.ProveSaved(plan=reply.saved, id=call.id, store=str(await self._store() / "states"))
        verdict = await self._runner.ask(proving, listener)
        cure = "\nThe case stays in the plan. Put it right and `save` it again, perhaps with `omit`." * verdict.is_error
        return ToolReply(text=f"{verdict.text}\n{reply.text}{cure}", is_error=verdict.is_error)

    async def _on_app(self, call: tools.ToolCall) -> ToolReply:
        if isinstance(call, tools.OpenCall):
            return await self._open(call)
        if isinstance(call, tools.CloseCall):
            return await self._close_app()
        if not self._app.process.started:
            raise UsageError("no app is open; call `open` first")
        return await _ask(self._app, call)

    async def _open(self, call: tools.OpenCall) -> ToolReply:
        child, store = AuthoringChild(_APP_PROCESS), await self._store()
        try:
            if not (reply := await _ask(child, tools.TryOpen(**call.model_dump(), store=str(store)))).is_error:
                await self._close_app()
                if call.fresh:
                    shutil.rmtree(store / "states", ignore_errors=True)
                (store / "states").mkdir(exist_ok=True)
                if not (reply := await _ask(child, call)).is_error:
                    self._app, child = child, self._app
            return reply
        finally:
            await child.end()

    async def _close_app(self) -> ToolReply:
        if not self._app.process.started:
            return ToolReply(text="No app is open.")
        try:
            return await _ask(self._app, tools.CloseCall())
        finally:
            await self._app.end()

    async def end(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._close_app(), LAST_TEARDOWN_SECONDS)
        await asyncio.gather(self._runner.child.end(), self._reader.child.end())
        if self._holder:
            await self._holder.end()
