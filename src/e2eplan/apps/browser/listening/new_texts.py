"""The short texts that an app's pages have got lately, which may say why a check failed."""

import re
import time

_KEPT = 200
_TICK_SECONDS = 1.5


def without_numbers(text: str) -> str:
    """A clock or a counter says nothing new."""
    return re.sub(r"\d+", "0", text)


class NewTexts:
    def __init__(self) -> None:
        self._texts: dict[str, tuple[str, float, float]] = {}  # each with when it came first and last

    def add(self, text: str) -> None:
        now, key = time.monotonic(), without_numbers(text)
        _, first, last = self._texts.pop(key, (text, now, now))
        self._texts[key] = " ".join(text.split()), first if now - last < _TICK_SECONDS else now, now
        if len(self._texts) > _KEPT:
            del self._texts[next(iter(self._texts))]

    def since(self, moment: float) -> list[str]:
        """The latest first."""
        latest = reversed(self._texts.values())
        return [text for text, first, _ in latest if first > moment and any(map(str.isalpha, text))]
