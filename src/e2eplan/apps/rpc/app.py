"""An app that speaks JSON-RPC, whatever carries its messages."""

import asyncio
import itertools
import json
from contextlib import suppress
from typing import Any, ClassVar

from e2eplan.apps.core.app import App, AppHost
from e2eplan.apps.core.spec import AppSpec
from e2eplan.base.errors import Failure
from e2eplan.language.compare import show

_FIELDS = ("id", "method", "params", "result", "error")


class RpcApp(App):
    journals = ("messages",)
    has_last_words = True
    stray_text: ClassVar[tuple[str, ...]]  # what to say of text that is no JSON-RPC, and then the cure

    def __init__(self, spec: AppSpec, host: AppHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        self._exchange: list[tuple[str, dict[str, Any]]] = []
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any] | None]] = {}

    async def transmit(self, text: str) -> None:
        raise NotImplementedError

    def demand_reachable(self) -> None:
        self.demand_running()

    @property
    def is_cut_off(self) -> bool:
        """Whether it is only a connection, and the other end has closed that. A program that ends has said all."""
        return self.process is None and not (self.is_running or self.stopped)

    def messages(self, direction: str) -> list[dict[str, Any]]:
        if direction == "both":
            return [{"direction": way, **message} for way, message in self._exchange]
        return [message for way, message in self._exchange if way == direction]

    async def forget(self) -> None:
        await super().forget()
        self._exchange.clear()

    async def take(self, data: bytes | str) -> None:
        """Handles one message from the app."""
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(data)
        if not isinstance(message, dict) or not message.keys() & {"method", "result", "error"}:
            text = (data if isinstance(data, str) else data.decode(errors="replace")).strip()
            self.host.record("messages", f"← not JSON-RPC: {text[:200]}", direction="in", text=text)
            raise Failure(f"{self.stray_text[0]}: {show(text)}", self.stray_text[1:])
        self._keep("in", message)
        number, method = message.get("id"), message.get("method")
        if method is None:
            if isinstance(number, int) and (reply := self._replies.get(number)) and not reply.done():
                reply.set_result(message)
        elif "id" in message:
            await self._send(id=number, result=self._answer(str(method), message.get("params")))

    def _answer(self, method: str, params: Any) -> Any:
        if armed := self.host.answers[method]:
            return armed.popleft().reply
        if method == "ping":
            return {}
        cure = f"before the step that causes it, write: - {{answer: {method}, with: RESULT}}"
        raise Failure(f"nobody answers the app's request `{method}`", [show(params), cure])

    def _keep(self, direction: str, message: dict[str, Any]) -> None:
        self.ledger.happened("traffic", "the app's messages")
        self._exchange.append((direction, {field: message.get(field) for field in _FIELDS}))
        what = message.get("method") or f"{'error' if 'error' in message else 'result'} of {message.get('id')}"
        self.host.record(
            "messages", f"{'←' if direction == 'in' else '→'} {what}", direction=direction, message=message
        )

    async def _send(self, **fields: Any) -> None:
        self.demand_reachable()
        text = json.dumps({"jsonrpc": "2.0", **fields})
        self._keep("out", json.loads(text))
        await self.transmit(text)

    async def notify(self, method: str, params: Any, **fields: Any) -> None:
        await self._send(**fields, method=method, **({} if params is None else {"params": params}))

    async def send_request(self, method: str, params: Any) -> int:
        """Sends a request without waiting for its reply, and returns its id."""
        await self.notify(method, params, id=(number := next(self._ids)))
        return number

    async def request(self, method: str, params: Any) -> dict[str, Any]:
        """The whole reply, with its `result` or `error`."""
        number = next(self._ids)
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self.notify(method, params, id=number)
            if (reply := await self._replies[number]) is None:
                raise Failure(f"the app {self.how_it_ended} before it answered `{method}`")
            return reply
        finally:
            del self._replies[number]

    def expect_no_replies(self) -> None:
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result(None)
