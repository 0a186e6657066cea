"""Python steps that drive an MCP server with the official SDK's client."""

import asyncio

import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

_running = []


def _plain(model):
    return model.model_dump(by_alias=True, mode="json", exclude_none=True)


async def talk(context, server, do, over="stdio", mode="auto", answer=None):
    """`server` is what a fixture gives. `do` is a list of [method of Client, *arguments].

    Each question gets `answer`; `never` leaves it open, `echo` accepts with its own message, and `error` refuses it.
    """
    seen = {"questions": [], "progress": [], "results": []}

    async def on_question(_context, params):
        seen["questions"].append(_plain(params))
        if answer == "never":
            await asyncio.Event().wait()
        if answer == "echo":
            return types.ElicitResult(action="accept", content={"said": params.message})
        return types.ErrorData(code=-32600, message="no screen") if answer == "error" else types.ElicitResult(**answer)

    async def on_progress(progress, total, message):
        seen["progress"].append([progress, total, message])

    async def one(method, *arguments):
        if method == "together":
            return await asyncio.gather(*(one(*request) for request in arguments))
        if method == "give_up":
            call = asyncio.create_task(one(*arguments))
            while not seen["progress"] and not seen["questions"]:
                await asyncio.sleep(0.005)
            call.cancel()
            return await asyncio.wait([call]) and None
        options = {"progress_callback": on_progress} if method == "call_tool" else {}
        try:
            return _plain(await getattr(client, method)(*arguments, **options))
        except MCPError as error:
            return {"error": _plain(error.error)}

    address = server["url"] if over == "http" else StdioServerParameters(command=server["command"], args=server["args"])
    async with Client(address, mode=mode, elicitation_callback=on_question if answer else None) as client:
        seen.update(protocol=client.protocol_version, instructions=client.instructions)
        for request in do:
            if request == ["stay"]:
                await asyncio.Event().wait()
            seen["results"].append(await one(*request))
    return seen


async def begin(context, **job):
    """As `talk`, but the plan goes on meanwhile."""
    _running.append(asyncio.create_task(talk(context, **job)))


async def finish(context):
    return await _running.pop()


async def leave(context):
    task = _running.pop()
    task.cancel()
    await asyncio.wait([task])
