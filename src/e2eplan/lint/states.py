"""Checks that each `from` names a state, and that no state starts from itself."""

from collections.abc import Iterator

from e2eplan.base.errors import Failure, Problem, unknown
from e2eplan.plan.models import State
from e2eplan.plan.plans import Plan


def check_starts(plan: Plan) -> Iterator[Problem]:
    for case in plan.cases:
        owner = case.raw if "from" in case.raw else plan.raw
        try:
            if case.state is not None and case.state not in plan.states:
                yield Problem(owner.value_at["from"], "unknown-state", unknown("state", case.state, plan.states))
        except Failure as failure:
            yield Problem(owner.value_at["from"], "unknown-state", f"{failure.message}; `from` can use only the matrix")
        if plan.shared and owner is case.raw:
            yield Problem(owner.key_at["from"], "misplaced", "in a shared session, `from` belongs to the plan")


def check_chains(states: dict[str, State]) -> Iterator[Problem]:
    done: set[str] = set()
    for first in states:
        chain = [first]
        while (name := chain[-1]) not in done and (before := states[name].from_) is not None:
            done.add(name)
            at = states[name].at("from")
            assert at
            if before not in states:
                yield Problem(at, "unknown-state", unknown("state", before, states))
                break
            if before in chain:
                circle = " → ".join([*chain[chain.index(before) :], before])
                yield Problem(at, "unknown-state", f"these states start from each other: {circle}")
            chain.append(before)
