"""An error screen lacks an element too, as does a list that is still loading. Neither shows that it has gone."""

from collections.abc import Iterable
from contextlib import suppress

from e2eplan.apps.core.scripts import linked
from e2eplan.session.context import RunContext
from e2eplan.session.watching.watch import Watch
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.target import Target

_SCRIPT = "session/watching/fallbacks"


async def remember_place(watch: Watch) -> None:
    """Of an element that the action which comes next is to remove."""
    with suppress(Exception):  # the claim says what is wrong
        found = await locate(watch.probe.target, watch.context)
        await found.locator.evaluate_all(linked("rememberPlace", _SCRIPT), str(watch.probe.argument))


async def why_fallen_back(target: Target, others: Iterable[Watch], context: RunContext) -> str:
    """Nothing, if the plan means it: one of the `others` checks that it is there, or a gate keeps the app waiting."""
    app = context.window_app
    page = await app.page(target.its_window)
    why = await app.pages.call_directly(page, linked("whyFallenBack", _SCRIPT), str(target))
    if not why or (why.endswith("loading") and await context.rest.is_at_a_gate()):
        return ""
    for other in (it for it in others if not it.probe.checks_absence):
        with suppress(Exception):  # it is in another page
            found = await locate(other.probe.target, other.context)
            if await found.locator.evaluate_all(linked("isInTheFallback", _SCRIPT)):
                return ""
    return f"{why}; if that is meant, check that it is there"
