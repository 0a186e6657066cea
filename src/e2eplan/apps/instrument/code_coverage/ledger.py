"""The scripts that one session has loaded, what ran in them, and what could not be seen."""

import asyncio
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from e2eplan.app_code.loaded import Facts, Inbox, Loaded, could_be_own, served_map
from e2eplan.app_code.model import World, digest
from e2eplan.app_code.own_files import path_of
from e2eplan.app_code.taken import Loss, Taken
from e2eplan.apps.core import scripts
from e2eplan.evidence.redact import Redactor
from e2eplan.system.sandbox import Sandbox

Range = tuple[int, int]


def ranges_in(script: dict[str, Any]) -> set[Range]:
    """Of the functions that ran, in one of V8's reports."""
    ranges = (function["ranges"][0] for function in script["functions"])
    return {(it["startOffset"], it["endOffset"]) for it in ranges if it["count"]}


_OUR_PRELOADS = ("*.cjs", "apps/*/*.cjs", "apps/electron/main_process/preloads/*.cjs")


class Ledger:
    def __init__(self, inbox: Inbox, sandbox: Sandbox, redactor: Redactor, taken: Taken) -> None:
        self.taken = taken
        self.unread: dict[str, Loaded] = {}  # by key
        self.names: dict[str, str] = {}  # by key
        self._served_maps: dict[str, str] = {}  # the addresses, by key
        self.app_folders: list[Path] = []
        self._inbox, self._sandbox, self._redactor = inbox, sandbox, redactor
        self._our_folders = (scripts.FOLDER, sandbox.private)

    def wants(self, url: str) -> bool:
        path = path_of(url)
        return could_be_own(url) and not (path and any(map(path.is_relative_to, self._our_folders)))

    def loaded(self, world: World, parsed: dict[str, Any]) -> str:
        """The key of the script that a `Debugger.scriptParsed` tells of."""
        address = re.sub(r"^(\w+://[^/]+):\d+|[?#].*", r"\1", parsed["url"]).replace(self._sandbox.root.as_posix(), "")
        self.taken.ran.setdefault(key := digest(f"{world} {address} {parsed['hash']}")[:32], set())
        self.names[key] = self._redactor.text(address).rpartition("/")[2] or f"a {world} with no address"
        return key

    def needs_text(self, key: str) -> bool:
        return key not in self.unread and not self._inbox.has(key)

    def lose(self, why: str, keys: Iterable[str] | None = None) -> None:
        loss = Loss(why=why, scripts=None if keys is None else sorted(set(keys)))
        if loss.scripts != [] and loss not in self.taken.losses:
            self.taken.losses.append(loss)

    async def hand_over(self) -> None:
        """For analysis."""
        while self.unread:
            key, loaded = self.unread.popitem()
            if address := served_map(loaded.url, loaded.text):
                self._served_maps[key] = address
            facts = Facts(
                url=loaded.url,
                redacted_url=self._redactor.text(loaded.url),
                world=loaded.world,
                sandbox=self._sandbox.root,
                app_folders=self.app_folders,
            )
            await asyncio.to_thread(self._inbox.put, key, "" if self._is_ours(loaded) else loaded.text, facts)

    async def fetch_maps(self) -> None:
        """Not until their server may end, as a case could notice the request."""
        while self._served_maps:
            await asyncio.to_thread(self._inbox.fetch_map, *self._served_maps.popitem())

    def _is_ours(self, loaded: Loaded) -> bool:
        """A sandboxed preload has no address."""
        ours = (path for it in self._our_folders for where in _OUR_PRELOADS for path in it.glob(where))
        return not loaded.url and any(path.read_text(encoding="utf-8").strip() in loaded.text for path in ours)
