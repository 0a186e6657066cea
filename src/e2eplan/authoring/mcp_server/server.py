"""The server itself. It only passes calls on: apps, plugins and a plan's Python live in other processes."""

import asyncio
import itertools
import sys
from collections.abc import AsyncIterator
from typing import Any

import anyio
import mcp_types as types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from e2eplan import __version__
from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import Said, ToolReply
from e2eplan.authoring.mcp_server.router import CallRouter
from e2eplan.base.errors import UsageError, unknown
from e2eplan.fixtures.mcp.lines import ClientLines, one_page, serve_lines
from e2eplan.fixtures.mcp.messages import malformed_reply
from e2eplan.worker.protocol import Message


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

    link = ClientLines(write)
    await serve_lines(server, incoming(), link.send, lambda line: link.send(malformed_reply(line, link.revision)))


async def serve() -> None:
    """Serves one client on the standard streams, until its input ends."""
    router = CallRouter()

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in tools.TOOLS:
            raise MCPError(code=types.INVALID_PARAMS, message=unknown("tool", params.name, tools.TOOLS))
        count = itertools.count(1)

        async def report(said: Message) -> None:
            assert isinstance(said, Said)
            await context.session.report_progress(next(count), message=said.line)

        async def work() -> ToolReply:
            try:
                return await router.answer(tools.read_call(params.name, params.arguments or {}), report)
            except (UsageError, OSError) as error:
                return ToolReply(text=f"error: {error}", is_error=True)

        # In a task of its own, a cancelled call is cancelled once, and can still wait for its processes to end.
        reply = await asyncio.create_task(work())
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text.encode(errors="replace").decode())]
        if reply.image:
            kind = "jpeg" if reply.image.startswith("/9j/") else "png"  # as every JPEG begins
            content.append(types.ImageContent(data=reply.image, mime_type=f"image/{kind}"))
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
        await router.end()
