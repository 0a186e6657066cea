"""The `stdio` and `websocket` apps as a plan writes them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from e2eplan.apps.core.registry import app
from e2eplan.apps.core.spec import AppSpec, ProgramSpec
from e2eplan.base.spec import Text


@app
class StdioSpec(ProgramSpec):
    """A program that speaks JSON-RPC in lines on its standard input and output."""

    kind = "stdio"
    takes = frozenset({"app", "rpc"})
    runs_as = "e2eplan.apps.rpc.stdio:StdioApp"

    stdio: list[Text] = Field(min_length=1)
    """The program and its arguments."""


def _websocket_url(url: str) -> str:
    if not url.lower().startswith(("ws://", "wss://")):
        raise ValueError("a WebSocket's address starts with ws:// or wss://")
    return url


@app
class WebSocketSpec(AppSpec):
    """One client's connection to a host that speaks JSON-RPC over a WebSocket."""

    kind = "websocket"
    takes = frozenset({"app", "rpc"})
    runs_as = "e2eplan.apps.rpc.websocket:WebSocketApp"
    when_late = "got no answer to its opening handshake"

    websocket: Annotated[Text, AfterValidator(_websocket_url)]
    """The host's address, which starts with `ws://` or `wss://`."""
    headers: dict[str, Text] = {}
    """Headers of the opening handshake, such as `Authorization`."""
