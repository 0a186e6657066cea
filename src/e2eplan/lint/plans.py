"""Checks a plan as a whole: that what its cases name exists, in the order in which they run."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from e2eplan.apps.spec import KINDS, AppSpec
from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import check
from e2eplan.lint.fixtures import WrittenFixture, check_fixtures, misspelt_tools
from e2eplan.lint.picks import unknown_fields
from e2eplan.lint.steps import StepChecker, Summary, Use, is_literal, items_with_positions, uses_in, uses_of_bare
from e2eplan.plan.plans import STATIC_NAMES, Plan, has_sentences, raw_cases
from e2eplan.plan.walk import values_under
from e2eplan.steps.base import Yields, as_list

SESSION_NAMES = (*STATIC_NAMES, "home", "user_data", "workspace", "temp", "fixtures")
_APP_NEEDED = {"window": "an Electron or web app", "stdio": "a stdio app", "app": "an app"}


def mapping(owner: Any, key: str) -> dict[str, Any]:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, dict) else {}


class PlanChecker:
    """Reads the plan as written, so that one invalid key does not hide the mistakes elsewhere."""

    def __init__(self, plan: Plan, given_vars: Collection[str] = (), app_name: str | None = None) -> None:
        self.plan = plan
        self.raw = plan.raw
        self.problems: list[Problem] = []
        config = plan.project.raw
        self.steps = StepChecker(mapping(config, "flows") | mapping(self.raw, "flows"), self.problems)
        self.members = {
            "vars": [*mapping(config, "vars"), *mapping(self.raw, "vars"), *given_vars],
            "secrets": [*plan.project.config.secrets, *map(str, as_list(self.raw.get("secrets")))],
        }
        self.own_fixtures = check_fixtures(self.raw, self.problems)
        self.fixtures = check_fixtures(config, self.problems) | self.own_fixtures
        self.every_fixture = list(self.fixtures.values())
        self.app = self._app(app_name)
        self.released: set[str] = set()
        self.held: dict[tuple[str, Position], None] = {}

    def _report(self, at: Position, rule: str, message: str) -> None:
        self.problems.append(Problem(at, rule, message))

    def _app(self, name: str | None) -> Any:
        apps = self.plan.project.config.apps
        written = name if name and "app" in self.raw else self.raw.get("app")
        if is_literal(written):
            if written not in apps:
                self._report(self.raw.value_at["app"], "unknown-app", unknown("app", written, apps))
            return apps.get(written, written)
        if "app" in self.raw and not isinstance(written, str):
            self.problems += check(AppSpec, written, self.raw.value_at["app"])[1]
        return written

    def check(self) -> list[Problem]:
        for name in mapping(self.raw, "flows"):
            self.steps.flow(name)
        before = Summary(uses_in([self.raw.get(key) for key in ("vars", "env", "timeout")], self.problems))
        before.add(self._without_app(self.steps.under(self.raw, "prepare")))
        after = Summary(uses_in(self.app, self.problems))
        after.add(self.steps.under(self.raw, "setup"))
        teardown = self.steps.under(self.raw, "teardown")
        earlier = Summary()
        for case in raw_cases(self.raw):
            whole = Summary(saves=set(earlier.saves), opaque=earlier.opaque)
            whole.add(before)
            whole.add(Summary(uses_in([case.get("env"), case.get("timeout")], self.problems)))
            whole.add(self._without_app(self.steps.under(case, "prepare")))
            whole.add(after)
            self._case(case, whole, teardown)
            earlier = whole if self.plan.shared else earlier
        self._repeated_ids()
        self.problems += misspelt_tools(self.every_fixture)
        for gate, at in self.held:
            if gate and gate not in self.released and "" not in self.released:
                self._report(at, "unreleased-gate", f"no step releases the gate `{gate}`")
        return self.problems

    def _without_app(self, prepare: Summary) -> Summary:
        for kind, raw in prepare.steps.values():
            if kind.needs:
                self._report(
                    raw.key_at[kind.verb], "misplaced", f"`{kind.verb}` needs the app, which is not up in `prepare`"
                )
        return prepare

    def _case(self, case: Map, whole: Summary, teardown: Summary) -> None:
        own = check_fixtures(case, self.problems)
        self.every_fixture += own.values()
        if self.plan.shared:
            self._in_shared_session(case, own)
        fixtures = self.fixtures | own
        self._claims(case, whole)
        whole.add(teardown, self._saved_anywhere if self.plan.shared else set())
        static = {*STATIC_NAMES, *mapping(case, "matrix")}
        for key in ("skip", "manual", "known"):
            if key in case and case[key] is None:
                self._report(case.key_at[key], "no-reason", f"`{key}` needs a reason")
            if "if" in (reason := mapping(case, key)) and isinstance(reason, Map):
                self._names(uses_of_bare(reason["if"], reason.value_at["if"], self.problems), static, set(), {})
        known = static | set(SESSION_NAMES)
        self._names(whole.uses, known, whole.saves, fixtures)
        started = [*self.own_fixtures.values(), *own.values()]
        for fixture in started if not whole.opaque else ():
            saved = self._saved_anywhere if self.plan.shared else whole.saves
            self._names(
                fixture.uses, {*known, *saved, *(fixture.kind.late_names if fixture.kind else ())}, set(), fixtures
            )
        self._views(whole, fixtures)
        self._gates(
            whole, started, [*self.fixtures.values(), *(self.every_fixture if self.plan.shared else own.values())]
        )
        self._app_needs(whole)

    @cached_property
    def _saved_anywhere(self) -> set[str]:
        return {str(name) for _, name in values_under([self.raw, self.steps.flows], "save")}

    def _claims(self, case: Map, whole: Summary) -> None:
        claims = [claim for claim in as_list(case.get("oracle")) if isinstance(claim, Map)]
        names: dict[str, Summary] = {}
        at_the_end: dict[int, Summary] = {}
        for owner in (case, *claims):
            for written, at in items_with_positions(
                owner.get("requirements"), owner.value_at.get("requirements", owner.at)
            ):
                self.problems += self.plan.project.requirements.check(written, at) if isinstance(written, str) else []
        for claim in claims:
            summary = self.steps.probes_under(claim, "expect", allowed=Yields)
            at_the_end[id(summary)] = summary
            unfinished = "expect" not in claim and (has_sentences(case) or "manual" in case)
            if not (
                summary.asserts
                or unfinished
                or "manual" in claim
                or claim.keys() - _CLAIM_KEYS
                or _has_idle_probe(summary)
            ):
                where = claim.key_at.get("expect") or next(iter(claim.key_at.values()), claim.at)
                self._report(
                    where, "asserts-nothing", "this claim asserts nothing; `expect` needs a probe with a matcher"
                )
            if is_literal(name := claim.get("name")):
                if name in names:
                    self._report(claim.value_at["name"], "repeated-id", f"two claims are named `{name}`")
                names[str(name)] = summary
        for raw, at in items_with_positions(case.get("how"), case.value_at.get("how", case.at)):
            single = Map(case.at)
            single.put("how", [raw], at, at)
            step = self.steps.under(single, "how", sentences=True)
            verified = [names[verify["verify"]] for verify in step.with_verb("verify") if _names_one(verify, names)]
            for summary in verified:
                whole.saves |= summary.saves if "verify" not in raw else set()
            whole.add(step)
            for summary in verified:
                whole.add(at_the_end.pop(id(summary), Summary()))
        for summary in at_the_end.values():
            whole.add(summary)
        known = mapping(case, "known")
        for user, key in [*((verify, "verify") for verify in whole.with_verb("verify")), (known, "claim")]:
            if isinstance(user, Map) and is_literal(name := user.get(key)) and name not in names:
                self._report(user.value_at[key], "unknown-claim", unknown("claim", name, names))

    def _in_shared_session(self, case: Map, own: dict[str, WrittenFixture]) -> None:
        for key in ("env", "prepare"):
            if key in case:
                self._report(case.key_at[key], "misplaced", f"in a shared session, `{key}` belongs to the plan")
        for name, fixture in own.items():
            kind = self.fixtures[name].kind if name in self.fixtures else None
            if fixture.kind and (
                kind is not fixture.kind or (fixture.body or {}).keys() - set(fixture.kind.extendable)
            ):
                self._report(
                    fixture.at,
                    "misplaced",
                    "in a shared session, a case may only add `turns` or `routes` to the plan's fixtures",
                )

    def _names(
        self, uses: dict[Use, None], known: set[str], later: set[str], fixtures: dict[str, WrittenFixture]
    ) -> None:
        for (name, *fields), at in uses:
            if name not in known:
                message = (
                    f"`{name}` is used before it is saved"
                    if name in later
                    else unknown("name", name, sorted(known | later))
                )
                self._report(at, "unknown-name", message)
            elif name in self.members and fields and fields[0] not in self.members[name]:
                self._report(at, "unknown-name", unknown(name[:-1], fields[0], self.members[name]))
            elif name == "fixtures" and fields and fields[0] not in fixtures:
                self._report(at, "unknown-fixture", unknown("fixture", fields[0], fixtures))
            elif name == "fixtures" and fields[1:] and (kind := fixtures[fields[0]].kind) and kind.gives:
                for lacking in set(fields[1:2]) - set(kind.gives):
                    self._report(at, "unknown-fixture", unknown(f"value of `{fields[0]}`:", lacking, kind.gives))

    def _views(self, whole: Summary, fixtures: dict[str, WrittenFixture]) -> None:
        for raw in whole.with_verb("fixture"):
            if not is_literal(name := raw["fixture"]):
                continue
            if name not in fixtures:
                self._report(raw.value_at["fixture"], "unknown-fixture", unknown("fixture", name, fixtures))
            elif (kind := fixtures[name].kind) and is_literal(raw.get("pick")):
                for message in unknown_fields(raw["pick"], kind.view):
                    self._report(raw.value_at["pick"], "unknown-field", message)

    def _gates(self, whole: Summary, started: list[WrittenFixture], reachable: list[WrittenFixture]) -> None:
        self.held |= {pair: None for fixture in started for pair in fixture.gates.items()}
        self.released |= {""} if whole.opaque else set()
        for raw in whole.with_verb("release"):
            gate = str(raw["release"]) if is_literal(raw["release"]) else ""
            self.released.add(gate)
            gates = {name for fixture in reachable for name in fixture.gates}
            if gate and gate not in gates and "" not in gates and not any(map(_may_hold_unseen, reachable)):
                self._report(raw.value_at["release"], "unknown-gate", unknown("gate", gate, sorted(gates)))

    def _app_needs(self, whole: Summary) -> None:
        kind = next((key for key in KINDS if key in self.app), "?") if isinstance(self.app, dict) else self.app and "?"
        offers = {None: (), "?": tuple(_APP_NEEDED), "stdio": ("stdio", "app")}.get(kind, ("window", "app"))
        for step, raw in whole.steps.values():
            if step.needs and step.needs not in offers and "if" not in raw:
                self._report(
                    raw.key_at[step.verb], "unknown-app", f"`{step.verb}` needs {_APP_NEEDED[step.needs]} under `app`"
                )
                return

    def _repeated_ids(self) -> None:
        seen: dict[str, Position] = {}
        for name, at in self._ids():
            if name in seen:
                self._report(at, "repeated-id", f"the case `{name}` is already on line {seen[name].line}")
            seen.setdefault(name, at)

    def _ids(self) -> Iterator[tuple[str, Position]]:
        yield from ((str(case["id"]), case.value_at["id"]) for case in raw_cases(self.raw) if case.get("id"))
        yield from ((case.id, case.raw.key_at["matrix"]) for case in self.plan.cases if case.matrix)


_CLAIM_KEYS = {"that", "expect", "name", "requirements", "hint", "within"}


def _has_idle_probe(summary: Summary) -> bool:
    """Such a probe is reported by itself."""
    return any(issubclass(kind, Yields) and "save" not in raw for kind, raw in summary.steps.values())


def _names_one(verify: Map, claims: dict[str, Summary]) -> bool:
    return is_literal(verify["verify"]) and verify["verify"] in claims


def _may_hold_unseen(fixture: WrittenFixture) -> bool:
    return fixture.kind is None or not fixture.kind.__module__.startswith("e2eplan.") or any(fixture.named("python"))
