"""A headless app that speaks JSON-RPC in lines: an MCP server, an ACP agent, `codex app-server`."""

import asyncio
import itertools
import json
import os
from contextlib import suppress
from typing import Any

from e2eplan.apps.base import App, AppHost
from e2eplan.apps.kinds import StdioSpec
from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.language.compare import show
from e2eplan.system.processes import PIPE, describe_exit, spawn

_FIELDS = ("id", "method", "params", "result", "error")


class StdioApp(App):
    spec: StdioSpec
    journals = ("messages",)
    has_last_words = True

    def __init__(self, spec: StdioSpec, host: AppHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        self.messages: list[dict[str, Any]] = []  # all that the app sent
        self._heard_from = False  # since its latest launch
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any] | None]] = {}

    async def start(self) -> None:
        program, *arguments = self.spec.stdio + self.spec.args
        if os.path.dirname(program) and not self.spec.cwd and (at := self.spec.at()) and (at.folder / program).exists():
            program = str(at.folder / program)
        process = await spawn([program, *arguments], env=self.env, cwd=self.cwd, stdin=PIPE, stderr=PIPE)
        assert process.stdout and process.stderr
        self._heard_from = False
        self.follow(process, process.stderr)
        self.background(self._read(process.stdout))

    async def _read(self, lines: asyncio.StreamReader) -> None:
        try:
            async for line in lines:
                if line.strip():
                    await self._take(line)
        except ValueError:
            raise Failure(f"the app wrote a line of more than {limits.MESSAGE_BYTES // 2**20} MB to stdout") from None

    async def _take(self, line: bytes) -> None:
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(line)
        if not isinstance(message, dict) or not message.keys() & {"method", "result", "error"}:
            text = line.decode(errors="replace").strip()
            self.host.record("messages", f"← not JSON-RPC: {text[:200]}", direction="in", text=text)
            raise Failure(f"the app wrote text that is no JSON-RPC to stdout: {show(text)}", ["logs belong on stderr"])
        self._heard_from = True
        self.messages.append({field: message.get(field) for field in _FIELDS})
        self._journal("in", message)
        number, method = message.get("id"), message.get("method")
        if method is None:
            if isinstance(number, int) and (reply := self._replies.get(number)) and not reply.done():
                reply.set_result(message)
        elif "id" in message:
            await self._send(id=number, result=self._answer(str(method), message.get("params")))

    def _answer(self, method: str, params: Any) -> Any:
        if armed := self.host.answers[method]:
            return armed.popleft()
        if method == "ping":
            return {}
        cure = f"before the step that causes it, write: - {{answer: {method}, with: RESULT}}"
        raise Failure(f"nobody answers the app's request `{method}`", [show(params), cure])

    def _journal(self, direction: str, message: dict[str, Any]) -> None:
        what = message.get("method") or f"{'error' if 'error' in message else 'result'} of {message.get('id')}"
        self.host.record(
            "messages", f"{'←' if direction == 'in' else '→'} {what}", direction=direction, message=message
        )

    async def _send(self, **fields: Any) -> None:
        self.demand_running()
        assert self.process and self.process.stdin
        message = {"jsonrpc": "2.0", **fields}
        self._journal("out", message)
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        with suppress(ConnectionError):  # its exit says more than the broken pipe does
            await self.process.stdin.drain()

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
                assert self.process
                raise Failure(f"the app {describe_exit(self.process.returncode)} before it answered `{method}`")
            return reply
        finally:
            del self._replies[number]

    async def settle(self) -> None:
        """One that has said nothing may be about to fail at its start."""
        if self.process and not self._heard_from:
            self._heard_from = True
            await self.process.started_up()
        if self.process and self.process.returncode:
            await asyncio.sleep(0.2)  # `exited` is about to say how

    async def shut_down(self, way: str, seconds: float) -> bool:
        await self.settle()
        return await super().shut_down(way, seconds)

    async def exited(self, code: int) -> None:
        await super().exited(code)
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result(None)

    async def ask_to_quit(self) -> bool:
        assert self.process and self.process.stdin
        self.process.stdin.close()
        return True
