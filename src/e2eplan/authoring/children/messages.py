"""What a server and its child say to each other, besides the orders themselves."""

from typing import Any, Literal

from e2eplan.worker.protocol import ControlMessage, Message


class Ticketed(ControlMessage):
    """A request that is answered while the order goes on."""

    ticket: int = 0


class Answered(Message):
    ticket: int = 0  # none for the order itself
    value: Any = None
    error: str | None = None
    outcome: Literal["error", "blocked", "failed"] = "error"  # of an error; `failed` means that the child was lost
