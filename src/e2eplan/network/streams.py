"""Moving bytes between two connections."""

import asyncio
from collections.abc import Callable

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream

from e2eplan.base.tasks import cancel_all

HEAD_BYTES = 2**18
BROKEN = (
    *(OSError, anyio.BrokenResourceError, anyio.ClosedResourceError),
    *(anyio.EndOfStream, anyio.IncompleteRead, anyio.DelimiterNotFound),
)


async def read_head(stream: BufferedByteStream) -> list[bytes]:
    """The first line of an HTTP message, and the lines of its headers."""
    return (await stream.receive_until(b"\r\n\r\n", HEAD_BYTES)).split(b"\r\n")


async def relay(
    client: ByteStream,
    server: ByteStream,
    asked: Callable[[bytes], None],
    answered: Callable[[bytes], None],
    *,
    both_halves: bool = False,
) -> None:
    """Until the server has no more to say, or either side breaks. The callbacks overhear the two directions.

    With `both_halves` the client may go on after the server has finished, as TCP allows.
    """

    async def ask() -> None:
        try:
            async for chunk in client:
                asked(chunk)
                try:
                    await server.send(chunk)
                except BROKEN:  # a server may answer, and close, before it has read everything
                    if answering.done():
                        return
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
        if both_halves and not (answering.cancelled() or answering.exception()):
            await client.send_eof()
            await asking
    finally:
        await cancel_all([answering, asking])
    if not answering.cancelled():
        answering.result()
