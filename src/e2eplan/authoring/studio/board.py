"""All that the page shows, by key. A tab that opens gets all of it, and a slow one only the latest of each part."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any


class Board:
    def __init__(self) -> None:
        self._parts: dict[str, Any] = {}
        self._readers: dict[asyncio.Event, dict[str, None]] = {}  # the keys that each has yet to get, in order

    def __getitem__(self, key: str) -> Any:
        return self._parts.get(key)

    def post(self, key: str, value: Any) -> None:
        if value is None:
            self._parts.pop(key, None)
        else:
            self._parts[key] = value
        for news, unsent in self._readers.items():
            unsent[key] = None
            news.set()

    def clear(self, prefix: str) -> None:
        for key in [key for key in self._parts if key.startswith(prefix)]:
            self.post(key, None)

    async def changes(self) -> AsyncGenerator[dict[str, Any], None]:
        """Everything, and then what has changed since the last time."""
        news = asyncio.Event()
        self._readers[news] = unsent = dict.fromkeys(self._parts)
        try:
            while True:
                changed = {key: self._parts.get(key) for key in unsent}
                unsent.clear()
                news.clear()
                yield changed
                await news.wait()
        finally:
            del self._readers[news]
