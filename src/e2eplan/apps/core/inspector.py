"""A client of the DevTools protocol, for Node's inspector in Electron's main process, and for pages."""

import asyncio
import itertools
import json
import re
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet
from e2eplan.language.judgements import Missing

DEVTOOLS_LINE = re.compile(r"DevTools listening on (ws://\S+)\s")
_LEAVING_SECONDS = 2


def is_devtools(url: str) -> bool:
    return url.startswith("devtools://")


class Gone(Failure):
    def __init__(self) -> None:
        super().__init__("the app's main process has ended")


def result_of(reply: dict[str, Any]) -> Any:
    """Of a script that was run. Raises NotYet if it threw."""
    result = reply["result"]
    if thrown := reply.get("exceptionDetails"):
        # By value, an error is only its own fields, such as `code`, and has no message.
        error = thrown.get("exception", {})
        text = result.get("description") or (error.get("description") if error.get("subtype") == "error" else None)
        text = text or str(result.get("value") or thrown["text"]).removeprefix("Uncaught (in promise) ")
        if "A dynamic import callback was not specified" in text:
            raise Failure("a script in the main process cannot use `import()`; use `require`, as in require('node:os')")
        raise NotYet(text.partition("\n    at ")[0])
    return result


class _Acknowledging(ClientConnection):
    """Node's inspector holds a message back until its last is acknowledged, which Linux would put off for 40 ms."""

    def data_received(self, data: bytes) -> None:
        if sys.platform == "linux":
            self.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        super().data_received(data)


class Inspector:
    def __init__(self, connection: ClientConnection) -> None:
        self.listeners: dict[str, Callable[[Any], object]] = {
            # Node does not exit while a debugger is attached.
            "NodeRuntime.waitingForDisconnect": lambda _: self._leave(),
        }
        self.hears_all: Callable[[str, Any, str | None], None] | None = None  # each other event, with its session
        self._socket = connection
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._leaving: asyncio.Task[None] | None = None
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, url: str) -> "Inspector":
        options: dict[str, Any] = dict.fromkeys(["proxy", "ping_interval", "compression", "open_timeout"])
        try:
            return cls(await connect(url, create_connection=_Acknowledging, max_size=limits.MESSAGE_BYTES, **options))
        except (OSError, InvalidHandshake):
            raise Gone from None

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for text in self._socket:
                    message = json.loads(text)
                    if (reply := self._replies.get(message.get("id"))) and not reply.done():
                        reply.set_result(message)
                    elif listener := self.listeners.get(message.get("method")):
                        listener(message.get("params"))
                    elif self.hears_all and "method" in message:
                        self.hears_all(message["method"], message.get("params"), message.get("sessionId"))
        finally:
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)

    async def send(self, method: str, **params: Any) -> Any:
        return await self.send_in(None, method, params)

    async def send_in(self, session: str | None, method: str, params: dict[str, Any]) -> Any:
        """`session` is that of a target which this connection has attached."""
        if self._leaving not in (None, asyncio.current_task()):
            raise Gone
        number, where = next(self._ids), {"sessionId": session} if session else {}
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send(json.dumps({"id": number, "method": method, "params": params, **where}))
            message = None if self._reader.done() else await self._replies[number]
        except ConnectionClosed:
            message = None
        finally:
            del self._replies[number]
        if message is None:
            raise Gone
        if "error" in message:
            raise Failure(f"the main process refused {method}: {message['error']['message']}")
        return message["result"]

    async def evaluate(self, expression: str, *, wait: bool = True) -> Any:
        """The value as JSON data. An exception raises NotYet, as what it needs may not exist yet."""
        reply = await self.send(
            "Runtime.evaluate", expression=expression, includeCommandLineAPI=True, returnByValue=True, awaitPromise=wait
        )
        result = result_of(reply)
        return Missing("the value is undefined") if result["type"] == "undefined" else result.get("value")

    def _leave(self) -> None:
        """Node may crash if it writes a reply to a connection that has just closed (nodejs/node#64209)."""

        async def after_the_last_reply() -> None:
            with suppress(Failure, TimeoutError):
                async with asyncio.timeout(_LEAVING_SECONDS):
                    await self.send("Runtime.getIsolateId")
            self.close()

        self._leaving = self._leaving or asyncio.create_task(after_the_last_reply())

    @property
    def is_closed(self) -> bool:
        return self._reader.done()

    def when_closed(self, call: Callable[[], object]) -> None:
        self._reader.add_done_callback(lambda _: call())

    def close(self) -> None:
        self._socket.transport.abort()
