"""A stage process: holds one open app, takes calls on its standard input and answers in lines of JSON.

Each `open` gets a new one, so `e2e.yaml`, plugins and a plan's Python are read afresh.
"""

import asyncio
import os
import sys
import traceback
from dataclasses import asdict
from typing import Any

from e2eplan.base.errors import Blocked, Failure, PlanError, UsageError
from e2eplan.evidence.redact import Redactor
from e2eplan.mcp_server import tools
from e2eplan.mcp_server.draft import Draft
from e2eplan.mcp_server.looking import look
from e2eplan.mcp_server.recorder import Recorder
from e2eplan.mcp_server.reply import Reply, refusal
from e2eplan.mcp_server.topics import explain
from e2eplan.worker.child import Parent


class Stage:
    _recorder: Recorder  # the server sends nothing that needs it before `open` has succeeded

    def __init__(self, parent: Parent) -> None:
        self._scratch = parent.scratch
        self._tell = parent.tell
        self._redactor = Redactor()
        self._saved: str | None = None
        self._calls: dict[int, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()

    def take(self, order: dict[str, Any]) -> None:
        if "cancel" not in order:
            task = self._calls[order["number"]] = asyncio.create_task(self._serve(order))
            task.add_done_callback(lambda _: self._calls.pop(order["number"]))
        elif order["cancel"] in self._calls:
            self._calls[order["cancel"]].cancel()

    async def _serve(self, order: dict[str, Any]) -> None:
        async with self._turn:
            self._saved = None
            try:
                reply = await self._answer(tools.read_call(order["tool"], order["arguments"]), order["only_check"])
            except Blocked as error:
                reply = Reply(f"blocked: {error}", is_error=True)
            except (PlanError, UsageError, Failure, OSError) as error:
                reply = refusal(error)
            except Exception as error:
                print(self._redactor.text(traceback.format_exc()), file=sys.stderr)
                reply = Reply(f"error: {type(error).__name__}: {error}; the server's log has more", is_error=True)
            reply.text = self._redactor.text(reply.text)
            self._tell(number=order["number"], reply=asdict(reply), saved=self._saved)

    async def _answer(self, call: tools.Call, only_check: bool) -> Reply:
        match call:
            case tools.Help():
                return explain(call)
            case tools.Open():
                draft = Draft(call, self._redactor)
                return Reply("") if only_check else await self._open(draft, headed=call.headed)
            case tools.Look():
                return await look(self._recorder, call)
            case tools.Do():
                return await self._recorder.do(call)
            case tools.Check():
                return await self._recorder.check(call)
            case tools.Save():
                path, text = self._recorder.save(call)
                self._saved = str(path)
                return Reply(text)
        return await self._recorder.close()

    async def _open(self, draft: Draft, *, headed: bool) -> Reply:
        self._recorder = Recorder(draft, self._scratch, lambda seconds: self._tell(seconds=seconds), headed=headed)
        reply = await self._recorder.open()
        if reply.is_error:
            await self._recorder.close()
        elif self._recorder.session.app_kind not in (None, "stdio"):
            reply.text += "\n" + (await look(self._recorder, tools.Look())).text
        return reply


async def main() -> None:
    parent = Parent()
    parent.listen(Stage(parent).take, lambda: os._exit(0))  # the server is gone, and the keeper ends the rest
    await asyncio.Event().wait()
