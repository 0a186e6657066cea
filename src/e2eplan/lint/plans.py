"""Checks a plan as a whole: that what its cases name exists, in the order in which they run."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import as_list
from e2eplan.language.expressions import is_literal
from e2eplan.lint.apps import AppChecker
from e2eplan.lint.claims import follow_case, unknown_requirements
from e2eplan.lint.fixtures import WrittenFixture, check_fixtures, misspelt_tools, shared_hosts
from e2eplan.lint.names import Declared
from e2eplan.lint.slips import lost_dollars, unknown_systems
from e2eplan.lint.states import check_chains, check_starts
from e2eplan.lint.steps import NameUse, StepChecker, Summary, uses_in, uses_of_bare
from e2eplan.plan.plans import STATIC_NAMES, Plan, raw_cases
from e2eplan.plan.walk import states_before, values_under
from e2eplan.steps.core.saving import names_saved_by

SESSION_NAMES = (*STATIC_NAMES, "home", "user_data", "workspace", "temp", "fixtures")
_ANY_GATE = ""  # stands for a name that is computed


def mapping(owner: Any, key: str) -> dict[str, Any]:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, dict) else {}


class PlanChecker:
    """Reads the plan as written, so that one invalid key does not hide the mistakes elsewhere."""

    def __init__(self, plan: Plan, given_vars: Collection[str] = (), app_name: str | None = None) -> None:
        self.plan = plan
        self.raw = plan.raw
        self.problems: list[Problem] = []
        self.config = config = plan.project.raw or Map(self.raw.at)
        self.steps = StepChecker(mapping(config, "flows") | mapping(self.raw, "flows"), self.problems, plan.targets)
        self.report = self.steps.report
        self.vars = [*mapping(config, "vars"), *mapping(self.raw, "vars"), *given_vars]
        self.secrets = [*plan.project.config.secrets, *map(str, as_list(self.raw.get("secrets")))]
        self.own_fixtures = check_fixtures(self.raw, self.problems)
        self.fixtures = check_fixtures(config, self.problems) | self.own_fixtures
        self.every_fixture = list(self.fixtures.values())
        self.apps = AppChecker(plan, app_name)
        self._stopped: set[Any] = set()
        self.released: set[str] = set()
        self.held: dict[tuple[str, Position], None] = {}

    def check(self) -> list[Problem]:
        for name in mapping(self.raw, "flows"):
            self.steps.flow(name)
        for name in mapping(self.raw, "targets"):
            self.steps.named_target(name, self.raw["targets"].value_at[name])
        before_launch = self._before_launch(self.config, self.raw)
        self.problems += [*self.apps.problems(), *check_starts(self.plan), *check_chains(self.plan.states)]
        launch = Summary(uses_in(self.apps.written, self.problems))
        self._states(before_launch, launch)
        launch.add(self._steps_under("setup", self.config, self.raw))
        teardown = self._steps_under("teardown", self.raw, self.config)
        earlier = Summary()
        for case in raw_cases(self.raw):
            whole = Summary(saves=set(earlier.saves), opaque=earlier.opaque)
            for part in (before_launch, self._before_launch(case), launch, self.steps.under(case, "setup")):
                whole.add(part)
            follow_case(case, self.steps, whole)
            whole.add(teardown, self._saved_anywhere if self.plan.shared else set())
            self._check_case(case, whole)
            earlier = whole if self.plan.shared else earlier
        self._repeated_ids()
        self.problems += misspelt_tools(self.every_fixture)
        for gate, at in self.held:
            if gate != _ANY_GATE and not self.released & {gate, _ANY_GATE}:
                self.report(at, "unreleased-gate", f"no step releases the gate `{gate}`")
        return self.problems

    def _steps_under(self, key: str, *owners: Map) -> Summary:
        summary = Summary()
        for owner in owners:
            summary.add(self.steps.under(owner, key))
        return summary

    def _before_launch(self, *owners: Map) -> Summary:
        """The last of `owners` inherits from the others."""
        owner = owners[-1]
        limits = [next((it[key] for it in reversed(owners) if key in it), None) for key in ("timeout", "within")]
        summary = Summary(uses_in([owner.get("vars"), *limits], self.problems))
        summary.add(self._steps_under("prepare", *owners))
        summary.add(Summary(uses_in(owner.get("env"), self.problems)))
        self.problems += self.apps.in_prepare(summary)
        return summary

    def _states(self, *before: Summary) -> None:
        """A state's steps see only what the plan gives them, and the matrix of the cases that start from it."""
        needed = {id(state): case for case in self.plan.cases for state in states_before(case)}
        for name, state in self.plan.states.items():
            if state._source is not None and (name in self.plan.spec.states or id(state) in needed):
                whole, case = Summary(), Map(state._source.at)
                for part in (*before, steps := self.steps.under(state._source, "steps")):
                    whole.add(part)
                for raw, verb in steps.referring_to("claim"):
                    self.report(
                        raw.key_at[verb], "misplaced", "a state has no claims; write the probes among its steps"
                    )
                if id(state) in needed:
                    case.put("matrix", needed[id(state)].matrix, case.at, case.at)
                    self._check_case(case, whole, making_state=True)
                    self._stopped.clear()

    @cached_property
    def _saved_anywhere(self) -> set[str]:
        written = [self.raw, self.steps.flows]
        saving = (raw for key in ("save", "matches") for raw, _ in values_under(written, key))
        return {str(name) for raw in saving for name in names_saved_by(raw)}

    def _check_case(self, case: Map, whole: Summary, *, making_state: bool = False) -> None:
        own = check_fixtures(case, self.problems)
        self.every_fixture += own.values()
        started = [*self.own_fixtures.values(), *own.values()]
        declared = Declared(self.vars, self.secrets, self.fixtures | own, self.apps.names)
        self.problems += shared_hosts(declared.fixtures)
        self._names(case, whole, declared, [] if making_state else started)
        for probe, _ in whole.referring_to("fixture"):
            self.problems += declared.check_view(probe)
        self.problems += unknown_requirements(case, self.plan.project.requirements)
        self._gates(whole, started, self.every_fixture if self.plan.shared else list(declared.fixtures.values()))
        self.problems += self.apps.in_case(whole, declared.fixtures, self._stopped if self.plan.shared else set())
        if self.plan.shared:
            self._in_shared_session(case, own)

    def _names(self, case: Map, whole: Summary, declared: Declared, started: list[WrittenFixture]) -> None:
        static = {*STATIC_NAMES, *mapping(case, "matrix")}
        for key in ("skip", "manual", "known"):
            if key in case and case[key] is None:
                self.report(case.key_at[key], "no-reason", f"`{key}` needs a reason")
            if isinstance(reason := case.get(key), Map) and "if" in reason:
                uses = uses_of_bare(reason["if"], reason.value_at["if"], self.problems)
                self.problems += declared.check_names(uses, static)
                self._systems(case, [reason], uses)
        known = {*static, *SESSION_NAMES, *["apps"] * bool(self.apps.names)}
        self.problems += declared.check_names(whole.uses, known, whole.saves)
        self.problems += lost_dollars(whole.steps.values(), known | whole.saves)
        self._systems(case, [raw for _, raw in whole.steps.values()], whole.uses)
        # A reply is made when it is asked for, which may be after any step.
        known |= self._saved_anywhere if self.plan.shared else whole.saves
        for fixture in started:
            if fixture.kind and not whole.opaque:
                self.problems += declared.check_names(fixture.uses, {*known, *fixture.kind.late_names})

    def _systems(self, case: Map, owners: list[Map], uses: Collection[NameUse]) -> None:
        conditions = {owner.value_at["if"]: owner["if"] for owner in owners if "if" in owner}
        for (name, *_), at in uses:
            if at in conditions and name not in mapping(case, "matrix"):
                self.problems += unknown_systems(str(conditions[at]), name, at)

    def _in_shared_session(self, case: Map, own: dict[str, WrittenFixture]) -> None:
        for key in case.keys() & {"env", "prepare"}:
            self.report(case.key_at[key], "misplaced", f"in a shared session, `{key}` belongs to the plan")
        for name, fixture in own.items():
            same_kind = name in self.fixtures and self.fixtures[name].kind is fixture.kind
            if fixture.kind and not (same_kind and set(fixture.body or ()) <= set(fixture.kind.extendable)):
                message = (
                    "in a shared session, a case may only add `turns`, `routes` or `handle` to the plan's fixtures"
                )
                self.report(fixture.at, "misplaced", message)

    def _gates(self, whole: Summary, started: list[WrittenFixture], reachable: list[WrittenFixture]) -> None:
        self.held |= {pair: None for fixture in started for pair in fixture.gates.items()}
        self.released |= {_ANY_GATE} if whole.opaque else set()
        for raw, verb in whole.referring_to("gate"):
            gate = raw[verb] if is_literal(raw[verb]) else _ANY_GATE
            self.released.add(gate)
            gates = {name for fixture in reachable for name in fixture.gates}
            if gate != _ANY_GATE and not gates & {gate, _ANY_GATE} and not any(map(_may_hold_unseen, reachable)):
                self.report(raw.value_at[verb], "unknown-gate", unknown("gate", gate, sorted(gates)))

    def _repeated_ids(self) -> None:
        ids = [(str(case["id"]), case.value_at["id"]) for case in raw_cases(self.raw) if case.get("id")]
        ids += [(case.id, case.raw.key_at["matrix"]) for case in self.plan.cases if case.matrix]
        seen: dict[str, Position] = {}
        for name, at in ids:
            if name in seen:
                self.report(at, "repeated-id", f"the case `{name}` is already on line {seen[name].line}")
            seen.setdefault(name, at)


def _may_hold_unseen(fixture: WrittenFixture) -> bool:
    return fixture.kind is None or not fixture.kind.__module__.startswith("e2eplan.") or any(fixture.named("python"))
