"""One client's connection to a host that speaks JSON-RPC over a WebSocket."""

import asyncio
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from e2eplan.apps.rpc.app import RpcApp
from e2eplan.apps.rpc.spec import WebSocketSpec
from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.language.compare import show

_ORDERLY = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)


def _cause(error: Exception) -> list[str]:
    if isinstance(error, InvalidStatus):
        reply = error.response
        body = [show(bytes(reply.body).decode(errors="replace").strip())] if reply.body else []
        return [f"the host answered {reply.status_code} {reply.reason_phrase}", *body]
    # asyncio's own words for it name only the address.
    return ["Connection refused" if isinstance(error, ConnectionRefusedError) else str(error)]


class WebSocketApp(RpcApp):
    spec: WebSocketSpec
    stray_text = ("the host sent a message that is no JSON-RPC",)

    _socket: ClientConnection | None = None
    _reading: "asyncio.Task[None] | None" = None
    _lost = False  # the host ended it in a way that suggests a fault, and the plan has not dealt with that

    @property
    def is_running(self) -> bool:
        return self._reading is not None and not self._reading.done()

    @property
    def how_it_ended(self) -> str:
        if self._socket is None:
            return "could not connect"
        if (close := self._socket.protocol.close_rcvd) is None:
            return "lost its connection with no closing handshake"
        return f"had its connection closed with code {close.code}" + f" ({close.reason})" * bool(close.reason)

    async def start(self) -> None:
        url, self._socket, self._lost = self.spec.websocket, None, False
        if self.spec.args:
            raise Failure("a `websocket` app is no program, so it takes no `args`", at=self.spec.at("args"))
        self.host.record("messages", f"connecting to {url}", headers=self.spec.headers)
        try:
            self._socket = await connect(
                url,
                additional_headers=self.spec.headers,
                proxy=None,
                max_size=limits.MESSAGE_BYTES,
                # The plan has the time limits, and sends all that is sent.
                open_timeout=None,
                close_timeout=None,
                ping_interval=None,
            )
        except (OSError, ValueError, WebSocketException) as error:
            cause, *details = _cause(error)
            raise Failure(f"cannot connect to {url}: {cause}", details, self.spec.at("websocket")) from None
        self.ending = False
        self.printed(f"connected to {url}\n".encode())
        self._reading = self.background(self._read(self._socket), "output")

    async def _read(self, socket: ClientConnection) -> None:
        try:
            with suppress(ConnectionClosed):
                async for message in socket:
                    await self.take(message)
                    await asyncio.sleep(0)  # a flood must not starve the steps
        except Failure as failure:
            if not self.ending:
                self.host.fail(failure)
            socket.transport.abort()
        if (
            (sent := socket.protocol.close_sent)
            and sent.code not in _ORDERLY
            and not socket.protocol.close_rcvd_then_sent
        ):
            self.host.fail(Failure(f"the host sent what cannot be read: {sent}"))
        self._lost = not self.ending and socket.close_code not in _ORDERLY
        self.printed(f"the app {self.how_it_ended}\n".encode())
        self.expect_no_replies()

    def demand_reachable(self) -> None:
        self.demand_running()
        if not self.is_running:
            raise Failure(f"the app {self.how_it_ended}", ["a `start` step connects again"])

    async def transmit(self, text: str) -> None:
        assert self._socket
        try:
            await self._socket.send(text)
        except ConnectionClosed:
            raise Failure(f"the app {self.how_it_ended}") from None

    def end_case(self) -> None:
        if self._lost:
            cure = "if that is expected, `stop` it or `start` it again"
            self.host.errors.fail(f"the app {self.how_it_ended}, and heard nothing after that", cure=cure)
        self._lost = False

    async def _end_by(self, ask: object, seconds: float) -> bool:
        self.ending = True
        if self._socket is None or not self.is_running:
            return True
        try:
            await asyncio.wait_for(self._socket.close(), seconds)
        except TimeoutError:
            return self._socket.protocol.close_rcvd is not None
        return True

    async def shut_down(self, way: str, seconds: float) -> bool:
        asked = way == "quit" and self.is_running
        ended = await super().shut_down(way, seconds)
        if asked and ended and self._socket and self._socket.protocol.close_rcvd is None:
            self.host.note("the host dropped the connection instead of finishing the closing handshake")
        return ended

    async def disconnect(self) -> None:
        self._lost = False
        if self._socket:
            self._socket.transport.abort()
