"""Saved states: the case that stands for making one, and what tells two of them apart."""

import json
import re
from typing import Any

from e2eplan.base.source import Map, Template
from e2eplan.plan.apps import planned_apps, possible_apps
from e2eplan.plan.fingerprint import canonical
from e2eplan.plan.models import CaseSpec
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import fixtures_of, referred_to, states_before, steps_in, targets_named_in, values_under
from e2eplan.plan.words import bare_expressions, expressions_among, python_of, words_in

_ANY_VAR = re.compile(r"""\bvars\b(?!\.|\[["'])""")


def making(case: Case, name: str) -> Case:
    """A case whose How is the state's steps. Of `case`, which needs the state, it has only the matrix."""
    plan, state = case.plan, case.plan.states[name]
    owner = plan.raw if name in plan.spec.states else plan.project.raw
    assert owner
    raw = Map(at := owner["states"].key_at[name])
    words: dict[str, Any] = {
        "id": f"state {name}",
        "what": f"The state `{name}` is made.",
        "why": "Cases start from it.",
    }
    for key, value in (words | {"from": state.from_}).items():
        raw.put(key, value, at, at)
    spec = CaseSpec.model_construct(None, **words, how=state.steps, oracle=[], from_=state.from_)
    return Case(plan, spec, raw, spec.id, case.matrix, makes=name)


def identity(maker: Case) -> str:
    """Equal for two cases, even of different plans, only if they would make the same state."""
    plan, apps = maker.plan, possible_apps(maker.plan)
    written = [*plan.spec.prepare, *maker.spec.how, *(step for state in states_before(maker) for step in state.steps)]
    steps = list(steps_in(written, plan.flows))
    if any(isinstance(name, Template) for name in referred_to(steps, "flow")):
        steps += steps_in([step for flow in plan.flows.values() for step in flow.steps], {})
    fixtures = fixtures_of([maker], apps)
    parts = [*steps, *targets_named_in(steps, plan.targets), *apps, *fixtures.values(), plan.raw.get("env")]
    conditions = [condition for _, condition in values_under(fixtures, "if")]
    texts = expressions_among([parts, *bare_expressions(steps), *conditions])
    words = words_in([*texts, *python_of(maker, parts)])
    words |= plan.written_vars.keys() if any(map(_ANY_VAR.search, texts)) else set()
    used: dict[str, Any] = {}
    while more := {name: raw for name, raw in plan.written_vars.items() if name in words and name not in used}:
        used |= more
        words |= words_in(expressions_among(list(more.values())))
    given = {name: value for name, value in {"plan_dir": plan.path.parent, **maker.matrix}.items() if name in words}
    layout = [(app.name, app.home, app.starts) for app in planned_apps(plan)]
    facts = [
        maker.makes,
        layout,
        [*fixtures],
        plan.spec.pass_env,
        plan.spec.display,
        plan.spec.allow_errors,
        plan.strict,
        plan.network_closed_at is None,
        plan.ignored_hosts,
        used,
        given,
    ]
    folders = [part.at.folder for part in parts if isinstance(part, Map)]  # relative paths start there
    return json.dumps(canonical([facts, parts, folders]), default=str)
