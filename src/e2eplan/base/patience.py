"""The factor by which every time limit is multiplied. It is kept in the environment, which each worker inherits."""

import os
from contextlib import suppress

from e2eplan.base.errors import UsageError

VARIABLE = "E2E_PATIENCE"
_LEAST, _MOST = 0.1, 1000


def patience() -> float:
    text = os.environ.get(VARIABLE) or "1"
    with suppress(ValueError):
        if _LEAST <= (factor := float(text)) <= _MOST:
            return factor
    raise UsageError(f"--patience and {VARIABLE} take a number from {_LEAST} to {_MOST}, such as 2, not `{text}`")


def stretched(seconds: float) -> float:
    return seconds * patience()
