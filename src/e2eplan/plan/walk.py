"""Looks through steps as they are written."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.base.source import Map
from e2eplan.base.spec import as_list
from e2eplan.fixtures.rules import hosts_written
from e2eplan.language.expressions import templates_in
from e2eplan.plan.models import Flow, State
from e2eplan.plan.plans import Case
from e2eplan.steps.core.step import Referent, kind_of_step

_FIXTURE_NAME = re.compile(r"""\bfixtures(?:\.(\w+)|\[["']([^"']+))""")


def steps_in(steps: Any, flows: Mapping[str, Flow]) -> Iterator[Map]:
    """Every step, nested ones included, and once those of each flow that is used."""
    todo, opened = list(as_list(steps)), set()
    while todo:
        if isinstance(step := todo.pop(), Map) and (kind := kind_of_step(step)):
            yield step
            todo += [inner for key in (*kind.keys_of_probes, *kind.keys_of_steps) for inner in as_list(step.get(key))]
            for name in referred_to([step], "flow"):
                todo += flows[name].steps if name in flows and name not in opened else []
                opened.add(name)


def referred_to(steps: Iterable[Map], what: Referent) -> list[str]:
    """The names that steps give for flows, say, as they are written."""
    named = (step[kind.verb] for step in steps if (kind := kind_of_step(step)) and kind.refers_to == what)
    return [name for name in named if isinstance(name, str)]


def uses_the_app(steps: Any, flows: Mapping[str, Flow]) -> bool:
    """Whether one of them needs the app, stops it, or is Python code, which may do either."""
    kinds = ((kind, step) for step in steps_in(steps, flows) if (kind := kind_of_step(step)))
    return any(
        kind.needs_as_written(step) or kind.refers_to == "what stops" or kind.verb == "python" for kind, step in kinds
    )


def states_before(case: Case) -> list[State]:
    """The state that the case starts from, the one that that starts from, and so on."""
    names, states = [], case.plan.states
    with suppress(Failure):  # lint reports it
        names.append(case.state)
    while names and names[-1] in states and names[-1] not in names[:-1]:
        names.append(states[names[-1]].from_)
    return [states[name] for name in names[:-1] if name]


def steps_of(case: Case, *, with_states: bool = True) -> Iterator[Map]:
    """All that running the case may run."""
    plan, spec = case.plan.spec, case.spec
    own = [*spec.prepare, *spec.how, *(probe for claim in spec.oracle for probe in claim.expect)]
    around = [*case.setup, *plan.teardown]
    earlier = [step for state in states_before(case) for step in state.steps] if with_states else []
    return steps_in([*earlier, *plan.prepare, *own, *around], case.plan.flows)


def targets_named_in(value: Any, targets: Mapping[str, Any]) -> list[Any]:
    """Those of a plan's `targets` that it may use, as they are written."""
    names = {name for _, name in values_under(value, "target") if isinstance(name, str)} & targets.keys()
    named, others = [targets[name] for name in sorted(names)], {it: targets[it] for it in targets.keys() - names}
    return named and named + targets_named_in(named, others)


def fixtures_named_in(value: Any) -> set[str]:
    return {one or other for template in templates_in(value) for one, other in _FIXTURE_NAME.findall(template)}


def fixtures_of(cases: list[Case], app: Any, *, with_states: bool = False) -> dict[str, Map]:
    """The fixtures that a session of these cases starts, in order: those of `e2e.yaml` only if something names them.

    An app names a fixture by its `hosts`.
    """
    plan = cases[0].plan
    own = dict(plan.spec.fixtures)
    for case in cases:
        own |= {name: raw for name, raw in case.spec.fixtures.items() if not plan.shared}
    shared = {name: raw for name, raw in plan.project.config.fixtures.items() if name not in own}
    if not shared:
        return own
    steps = [step for case in cases for step in steps_of(case, with_states=with_states)]
    envs = [part.get("env") for part in (plan.raw, *(case.raw for case in cases))]
    named = fixtures_named_in(
        [steps, targets_named_in(steps, plan.targets), app, envs, own, [case.spec.fixtures for case in cases]]
    )
    named |= {name for what in ("fixture", "what starts", "what stops") for name in referred_to(steps, what)}
    named |= {name for case in cases for name in case.spec.fixtures}
    named |= {name for name, raw in shared.items() if hosts_written(raw)}
    for name in reversed(shared):  # one may name an earlier one
        named |= fixtures_named_in(shared[name]) if name in named else set()
    return {name: raw for name, raw in shared.items() if name in named} | own


def values_under(value: Any, key: str) -> Iterator[tuple[Map, Any]]:
    """Each mapping, at any depth, that has this key, with the key's value."""
    if isinstance(value, Map) and key in value:
        yield value, value[key]
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from values_under(item, key)
