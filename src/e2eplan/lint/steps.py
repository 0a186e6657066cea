"""Checks each written step by itself, and sums up what a list of steps needs and does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from e2eplan.base import limits
from e2eplan.base.errors import Failure, Problem, nearest, unknown
from e2eplan.base.source import Map, Position, Template
from e2eplan.base.spec import check, items_with_positions
from e2eplan.language.expressions import bare, is_literal, split, templates_in
from e2eplan.lint.habits import answer_to, answered
from e2eplan.lint.matchers import idle_matchers, misfits, written_matchers
from e2eplan.lint.slips import slips_in
from e2eplan.lint.targets import misread_test_ids, targets_in
from e2eplan.steps.core.params import names_in, param_misfits
from e2eplan.steps.core.saving import names_saved_by
from e2eplan.steps.core.step import STEPS, Action, Grouping, Probe, Referent, Step, Yields, verbs_in
from e2eplan.steps.targets.named import parts_of
from e2eplan.steps.targets.target import Target

_DECLARED = ("vars", "secrets", "fixtures")
_MISTYPED_STEP = re.compile(r"(\w+)(?::(?! )|：)")
_MAX_FLOW_DEPTH = 50
ANY_APP = "?"  # stands for a name that only a run knows


class NameUse(NamedTuple):
    """A name that an expression reads, with the fields after it."""

    path: tuple[str, ...]
    at: Position


@dataclass
class Summary:
    """Dicts stand in for ordered sets, so that flows that call flows cannot make it grow."""

    uses: dict[NameUse, None] = field(default_factory=dict)  # those that the steps do not save first
    saves: set[str] = field(default_factory=set)
    steps: dict[int, tuple[type[Step], Map]] = field(default_factory=dict)
    needing: dict[tuple[int, str | None], tuple[type[Step], Map]] = field(default_factory=dict)  # by the app they name
    apps: dict[tuple[str, Position], None] = field(default_factory=dict)  # the names under `app`
    length: int = 0  # with every flow written out
    asserts: bool = False
    opaque: bool = False  # Python, a plugin or a computed flow may save and release anything

    def add(self, later: "Summary", local: set[str] | frozenset[str] = frozenset()) -> None:
        for use in later.uses:
            name = use.path[0]
            if name in _DECLARED or not (self.opaque or name in self.saves or name in local):
                self.uses[use] = None
        self.saves |= later.saves
        self.steps |= later.steps
        self.needing |= later.needing
        self.apps |= later.apps
        self.length += later.length
        self.asserts |= later.asserts
        self.opaque |= later.opaque

    def choose_app(self, owner: Map) -> None:
        """Gives the `app` of a step or a claim to all inside that name none."""
        if (name := owner.get("app")) is not None:
            self.apps |= {(name, owner.value_at["app"]): None} if is_literal(name) else {}
            self.leave_app_to(name if is_literal(name) else ANY_APP)

    def leave_app_to(self, name: str) -> None:
        self.needing = {(key, app or name): step for (key, app), step in self.needing.items()}

    def referring_to(self, what: Referent) -> Iterator[tuple[Map, str]]:
        """Each such step, with its verb."""
        return ((raw, kind.verb) for kind, raw in self.steps.values() if kind.refers_to == what)


def uses_in(value: Any, problems: list[Problem]) -> dict[NameUse, None]:
    uses: dict[NameUse, None] = {}
    for template in templates_in(value):
        try:
            expressions = split(template)[1::2]
        except Failure as failure:
            problems.append(Problem(template.at, "bad-expression", failure.message))
            continue
        for expression in expressions:
            uses |= uses_of_bare(expression, template.at, problems)
    return uses


def uses_of_bare(expression: Any, at: Position, problems: list[Problem]) -> dict[NameUse, None]:
    from e2eplan.language.jinja import names_used

    try:
        return {NameUse(path, at): None for path in names_used(bare(expression))} if isinstance(expression, str) else {}
    except Failure as failure:
        problems.append(Problem(at, "bad-expression", failure.message))
        return {}


class StepChecker:
    """One for each plan, as which flows exist depends on the plan. `flows` is None where they are not known."""

    def __init__(self, flows: dict[str, Any] | None, problems: list[Problem], targets: dict[str, Any]) -> None:
        self.flows = flows
        self.targets = targets
        self.problems = problems
        self._summaries: dict[str, Summary] = {}
        self._open: list[str] = []
        self._of_targets: dict[str, Summary | None] = {}  # None while it is being checked
        self._only_names = {name for name, raw in targets.items() if not _has_test_id(parts_of(raw)[1], name)}

    def report(self, at: Position, rule: str, message: str) -> None:
        self.problems.append(Problem(at, rule, message))

    def under(self, owner: Map, key: str, *, sentences: bool = False) -> Summary:
        """The steps under one key."""
        summary = Summary()
        for raw, at in items_with_positions(owner, key):
            summary.add(self.one(raw, at, sentences=sentences))
        return summary

    def one(self, raw: Any, at: Position, *, sentences: bool = False) -> Summary:
        if isinstance(raw, Map):
            return self._step(raw, sentences)
        if isinstance(raw, str) and raw.strip() in STEPS:
            self.report(at, "invalid", f"a step without an argument still has its colon: `- {raw}:`")
        elif isinstance(raw, str) and (typed := _MISTYPED_STEP.match(raw)) and typed[1] in STEPS:
            self.report(at, "invalid", f"this would be a sentence; a step has `: ` after its verb: `{typed[1]}: …`")
        elif not (sentences and isinstance(raw, str)):
            self.report(at, "invalid", "a step is a mapping with one verb, such as `- click: save`")
        return Summary()

    def probes_under(self, owner: Map, key: str, *, allowed: type[Step] = Probe) -> Summary:
        summary = self.under(owner, key)
        for kind, raw in summary.steps.values():
            if not issubclass(kind, allowed | Grouping):
                self.report(raw.key_at[kind.verb], "misplaced", f"`{kind.verb}` is an action; `{key}` takes probes")
        return summary

    def flow(self, name: str) -> Summary:
        assert self.flows is not None
        if name not in self._summaries:
            self._open.append(name)
            summary, raw = Summary(), self.flows[name]
            if isinstance(raw, Map):
                summary.add(Summary(uses_in(params := raw.get("params"), self.problems)), set(names_in(params)))
                summary.add(self.under(raw, "steps"), set(names_in(params)))
                if summary.length > limits.FLOW_STEPS:
                    message = f"with the flows that it uses, `{name}` has more than {limits.FLOW_STEPS:,} steps"
                    self.report(raw.at, "limit", message)
                    summary.length = 0  # one mistake, one message
            self._summaries[self._open.pop()] = summary
        return self._summaries[name]

    def named_target(self, name: str, at: Position) -> Summary:
        if name not in self._of_targets:
            self._of_targets[name], summary = None, Summary()
            params, raw = parts_of(self.targets[name])
            whole = Summary(uses_in([params, raw], self.problems))
            for param in set(names_in(params)) - {use.path[0] for use in whole.uses} if isinstance(raw, Map) else ():
                self.report(raw.at, "unused-param", f"the target `{name}` does not use its param `{param}`")
            whole.add(self._targets_of(check(Target, raw, at)[0], raw, at))
            summary.add(whole, set(names_in(params)))
            self._of_targets[name] = summary
        elif self._of_targets[name] is None:
            self.report(at, "recursive-flow", f"the target `{name}` names itself")
        return self._of_targets[name] or Summary()

    def _targets_of(self, written: Any, raw: Any, at: Position) -> Summary:
        summary = Summary()
        for target, where in targets_in(written, raw, at):
            self.problems += misread_test_ids(target, where, self._only_names)
            if self.flows is not None and isinstance(target, Map) and is_literal(name := target.get("target")):
                if name in self.targets:
                    self._check_with(target, "target", "target", parts_of(self.targets[name])[0])
                    summary.add(self.named_target(name, target.value_at["target"]))
                else:
                    self.report(target.value_at["target"], "unknown-target", unknown("target", name, self.targets))
        return summary

    def _check_with(self, raw: Map, key: str, noun: str, params: Any) -> None:
        if isinstance(given := raw.get("with", Map(raw.at)), Map):
            for param, message in param_misfits(f"the {noun} `{raw[key]}`", params, given):
                self.report(given.key_at[param] if param else raw.value_at[key], f"unknown-{noun}", message)

    def _kind(self, raw: Map) -> type[Step] | None:
        verbs = verbs_in(raw)
        if len(verbs) > 1:
            message = f"`{verbs[0]}` and `{verbs[1]}` are two steps; start each with its own `-`"
            self.report(raw.key_at[verbs[1]], "invalid", message)
        elif not verbs and (habit := next(filter(answer_to, raw), None)):
            self.report(raw.key_at[habit], "unknown-key", f"unknown verb `{habit}`; {answer_to(habit)}")
        elif not verbs:
            options = {key for kind in STEPS.values() for key in kind.keys()}  # noqa: SIM118
            strange = [key for key in raw if key not in options]
            if word := next((key for key in strange if nearest(key, STEPS)), strange[0] if strange else None):
                hint = "; if this is a sentence, quote it" if " " in word else ""
                self.report(raw.key_at[word], "unknown-key", unknown("verb", word, STEPS, 70) + hint)
            else:
                self.report(raw.at, "missing-key", "this step has no verb; do its options belong to the step above?")
        return STEPS[verbs[0]] if len(verbs) == 1 else None

    def _step(self, raw: Map, sentences: bool) -> Summary:
        if (kind := self._kind(raw)) is None:
            return Summary(asserts=True, opaque=True)  # one mistake, one message
        written, invalid = check(kind, raw, raw.at)
        self.problems += [*map(answered, invalid)] or [*written.lint_problems(), *slips_in(raw)]
        summary = Summary(steps={id(raw): (kind, raw)}, length=1)
        summary.add(self._targets_of(written, raw, raw.at))
        summary.needing = {(id(raw), None): (kind, raw)} if kind.needs_as_written(raw) else {}
        nesting = (*kind.keys_of_probes, *kind.keys_of_steps)
        for key, value in raw.items():
            if key in kind.keys_of_expressions:
                summary.uses |= uses_of_bare(value, raw.value_at[key], self.problems)
            elif key not in nesting:
                summary.uses |= uses_in(value, self.problems)
        for key in filter(raw.__contains__, nesting):
            has_steps = key in kind.keys_of_steps
            inner = self.under(raw, key, sentences=sentences) if has_steps else self.probes_under(raw, key)
            inner.asserts &= has_steps
            summary.add(inner, kind.names_given(raw))
        if kind.refers_to == "flow":
            summary.add(self._use(raw, kind.verb))
        if kind.chooses_app():
            if isinstance(raw.get("app", ""), str):
                summary.choose_app(raw)
            else:
                self.report(raw.value_at["app"], "invalid", "`app` is the name of one of the plan's `apps`")
        if issubclass(kind, Yields):
            self._yielding(kind, raw, summary, bool(invalid))
        summary.opaque |= kind.verb == "python" or not kind.__module__.startswith("e2eplan.")
        return summary

    def _yielding(self, kind: type[Yields], raw: Map, summary: Summary, invalid: bool) -> None:
        self_evident = issubclass(kind, Probe) and kind.self_evident and "save" not in raw
        summary.asserts = invalid or self_evident or issubclass(kind, Action) or bool(kind.matchers_in(raw))
        summary.saves.update(names_saved_by(raw))
        if isinstance(name := raw.get("save"), str):
            summary.opaque |= isinstance(name, Template)
        elif not summary.asserts:
            message = f"`{kind.verb}` asserts nothing; add a matcher such as `equals`, or `save`"
            self.report(raw.key_at[kind.verb], "asserts-nothing", message)
        if not invalid:
            self.problems += [*idle_matchers(kind, raw), *misfits(kind, raw, kind.shape_of(raw))]
        for matcher, owner in written_matchers(kind, raw):
            cure, name = matcher.if_no_file, owner[matcher.key]
            if cure is not None and is_literal(name) and not (owner.at.folder / name).exists():
                self.report(owner.value_at[matcher.key], "missing-file", f"there is no {name}{cure}")

    def _use(self, raw: Map, verb: str) -> Summary:
        name, at = raw[verb], raw.value_at[verb]
        if self.flows is None or not is_literal(name):
            return Summary(asserts=True, opaque=True)
        if name not in self.flows:
            self.report(at, "unknown-flow", unknown("flow", name, self.flows))
        elif name in self._open:
            self.report(at, "recursive-flow", f"the flow calls itself: {' → '.join([*self._open, name])}")
        elif len(self._open) >= _MAX_FLOW_DEPTH:
            self.report(at, "limit", f"flows call each other more than {_MAX_FLOW_DEPTH} deep")
        else:
            flow = self.flows[name]
            self._check_with(raw, verb, "flow", flow.get("params") if isinstance(flow, Map) else None)
            return self.flow(name)
        return Summary(asserts=True, opaque=True)


def _has_test_id(target: Any, testid: str) -> bool:
    return testid == (target.get("testid") if isinstance(target, dict) else target)
