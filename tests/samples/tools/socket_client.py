"""A WebSocket client, as a step."""

from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus


async def converse(context, url, encoding=None):
    """Says hello, and returns all that comes until the connection ends; or the status of a refusal."""
    heard = []
    try:
        async with connect(url.replace("http", "ws", 1), proxy=None, subprotocols=["chat"]) as socket:
            await socket.send("héllo".encode(encoding) if encoding else "hello")
            await (await socket.ping())
            context.release("heard")
            while True:
                heard.append(await socket.recv())
    except InvalidStatus as refusal:
        return refusal.response.status_code
    except ConnectionClosed:
        return heard


async def talk(context, url, says, hears):
    """Sends each of `says`, and returns the first `hears` messages that come, or all until the connection ends."""
    heard = []
    async with connect(url.replace("http", "ws", 1), proxy=None) as socket:
        for message in says:
            await socket.send(message)
        with suppress(ConnectionClosed):
            while len(heard) < hears:
                heard.append(await socket.recv())
                if len(heard) == 3:
                    context.release("third")
    return heard
