"""Moving bytes between two connections."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream

HEAD_BYTES = 2**18
BROKEN = (
    *(OSError, anyio.BrokenResourceError, anyio.ClosedResourceError),
    *(anyio.EndOfStream, anyio.IncompleteRead, anyio.DelimiterNotFound),
)


async def read_head(stream: BufferedByteStream) -> list[bytes]:
    """The first line of an HTTP message, and the lines of its headers."""
    return (await stream.receive_until(b"\r\n\r\n", HEAD_BYTES)).split(b"\r\n")


async def relay(
    client: ByteStream, server: ByteStream, asked: Callable[[bytes], None], answered: Callable[[bytes], None]
) -> None:
    """Until the server has no more to say, or either side breaks. The callbacks overhear the two directions."""

    async def ask() -> None:
        try:
            async for chunk in client:
                asked(chunk)
                with suppress(*BROKEN):  # a server may answer, and close, before it has read everything
                    await server.send(chunk)
            await server.send_eof()
        except (*BROKEN, NotImplementedError):  # TLS cannot close one half
            answering.cancel()

    async def answer() -> None:
        async for chunk in server:
            answered(chunk)
            await client.send(chunk)

    answering, asking = asyncio.create_task(answer()), asyncio.create_task(ask())
    try:
        await asyncio.wait([answering])
    finally:
        for task in (answering, asking):
            task.cancel()
        await asyncio.gather(answering, asking, return_exceptions=True)
    if not answering.cancelled():
        answering.result()
