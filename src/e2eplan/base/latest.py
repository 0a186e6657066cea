"""A list that forgets its oldest entries, and knows that it did."""

from collections import deque
from collections.abc import Iterator
from typing import Any

KEPT_ENTRIES = 10_000
KEPT_CHARACTERS = 2**26


def _size(entry: dict[str, Any]) -> int:
    return sum(len(value) for value in entry.values() if isinstance(value, str | bytes))


class Latest:
    def __init__(self) -> None:
        self._entries: deque[dict[str, Any]] = deque()
        self._characters = 0
        self._dropped = 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._entries)

    def append(self, entry: dict[str, Any]) -> None:
        self._entries.append(entry)
        self._characters += _size(entry)
        while len(self._entries) > KEPT_ENTRIES or self._characters > KEPT_CHARACTERS:
            self._characters -= _size(self._entries.popleft())
            self._dropped += 1

    @property
    def gap(self) -> str | None:
        return f"its oldest {self._dropped:,} entries are no longer kept" if self._dropped else None
