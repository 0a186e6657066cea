"""The steps that bring up an element which shows only while the pointer is on another."""

from typing import Any

from e2eplan.authoring.recording.targets.naming import target_of
from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.session.context import RunContext

_MOST = 4
_OWN_TEXT = ("name",)  # a name may hold the text of what the hover reveals


async def hovers_for(context: RunContext, spot: Spot, *, is_recorded: bool = False) -> list[dict[str, Any]]:
    """Those that are recorded are not given again, as the pointer then stays there."""
    steps: list[dict[str, Any]] = []
    for _ in range(_MOST):
        if not (revealer := await spot.related("revealerOf", is_recorded)):
            break
        without = _OWN_TEXT * await revealer.element.evaluate("(it, other) => it.contains(other)", spot.element)
        if (target := await target_of(context, spot := revealer, without=without)) is not None:
            steps.insert(0, {"hover": target})
    return steps
