"""Every built-in step. Importing a family registers its steps."""

from e2eplan.steps import (
    app_probes,
    commands,
    desktop,
    elements,
    files,
    keys,
    page,
    pointer,
    replies,
    structure,
    transfers,
)
from e2eplan.steps.base import STEPS

FAMILIES = (pointer, keys, transfers, page, desktop, replies, files, commands, structure, elements, app_probes)

__all__ = ["FAMILIES", "STEPS"]
