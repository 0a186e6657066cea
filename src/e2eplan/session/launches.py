"""Which cases of a `reused` plan would be launched alike, and so may share an app."""

import json
from collections.abc import Iterable, Iterator

from e2eplan.base.errors import counted
from e2eplan.plan.fingerprint import canonical
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.walk import fixtures_of, steps_in
from e2eplan.plan.words import names_read
from e2eplan.session.network import needs_of

Launch = frozenset[tuple[str, str]]  # each thing that it depends on, in words, with its value


def launch_of(case: Case) -> Launch | None:
    """Cases for which this is equal would be given the same sandbox, fixtures and apps. None shares with no other."""
    plan, raw = case.plan, case.raw
    if plan.spec.session != "reused" or case.spec.live:
        return None
    fixtures, words = fixtures_of([case], None), set()
    if case.matrix:
        steps = list(steps_in([*plan.spec.prepare, *case.spec.prepare], plan.flows))
        words = names_read(case, steps, fixtures, plan.written_vars)
    facts = {
        "plan": str(plan.path),
        "`from`": case.state,
        "`env`": raw.get("env"),
        "`fixtures`": [list(fixtures), raw.get("fixtures")],
        "`prepare`": raw.get("prepare"),
        "`allow_errors`": raw.get("allow_errors"),  # an error of the launch must fail each case that does not allow it
        "their need of the proxy, as for `offline`": needs_of([case], fixtures),
        "the matrix values that the launch uses": {name: it for name, it in case.matrix.items() if name in words},
    }
    return frozenset((what, json.dumps(canonical(value), default=repr)) for what, value in facts.items())


def why_launched_apart(launches: Iterable[tuple[Case, Launch | None]]) -> Iterator[str]:
    """A line for each plan whose cases cannot all share one app."""
    by_plan: dict[Plan, list[Launch]] = {}
    for case, launch in launches:
        if launch:
            by_plan.setdefault(case.plan, []).append(launch)
    for plan, each in by_plan.items():
        if differing := sorted({what for launch in each for what, _ in launch - each[0]}):
            needs = f"its {counted(len(each), 'case')} need {len(set(each))} launches"
            yield f"{plan.segment} has `session: reused`, but {needs}, as they differ in {', '.join(differing)}"
