"""What a session asks of the network. One that asks nothing has no proxy, and imports no more than this."""

from typing import NamedTuple


class Needs(NamedTuple):
    refuses: bool = False  # some hosts, or all that no fixture has
    hosts: bool = False
    loopback: bool = False  # requests to this machine pass the proxy too, so that they can be seen and cut
