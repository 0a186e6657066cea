"""Chooses which of a test's entries count, and puts them in the order of a plan."""

from collections.abc import Iterator

from e2eplan.authoring.from_playwright.journal import Entry, Test
from e2eplan.authoring.from_playwright.readings import acts, is_read


def is_action(entry: Entry) -> bool:
    if is_read(entry):
        return acts(entry)
    is_wait = entry.method.startswith("waitFor") or entry.method == "elementHandle"
    return entry.kind in ("change", "launch") or (entry.kind == "call" and not is_wait)


def _of_tries_that_count(entries: list[Entry]) -> Iterator[Entry]:
    """The last try of each repetition. If that only looked, also the actions of the last one that acted."""
    last: dict[int, int] = {}
    acting: dict[int, int] = {}
    for entry in entries:
        for its in entry.tries:
            last[its.retry] = max(its.attempt, last.get(its.retry, 0))
            if is_action(entry) and not entry.failed:
                acting[its.retry] = max(its.attempt, acting.get(its.retry, 0))
    for entry in entries:
        has_acted = is_action(entry) and not entry.failed
        if all(it.attempt == last[it.retry] or (has_acted and it.attempt == acting[it.retry]) for it in entry.tries):
            yield entry


def in_order(test: Test) -> list[Entry]:
    """An action counts from its start, and a look from its end. The loser of a race does not count."""
    entries = sorted(_of_tries_that_count(test.entries), key=lambda it: it.start if is_action(it) else it.end)
    ends = [it.end for it in entries if it.kind in ("call", "expect")]
    return [it for it in entries if not (it.failed and any(it.start < end < it.end for end in ends))]
