"""Connects to a host that no fixture stands in for, through the user's own proxy if there is one.

That is `HTTPS_PROXY` or `HTTP_PROXY`, less the hosts in `NO_PROXY`. It cannot be a SOCKS proxy.
"""

import base64
import errno
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream

from e2eplan.base.errors import Blocked
from e2eplan.network.addresses import Address
from e2eplan.network.streams import BROKEN, read_head


class Unreachable(Exception):
    def __init__(self, reason: str, code: str = "ECONNREFUSED") -> None:
        super().__init__(reason)
        self.code = code  # as Node names it


@dataclass(frozen=True)
class OuterProxy:
    http: str = ""
    https: str = ""
    spared: str = ""

    @classmethod
    def of(cls, *environments: Mapping[str, str]) -> Self:
        """Later ones go over earlier ones."""
        found = {name.lower(): value for env in environments for name, value in sorted(env.items())}
        http, https = (found.get(f"{scheme}_proxy") or found.get("all_proxy", "") for scheme in ("http", "https"))
        return cls(http, https, found.get("no_proxy", ""))

    def proxy_for(self, address: Address, *, plain: bool) -> str | None:
        proxy = self.http if plain else self.https
        if not proxy or address.is_local or proxy_bypass_environment(str(address), {"no": self.spared}):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def credentials(proxy: str) -> bytes:
    """The header line for a proxy whose URL has a user, or nothing."""
    parts = urlsplit(proxy)
    pair = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode())
    return b"Proxy-Authorization: Basic %b\r\n" % pair if parts.username else b""


async def dial(address: Address, *, secure: bool = False) -> ByteStream:
    host = "localhost" if address.host.endswith(".localhost") else address.host
    try:
        if secure:
            return await anyio.connect_tcp(host, address.port, tls=True, tls_standard_compatible=False)
        return await anyio.connect_tcp(host, address.port)
    except (socket.gaierror, UnicodeError):
        raise Unreachable(f"{host} has no address", "ENOTFOUND") from None
    except BROKEN as error:
        code = errno.errorcode.get(getattr(error.__cause__, "errno", 0), "ECONNREFUSED")
        raise Unreachable(f"{address} cannot be reached ({code})", code) from None


async def dial_proxy(proxy: str) -> ByteStream:
    try:
        if (scheme := urlsplit(proxy).scheme) in ("http", "https"):
            return await dial(Address.of_url(proxy), secure=scheme == "https")
    except ValueError:
        pass
    raise Blocked("the runner can pass requests on only to a proxy such as http://HOST:PORT; see HTTPS_PROXY")


async def tunnel(proxy: str, address: Address) -> ByteStream:
    stream = BufferedByteStream(await dial_proxy(proxy))
    try:
        await stream.send(f"CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n".encode() + credentials(proxy) + b"\r\n")
        status = (await read_head(stream))[0]
        if not re.match(rb"HTTP/\S+ 2", status):
            raise Unreachable(f"your proxy answered {status[:100].decode(errors='replace')}")
    except BaseException as error:
        await stream.aclose()
        if isinstance(error, BROKEN):
            raise Unreachable("your proxy hung up") from None
        raise
    return stream
