"""Stands between a person and the apps of a session: passes their input on, and records it as steps."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from playwright.async_api import Page

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.input.attendant import Attendant
from e2eplan.authoring.recording.input.events import Input, Key, Mouse, Wheel
from e2eplan.authoring.recording.input.keyboard import Keyboard
from e2eplan.authoring.recording.input.menus import choose_item, menus_of
from e2eplan.authoring.recording.input.pointer import Pointer
from e2eplan.authoring.recording.input.questions import Questions, Reply
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.input.wheel import WheelRecorder
from e2eplan.authoring.recording.written import held_keys
from e2eplan.base.errors import Failure, UsageError
from e2eplan.base.tasks import BackgroundTasks
from e2eplan.session.context import RunContext
from e2eplan.steps.core.playwright_errors import is_page_gone, is_playwright_error, playwright_message

_PATIENCE_SECONDS = 10.0
_WAITING = "The app is waiting for an answer to its dialog."


class Capture:
    def __init__(
        self,
        entries: list[Entry],
        changed: Callable[[], None],
        secret: Callable[[str, str], str],
        say: Callable[[str], None],
    ) -> None:
        """`secret` takes a name and a password as typed so far, and gives the expression to write in its place."""
        self.transcript, self.questions = Transcript(entries, changed, say), Questions(changed)
        self._pointer = Pointer(self.transcript, self.questions)
        self._keyboard = Keyboard(self.transcript, self.questions, self._pointer, secret)
        self._wheel = WheelRecorder(self.transcript)
        self._secret, self._say = secret, say
        self._attendants: dict[object, Attendant] = {}
        self._unfinished = BackgroundTasks()  # held up by a question, or by an app that is busy
        self._turns: dict[object, asyncio.Lock] = {}
        self._held: dict[Page, list[str]] = {}
        self._menus: dict[object, list[dict[str, Any]]] = {}

    async def attend(self, context: RunContext) -> None:
        """From now on, dialogs, context menus and file choosers of any app wait for the person."""
        for hosted in context.apps:
            if (app := hosted.window) and app.is_up and not self.questions.holds_up(app):
                if app not in self._attendants:
                    its = context.on_app(hosted.name, None) if hosted.name else context
                    self._attendants[app] = Attendant(its, self.transcript, self.questions, self._secret)
                with suppress(Failure):  # it is ending, or starting again
                    await self._attendants[app].keep_up()

    async def leave(self) -> None:
        """Cancels what still waits. From now on, a dialog that the plan does not answer fails the case again."""
        for _ in range(20):  # an app may ask again and again
            if self.questions.open:
                with suppress(Failure):
                    await self.answer(self.questions.open[0].id, None)
        await self._until_asked(self._let_go())
        while self._attendants:
            await self._until_asked(self._attendants.popitem()[1].leave())

    async def _let_go(self) -> None:
        await self._pointer.release()
        for page in list(self._held):
            await self._hold_keys(page, [])

    async def _guarded(self, work: Coroutine[Any, Any, Any]) -> None:
        try:
            await work
        except Exception as error:
            if not is_playwright_error(error):
                raise
            if not is_page_gone(error):  # input may well close its window
                self._say(f"The app did not take that: {playwright_message(error)}")

    async def _until_asked(self, work: Coroutine[Any, Any, Any]) -> None:
        """Returns when the work and all before it are done, or the app asks something, which may hold them up."""
        self.questions.arrived.clear()
        task = self._unfinished.start(self._guarded(work))
        asked = asyncio.create_task(self.questions.arrived.wait())
        await asyncio.wait([task, asked], timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        asked.cancel()
        if task.done():
            return task.result()
        task.add_done_callback(self._tell_of_failure)
        return None if self.questions.open else self._say("The app is busy, and has not taken that yet.")

    def _tell_of_failure(self, task: "asyncio.Task[Any]") -> None:
        if not task.cancelled() and (error := task.exception()):
            self._say(f"The app did not take that: {error}")

    async def input(self, context: RunContext, page: Page, event: Input) -> None:
        app = context.window_app
        kind = event.kind if isinstance(event, Mouse | Key) else None
        if not (waiting := self.questions.of(app)):
            if kind in ("up", "move") or not await self._is_behind(context, page):
                await self._until_asked(self._pass_on(context, page, event))
        elif kind == "up":  # of the press that made the app ask
            self._unfinished.start(self._guarded(self._pass_on(context, page, event)))
        elif kind == "move":
            pass
        elif self.questions.holds_up(app):
            self._say(_WAITING)
        elif isinstance(event, Mouse) or (isinstance(event, Key) and event.key == "Escape"):
            await self.answer(waiting[-1].id, None)
        else:
            self._say("Choose in the list that is open, or close it.")

    async def _is_behind(self, context: RunContext, page: Page) -> bool:
        if modal := await context.window_app.windows.modal_over(page):
            self._say(f'That window takes no input while "{modal["title"]}" is open.')
        return bool(modal)

    async def _pass_on(self, context: RunContext, page: Page, event: Input) -> None:
        async with self._turns.setdefault(context.window_app, asyncio.Lock()):
            if self._attendants:
                await self.attend(context)
            if isinstance(event, Mouse | Key) and event.kind == "down":
                await context.apps.turn_to(context.hosted)
            if isinstance(event, Wheel):
                await self._hold_keys(page, held_keys(event.modifiers))
                await self._pointer.move(context, page, event.x, event.y)
                await self._wheel.take(context, page, event)
            elif isinstance(event, Mouse):
                await self._hold_keys(page, held_keys(event.modifiers))
                await self._pointer.take(context, page, event)
            else:
                await self._hold_keys(page, [])
                await self._keyboard.take(context, page, event)

    async def _hold_keys(self, page: Page, keys: list[str]) -> None:
        held = self._held.pop(page, [])
        self._held |= {page: keys} if keys else {}
        for key in set(held) - set(keys):
            await page.keyboard.up(key)
        for key in set(keys) - set(held):
            await page.keyboard.down(key)

    async def answer(self, question: int, reply: Reply) -> None:
        """A choice is given by its index or its text. None cancels. Raises UsageError if the reply does not fit."""
        held_up = set(self._unfinished)

        async def go_on() -> None:
            await self.questions.answer(question, reply)
            if held_up and not self.questions.open:
                await asyncio.wait(held_up)

        await self._until_asked(go_on())

    async def menus(self, context: RunContext) -> list[dict[str, Any]]:
        """The menu bar and the tray icons, each with `label`, `enabled`, `checked` and `items`."""
        app = context.hosted and context.hosted.window
        if not self.questions.holds_up(app):  # or else its main process may not answer
            self._menus[app] = await menus_of(context)
        return self._menus.get(app, [])

    async def choose(self, context: RunContext, path: list[str]) -> None:
        if self.questions.holds_up(app := context.hosted and context.hosted.window):
            raise UsageError(_WAITING)
        for question in self.questions.of(app):
            await self.answer(question.id, None)
        await context.apps.turn_to(context.hosted)
        await self._until_asked(choose_item(context, self.transcript, path))
