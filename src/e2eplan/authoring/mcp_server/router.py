"""Passes one client's calls on to the right child process."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import partial

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.evidence import read_evidence
from e2eplan.authoring.mcp_server.reply import Reply, Said
from e2eplan.base.errors import UsageError
from e2eplan.worker.child_process import ChildProcess, WorkerLost
from e2eplan.worker.child_start import start_child

OnLine = Callable[[str], Awaitable[None]]
_GRACE_SECONDS = 5  # in which the keepers of a run's workers remove their sandboxes


def _stage(grace: float = 0) -> ChildProcess:
    return ChildProcess(partial(start_child, "e2eplan.authoring.mcp_server.tool_process", stderr=None, grace=grace))


async def _ask(stage: ChildProcess, call: tools.Call, on_line: OnLine | None = None) -> Reply:
    reply = Reply(text="")
    try:
        async for event in stage.ask(call, math.inf) if on_line else stage.ask(call):
            if isinstance(event, Said) and on_line:
                await on_line(event.line)
            elif isinstance(event, Reply):
                reply = event
    except WorkerLost as lost:
        return Reply(text=f"failed: {lost}" + "\ncall `open` again" * (not on_line), is_error=True)
    return reply


class Desk:
    def __init__(self) -> None:
        self._app, self._app_turn = _stage(), asyncio.Lock()  # each `open` gets a new one
        self._runner, self._runner_turn = _stage(_GRACE_SECONDS), asyncio.Lock()  # its workers stay warm

    async def answer(self, call: tools.Call, on_line: OnLine) -> Reply:
        match call:
            case tools.Run():
                return await self._run(call, on_line)
            case tools.Evidence():
                return await asyncio.to_thread(read_evidence, call)
            case tools.List() | tools.Lint() | tools.Help():
                try:
                    return await _ask(stage := _stage(), call)
                finally:
                    await stage.kill()
        async with self._app_turn:
            reply = await self._on_app(call)
        if not (isinstance(call, tools.Save) and reply.saved):
            return reply
        if not call.run:
            return Reply(text=f"{reply.text}\nIt has not been run, so it has no verdict yet.")
        verdict = await self._run(tools.Run(plans=[reply.saved], cases=[call.id]), on_line)
        cure = "\nThe case stays in the plan. Put it right there, or `save` it again, perhaps with `omit`."
        return Reply(text=f"{reply.text}\n{verdict.text}{cure * verdict.is_error}", is_error=verdict.is_error)

    async def _run(self, call: tools.Run, on_line: OnLine) -> Reply:
        async with self._runner_turn:
            try:
                return await _ask(self._runner, call, on_line)
            except asyncio.CancelledError:
                await self._runner.kill()
                raise

    async def _on_app(self, call: tools.Call) -> Reply:
        if isinstance(call, tools.Open):
            return await self._open(call)
        if isinstance(call, tools.Close):
            return await self.close_app()
        if not self._app.started:
            raise UsageError("no app is open; call `open` first")
        return await _ask(self._app, call)

    async def _open(self, call: tools.Open) -> Reply:
        stage = _stage()
        try:
            if not (reply := await _ask(stage, tools.TryOpen(**call.model_dump()))).is_error:
                await self.close_app()
                if not (reply := await _ask(stage, call)).is_error:
                    self._app, stage = stage, self._app
            return reply
        finally:
            await stage.kill()

    async def close_app(self) -> Reply:
        try:
            return await _ask(self._app, tools.Close()) if self._app.started else Reply(text="No app is open.")
        finally:
            await self._app.kill()

    async def end(self) -> None:
        await self._runner.kill()
