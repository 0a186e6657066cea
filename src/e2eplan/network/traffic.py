"""The requests that have passed the proxy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from e2eplan.base.latest import Latest
from e2eplan.network.addresses import Address
from e2eplan.network.callers import Caller

Entry = dict[str, Any]
_COMMANDS = ("run", "fixture")  # they belong to no app


class Traffic:
    def __init__(self, journal: Callable[[Caller, Entry], None]) -> None:
        self._journal = journal
        self._ended: dict[tuple[str, str | None], Latest] = defaultdict(Latest)
        self._unanswered: dict[int, tuple[Caller, Entry]] = {}
        self._forgotten: set[int] = set()  # those of the unanswered that an earlier case made
        self._unread: dict[tuple[str, str | None], Address] = {}

    def begin(self, caller: Caller, method: str, url: str) -> Entry:
        entry = {"method": method, "url": url, "status": None, "failure": None, "process": caller.process}
        self._unanswered[id(entry)] = caller, entry
        return entry

    def end(self, entry: Entry, *, status: int | None = None, failure: str | None = None) -> None:
        caller, _ = self._unanswered.pop(id(entry))
        entry.update(status=status, failure=failure)
        if id(entry) not in self._forgotten:
            self._ended[caller.process, caller.app].append(entry)
        self._forgotten.discard(id(entry))
        self._journal(caller, entry)

    def forget(self) -> None:
        """A connection that was passed on unopened may still be in use, so its gap stays."""
        self._ended.clear()
        self._forgotten = set(self._unanswered)

    def connected(self, caller: Caller, address: Address, failure: str | None = None) -> None:
        """For a connection of which only the host is known."""
        self.end(self.begin(caller, "CONNECT", str(address)), failure=failure)

    def unread(self, caller: Caller, address: Address) -> None:
        self._unread.setdefault((caller.process, caller.app), address)

    def of(self, app: str | None, pages: list[Entry], *, unanswered: bool) -> list[Entry]:
        """An app's, and those of the plan's commands. What `pages` tell of already is left out."""
        found = [entry for key, entries in self._ended.items() if _counts(*key, app) for entry in entries]
        if unanswered:
            own = (it for key, it in self._unanswered.items() if key not in self._forgotten)
            found += [entry for caller, entry in own if _counts(caller.process, caller.app, app)]
        return list(_beside(pages, found))

    def gap(self, app: str | None, process: str | None = None) -> str | None:
        """With `process`, only in the requests of such processes."""
        for key, address in self._unread.items():
            if _counts(*key, app) and process in (None, key[0]):
                return f"the requests to {address} were passed on unopened"
        return next((it.gap for key, it in self._ended.items() if it.gap and _counts(*key, app)), None)


def _counts(process: str, its_app: str | None, app: str | None) -> bool:
    return process in _COMMANDS or (its_app == app and process != "request")


def _beside(pages: list[Entry], entries: Iterable[Entry]) -> Iterator[Entry]:
    known = Counter((entry["method"], entry["url"]) for entry in pages)
    for entry in pages:
        with suppress(ValueError):
            known["CONNECT", str(Address.of_url(entry["url"]))] = 2**30  # Chromium opens as many as it likes
    for entry in entries:
        key = entry["method"], entry["url"]
        if entry["process"] == "chromium" and known[key]:
            known[key] -= 1
        else:
            yield entry
