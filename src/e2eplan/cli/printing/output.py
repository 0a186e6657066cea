"""The consoles that commands print to. They read no markup, and outlive a reader that goes away."""

import os
import sys
from typing import Any

from rich.console import Console

from e2eplan.report.text import printable


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # As under `e2e run | head`: the run, and its evidence, go on.
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if self.stderr else sys.stdout).fileno())

    def _check_buffer(self) -> None:
        try:
            super()._check_buffer()
        except OSError:  # a full disk under `e2e run > log`, or a terminal that was closed
            self.on_broken_pipe()

    def render_str(self, text: str, **options: Any) -> Any:
        return super().render_str(printable(text), **options)


console = _Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = _Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
