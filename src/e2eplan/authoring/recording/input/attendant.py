"""Puts one app's dialogs, context menus and file choosers to the person, and records the answers."""

import asyncio
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from playwright.async_api import Dialog, FileChooser, Page

from e2eplan.apps.electron import hooks
from e2eplan.authoring.recording.input.menus import choose_in_menu, hooked, paths_in
from e2eplan.authoring.recording.input.questions import AsksFor, Questions
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.targets.naming import target_of
from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.authoring.recording.written import literal, plain
from e2eplan.base.errors import Failure, UsageError
from e2eplan.session.context import RunContext
from e2eplan.steps.files.paths import in_workspace

_PAGE_DIALOGS: dict[str, AsksFor | list[str]] = {"alert": ["OK"], "confirm": ["OK", "Cancel"], "prompt": "text"}
_ENDED = re.compile(r"[.?!:…。？！][\"'”)]?$")
_FILE_DIALOGS = {"open": "Choose what to open.", "save": "Choose where to save."}
_ASKS_FOR_A_SECRET = re.compile(r"pass(word|phrase|code)|api.?key|token|secret", re.IGNORECASE)


class Attendant:
    def __init__(
        self, context: RunContext, transcript: Transcript, questions: Questions, secret: Callable[[str, str], str]
    ) -> None:
        self._context, self._transcript, self._secret = context, transcript, secret
        self._app = context.window_app
        self._ask = partial(questions.ask, self._app)
        self._process: object = None
        self._pages: list[Page] = []

    async def keep_up(self) -> None:
        """With new windows, and with the new process of an app that has started again."""
        self._app.events.attendant = self
        for page in (page for page in self._app.pages if page not in self._pages):
            self._pages.append(page)
            page.on("filechooser", self._on_file_chooser)
        if self._process is not self._app.process and (app := hooked(self._context)):
            await app.main.call_hook("attend", True)
            self._process = app.process

    async def leave(self) -> None:
        self._app.events.attendant = None
        for page in self._pages:
            page.remove_listener("filechooser", self._on_file_chooser)
        if self._process is self._app.process and (app := hooked(self._context)):
            with suppress(Failure):  # it may have ended
                await app.main.call_hook("attend", False)

    def hear(self, event: str, facts: dict[str, Any]) -> None:
        if event == "question":
            self._on_native_dialog(facts)
        elif event == "menu":
            self._app.background(self._on_popup())

    def _title(self, *parts: str | None) -> str:
        """Several parts become a sentence each."""
        said = [part.strip() for part in parts if part and part.strip()]
        ended = [part if not said[1:] or _ENDED.search(part) else f"{part}." for part in said]
        return str(self._context.redacted(" ".join(ended)))

    def _ask_with(self, suggested: str, kind: str, title: str, wanted: AsksFor | list[str], take: Any) -> None:
        hint = suggested and f'An empty reply takes the app\'s suggestion, "{suggested}".'
        self._ask(kind, self._title(title, hint), wanted, take, suggested)

    async def reply_to(self, dialog: Dialog) -> Any:
        replied: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

        async def take(reply: Any) -> None:
            step: dict[str, Any] = {"answer": dialog.type}
            if dialog.type == "confirm":
                step["with"] = plain(reply == 0)
            elif dialog.type == "prompt" and reply is None:
                step["with"] = plain(None)
            elif dialog.type == "prompt":
                named = reply and self._transcript.recording and _ASKS_FOR_A_SECRET.search(dialog.message)
                step["with"] = self._secret(named[0].upper(), reply) if named else literal(reply, self._context)
            self._transcript.add_answer(self._context, step)
            replied.set_result(reply if dialog.type == "prompt" else dialog.type == "alert" or reply == 0)

        self._ask_with(dialog.default_value, dialog.type, dialog.message, _PAGE_DIALOGS[dialog.type], take)
        return await replied

    def _on_native_dialog(self, facts: dict[str, Any]) -> None:
        kind, buttons = facts["kind"], facts["buttons"]
        box = facts.get("checkbox")
        ticked = [f'{button}, with "{box}" ticked' for button in buttons] if box else []

        async def take(reply: Any) -> None:
            answer: Any = None
            step: dict[str, Any] = {"answer": kind, "with": plain(None)}
            if reply is not None and kind == "message":
                answer = buttons[reply % len(buttons)]
                step["with"] = literal(answer, self._context)
                if box:
                    answer = {"button": answer, "checkbox": reply >= len(buttons)}
                    step["checkbox"] = plain(answer["checkbox"])
            elif reply is not None:
                paths = self._paths(reply, must_exist=kind == "open")
                answer = list(map(str, paths)) if kind == "open" else str(paths[0])
                step["with"] = self._written(paths)
            self._transcript.add_answer(self._context, step)
            # Not in a turn of its own, as other calls are: the main process may be held in a synchronous dialog.
            await self._context.electron_app("a dialog").main.send(
                "Runtime.evaluate", {"expression": hooks.call("reply", facts["number"], answer)}
            )

        if kind == "message":
            self._ask(kind, self._title(*map(facts.get, ("title", "message", "detail"))), buttons + ticked, take)
        else:
            title = facts.get("title") or _FILE_DIALOGS[kind]
            self._ask_with(self._suggested_path(facts), kind, title, "paths" if facts["multiple"] else "path", take)

    def _suggested_path(self, facts: dict[str, Any]) -> str:
        """Nothing, if the dialog's default is only the folder in which it starts."""
        if not (name := facts.get("default_path")):
            return ""
        path = in_workspace(name, self._context)
        fits = bool(facts["folders"]) if os.path.isdir(path) else facts["kind"] == "save" or os.path.isfile(path)
        return str(name) if fits else ""

    def _paths(self, typed: list[str], *, must_exist: bool) -> list[Path]:
        """A file to open is looked for as a step would, and then in the project."""
        paths = []
        for name in typed:
            places = [in_workspace(name, self._context)]
            if must_exist:
                beside, project = (Path(self._context.names[key], name) for key in ("plan_dir", "project_dir"))
                if not (places := [path for path in (beside, *places, project) if path.exists()]):
                    raise UsageError(f"there is no {name} beside the plan, in the workspace or in the project")
            paths.append(Path(os.path.normpath(places[0])))
        return paths

    def _written(self, paths: list[Path]) -> str | list[str]:
        written = [literal(str(path), self._context) for path in paths]
        for path in (path for path in written if "${{" not in path and self._transcript.recording):
            self._transcript.say(f"{path} is outside the project and the sandbox, so another machine will not have it.")
        written = [re.sub(r"^\$\{\{ workspace \}\}[/\\](?=.)", "", path) for path in written]
        return written if written[1:] else written[0]

    async def _on_popup(self) -> None:
        app, opener = hooked(self._context), self._transcript.last_action
        assert app
        try:
            paths = list(paths_in(await app.main.call_hook("popupItems")))
        except Failure:  # the app has ended
            return

        async def take(reply: int | None) -> None:
            if reply is not None:
                return await choose_in_menu(self._context, self._transcript, paths[reply])
            if opener and self._transcript.ends_with(opener):  # no step closes a menu, so it would stay open
                self._transcript.rewrite(self._context, [opener], [])
                self._transcript.missed("The step that opened the menu", "nothing was chosen in it")
            await app.main.call_hook("closePopup")
            return None

        self._ask("menu", "Choose in the menu", [self._title(" > ".join(path)) for path in paths], take)

    def _on_file_chooser(self, chooser: FileChooser) -> None:
        async def take(reply: list[str] | None) -> None:
            paths = self._paths(reply or [], must_exist=True)
            if self._transcript.recording:
                await self._record_upload(chooser, paths)
            if paths:
                await chooser.set_files(paths)

        self._ask("upload", "Choose a file", "paths" if chooser.is_multiple() else "path", take)

    async def _record_upload(self, chooser: FileChooser, paths: list[Path]) -> None:
        """`upload` takes the place of the click, which would open the system's own chooser in a run."""
        opener = self._transcript.last_action
        replaced = [opener] if opener and opener.data.keys() & {"click", "press", "shortcut", "menu"} else []
        target = opener.data.get("click") if opener else None
        if paths and target is None and (frame := await chooser.element.owner_frame()):
            target = await target_of(self._context, Spot(chooser.page, frame, chooser.element))
        steps = [{"upload": target, "with": self._written(paths)}] if paths and target else []
        self._transcript.rewrite(self._context, replaced, steps)
        if not steps:
            why = "only a click can be told to choose files" if paths else "no file was chosen"
            self._transcript.missed("The step that opened the file chooser", why)
