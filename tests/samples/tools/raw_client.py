"""A Python step that says to an MCP server what no SDK would, and returns what is on the wire."""

import asyncio
import json

import httpx2

STATELESS = "2026-07-28"


def _line(said, revision, capabilities):
    """Text goes as it is. A message gets its envelope, unless it has a `_meta` of its own."""
    if isinstance(said, list):
        return f"[{','.join(_line(member, revision, capabilities) for member in said)}]"
    if isinstance(said, str):
        return said
    if revision == STATELESS:
        envelope = {"protocolVersion": revision, "clientCapabilities": capabilities}
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
        said = {**said, "params": {"_meta": meta, **said.get("params", {})}}
    return json.dumps({"jsonrpc": "2.0", **said})


async def say(context, server, revision, messages, over="stdio", replies=1, capabilities=None, headers=None):
    """Returns `got`, what came after the handshake, and over HTTP the `statuses`. A question is declined."""
    capabilities = capabilities or {}
    hello = {"protocolVersion": revision, "capabilities": capabilities, "clientInfo": {"name": "raw", "version": "1"}}
    handshake = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    opening, lines = (
        [_line(said, revision, capabilities) for said in part]
        for part in (handshake * (revision != STATELESS), messages)
    )
    if over == "http":
        return await _over_http(server["url"], opening, lines, {"mcp-protocol-version": revision}, headers or {})
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    relay = await asyncio.create_subprocess_exec(server["command"], *server["args"], **pipes)
    try:
        relay.stdin.write("".join(f"{line}\n" for line in opening + lines).encode())
        got = [json.loads(await relay.stdout.readline()) for _ in range(replies + bool(opening))]
        return {"got": [message for message in got if isinstance(message, list) or message.get("id") != 0]}
    finally:
        relay.stdin.close()
        await relay.wait()


async def _over_http(url, opening, lines, agreed, headers):
    usual = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
    async with httpx2.AsyncClient(trust_env=False, headers=usual, timeout=None) as client:

        async def post(line, more):
            got = []
            async with client.stream("POST", url, content=line, headers=more) as reply:
                client.headers.update({key: value for key, value in reply.headers.items() if key == "mcp-session-id"})
                async for text in reply.aiter_lines():
                    if text.startswith(("{", "data: {")):
                        got.append(message := json.loads(text.removeprefix("data: ")))
                        if message.get("method") == "elicitation/create":
                            await post(_line({"id": message["id"], "result": {"action": "decline"}}, None, {}), more)
            return reply.status_code, got

        for line in opening:
            await post(line, {})
        answers = [await post(line, agreed | headers) for line in lines]
    return {"statuses": [status for status, _ in answers], "got": [message for _, got in answers for message in got]}
