"""A session's files and saved states: it lays one over what `prepare` made, and keeps what it leaves as another."""

import asyncio
import json
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from e2eplan.base.errors import Failure, first_few
from e2eplan.base.patience import stretched
from e2eplan.session.context import RunContext
from e2eplan.session.shared import SessionParts
from e2eplan.system.sandbox_copies import Laid, Listing, lay_state, listing_of, save_state

_QUIT_SECONDS = 10.0
_LEARNT = "learnt.json"  # beside the state's files, which hold these tokens too; it is copied nowhere


class StateFiles:
    def __init__(self, parts: SessionParts, start_from: Path | None) -> None:
        self.start_from = start_from
        self._parts = parts
        self._prepared: Listing = {}
        self._laid: Laid | None = None

    @property
    def _ports(self) -> dict[str, int]:
        urls = {name: gives.get("url") for name, gives in self._parts.scope.shared["fixtures"].items()}
        return {name: port for name, url in urls.items() if isinstance(url, str) and (port := urlsplit(url).port)}

    async def note_prepared(self) -> None:
        """In the making of a state, once the plan's `prepare` has run."""
        self._prepared = await asyncio.to_thread(listing_of, self._parts.sandbox.root)

    def learn_tokens(self) -> None:
        """Those that were learnt in the making of the state. After a kill, the state may be gone with its run."""
        if self.start_from and (file := self.start_from / _LEARNT).exists():
            self._parts.now.evidence.redactor.add(*json.loads(file.read_bytes()))

    async def lay(self) -> None:
        assert self.start_from
        self._laid = await asyncio.to_thread(lay_state, self.start_from, self._parts.sandbox.root)

    async def correct_addresses(self) -> None:
        if self._laid:
            await asyncio.to_thread(self._laid.correct_addresses, self._ports)

    async def save(self, folder: Path) -> None:
        stuck = await asyncio.to_thread(save_state, self._parts.sandbox.root, folder, self._prepared, self._ports)
        (folder / _LEARNT).write_text(json.dumps(self._parts.now.evidence.learnt))
        for kind, names in stuck.items():
            if names:
                files = first_few(names, 3)
                self._parts.now.note(f"in copies of the state, {kind} in {files} still lead to where it was made")


async def quit_each(context: RunContext, names: Iterable[str | None], *, or_kill: bool = False) -> list[str | None]:
    """Ends apps and fixtures' programs while a state's files are copied. Returns those that were running.

    `or_kill` is for where nothing that they have not saved is needed.
    """
    ended = []
    for name in (name for name in names if context.startable(name).is_running):
        has_quit = await context.stop(name, "quit", stretched(_QUIT_SECONDS))
        if or_kill and context.startable(name).is_running:
            await context.stop(name, "kill", stretched(_QUIT_SECONDS))
        elif not (has_quit or or_kill):
            cure = "what it has not saved would be lost; to go on without that, end with `stop` and `how: kill`"
            raise Failure(f"{f'`{name}`' if name else 'the app'} did not quit when asked", [cure])
        ended.append(name)
    return ended


async def start_again(context: RunContext, names: Iterable[str | None]) -> None:
    for name in names:
        await context.startable(name).start((), {})
