"""Looks through steps as they are written."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from e2eplan.base.source import Map
from e2eplan.language.expressions import templates_in
from e2eplan.plan.models import Flow
from e2eplan.plan.plans import Case
from e2eplan.steps.base import as_list

NESTING_KEYS = ("always", "sometime", "fail_if", "do")
_FIXTURE_NAME = re.compile(r"""\bfixtures(?:\.(\w+)|\[["']([^"']+))""")


def steps_in(steps: Any, flows: Mapping[str, Flow]) -> Iterator[Map]:
    """Every step, nested ones included, and once those of each flow that is used."""
    todo, opened = list(as_list(steps)), set()
    while todo:
        if isinstance(step := todo.pop(), Map):
            yield step
            todo += [inner for key in NESTING_KEYS for inner in as_list(step.get(key))]
            if isinstance(name := step.get("use"), str) and name in flows and name not in opened:
                opened.add(name)
                todo += flows[name].steps


def steps_of(case: Case) -> Iterator[Map]:
    """All that running the case may run."""
    plan, spec = case.plan.spec, case.spec
    own = [*spec.prepare, *spec.how, *(probe for claim in spec.oracle for probe in claim.expect)]
    return steps_in([*plan.prepare, *plan.setup, *own, *plan.teardown], case.plan.flows)


def fixtures_named_in(value: Any) -> set[str]:
    return {one or other for template in templates_in(value) for one, other in _FIXTURE_NAME.findall(template)}


def fixtures_of(cases: list[Case], app: Any) -> dict[str, Map]:
    """The fixtures that a session of these cases starts, in order: those of `e2e.yaml` only if something names them."""
    plan = cases[0].plan
    own = dict(plan.spec.fixtures)
    for case in cases:
        own |= {name: raw for name, raw in case.spec.fixtures.items() if not plan.shared}
    shared = {name: raw for name, raw in plan.project.config.fixtures.items() if name not in own}
    if not shared:
        return own
    steps = [step for case in cases for step in steps_of(case)]
    envs = [part.get("env") for part in (plan.raw, *(case.raw for case in cases))]
    named = fixtures_named_in([steps, app, envs, own, [case.spec.fixtures for case in cases]])
    named |= {str(step["fixture"]) for step in steps if "fixture" in step}
    named |= {name for case in cases for name in case.spec.fixtures}
    for name in reversed(shared):  # one may name an earlier one
        named |= fixtures_named_in(shared[name]) if name in named else set()
    return {name: raw for name, raw in shared.items() if name in named} | own


def values_under(value: Any, key: str) -> Iterator[tuple[Map, Any]]:
    """Each mapping, at any depth, that has this key, with the key's value."""
    if isinstance(value, Map) and key in value:
        yield value, value[key]
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from values_under(item, key)
