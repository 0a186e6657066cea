"""`outline.json`: a case's planned steps and checks in words, so that a report can show those that did not run."""

import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.source import Map
from e2eplan.base.spec import as_list
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.language.expressions import Scope
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import referred_to
from e2eplan.steps.core.params import defaults_in
from e2eplan.steps.core.step import kind_of_step
from e2eplan.steps.engine.phrases import OTHERWISE
from e2eplan.steps.engine.wording import check_in_words, condition_of, in_words

_INNER_STEPS = 300  # past these, flows and loops are not opened
_DEEPEST = 8


def save_outline(case: Case, given_vars: Mapping[str, str], redactor: Redactor, folder: Path) -> None:
    """The first one stays. That is the worker's, if the case ran, as only it knows its fixtures' tokens."""
    if (path := folder / "outline.json").exists():
        return
    plan, spec, scope, outliner = case.plan.spec, case.spec, Scope(case.names(given_vars)), _Outliner(case)
    phases = {"how": spec.how, "prepare": [*plan.prepare, *spec.prepare], "setup": case.setup}
    outline: dict[str, Any] = {phase: outliner.nodes(steps, scope, in_words) for phase, steps in phases.items()}
    outline["checks"] = [outliner.nodes(claim.expect, scope, check_in_words) for claim in spec.oracle]
    write_whole(path, to_json(redactor.data(outline)) + b"\n")


class _Outliner:
    def __init__(self, case: Case) -> None:
        self._flows = case.plan.flows
        self._claims = {claim.name: index for index, claim in enumerate(case.spec.oracle)}
        self._count = itertools.count()

    def nodes(self, steps: Any, scope: Scope, worded: Callable[[Any, Scope], str], depth: int = 0) -> list[Any]:
        return [self._node(raw, scope, worded, depth) for raw in as_list(steps)]

    def _node(self, raw: Any, scope: Scope, worded: Callable[[Any, Scope], str], depth: int) -> dict[str, Any]:
        if not (isinstance(raw, Map) and (kind := kind_of_step(raw))):
            return {"words": worded(raw, scope), "todo": True}
        node: dict[str, Any] = {
            "words": worded(raw, scope),
            "line": raw.key_at[kind.verb].line,
            "if": condition_of(raw),
        }
        node["note"] = raw.get("note")
        for name in referred_to([raw], "claim"):
            node["claim"] = self._claims.get(name)
        inner = [step for key in kind.keys_of_steps if key != "else" for step in as_list(raw.get(key))]
        for name in self._flows.keys() & referred_to([raw], "flow"):
            flow, given = self._flows[name], raw.get("with")
            defaults = {key: it for key, it in defaults_in(flow.params).items() if key not in (given or ())}
            inner, scope = flow.steps, Scope(scope.shared, _known(defaults, scope) | _known(given, scope))
        if (not depth or next(self._count) < _INNER_STEPS) and inner and depth < _DEEPEST:
            node["steps"] = self.nodes(inner, scope, worded, depth + 1)
        if "else" in kind.keys_of_steps and "else" in raw and depth < _DEEPEST:
            branch = self.nodes(raw["else"], scope, worded, depth + 1)
            node.setdefault("steps", []).append({"words": OTHERWISE, "line": raw.key_at["else"].line, "steps": branch})
        return {key: value for key, value in node.items() if value is not None}


def _known(params: Any, scope: Scope) -> dict[str, Any]:
    known = {}
    for name, value in params.items() if isinstance(params, dict) else ():
        with suppress(Failure, Blocked):
            known[name] = scope.expand(value)
    return known
