"""How pending work is named in a failure."""

import asyncio
from collections import deque

from e2eplan.apps.core.work import Span, Work
from e2eplan.apps.rest.wording import in_words


def test_a_place_follows_work_but_not_advice():
    def words(kind):
        return asyncio.run(in_words(Work(kind, "", deque([Span(0, 0)]), where="a preload"), None))

    assert words("window") == "a new window in a preload"
    assert words("shortened").endswith("try `animations: real`")
