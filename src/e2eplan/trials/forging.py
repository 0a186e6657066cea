"""Finds a step that can put into the page whatever a claim wants. No trial can tell that from the app's own work."""

import re

from e2eplan.plan.apps import planned_apps
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import fixtures_of, steps_in
from e2eplan.trials.scripts import may_plant, only_reads

_OWN_PAGE = re.compile(r"\s*(?:(?:data|javascript|blob|about|file):|\$\{\{(?!\s*(?:vars|secrets)\.))", re.IGNORECASE)


def forging_step(case: Case) -> str | None:
    """In words, with its line."""
    programs = [name for name, raw in fixtures_of([case], None).items() if "process" in raw]

    def is_own_page(address: str) -> bool:
        return bool(_OWN_PAGE.match(address)) and not any(f"fixtures.{name}." in address for name in programs)

    tests = {
        "eval": lambda source: "${{" in source or not only_reads(source),
        "state": may_plant,
        "goto": is_own_page,
        "python": lambda _: bool(planned_apps(case.plan)),  # with no app, it is what is under test
        "script": bool,
    }
    steps = [*case.spec.how, *(probe for claim in case.spec.oracle for probe in claim.expect)]
    found = (
        f"the `{verb}` on line {step.key_at[verb].line}"
        for step in steps_in(steps, case.plan.flows)
        for verb, forges in tests.items()
        if verb in step and forges(str(step[verb]))
    )
    return next(found, None)
