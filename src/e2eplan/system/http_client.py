"""The one HTTP client, for steps and fixtures."""

import ipaddress

import httpx2


def client_for(url: str) -> httpx2.AsyncClient:
    """A client with no time limit, which takes a proxy from the environment only for other machines."""
    address = httpx2.URL(url)
    try:
        local = ipaddress.ip_address(address.host).is_loopback or address.host == "0.0.0.0"
    except ValueError:
        local = address.host.rpartition(".")[2] == "localhost"
    # A connection that is kept races with the server's closing it. Held replies must not use up a pool.
    pool = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx2.AsyncClient(trust_env=not local, verify=address.scheme == "https", timeout=None, limits=pool)
