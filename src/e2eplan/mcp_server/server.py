"""The server itself. It only passes calls on: apps, plugins and a plan's Python live in other processes."""

import asyncio
import itertools
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import anyio
import mcp_types as types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from e2eplan import __version__
from e2eplan.base.errors import Blocked, UsageError, unknown
from e2eplan.fixtures.mcp.lines import Link, one_page, serve_lines
from e2eplan.fixtures.mcp.messages import malformed_reply
from e2eplan.mcp_server import commands, tools
from e2eplan.mcp_server.evidence import read_evidence
from e2eplan.mcp_server.reply import Reply, refusal
from e2eplan.mcp_server.stage_process import StageProcess

_LAST_TEARDOWN_SECONDS = 5


class Desk:
    """One client's open app."""

    def __init__(self) -> None:
        self._stage = StageProcess()
        self._turn = asyncio.Lock()

    async def answer(self, call: tools.Call, on_line: commands.OnLine) -> Reply:
        match call:
            case tools.Run():
                return await commands.run(call, on_line)
            case tools.List():
                return await commands.list_cases(call)
            case tools.Lint():
                return await commands.lint(call)
            case tools.Evidence():
                return await asyncio.to_thread(read_evidence, call)
            case tools.Help():
                return await self._help(call)
        async with self._turn:
            reply, saved = await self._on_stage(call)
        if not (isinstance(call, tools.Save) and saved):
            return reply
        if not call.run:
            return Reply(f"{reply.text}\nIt has not been run, so it has no verdict yet.")
        verdict = await commands.run(tools.Run(plans=[saved], cases=[call.id]), on_line)
        cure = "\nThe case stays in the plan. Put it right there, or `save` it again, perhaps with `omit`."
        return Reply(f"{reply.text}\n{verdict.text}{cure * verdict.is_error}", verdict.is_error)

    async def _help(self, call: tools.Help) -> Reply:
        stage = StageProcess()  # of its own, as the project's plugins must be loaded
        try:
            await stage.start()
            return (await stage.ask(call))[0]
        finally:
            await stage.stop()

    async def _on_stage(self, call: tools.Call) -> tuple[Reply, str | None]:
        if isinstance(call, tools.Open):
            return await self._open(call), None
        if isinstance(call, tools.Close):
            return await self.close(), None
        if not self._stage.started:
            raise UsageError("no app is open; call `open` first")
        return await self._stage.ask(call)

    async def _open(self, call: tools.Open) -> Reply:
        stage = StageProcess()
        try:
            await stage.start()
            # The call is checked first, so that a wrong one does not cost the open app and its recording.
            if not (reply := (await stage.ask(call, only_check=True))[0]).is_error:
                await self.close()
                if not (reply := (await stage.ask(call))[0]).is_error:
                    self._stage, stage = stage, self._stage
            return reply
        finally:
            await stage.stop()

    async def close(self) -> Reply:
        try:
            return (await self._stage.ask(tools.Close()))[0] if self._stage.started else Reply("No app is open.")
        finally:
            await self._stage.stop()


def _listed_tools() -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tools.description(tool),
                input_schema=tools.input_schema(tool),
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
            )
            for name, tool in tools.TOOLS.items()
        ]
    )


async def _serve_stdio(server: Server[Any]) -> None:
    stdin, stdout = anyio.wrap_file(sys.stdin.buffer), anyio.wrap_file(sys.stdout.buffer)

    async def write(line: bytes) -> None:
        await stdout.write(line + b"\n")
        await stdout.flush()

    async def incoming() -> AsyncIterator[bytes]:
        async for line in stdin:
            for message in await link.messages_in(line) if line.strip() else ():
                yield message

    link = Link(write)
    await serve_lines(server, incoming(), link.send, lambda line: link.send(malformed_reply(line, link.revision)))


async def serve() -> None:
    """Serves one client on the standard streams, until its input ends."""
    desk = Desk()

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in tools.TOOLS:
            raise MCPError(code=types.INVALID_PARAMS, message=unknown("tool", params.name, tools.TOOLS))
        count = itertools.count(1)

        async def on_line(line: str) -> None:
            await context.session.report_progress(next(count), message=line)

        async def work() -> Reply:
            try:
                return await desk.answer(tools.read_call(params.name, params.arguments or {}), on_line)
            except Blocked as error:
                return Reply(f"blocked: {error}", is_error=True)
            except (UsageError, OSError) as error:
                return refusal(error)

        # In a task of its own, a cancelled call is cancelled once, and can still wait for its processes to end.
        reply = await asyncio.create_task(work())
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text.encode(errors="replace").decode())]
        content += [types.ImageContent(data=reply.image, mime_type="image/png")] if reply.image else []
        return types.CallToolResult(content=content, is_error=reply.is_error)

    server: Server[Any] = Server(
        "e2e",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=one_page(_listed_tools()),
        on_call_tool=call_tool,
    )
    try:
        await _serve_stdio(server)
    finally:
        with suppress(TimeoutError):
            await asyncio.wait_for(desk.close(), _LAST_TEARDOWN_SECONDS)
