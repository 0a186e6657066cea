"""The child process that holds one open case: its app, the person's input to it, and the steps that come of that."""

import asyncio
import os
import uuid
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.capture import Capture
from e2eplan.authoring.recording.input.events import Key, Mouse, Text, Wheel
from e2eplan.authoring.recording.live_case import LiveCase, ended_by_itself
from e2eplan.authoring.recording.targets.naming import window_keys
from e2eplan.authoring.recording.written import in_app
from e2eplan.authoring.studio import messages
from e2eplan.authoring.studio.feed import Feed
from e2eplan.authoring.studio.mending import failure_shown, with_target
from e2eplan.authoring.studio.pointing import about_event, found_by, pointed_at, turned_to
from e2eplan.authoring.studio.posting import PagePoster
from e2eplan.authoring.studio.screens import Screens
from e2eplan.authoring.studio.script import EditedCase, read_entries, read_entry
from e2eplan.authoring.studio.stepping import Stepper
from e2eplan.base.source import Position

_LOOK_SECONDS = 0.2
_REMARKS = 5


def _edit_of(request: messages.ForEditor) -> str:
    """A name for the act that it is a part of. Nothing, if it only goes on with the last one."""
    match request.event if isinstance(request, messages.SendInput) else None:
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
        self._screens, self._feed = Screens(poster), Feed(poster, "editor/feed", self._live.evidence.folder)
        self._capture = Capture(self._script.done, self._show, self._secret, self._remark)
        self._capture.recording = order.recording
        self._turn = asyncio.Lock()
        self._steps: asyncio.Task[Any] | None = None  # those that are running
        self._starting, self._doing = True, ""
        self._problem: str | None = None
        self._remarks: list[str] = []
        self._typed: dict[str, str] = {}  # passwords that may not be whole yet
        self._edit = ""

    async def hold(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._open())
                tasks.create_task(self._follow())
                while isinstance(request := await self._poster.parent.asides.get(), messages.ForEditor):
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
                await self._screens.look(self._live.context)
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

    def _mask_passwords(self) -> None:
        """Not at each key, or every beginning of one would be masked wherever it occurs."""
        while self._typed:
            self._poster.redactor.add(self._typed.popitem()[1])

    def _show(self) -> None:
        live, stepper = self._live, self._stepper
        kept, entries, recording = self._script.kept(), self._script.kept_entries(), self._capture.recording
        self._poster.parent.tell(messages.KeepCase(kept=kept, entries=entries, edit=self._edit, recording=recording))
        self._poster.post("script", self._script.shown())
        ended = not live.is_open or any(map(ended_by_itself, live.context.apps))
        shown = {
            "state": "starting" if self._starting else "running" if self._steps else "ended" if ended else "ready",
            "doing": self._doing,
            "problem": self._problem,
            "recording": self._capture.recording,
            "running": stepper.running,
            "finished": stepper.finished and not ended,
            "failure": stepper.failure and failure_shown(stepper.failure[1], stepper.failure[0], live.context),
            "questions": [asdict(question) for question in self._capture.questions],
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

    async def _answer(self, request: messages.ForEditor) -> Any:
        match request:
            case messages.Halt():
                return bool(self._steps and self._steps.cancel())
            case messages.AnswerQuestion():
                return await self._capture.answer(request.question, request.reply)
        async with self._turn:
            event = request.event if isinstance(request, messages.SendInput) else None
            if not (isinstance(event, Text) or (isinstance(event, Key) and event.key not in ("Enter", "Tab"))):
                self._mask_passwords()
            self._edit = _edit_of(request) or self._edit
            if isinstance(request, messages.AboutApp):
                self._stepper.demand_open()
                return await self._about_app(request)
            try:
                return await self._about_case(request)
            finally:
                self._show()

    async def _about_app(self, request: messages.AboutApp) -> Any:
        context = self._live.context
        match request:
            case messages.SendInput():
                page, app = self._screens.find(request.window)
                return await self._capture.input(turned_to(context, app), page, request.event)
            case messages.PointAt():
                return await pointed_at(request, context, self._screens)
            case messages.FindTarget():
                return await found_by(request, context, self._screens)
            case messages.OfferForTraffic():
                return about_event(self._feed.event(request.event), context, self._script.done)
            case messages.ListMenus():
                return await self._capture.menus(turned_to(context, request.app))
            case messages.ChooseMenu():
                return await self._capture.choose(turned_to(context, request.app), request.path)

    async def _about_case(self, request: messages.ForEditor) -> Any:
        stepper = self._stepper
        if isinstance(request, messages.RunOn | messages.ChangeEntry | messages.TryTyped):
            self._script.catch_up()
        match request:
            case messages.RunOn():
                return await self._as_written(stepper.advance(request.until))
            case messages.ChangeEntry():
                return await self._as_written(stepper.change(request))
            case messages.TryTyped():
                return await self._as_written(stepper.try_new(read_entry(request.text), keep=request.keep))
            case messages.AddClaim():
                return await self._as_written(stepper.add_claim(request))
            case messages.RemoveEntry():
                stepper.remove(request.number)
            case messages.SetEntries():
                stepper.become(read_entries(request.entries))
            case messages.PutTarget():
                return with_target(read_entry(request.text), request.target)
            case messages.CloseWindow():
                page, app = self._screens.find(request.window)
                context = turned_to(self._live.context, app)
                step = {"close": (await window_keys(context, page)).get("window")} | in_app(context)
                return await self._as_written(stepper.try_new(Entry(step), keep=self._capture.recording))
            case messages.MoveEntry():
                stepper.move(request.number, request.by)
            case messages.SetRecording():
                self._capture.recording = request.on
            case messages.SaveCase():
                return self._save(request)
        return None

    def _save(self, request: messages.SaveCase) -> dict[str, Any]:
        words = {key: text.strip() for key, text in request.model_dump(include={"id", "what", "why"}).items()}
        secrets = {name: os.environ[name] for name in self._script.draft.new_secrets}
        names = {"secrets": self._script.draft.case.plan.secrets | secrets}
        sandbox = self._live.context.parts.sandbox.root if self._live.is_open else self._poster.parent.scratch
        return self._script.save(words, request.plan.strip(), names, sandbox)


async def main() -> None:
    poster = PagePoster()
    await poster.serve(lambda order: CaseEditor(poster, order).hold())
