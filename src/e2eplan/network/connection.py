"""One connection to the proxy, from its first line to its end.

A client asks for a tunnel with `CONNECT`, or sends a plain request with a whole URL. The hook in a Node
process has no client's help, so it sends `OPEN`, and is told a port at which its socket finds the other side.
If that socket is itself for the proxy, the first connection stays open, to tell the hook of a refusal.
"""

import asyncio
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from ssl import SSLContext
from urllib.parse import unquote, urlsplit

from anyio.abc import ByteStream, SocketStream, UNIXSocketStream
from anyio.streams.buffered import BufferedByteStream
from anyio.streams.tls import TLSStream

from e2eplan.base.errors import Blocked
from e2eplan.network.addresses import Address
from e2eplan.network.callers import Caller
from e2eplan.network.http_observer import HttpObserver
from e2eplan.network.rules import OFFLINE, Rules, StandIn
from e2eplan.network.streams import BROKEN, read_head, relay
from e2eplan.network.upstream import Unreachable, credentials, dial, dial_proxy, tunnel

_ABOUT_THE_HOP = (b"connection:", b"proxy-connection:", b"proxy-authorization:", b"keep-alive:")
_ARRIVAL_SECONDS = 60
_TLS_HANDSHAKE = b"\x16"
_NOT_A_SERVER = b"HTTP/1.1 400 This is a proxy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


def listen() -> socket.socket:
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    listener.setblocking(False)
    return listener


class Connection:
    def __init__(
        self, rules: Rules, caller: Caller, serving: Callable[[str], SSLContext], is_ours: Callable[[int], bool]
    ) -> None:
        """`serving` gives the certificate for a host, and `is_ours` says whether a port is the proxy's own."""
        self._rules, self._caller, self._serving, self._is_ours = rules, caller, serving, is_ours
        self._address: Address | None = None
        self._hook: ByteStream | None = None
        self._open = AsyncExitStack()

    @property
    def is_cut(self) -> bool:
        return self._address is not None and self._rules.cuts(self._caller, self._address)

    async def serve(self, accepted: socket.socket) -> None:
        async with self._open:
            try:
                await self._take(accepted)
            except Blocked as error:
                self._rules.host.fail(error)
            except (*BROKEN, Unreachable, asyncio.CancelledError):
                with suppress(OSError):  # a reset, as a plain close would make half a reply look whole
                    self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    if sys.platform == "win32":  # where asyncio would first shut it down in good order
                        self._socket.close()

    async def _take(self, accepted: socket.socket) -> None:
        await self._adopt(accepted)
        first, *headers = await read_head(self._client)
        try:
            method, target, last = first.decode("ascii").split(" ")
            address = Address.of_url(f"//{target}" if method in ("CONNECT", "OPEN") else target)
        except ValueError:
            return await self._client.send(_NOT_A_SERVER)
        if method == "OPEN":
            process = "main" if b"main" in headers else self._caller.process
            self._caller = replace(self._caller, process=process, place=unquote(last))
            self._hook = self._client
            if address.is_local and self._is_ours(address.port):  # the process honours proxy variables too
                return await self._take(await self._meet())
        if self._caller.is_chromium_itself(address.host) and not self._rules.stand_in(address):
            return None
        self._address = address
        self._heard = HttpObserver(self._rules.traffic, self._caller, address, self._rules.host.learn_keys)
        self._open.callback(lambda: self._heard.close(OFFLINE if self.is_cut else "the connection closed"))
        if method in ("CONNECT", "OPEN"):
            return await self._tunnel(address, method)
        return await self._request(address, method, target, last, headers)

    async def _meet(self) -> socket.socket:
        with listen() as listener:
            await self._client.send(b"HTTP/1.1 200 %d\r\n\r\n" % listener.getsockname()[1])
            async with asyncio.timeout(_ARRIVAL_SECONDS):
                accepted, _ = await asyncio.get_running_loop().sock_accept(listener)
        return accepted

    async def _refuse(self, address: Address, error: Unreachable, *, tunnels: bool) -> None:
        """The client must see a network error. Many would take any reply, even to `CONNECT`, for the server's."""
        self._heard.refused(str(error))
        reply = f"HTTP/1.1 502 {error.code} {address}\r\nContent-Length: 0\r\n\r\n".encode()
        if self._hook:
            await self._hook.send(reply)
            async for _ in self._client:  # until the hook has failed the socket, so that no reset gets there first
                pass
            return
        self._rules.hid_refusal(self._caller, address)
        if not (tunnels and self._caller.process in ("chromium", "request")):
            raise error
        await self._client.send(reply)

    async def _adopt(self, accepted: socket.socket) -> None:
        self._socket = self._open.enter_context(accepted)
        self._from_port: int = accepted.getpeername()[1]
        accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client = BufferedByteStream(await SocketStream.from_socket(accepted))
        self._open.push_async_callback(self._client.aclose)

    async def _tunnel(self, address: Address, method: str) -> None:
        stand_in, proxy = self._rules.stand_in(address), self._caller.upstream.proxy_for(address, plain=False)
        try:
            self._rules.admit(self._caller, address, f"a connection to {address}", self._from_port)
            server = None if stand_in else self._kept(await (tunnel(proxy, address) if proxy else dial(address)))
        except Unreachable as error:
            return await self._refuse(address, error, tunnels=True)
        if method == "CONNECT":
            await self._client.send(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            accepted = await self._meet()
            await self._client.aclose()
            await self._adopt(accepted)
        client: ByteStream = self._client
        if stand_in:
            self._client.feed_data(start := await self._client.receive())
            if start.startswith(_TLS_HANDSHAKE):
                client, self._heard.secure = await self._opened(address, stand_in), True
            server = await self._fixture(stand_in)
        assert server
        both_halves = not (stand_in or proxy)
        return await relay(client, server, self._heard.asked, self._heard.answered, both_halves=both_halves)

    async def _opened(self, address: Address, stand_in: StandIn) -> ByteStream:
        context = self._serving(address.host)
        try:
            client = await TLSStream.wrap(
                self._client, server_side=True, ssl_context=context, standard_compatible=False
            )
        except BROKEN as error:
            self._rules.handshake_ended(self._caller, address, stand_in, error)
            self._heard.refused("the TLS handshake failed")
            raise
        self._rules.handshake_ended(self._caller, address, stand_in, None)
        return client

    async def _request(self, address: Address, method: str, url: str, version: str, headers: list[bytes]) -> None:
        """The client's next request may be for another host, so the server is asked to close after this one."""
        upgrades = any(line.lower().startswith(b"upgrade:") for line in headers)
        kept = [line for line in headers if not line.lower().startswith(_ABOUT_THE_HOP)]
        rest = b"\r\n".join([*kept, b"Connection: Upgrade" if upgrades else b"Connection: close", b"", b""])
        parts = urlsplit(url)
        path = url.partition(parts.netloc)[2]
        line = f"{method} {'' if path.startswith('/') else '/'}{path} {version}\r\n".encode()
        stand_in, proxy = self._rules.stand_in(address), self._caller.upstream.proxy_for(address, plain=True)
        secure = self._heard.secure = parts.scheme in ("https", "wss")  # some clients leave TLS to the proxy
        self._heard.asked(line + rest)
        try:
            self._rules.admit(
                self._caller, address, f"{method} {address.origin(parts.scheme)}{parts.path[:200]}", self._from_port
            )
            if stand_in:
                server = await self._fixture(stand_in)
            elif proxy:
                server = self._kept(await dial_proxy(proxy))
                line = f"{method} {url} {version}\r\n".encode() + credentials(proxy)
            else:
                server = self._kept(await dial(address, secure=secure))
        except Unreachable as error:
            return await self._refuse(address, error, tunnels=False)
        await server.send(line + rest)
        return await relay(self._client, server, self._heard.asked, self._heard.answered)

    async def _fixture(self, stand_in: StandIn) -> ByteStream:
        if isinstance(stand_in.server, Address):
            return self._kept(await dial(stand_in.server))
        ours = await stand_in.server(self._heard.secure)
        kind = SocketStream if ours.family == socket.AF_INET else UNIXSocketStream
        return self._kept(await kind.from_socket(ours))

    def _kept(self, server: ByteStream) -> ByteStream:
        self._open.push_async_callback(server.aclose)
        return server
