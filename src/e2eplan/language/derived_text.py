"""Text that a pick or an expression makes from a value. What the value hid from a search, the text hides too."""

import json
import re
from typing import Any

from e2eplan.base.partial_text import PartialText, Previewed, joined_text
from e2eplan.language.doubts import texts_in

_ESCAPES = re.compile(r"(?:\\\\)++|(?:\\u[0-9a-f]{4})+")


def as_partial_as(source: Any, result: Any) -> Any:
    if not isinstance(result, str) or isinstance(result, PartialText | Previewed):
        return result
    partial = next((text for text in texts_in(source) if isinstance(text, PartialText)), None)
    return result if partial is None else PartialText.of(result, partial.why, lost=partial.lost)


def searchable_json(source: Any, written: str) -> Any:
    """JSON writes `é` or `<` as an escape, in which a check for absence would not find it."""
    if written is source:
        return written
    unescaped = _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"') if "u" in found[0] else found[0], str(written))
    beyond = [text.whole for text in texts_in(source) if isinstance(text, Previewed)]
    whole = as_partial_as(source, joined_text("\n", [unescaped, *beyond]))
    return as_partial_as(source, written) if whole == written else Previewed.of(written, whole)
