"""Guesses how a screen read before its program broke the lines, which the terminal cannot know."""

import re
from collections.abc import Iterator
from itertools import product, zip_longest

from e2eplan.base.readings import WiderText

_BORDER = re.compile("[│┃║|]")
_GUTTERS = (re.compile(r"\s*"), re.compile(r"\s*(?:(?:\d+:?|[^\w\s]{1,3})\s+|[+>↪])?"))
_MOST_PANES = 8
_SHORTEST_BROKEN_ROW = 10


def reflowed(screen: WiderText, *, only_full_rows: bool) -> Iterator[str]:
    """Each pane with its rows joined, as if they were broken inside words and as if between them."""
    rows = [row.ljust(screen.columns) for row in screen.whole.split("\n")]
    panes = zip_longest(*(_BORDER.split(row, _MOST_PANES) for row in rows), fillvalue="")
    for pane, gutter, joint in product(panes, _GUTTERS, ("", " ")):
        parts, goes_on = [], False
        for row in pane:
            text = row.rstrip()
            parts.append(joint + gutter.sub("", text, count=1) if goes_on else "\n" + text)
            goes_on = len(text) >= max(_SHORTEST_BROKEN_ROW, len(row) * 3 // 4 if only_full_rows else 0)
        yield "".join(parts)[1:]
