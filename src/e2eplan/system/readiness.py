"""Asks whether a server that is starting is there yet."""

import asyncio
from contextlib import suppress

LOOPBACK = {"127.0.0.1": "127.0.0.1", "::1": "[::1]"}  # a server on `localhost` may take either


async def listening(port: int) -> str | None:
    """The loopback address, as a URL spells it, on which the port is open."""
    for address, spelt in LOOPBACK.items():
        with suppress(OSError):
            _, writer = await asyncio.open_connection(address, port)
            writer.close()
            return spelt
    return None


async def status_of(url: str) -> int | None:
    """With which it answers a GET, if it does."""
    import httpx2  # only a URL pays for importing a client

    from e2eplan.system.http_client import client_for

    with suppress(httpx2.TransportError, httpx2.InvalidURL):
        async with client_for(url) as client, client.stream("GET", url) as reply:
            return reply.status_code
    return None
