"""Our side of `main_process/ipc.cjs`: carries an app's messages to its `ipc` fixtures, and their replies back."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.app import App
from e2eplan.apps.core.inspector import Inspector
from e2eplan.apps.electron import hooks
from e2eplan.apps.electron.hook_gaps import HookGaps
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.readings import Gap, Reading, ViewEntry, gathered
from e2eplan.evidence.spellings import SHORTEST_START
from e2eplan.language.compare import show

if TYPE_CHECKING:
    from e2eplan.fixtures.ipc.tap import IpcTap


class IpcLink:
    def __init__(self, app: App, taps: Sequence["IpcTap"], gaps: HookGaps) -> None:
        self._app, self._taps, self._gaps = app, taps, gaps
        self._inspector: Inspector | None = None
        self._open: dict[int, ViewEntry] = {}  # the calls that wait for a reply
        for tap in taps:
            tap.flushes.append(self._flush)

    @property
    def _channels(self) -> list[str]:
        return [channel for tap in self._taps for channel in tap.replies]

    async def enter(self, inspector: Inspector) -> None:
        """For a main process that is held before its first line."""
        self._inspector, self._open = inspector, {}
        await inspector.evaluate(hooks.installer({"ipc": self._channels}), wait=False)

    async def take_channels(self) -> None:
        """A case of a shared session may have added some."""
        await self._tell(self._inspector, "stubChannels", self._channels)
        self.demand_stubs()

    async def _flush(self) -> str | None:
        await self._tell(self._inspector, "catchUpIpc")
        return self._gaps.why("ipc")

    def demand_stubs(self) -> None:
        """The app's own handlers must not answer in the plan's place."""
        if self._channels and (why := self._gaps.why("ipc")):
            self._app.host.fail(Blocked(why))

    async def _tell(self, inspector: Inspector | None, method: str, *arguments: Any) -> None:
        call = hooks.call(method, *arguments)
        with suppress(Failure):  # the process has ended, and its calls with it
            if inspector:
                await inspector.evaluate(f"new Promise(setImmediate).then(() => {call})")

    def _restored(self, part: dict[str, Any]) -> Any:
        if "e2e:abridged" not in part:
            return part
        text, why, following = part["e2e:abridged"]
        # So short a start of a secret could not be recognised later, without what follows it.
        last = text[-SHORTEST_START:-1]
        if following and not self._taps[0].redactor.text(f"{last}{following}…").startswith(last):
            text = f"{text[:-SHORTEST_START]}…"
        why = f"only {show(text, 80)} is known: {why}"
        if text.endswith("…"):  # the start of a text; else a summary of a list or a mapping
            return Reading(text, (Gap(why, may_be=lambda it: isinstance(it, str) and it.startswith(text[:-1])),))
        return Reading(text, (Gap(why, lacks="value", may_be=lambda it: isinstance(it, list | dict)),))

    def hear(self, facts: dict[str, Any]) -> None:
        number, told = facts.get("number", 0), json.loads(facts["json"], object_hook=self._restored)
        if "e2e:abridged" in facts["json"]:
            told = {key: gathered(value, depth=math.inf) for key, value in told.items()}
        match facts["what"]:
            case "port":
                unanswered = {"app": self._app.host.name, "result": None, "error": None, "answered": False}
                message = ViewEntry(told | unanswered)
                if not facts["heard"]:
                    why = f"a MessagePort that went over `{message['channel']}` has neither end in the main process"
                    message.put(args=Reading(["…"], (Gap(why, lacks="value"),)))
                for tap in self._taps:
                    tap.passed_a_port(facts["lists"], message)
            case "handled":
                for tap in self._taps:
                    tap.note_handled(told["channels"])
            case "sent":
                for tap in self._taps:
                    tap.sent(ViewEntry(told | {"app": self._app.host.name}))
            case "call":
                call = ViewEntry(told | {"app": self._app.host.name, "result": None, "error": None, "answered": False})
                if call["kind"] in ("invoke", "sendSync"):
                    self._open[number] = call
                for tap in self._taps:
                    tap.called(call)
                if facts["kept"]:
                    self._app.background(self._answer(self._inspector, number, call, is_handled=facts["handled"]))
            case "reply" if answered := self._open.pop(number, None):
                answered.put(**told, answered=True)
                for tap in self._taps:
                    tap.answered(answered)

    async def _answer(
        self, inspector: Inspector | None, number: int, call: dict[str, Any], *, is_handled: bool
    ) -> None:
        tap = next(tap for tap in self._taps if call["channel"] in tap.replies)
        outcome = await tap.reply_to(call, is_handled=is_handled)
        await self._tell(
            inspector, "answerCall", number, outcome and {"result": outcome.result, "error": outcome.error}
        )
