"""Our side of `coverage.cjs`: the journals of Electron's main process, and of each other Node process or thread."""

import asyncio
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from e2eplan.app_code.loaded import Loaded
from e2eplan.app_code.model import World
from e2eplan.apps.core import scripts
from e2eplan.apps.instrument.code_coverage.ledger import Ledger, ranges_in
from e2eplan.base.growing_file import GrowingFile

_LOOK_SECONDS = 0.005


class _Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.thread = path.stem.rpartition("-")[0]  # the ids of the process and of the thread
        self.world: World = "node"
        self.keys: dict[str, str] = {}  # by V8's id
        self.answered = 0
        self.is_over = False
        self._file = GrowingFile(path)
        self._is_damaged = False

    def news(self) -> list[dict[str, Any]]:
        try:
            return [] if self._is_damaged else [json.loads(line) for line in self._file.new_lines()]
        except ValueError:
            self._is_damaged = True  # it now counts as not answering
            return []


class Processes:
    def __init__(self, folder: Path, ledger: Ledger) -> None:
        folder.mkdir()
        hook = folder / "coverage.cjs"
        self.hook = scripts.hook(hook, f"{scripts.module('apps/instrument/node_process/coverage')}.install", str(hook))
        self._folder, self._ledger = folder, ledger
        self._journals: dict[Path, _Journal] = {}
        self._started: set[str] = set()  # threads that their parents told of
        self._apps: dict[str, bool] = {}  # whether each has run Node
        self._gone: set[str] = set()
        self._asked = 0
        (folder / "asked").touch()

    def hooked(self, env: dict[str, str], app: str | None) -> dict[str, str]:
        if app:
            self._apps.setdefault(app, False)
            env = env | {"E2E_CODE_OF": app}
        return env | scripts.requiring(self.hook, env)

    async def take(self, seconds: float) -> None:
        deadline, asked = time.monotonic() + seconds, self._ask()
        while waiting := [it for it in self._running() if it.answered < asked]:
            if time.monotonic() > deadline:
                for journal in waiting:
                    self._ledger.lose(f"{_named(journal)} did not answer", journal.keys.values())
                return
            await asyncio.sleep(_LOOK_SECONDS)
            if any(not journal.answered for journal in waiting):  # it may have begun to watch only now
                self._ask()

    def _ask(self) -> int:
        self._asked += 1
        with suppress(OSError):
            os.truncate(self._folder / "asked", self._asked)
        return self._asked

    def _running(self, *, ended_by_us: bool = False) -> list[_Journal]:
        """Those with scripts of the user's. Reads what is new."""
        for path in self._folder.glob("*.jsonl"):
            self._journals.setdefault(path, _Journal(path))
        dead = [it for it in self._journals.values() if not it.is_over and not self._lives(it)]
        for journal in self._journals.values():
            for entry in journal.news():
                self._hear(journal, entry)
        for journal in (journal for journal in dead if not journal.is_over):
            journal.is_over = True
            if not (ended_by_us and journal.answered):
                self._ledger.lose(f"{_named(journal)} ended before its coverage was taken", journal.keys.values())
        return [journal for journal in self._journals.values() if journal.keys and not journal.is_over]

    def _lives(self, journal: _Journal) -> bool:
        try:
            process = psutil.Process(int(journal.thread.partition("-")[0]))
            return journal.thread not in self._gone and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def _hear(self, journal: _Journal, entry: dict[str, Any]) -> None:
        ledger = self._ledger
        journal.world = entry.get("world", journal.world)
        if (parsed := entry.get("script")) and ledger.wants(parsed["url"]):
            journal.keys[parsed["scriptId"]] = key = ledger.loaded(journal.world, parsed)
            text = journal.path.with_name(f"{journal.path.stem}-{parsed['scriptId']}.js")
            if ledger.needs_text(key) and text.exists():
                ledger.unread[key] = Loaded(parsed["url"], journal.world, text.read_bytes().decode(errors="replace"))
        for script in (script for script in entry.get("ran", ()) if script["scriptId"] in journal.keys):
            ledger.taken.ran[journal.keys[script["scriptId"]]] |= ranges_in(script)
        self._apps |= {entry["app"]: True} if "app" in entry else {}
        journal.answered = entry.get("asked", journal.answered)
        journal.is_over |= "ended" in entry
        self._started.update(filter(None, [entry.get("started")]))
        self._gone.update(filter(None, [entry.get("gone")]))

    def after_ending(self) -> None:
        """Those that we have ended since `take` have lost nothing."""
        self._running(ended_by_us=True)

    def note_the_unhooked(self) -> None:
        for app in (app for app, is_node in self._apps.items() if not is_node):
            self._ledger.lose(f"{app} is no Node program, or ignores NODE_OPTIONS")
        if self._started - {journal.thread for journal in self._journals.values()}:
            self._ledger.lose("a worker thread or a utility process could not be hooked")


def _named(journal: _Journal) -> str:
    if journal.world == "main":
        return "the main process"
    return "a Node process" if journal.thread.endswith("-0") else "a worker thread"
