"""Where a connection goes."""

from typing import NamedTuple, Self
from urllib.parse import urlsplit

from e2eplan.base.hosts import is_loopback

_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def of_url(cls, url: str) -> Self:
        """Raises ValueError unless it has a host, and a port or a scheme that implies one."""
        parts = urlsplit(url)
        port = parts.port or _PORTS.get(parts.scheme)
        if not (parts.hostname and port):
            raise ValueError(url)
        return cls(parts.hostname.removesuffix("."), port)

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def origin(self, scheme: str) -> str:
        return f"{scheme}://{str(self).removesuffix(f':{_PORTS[scheme]}')}"
