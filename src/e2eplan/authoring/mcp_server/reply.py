"""What a tool answers: short text, cut into pages, and perhaps a picture."""

import base64
from collections.abc import Sequence

from pydantic import BaseModel

from e2eplan.base.errors import UsageError
from e2eplan.language.compare import shortened
from e2eplan.report.text import printable, without_colour
from e2eplan.worker.protocol import Message

PAGE_CHARACTERS = 6000
LINE_CHARACTERS = 1000


class ToolReply(BaseModel):
    text: str
    is_error: bool = False
    image: str | None = None  # a PNG or a JPEG, in base64
    saved: str | None = None  # the plan that the call wrote


class Said(Message):
    """A line of progress."""

    line: str


def picture(text: str, image: bytes) -> ToolReply:
    return ToolReply(text=text, image=base64.b64encode(image).decode())


def paged(
    lines: Sequence[str], cursor: int = 0, *, growing: bool = False, rest: str = "", widest: int = LINE_CHARACTERS
) -> str:
    """A page of the lines from `cursor` on. A negative cursor counts from the end."""
    if cursor > len(lines):
        raise UsageError(f"the cursor {cursor} is past the end, which is {len(lines)}; leave it out to start again")
    start = end = max(0, len(lines) + cursor) if cursor < 0 else cursor
    shown, room = [], PAGE_CHARACTERS
    while end < len(lines) and room > 0:
        shown.append(shortened(printable(without_colour(lines[end])), widest))
        room, end = room - len(shown[-1]) - 1, end + 1
    if end < len(lines):
        shown.append(f"[{len(lines) - end} more lines: {rest or f'call again with cursor {end}'}]")
    elif growing:
        shown.append(f"[{'nothing new; ' * (start == end)}for what comes later, call again with cursor {end}]")
    return "\n".join(shown) or "(nothing)"
