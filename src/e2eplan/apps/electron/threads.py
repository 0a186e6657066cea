"""The worker threads of a main process. Each inherits `--inspect-brk`, and would wait for a debugger for ever."""

import asyncio
import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.core.worlds import World
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks


class Threads:
    """Each gets the script `first`, which may use `require`, before its own."""

    def __init__(self, main: Inspector, first: str) -> None:
        self._main, self._first = main, first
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
        send = partial(self._send, event["sessionId"])
        self._worlds[event["sessionId"]] = World("a worker thread", send)

        async def let_go() -> None:
            first = {"expression": self._first, "includeCommandLineAPI": True}
            with suppress(Failure):
                await asyncio.gather(send("Runtime.evaluate", first), send("Runtime.runIfWaitingForDebugger", {}))

        self._tasks.start(let_go())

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
        self._answer((event["sessionId"], message.get("id")), message.get("result"))

    def _ended(self, *sessions: str) -> None:
        for session in sessions:
            self._worlds.pop(session, None)
        for key in [key for key in self._replies if key[0] in sessions]:
            self._answer(key, None)

    def _answer(self, key: tuple[str, int], result: Any) -> None:
        if (reply := self._replies.pop(key, None)) and not reply.done():
            reply.set_result(result)
