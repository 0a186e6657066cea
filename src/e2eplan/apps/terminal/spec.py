"""The `terminal` app as a plan writes it."""

from typing import Annotated

from pydantic import Field

from e2eplan.apps.core.registry import app
from e2eplan.apps.core.spec import ProgramSpec
from e2eplan.base import limits
from e2eplan.base.spec import Text

_Cells = Annotated[int, Field(ge=2, le=limits.TERMINAL_CELLS)]


@app
class TerminalSpec(ProgramSpec):
    """A program that is used through a terminal."""

    kind = "terminal"
    takes = frozenset({"app", "display", "screen"})
    runs_as = "e2eplan.apps.terminal.app:TerminalApp"
    when_late = "showed nothing"

    terminal: list[Text] = Field(min_length=1)
    """The program and its arguments."""
    size: tuple[_Cells, _Cells] = (80, 24)
    """The terminal's columns and rows."""
