"""The worker threads of a main process. Each inherits `--inspect-brk`, and would wait for a debugger for ever."""

import asyncio
import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_IN_SOURCE_TEXT = {"urlRegex": r"^\[worker eval\]", "lineNumber": 0}  # where `--inspect-brk` does not stop


class Threads:
    """Each gets the script `first`, which may use `require`, before its own."""

    def __init__(self, main: Inspector, first: str) -> None:
        self._main, self._first = main, first
        self.also_first: list[Callable[[], str]] = []  # for what is known only once the case has begun
        self._worlds: dict[str, World] = {}  # by session
        self._replies: dict[tuple[str, int], asyncio.Future[Any]] = {}
        self._ids = itertools.count(1)
        self._tasks = BackgroundTasks()
        main.listeners |= {
            "NodeWorker.attachedToWorker": self._attached,
            "NodeWorker.receivedMessageFromWorker": self._received,
            "NodeWorker.detachedFromWorker": lambda event: self._ended(event["sessionId"]),
        }
        main.when_closed(lambda: self._ended(*self._worlds))

    def __iter__(self) -> Iterator[World]:
        return iter(list(self._worlds.values()))

    async def start(self) -> None:
        await self._main.send("NodeWorker.enable", waitForDebuggerOnStart=True)

    def _attached(self, event: dict[str, Any]) -> None:
        session = event["sessionId"]
        self._worlds[session] = World("a worker thread", partial(self._send, session))
        # It cannot `require` yet. With the debugger on, it stops again at its first line.
        stopping = {"Debugger.enable": {}, "Debugger.setBreakpointByUrl": _IN_SOURCE_TEXT}
        self._tasks.start(self._tell(session, stopping | {"Runtime.runIfWaitingForDebugger": {}}))

    def _at_its_first_line(self, session: str) -> None:
        statements = [self._first, *(make() for make in self.also_first)]
        first = {"expression": "; ".join(statements), "includeCommandLineAPI": True}
        self._tasks.start(self._tell(session, {"Runtime.evaluate": first, "Debugger.disable": {}}))

    async def _tell(self, session: str, orders: dict[str, dict[str, Any]]) -> None:
        with suppress(Failure):
            await asyncio.gather(*(self._send(session, *order) for order in orders.items()))

    async def _send(self, session: str, method: str, params: dict[str, Any]) -> Any:
        if session not in self._worlds:
            raise Gone
        self._replies[key := (session, next(self._ids))] = reply = asyncio.get_running_loop().create_future()
        try:
            message = json.dumps({"id": key[1], "method": method, "params": params})
            await self._main.send("NodeWorker.sendMessageToWorker", sessionId=session, message=message)
            if (result := await reply) is None:
                raise Gone
            return result
        finally:
            self._replies.pop(key, None)

    def _received(self, event: dict[str, Any]) -> None:
        message = json.loads(event["message"])
        if message.get("method") == "Debugger.paused":
            self._at_its_first_line(event["sessionId"])
        self._answer((event["sessionId"], message.get("id")), message.get("result"))

    def _ended(self, *sessions: str) -> None:
        for session in sessions:
            self._worlds.pop(session, None)
        for key in [key for key in self._replies if key[0] in sessions]:
            self._answer(key, None)

    def _answer(self, key: tuple[str, int], result: Any) -> None:
        if (reply := self._replies.pop(key, None)) and not reply.done():
            reply.set_result(result)
