"""What a server and its child say to each other, besides the orders themselves."""

import inspect
from collections.abc import Callable
from typing import Any, Literal

from pydantic import ValidationError, validate_call

from e2eplan.base.errors import UsageError
from e2eplan.base.validation import faults_in
from e2eplan.worker.protocol import ControlMessage, Message


class Request(ControlMessage):
    """It is answered while the order goes on, by the function that its `kind` names."""

    kind: str
    arguments: dict[str, Any] = {}
    ticket: int = 0


class Answered(Message):
    ticket: int = 0  # none for the order itself
    value: Any = None
    error: str | None = None
    outcome: Literal["error", "blocked", "failed"] = "error"  # of an error; `failed` means that the child was lost


class Handlers:
    """The function for each kind of request. Its signature says which arguments the request takes."""

    def __init__(self, **functions: Callable[..., Any]) -> None:
        self._functions = {kind: validate_call(function) for kind, function in functions.items()}

    def __contains__(self, request: Request) -> bool:
        return request.kind in self._functions

    async def answer(self, request: Request) -> Any:
        if request not in self:
            raise UsageError(f"there is no request `{request.kind}`")
        try:
            result = self._functions[request.kind](**request.arguments)
            return await result if inspect.isawaitable(result) else result
        except ValidationError as error:
            raise UsageError(faults_in(error)[0]) from None
