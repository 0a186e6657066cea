"""A plan file, loaded: its cases with every matrix spelled out."""

import itertools
import math
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Blocked, Failure, PlanError, Problem, UsageError
from e2eplan.base.memory import uncollected
from e2eplan.base.source import Map, Position, SourceFile, as_text, plain_data, unquoted
from e2eplan.base.spec import as_list, check, items_with_positions
from e2eplan.base.yaml_file import load_yaml, read_source
from e2eplan.language.expressions import Scope
from e2eplan.language.secrets import Secrets
from e2eplan.plan.models import ANY_CASE, CaseSpec, Claim, Config, Flow, PlanSpec, Server, State
from e2eplan.plan.project import Project, load_installed_plugins
from e2eplan.steps.core.step import kind_of_step
from e2eplan.system.binaries import ARCH

STATIC_NAMES = ("vars", "secrets", "platform", "arch", "plan_dir", "project_dir", "now")


@dataclass(eq=False)
class Case:
    plan: "Plan"
    spec: CaseSpec
    raw: Map
    id: str
    matrix: dict[str, Any]
    makes: str | None = None  # the state, if this is no case of the plan but stands for the making of one

    @property
    def key(self) -> str:
        return f"{self.plan.segment}/{self.id}"

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys([*self.plan.spec.tags, *self.spec.tags]))

    @cached_property
    def state(self) -> str | None:
        """The state that it starts from. Raises Failure for an expression that lint would report."""
        owner, spec = (self.raw, self.spec) if "from" in self.raw else (self.plan.raw, self.plan.spec)
        return spec.from_ and as_text(Scope(dict(self.matrix)).expand(owner["from"]))

    @property
    def setup(self) -> list[Any]:
        """The plan's, and then its own."""
        return [] if self.makes else [*self.plan.spec.setup, *self.spec.setup]

    @property
    def is_todo(self) -> bool:
        return has_sentences(self.raw)

    @property
    def is_unwritten(self) -> bool:
        """It has sentences, and no claim that could be judged."""
        return self.is_todo and not any(claim.expect and not claim.manual for claim in self.spec.oracle)

    @property
    def requirements(self) -> list[str]:
        return self._spelled_out(self.spec.requirements)

    def requirements_of(self, claim: Claim) -> list[str]:
        return self._spelled_out(claim.requirements)

    @property
    def all_requirements(self) -> list[str]:
        of_claims = [name for claim in self.spec.oracle for name in claim.requirements]
        return self._spelled_out([*self.spec.requirements, *of_claims])

    def _spelled_out(self, written: list[str]) -> list[str]:
        return list(dict.fromkeys(name for one in written for name in self.plan.project.requirements.expand(one)))

    def names(self, overrides: Mapping[str, str], **more: Any) -> dict[str, Any]:
        """The names known before anything starts. Without a sandbox in `more`, vars that need one are left out."""
        plan = self.plan
        names = {"vars": {}, "secrets": plan.secrets, "platform": sys.platform, "arch": ARCH, "now": time.time}
        names |= {"plan_dir": str(plan.path.parent), "project_dir": str(plan.project.root), **more, **self.matrix}
        given = {name: plain_data(unquoted(text)) for name, text in overrides.items()}
        values: dict[str, Any] = dict(given)
        scope = Scope(names | {"vars": values})
        for name, raw in plan.written_vars.items():
            with suppress(*(() if more else (Failure, Blocked))):
                values[name] = given[name] if name in given else plain_data(scope.expand(raw))
        return scope.shared


def has_sentences(raw_case: Map) -> bool:
    return any(sentences_under(raw_case, "how")) or any(isinstance(it, str) for it in as_list(raw_case.get("oracle")))


def sentences_under(owner: Map, key: str) -> Iterator[tuple[str, Position]]:
    """Those among its steps, and among the steps inside those."""
    for raw, at in items_with_positions(owner, key):
        if isinstance(raw, str):
            yield raw, at
        elif isinstance(raw, Map) and "do" in raw and (kind := kind_of_step(raw)):
            yield from (found for inner in kind.keys_of_steps for found in sentences_under(raw, inner))


@dataclass(eq=False)
class Plan:
    """`problems` holds what loading found. If there are any, `cases` is empty and `spec` must not be used."""

    project: Project
    path: Path
    raw: Map
    spec: PlanSpec = field(default_factory=lambda: PlanSpec.model_construct(cases=[]))
    problems: list[Problem] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)

    @property
    def segment(self) -> str:
        written = self.raw.get("segment")
        return str(written) if isinstance(written, str) and written.strip() else self.path.stem

    @property
    def shared(self) -> bool:
        return self.raw.get("session") == "shared"

    @property
    def strict(self) -> bool:
        return self.spec.strict if self.spec.has("strict") else self.project.config.strict

    @property
    def network_closed_at(self) -> Position | None:
        """Where `network: closed` is written, if it holds for this plan."""
        spec = self.spec if self.spec.has("network") else self.project.config
        return spec.at("network") if spec.network == "closed" else None

    @property
    def servers(self) -> dict[str, Server]:
        return self.project.config.servers | self.spec.servers

    @property
    def ignored_hosts(self) -> list[str]:
        return [*self.project.config.ignore_hosts, *self.spec.ignore_hosts]

    @cached_property
    def prepares(self) -> bool:
        """Whether anything is put into the sandbox before an app starts."""
        return bool(self.spec.prepare or self.spec.from_) or any(case.prepare or case.from_ for case in self.spec.cases)

    def cases_at(self, at: Position) -> list[Case]:
        """The cases that a place concerns: those written there, or else all of them."""
        if at.source.path == self.path:
            starts = [*self.raw.key_at.values(), *(case.at for case in raw_cases(self.raw))]
            start = max((one for one in starts if one[1:3] <= at[1:3]), key=lambda one: one[1:3], default=None)
            if own := [case for case in self.cases if case.raw.at == start]:
                return own
        return self.cases

    @cached_property
    def flows(self) -> dict[str, Flow]:
        return self.project.config.flows | self.spec.flows

    @cached_property
    def targets(self) -> dict[str, Any]:
        """The named ones, as they are written."""
        written = (owner.get("targets") for owner in (self.project.raw, self.raw) if owner)
        return {name: raw for part in written if isinstance(part, dict) for name, raw in part.items()}

    @cached_property
    def states(self) -> dict[str, State]:
        return self.project.config.states | self.spec.states

    @property
    def written_vars(self) -> dict[str, Any]:
        parts = (self.project.config.vars, self.spec.vars)
        return {name: raw for part in parts if part for name, raw in part.raw.items()}

    @property
    def secrets(self) -> Secrets:
        names = (*self.project.config.secrets, *self.spec.secrets)
        return Secrets({name: os.environ[name] for name in names if os.environ.get(name)})


def load_plan(project: Project, path: Path, source: SourceFile | None = None) -> Plan:
    """Never raises for a bad file: see `Plan.problems`. The steps are checked by lint, not here."""
    load_installed_plugins()
    problems: list[Problem] = []
    try:
        source = source or read_source(path)
        raw = load_yaml(source, problems)
    except PlanError as error:
        return Plan(project, path, Map(Position(SourceFile(path))), problems=list(error.problems))
    if not isinstance(raw, Map):
        problems.append(Problem(Position(source), "invalid", "a plan is a mapping with `cases`"))
        return Plan(project, path, Map(Position(source)), problems=problems)
    for case in raw_cases(raw):
        _lower_labels(case, problems)
    spec, invalid = check(PlanSpec, raw, raw.at)
    plan = Plan(project, path, raw, problems=problems + invalid)
    if not plan.problems:
        plan.spec = _inheriting(spec, project.config)
        try:
            cases = (case for pair in zip(spec.cases, raw["cases"], strict=True) for case in _spell_out(plan, *pair))
            allowed = list(itertools.islice(cases, limits.PLAN_CASES))
            if extra := next(cases, None):
                raise PlanError(Problem(extra.raw.at, "limit", f"the plan has more than {limits.PLAN_CASES:,} cases"))
            plan.cases = allowed
        except PlanError as error:
            plan.problems += error.problems
    return plan


def _inheriting(spec: PlanSpec, config: Config) -> PlanSpec:
    """With the time limits, the steps and the allowed errors of `e2e.yaml`."""
    whole = {
        "within": spec.within or config.within,
        "timeout": spec.timeout or config.timeout,
        "prepare": [*config.prepare, *spec.prepare],
        "setup": [*config.setup, *spec.setup],
        "teardown": [*spec.teardown, *config.teardown],
        "allow_errors": [*config.allow_errors, *spec.allow_errors],
    }
    return spec.model_copy(update=whole)


def load_plans(project: Project, paths: Sequence[Path] = ()) -> list[Plan]:
    if not (found := project.plan_paths(paths)):
        where = ", ".join(map(str, paths or [project.root / name for name in project.config.plans]))
        raise UsageError(f"there are no plans in {where}; name a plan's file, or start with `e2e init`")
    with uncollected():
        return [load_plan(project, path) for path in found]


def raw_cases(raw: Map) -> list[Map]:
    cases = raw.get("cases")
    return [case for case in cases if isinstance(case, Map)] if isinstance(cases, list) else []


def _lower_labels(case: Map, problems: list[Problem]) -> None:
    for key in [key for key in case if key.lower() in ANY_CASE and key != key.lower()]:
        value = case.pop(key)
        if key.lower() in case:
            problems.append(Problem(case.key_at[key], "repeated-key", f"`{key.lower()}` is repeated"))
        else:
            case.put(key.lower(), value, case.key_at[key], case.value_at[key])


def _spell_out(plan: Plan, spec: CaseSpec, raw: Map) -> Iterator[Case]:
    if not spec.matrix:
        yield Case(plan, spec, raw, spec.id, {})
        return
    at = raw.key_at["matrix"]
    if math.prod(map(len, spec.matrix.values())) > limits.MATRIX_CASES:
        raise PlanError(Problem(at, "limit", f"the matrix makes more than {limits.MATRIX_CASES:,} cases"))
    for choice in itertools.product(*(enumerate(values) for values in spec.matrix.values())):
        labels = ",".join(f"{key}={_label(*chosen)}" for key, chosen in zip(spec.matrix, choice, strict=True))
        if len(spec.id) + len(labels) > limits.ID_CHARACTERS:
            message = f"this makes an id of more than {limits.ID_CHARACTERS:,} characters; use mappings with a `name`"
            raise PlanError(Problem(at, "limit", message))
        values = {key: value for key, (_, value) in zip(spec.matrix, choice, strict=True)}
        yield Case(plan, spec, raw, f"{spec.id}[{labels}]", values)


def _label(index: int, value: Any) -> str:
    if isinstance(value, dict) and "name" in value:
        return as_text(value["name"])
    return str(index) if isinstance(value, dict | list) else as_text(value)
