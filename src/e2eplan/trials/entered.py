"""Tells a probe that only reads back what a step entered or set. The browser does that, and not the app."""

import re
from contextlib import suppress

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.base.source import as_text
from e2eplan.session.context import RunContext
from e2eplan.steps.core.playwright_errors import is_playwright_error
from e2eplan.steps.core.step import Step
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.reading import locate_one
from e2eplan.steps.targets.target import Target
from e2eplan.steps.verbs.page import JavaScript

# For each of these steps, the probes that read what it sets.
_SETTINGS = {"offline": r"\bonLine\b", "media": r"\bmatchMedia\b", "advance": r"\bDate\b", "paste": r"^clipboard "}
_TYPING = ("fill", "type", "paste")
_POINTING = ("click", "drag")
ENTERING = (*_TYPING, *_POINTING, "press", "select", "check", "focus", *_SETTINGS)
_READ_TEXT = ("text", "texts", "aria", "visible", "showing", "count")


def may_read_back(probe: Step | None, steps: list[Step]) -> bool:
    """As far as their text tells."""
    if probe is None or not steps:
        return False
    if any(_reads_the_setting(probe, step) for step in steps):
        return True
    if isinstance(probe, JavaScript):
        return bool(re.search(r"\.(value|checked)\b", probe.source))
    if probe.verb in ("value", "checked") or getattr(probe.argument, "checked", None) is not None:
        return True
    return probe.verb in _READ_TEXT and any(step.verb in _TYPING for step in steps)


def _reads_the_setting(probe: Step, step: Step) -> bool:
    if probe.verb == "focused":
        return str(probe.argument) == str(step.argument)
    return step.verb in _SETTINGS and bool(re.search(_SETTINGS[step.verb], f"{probe.verb} {probe.argument}"))


def _names_a_field(probe: Step, step: Step) -> bool:
    written = str(probe.argument)
    return probe.verb not in _READ_TEXT or probe.verb == "aria" or "textbox" in written or str(step.argument) == written


async def is_read_back(probe: Step, step: Step, context: RunContext) -> bool:
    """Just after the step. It is not, if the app has changed the text, or has copied it to another field."""
    if _reads_the_setting(probe, step):
        return True
    if not (may_read_back(probe, [step]) and context.app_takes("window")):
        return False
    typed = as_text(getattr(step, "with_", "")) if step.verb in _TYPING else None
    key = str(step.argument) if step.verb == "press" else None
    given = {"typed": key if key and len(key) == 1 else typed, "key": key, "points": step.verb in _POINTING}
    try:
        with suppress(Failure):
            # All but `select` leave the focus in their field.
            target = step.argument if step.verb == "select" else Target.model_validate({"css": ":focus", "nth": -1})
            field = await (await locate_one(target, context)).locator.element_handle(timeout=1000)
            if not await field.evaluate(linked("holdsIt", "trials/entered"), given):
                return False
            if not isinstance(probe.argument, Target):
                return True
            are_it = linked("(all, given) => all.length > 0 && all.every((it) => isIt(it, given))", "trials/entered")
            found = await locate(probe.argument, context)
            return bool(await found.locator.evaluate_all(are_it, [field, _names_a_field(probe, step)]))
    except Exception as error:
        if not is_playwright_error(error):
            raise
    return False
