"""The child process that holds one open case: its app, the person's input to it, and the steps that come of that."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from e2eplan.authoring.children.messages import Handlers, Request
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.capture import Capture
from e2eplan.authoring.recording.input.events import Input, Key, Mouse, Text, Wheel
from e2eplan.authoring.recording.live_case import LiveCase, ended_by_itself
from e2eplan.authoring.recording.targets.naming import window_keys
from e2eplan.authoring.recording.written import in_app
from e2eplan.authoring.studio import messages
from e2eplan.authoring.studio.feed import Feed
from e2eplan.authoring.studio.mending import failure_shown, with_target
from e2eplan.authoring.studio.pointing import AppPointer
from e2eplan.authoring.studio.posting import PagePoster
from e2eplan.authoring.studio.screens import Screens
from e2eplan.authoring.studio.script import EditedCase
from e2eplan.authoring.studio.stepping import Stepper
from e2eplan.base.source import Position

_LOOK_SECONDS = 0.2
_REMARKS = 5


def _edit_of(event: Input | None) -> str:
    """A name for the act that it is a part of. Nothing, if it only goes on with the last one."""
    match event:
        case Mouse(kind="move" | "up") | Key(kind="up"):
            return ""
        case Key(key=key) if key not in ("Enter", "Tab"):
            return "typing"
        case Wheel():
            return "scrolling"
    return str(uuid.uuid4())


class CaseEditor:
    def __init__(self, poster: PagePoster, order: messages.HoldCase) -> None:
        self._poster, self._until = poster, order.until
        self._script = EditedCase(order.kept, poster.redactor)
        self._live = LiveCase(self._script.draft, poster.parent.scratch, self._progress, headed=False)
        self._stepper = Stepper(self._script, self._live, self._show)
        self._screens, self._feed = Screens(poster, self._live), Feed(poster, "editor/feed", self._live.evidence.folder)
        self._capture = Capture(self._script.done, self._show, self._secret, self._remark)
        self._capture.transcript.recording = order.recording
        self._turn = asyncio.Lock()
        self._steps: asyncio.Task[Any] | None = None  # those that are running
        self._starting, self._doing = True, ""
        self._problem: str | None = None
        self._remarks: list[str] = []
        self._typed: dict[str, str] = {}  # passwords that may not be whole yet
        self._edit = ""
        pointing = AppPointer(self._live, self._screens, self._feed, self._script.done)
        self._at_once = Handlers(Halt=self._halt, AnswerQuestion=self._capture.answer, SendInput=self._send_input)
        self._about_app = Handlers(
            PointAt=pointing.at_point,
            FindTarget=pointing.found_by,
            OfferForTraffic=pointing.at_event,
            ListMenus=self._list_menus,
            ChooseMenu=self._choose_menu,
        )
        self._running_steps = Handlers(
            RunOn=self._stepper.advance,
            ChangeEntry=self._stepper.change,
            TryTyped=self._stepper.try_typed,
            AddClaim=self._stepper.add_claim,
            CloseWindow=self._close_window,
        )
        self._about_case = Handlers(
            RemoveEntry=self._script.remove,
            MoveEntry=self._script.move,
            SetEntries=self._script.restore,
            PutTarget=with_target,
            SetRecording=self._set_recording,
            SaveCase=self._save,
        )

    async def hold(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._open())
                tasks.create_task(self._follow())
                while isinstance(request := await self._poster.parent.asides.get(), Request):
                    tasks.create_task(self._poster.answer(self._answer(request), request.ticket))
        finally:
            if self._live.is_open:
                with suppress(Exception):  # the app may have gone
                    await self._capture.leave()
            await self._live.close()

    async def _open(self) -> None:
        async with self._turn:
            self._show()
            try:
                self._problem = await self._live.open()
                self._starting = False
                if self._live.is_open:
                    await self._as_written(self._stepper.advance(self._until))
            except Exception as error:
                self._problem = self._poster.explained(error)
            self._starting = False
            self._show()

    async def _follow(self) -> None:
        while True:
            self._feed.catch_up()
            if self._live.is_open:
                await self._screens.look()
                if self._live.context.parts.alarm.done() and not self._turn.locked():
                    async with self._turn:
                        self._stepper.failure = (None, failed) if (failed := await self._live.alarm()) else None
                    self._show()
            await asyncio.sleep(_LOOK_SECONDS)

    def _progress(self, doing: str, _at: Position | None, _seconds: float | None) -> None:
        if doing and self._starting:
            self._doing = doing
            self._show()

    def _remark(self, text: str) -> None:
        self._remarks = [*(other for other in self._remarks if other != text), text][-_REMARKS:]
        self._show()

    def _secret(self, suggested: str, value: str) -> str:
        name = self._script.name_secret(suggested, value)
        self._typed[name] = self._live.context.scope.shared["secrets"][name] = value
        self._poster.parent.tell(messages.NewSecret(name=name, value=value))
        return f"${{{{ secrets.{name} }}}}"

    def _show(self) -> None:
        live, stepper = self._live, self._stepper
        kept, entries, recording = self._script.kept(), self._script.kept_entries(), self._capture.transcript.recording
        self._poster.parent.tell(messages.KeepCase(kept=kept, entries=entries, edit=self._edit, recording=recording))
        self._poster.post("script", self._script.shown())
        ended = not live.is_open or any(map(ended_by_itself, live.context.apps))
        shown = {
            "state": "starting" if self._starting else "running" if self._steps else "ended" if ended else "ready",
            "doing": self._doing,
            "problem": self._problem,
            "recording": recording,
            "running": stepper.running,
            "finished": stepper.finished and not ended,
            "failure": stepper.failure and failure_shown(stepper.failure[1], stepper.failure[0], live.context),
            "questions": [question.shown() for question in self._capture.questions.open],
            "remarks": [*self._remarks, *(live.remarks() if live.is_open else ())],
            "apps": live.context.apps.names if live.is_open else [],
            "names": self._names() if live.is_open else {},
        }
        self._poster.post("editor", self._poster.redactor.data(shown))

    def _names(self) -> dict[str, list[str]]:
        """What may follow a verb, for completion."""
        context = self._live.context
        flows = self._script.draft.case.plan.flows
        return {"fixture": list(context.fixtures.running), "use": list(flows), "app": context.apps.names}

    async def _as_written(self, work: Coroutine[Any, Any, Any]) -> Any:
        """Runs steps with the app behaving as it does in a run, where no dialog waits for a person."""
        self._steps = steps = asyncio.create_task(self._unattended(work))
        try:
            await asyncio.wait([steps])
            return None if steps.cancelled() else steps.result()
        finally:
            steps.cancel()
            self._steps = None
            if self._live.is_open and steps.done():
                await self._capture.attend(self._live.context)

    async def _unattended(self, work: Coroutine[Any, Any, Any]) -> Any:
        self._show()
        if self._live.is_open:
            await self._capture.leave()
        return await work

    @asynccontextmanager
    async def _turn_for(self, event: Input | None = None) -> AsyncIterator[None]:
        async with self._turn:
            is_typing = isinstance(event, Text) or (isinstance(event, Key) and event.key not in ("Enter", "Tab"))
            while self._typed and not is_typing:  # or every beginning of a password would be masked wherever it occurs
                self._poster.redactor.add(self._typed.popitem()[1])
            self._edit = _edit_of(event) or self._edit
            yield

    async def _answer(self, request: Request) -> Any:
        if request in self._at_once:
            return await self._at_once.answer(request)
        async with self._turn_for():
            if request in self._about_app:
                self._stepper.demand_open()
                return await self._about_app.answer(request)
            try:
                if request in self._running_steps:
                    self._script.catch_up()
                    return await self._as_written(self._running_steps.answer(request))
                return await self._about_case.answer(request)
            finally:
                self._stepper.forget_old_failure()
                self._show()

    def _halt(self) -> bool:
        return bool(self._steps and self._steps.cancel())

    async def _send_input(self, window: int, event: Input) -> None:
        async with self._turn_for(event):
            self._stepper.demand_open()
            await self._capture.input(*self._screens.find(window), event)

    async def _list_menus(self, app: str = "") -> list[dict[str, Any]]:
        return await self._capture.menus(self._live.context_of(app))

    async def _choose_menu(self, path: list[str], app: str = "") -> None:
        await self._capture.choose(self._live.context_of(app), path)

    async def _close_window(self, window: int) -> dict[str, Any]:
        context, page = self._screens.find(window)
        step = {"close": (await window_keys(context, page)).get("window")} | in_app(context)
        return await self._stepper.try_new(Entry(step), keep=self._capture.transcript.recording)

    def _set_recording(self, on: bool) -> None:
        self._capture.transcript.recording = on

    def _save(self, id: str, what: str, why: str, plan: str = "") -> dict[str, Any]:
        words = {"id": id.strip(), "what": what.strip(), "why": why.strip()}
        sandbox = self._live.context.parts.sandbox.root if self._live.is_open else self._poster.parent.scratch
        saved = self._script.save(words, plan.strip(), sandbox)
        self._remarks.clear()  # they were about the recording, and would push the verdict out of sight
        return saved


async def main() -> None:
    poster = PagePoster()
    await poster.serve(lambda order: CaseEditor(poster, order).hold())
