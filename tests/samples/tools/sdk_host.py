"""Python steps that keep the official SDK's client connected, as the host of an MCP server does."""

import asyncio
import warnings
from contextlib import AsyncExitStack

import httpx2
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth, BrowserAuth, OAuthError, RegisteredClient, ServerSettings
from mcp.shared.exceptions import MCPDeprecationWarning, MCPError

warnings.simplefilter("ignore", MCPDeprecationWarning)
_host = {}


def _plain(model):
    return model.model_dump(by_alias=True, mode="json", exclude_none=True)


async def _browse(url):
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as browser:
        await browser.get(url)


def _auth(url, token, oauth):
    if oauth is None:
        return BearerAuth(token) if token else None
    issuer = url.removesuffix("/mcp")
    known = {"client": RegisteredClient(issuer=issuer, **oauth), "issuer": issuer} if oauth else {}
    return BrowserAuth("host", open_url=_browse, server_settings={url: ServerSettings(**known)})


def _callbacks(can, heard):
    async def sample(_context, params):
        if "refuse" in can:
            return types.ErrorData(code=-1, message="the user refused")
        text = types.TextContent(text=f"{params.system_prompt}: {params.messages[-1].content.text}")
        return types.CreateMessageResult(role="assistant", content=text, model="tiny", stop_reason="endTurn")

    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri="file:///project", name="Project")])

    async def elicit(_context, params):
        return types.ElicitResult(action="accept", content={"said": params.message})

    async def log(params):
        heard["logs"].append(params.data)

    async def message(notification):
        if getattr(notification, "method", "").endswith(("list_changed", "updated")):
            heard["events"].append(notification.method.removeprefix("notifications/"))

    asked = {"sampling_callback": sample, "list_roots_callback": roots, "elicitation_callback": elicit}
    return {"logging_callback": log, "message_handler": message, **(asked if can else {})}


async def connect(context, server, over="http", mode="auto", can=(), log_level=None, token=None, oauth=None):
    """With anything in `can`, it answers questions. Yields the server's capabilities, or why it could not sign in."""
    heard, jobs, ready = {"logs": [], "events": []}, asyncio.Queue(), asyncio.Future()
    address = server["url"] if over == "http" else StdioServerParameters(command=server["command"], args=server["args"])
    options = {"auth": _auth(server["url"], token, oauth), "log_level": log_level, **_callbacks(can, heard)}

    async def live():
        async with Client(address, mode=mode, **options) as client, AsyncExitStack() as listening:
            if log_level and mode == "legacy":
                await client.set_logging_level(log_level)
            ready.set_result(_plain(client.server_capabilities))
            while True:
                request, done = await jobs.get()
                try:
                    done.set_result(await _perform(client, listening, mode, *request))
                except MCPError as error:
                    done.set_result({"error": _plain(error.error)})

    _host.update(heard=heard, jobs=jobs, task=asyncio.create_task(live()))
    return await _outcome(ready)


async def begin(context, **options):
    """As `connect`, but the plan goes on meanwhile."""
    _host["connecting"] = asyncio.create_task(connect(context, **options))


async def _outcome(done):
    await asyncio.wait([done, _host["task"]], return_when=asyncio.FIRST_COMPLETED)
    if done.done():
        return done.result()
    error = _host["task"].exception()
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if not isinstance(error, OAuthError | MCPError):
        raise error
    return {"refused": str(error)}


async def _perform(client, listening, mode, method, *arguments):
    if method == "pages":
        pages = [await getattr(client, arguments[0])()]
        while pages[-1].next_cursor:
            pages.append(await getattr(client, arguments[0])(cursor=pages[-1].next_cursor))
        return list(map(_plain, pages))
    if method == "page":
        return _plain(await client.list_tools(cursor=arguments[0]))
    if method == "watch" and mode == "legacy":
        return _plain(await client.subscribe_resource(*arguments))
    if method == "watch":
        lists = {f"{kind}_list_changed": True for kind in ("tools", "prompts", "resources")}
        await listening.enter_async_context(client.listen(**lists, resource_subscriptions=arguments))
        return None
    if method == "unwatch":
        await (client.unsubscribe_resource(*arguments) if mode == "legacy" else listening.aclose())
        return None
    return _plain(await getattr(client, method)(*arguments))


async def ask(context, do):
    """`do` is a list of [method of Client, *arguments]. Yields their results."""
    results = []
    for request in do:
        _host["jobs"].put_nowait((request, done := asyncio.Future()))
        results.append(await _outcome(done))
    return results


async def heard(context):
    return _host["heard"]


async def leave(context):
    if task := _host.pop("task", None):
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def until_listed(context, arguments):
    """A tool that returns once the client has read the new list, which Claude Code does while it goes on."""
    while not any("secret" in (page["names"] or ()) for page in context.view("s")["lists"]):
        await asyncio.sleep(0.01)
    return "waited"
