"""Python handlers for fixtures, and steps that call a server as no `request:` can."""

import asyncio
from urllib.parse import urlsplit

_connections = []


def shout(context, arguments):
    return {"structured": {"loud": arguments["text"].upper()}}


def big(context, arguments):
    return arguments["text"][::-1]


def blob(context, params):
    return b"\x00\xff"


def count(context, request, state):
    state["hits"] += 1
    return {"status": 202, "json": {"hits": state["hits"], "path": request["path"]}}


def relabel(context, request, response, state):
    return {"body": response["body"].upper()}


def broken(context, **arguments):
    raise RuntimeError("the handler broke")


def no_reply(context, request, state):
    return {"members": []}


async def begin(context, url, until=""):
    """Sends a GET, and returns what has come once it holds `until`."""
    parts = urlsplit(url)
    reader, writer = await asyncio.open_connection(parts.hostname, parts.port)
    _connections.append((reader, writer))
    writer.write(f"GET {parts.path} HTTP/1.1\r\nHost: {parts.netloc}\r\nConnection: close\r\n\r\n".encode())
    return (await reader.readuntil(until.encode())).decode() if until else ""


async def finish(context):
    """Returns the rest, as it is on the wire."""
    reader, writer = _connections.pop()
    try:
        return (await reader.read()).decode()
    finally:
        writer.close()


async def hang_up(context):
    _connections.pop()[1].close()


async def send(context, url, method="GET", headers=None, body=None, megabytes=0):
    import httpx2

    async with httpx2.AsyncClient(trust_env=False) as client:
        reply = await client.request(method, url, headers=headers, content=body or b"x" * megabytes * 2**20)
    return {"status": reply.status_code, "headers": dict(reply.headers), "body": reply.text}
