"""The texts that a probe looks for, which tell what a check for absence is about."""

import re
from collections.abc import Iterator
from typing import Any

from e2eplan.base.source import plain_data
from e2eplan.language.matchers import Matchers

_QUOTED = re.compile(r"""'([^']+)'|`"([^"]+)"`""")


def sought_texts(matchers: Matchers) -> tuple[str, ...]:
    """None are named by a check on everything, such as `length: 0`, or on all but some, as with `!=` in its pick."""
    return () if "!" in _QUOTED.sub("", matchers.pick or "") else tuple(filter(None, _texts_in(matchers)))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, Matchers):
        yield from map("".join, _QUOTED.findall(value.pick or ""))
        for it in value.each:
            yield from _texts_in(it.expected if isinstance(it.expected, Matchers) else plain_data(it.written))
    elif isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
