"""The names that a step saves."""

from typing import Any

from e2eplan.language.patterns import group_names
from e2eplan.steps.core.step import Yields, kind_of_step


def names_saved_by(raw: Any) -> list[str]:
    """Under `save`, and as the named groups of `matches`."""
    if not (isinstance(raw, dict) and (kind := kind_of_step(raw)) and issubclass(kind, Yields)):
        return []
    pattern = raw["matches"] if "matches" in kind.matchers_in(raw) else None
    return [*([str(raw["save"])] if isinstance(raw.get("save"), str) else []), *group_names(pattern)]
