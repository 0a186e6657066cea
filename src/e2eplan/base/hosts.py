"""The names of hosts, and the URLs that lead to them."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

_NAME = re.compile(r"(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def check_url(text: str) -> None:
    """Raises ValueError unless a request could be sent there."""
    with suppress(ValueError):  # of a port that is no number, or too large
        if (parts := urlsplit(text)).scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return
    raise ValueError(f"`{text}` is no URL; write it whole, as in http://127.0.0.1:8080")


def host_name(written: str) -> str:
    """An entry of `hosts`, as a client would send it. Raises ValueError, which shows the right form."""
    text = written.strip().lower()
    name = re.split(r"[/:?#]", re.sub(r"^\w*:?//([^/@]*@)?", "", text))[0].removesuffix(".")
    if not _NAME.fullmatch(name) or len(name) > 253:
        raise ValueError(f"`{written}` is no host; write a name such as `api.example.com`, or `*.example.com`")
    if name != text.removesuffix("."):
        raise ValueError(f"`{written}` is more than a host; write `{name}`, with no scheme, port or path")
    if is_loopback(name):
        raise ValueError(f"`{name}` is this machine, which `hosts` leaves alone; give the app the fixture's `url`")
    return name.encode("idna").decode()


def names_that_fit(host: str) -> list[str]:
    """The entries of `hosts` that would cover it, the nearest first."""
    labels = host.split(".")
    return [host, *(".".join(["*", *labels[start:]]) for start in range(1, len(labels)))]
