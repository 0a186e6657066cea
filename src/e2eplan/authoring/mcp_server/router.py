"""Passes one client's calls on to the right child process."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import partial

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.evidence import read_evidence
from e2eplan.authoring.mcp_server.reply import Said, ToolReply
from e2eplan.base.errors import UsageError
from e2eplan.worker.child_process import ChildProcess, WorkerLost
from e2eplan.worker.child_start import start_child

OnLine = Callable[[str], Awaitable[None]]
_GRACE_SECONDS = 5  # in which the keepers of a run's workers remove their sandboxes


def _tool_process(grace: float = 0) -> ChildProcess:
    return ChildProcess(partial(start_child, "e2eplan.authoring.mcp_server.tool_process", stderr=None, grace=grace))


async def _ask(process: ChildProcess, call: tools.ToolCall, on_line: OnLine | None = None) -> ToolReply:
    reply = ToolReply(text="")
    try:
        async for event in process.ask(call, math.inf) if on_line else process.ask(call):
            if isinstance(event, Said) and on_line:
                await on_line(event.line)
            elif isinstance(event, ToolReply):
                reply = event
    except WorkerLost as lost:
        return ToolReply(text=f"failed: {lost}" + "\ncall `open` again" * (not on_line), is_error=True)
    return reply


class CallRouter:
    def __init__(self) -> None:
        self._app, self._app_turn = _tool_process(), asyncio.Lock()  # each `open` gets a new one
        self._runner, self._runner_turn = _tool_process(_GRACE_SECONDS), asyncio.Lock()  # its workers stay warm

    async def answer(self, call: tools.ToolCall, on_line: OnLine) -> ToolReply:
        match call:
            case tools.RunCall():
                return await self._run(call, on_line)
            case tools.EvidenceCall():
                return await asyncio.to_thread(read_evidence, call)
            case tools.ListCall() | tools.LintCall() | tools.HelpCall():
                try:
                    return await _ask(process := _tool_process(), call)
                finally:
                    await process.kill()
        async with self._app_turn:
            reply = await self._on_app(call)
        if not (isinstance(call, tools.SaveCall) and reply.saved):
            return reply
        if not call.run:
            return ToolReply(text=f"{reply.text}\nIt has not been run, so it has no verdict yet.")
        verdict = await self._run(tools.RunCall(plans=[reply.saved], cases=[call.id]), on_line)
        cure = "\nThe case stays in the plan. Put it right there, or `save` it again, perhaps with `omit`."
        return ToolReply(text=f"{reply.text}\n{verdict.text}{cure * verdict.is_error}", is_error=verdict.is_error)

    async def _run(self, call: tools.RunCall, on_line: OnLine) -> ToolReply:
        async with self._runner_turn:
            try:
                return await _ask(self._runner, call, on_line)
            except asyncio.CancelledError:
                await self._runner.kill()
                raise

    async def _on_app(self, call: tools.ToolCall) -> ToolReply:
        if isinstance(call, tools.OpenCall):
            return await self._open(call)
        if isinstance(call, tools.CloseCall):
            return await self.close_app()
        if not self._app.started:
            raise UsageError("no app is open; call `open` first")
        return await _ask(self._app, call)

    async def _open(self, call: tools.OpenCall) -> ToolReply:
        process = _tool_process()
        try:
            if not (reply := await _ask(process, tools.TryOpen(**call.model_dump()))).is_error:
                await self.close_app()
                if not (reply := await _ask(process, call)).is_error:
                    self._app, process = process, self._app
            return reply
        finally:
            await process.kill()

    async def close_app(self) -> ToolReply:
        try:
            return await _ask(self._app, tools.CloseCall()) if self._app.started else ToolReply(text="No app is open.")
        finally:
            await self._app.kill()

    async def end(self) -> None:
        await self._runner.kill()
