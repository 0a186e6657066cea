"""A child process of ours, spoken to in lines of JSON: a worker, or the process that holds an agent's open app."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.evidence.writer import to_json
from e2eplan.system.processes import Owned

OVERRUN_SECONDS = 10.0  # past a time limit that the child should have enforced itself


def send_to(child: Owned | None, order: dict[str, Any]) -> None:
    if child and child.stdin and not child.stdin.is_closing():
        child.stdin.write(to_json(order) + b"\n")


class Parent:
    """The child's side. It takes standard input and output away, so that a plan's Python cannot disturb them."""

    def __init__(self) -> None:
        self.scratch = Path(sys.argv[1])
        self._orders = os.fdopen(os.dup(0), "rb")
        self._reports = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def tell(self, **facts: Any) -> None:
        with suppress(OSError):  # the parent is gone, and the end of our input follows
            self._reports.write(to_json(facts) + b"\n")
            self._reports.flush()

    def first_order(self) -> Any:
        return json.loads(self._orders.readline())

    def listen(self, take: Callable[[Any], None], at_the_end: Callable[[], object]) -> None:
        """Calls `take` on the running loop for each order. `at_the_end` is called from another thread."""
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda *_: None)  # calls to an app that was killed fail unheard, by design

        def read() -> None:
            for line in self._orders:
                loop.call_soon_threadsafe(take, json.loads(line))
            at_the_end()

        threading.Thread(target=read, daemon=True).start()
