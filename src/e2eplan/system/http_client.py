"""The one HTTP client, for steps and fixtures."""

import ssl

import httpx2

from e2eplan.base.hosts import is_loopback


def client_for(url: str, proxy: str | None = None, trusted: str | None = None) -> httpx2.AsyncClient:
    """A client with no time limit, which takes a proxy from the environment only for other machines.

    `proxy` takes that one's place, and `trusted` is a file of the authorities to trust.
    """
    address = httpx2.URL(url)
    local = is_loopback(address.host)
    verify = address.scheme == "https" and (ssl.create_default_context(cafile=trusted) if trusted else True)
    # A connection that is kept races with the server's closing it. Held replies must not use up a pool.
    pool = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx2.AsyncClient(
        trust_env=not local, proxy=None if local else proxy, verify=verify, timeout=None, limits=pool
    )
