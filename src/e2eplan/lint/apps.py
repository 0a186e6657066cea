"""Checks a plan's apps, and that each step means one that can take it."""

from collections.abc import Iterator, Mapping
from typing import Any

from e2eplan.apps.core.registry import check_app, kind_of
from e2eplan.apps.core.spec import NEEDS, AppSpec, InCase, NamedApp
from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import Map, Position, Template, shown_path
from e2eplan.base.spec import check
from e2eplan.fixtures.ipc.spec import IpcSpec
from e2eplan.language.expressions import is_literal
from e2eplan.lint.fixtures import WrittenFixture
from e2eplan.lint.steps import ANY_APP, Summary
from e2eplan.plan.apps import PlannedApp, home_chain, planned_apps
from e2eplan.plan.plans import Plan
from e2eplan.steps.core.step import Step


def check_lone_app(written: Any, at: Position) -> Iterator[Problem]:
    yield from check_app(written, at)
    for key in written.keys() & InCase.keys() if isinstance(written, Map) else ():
        yield Problem(written.key_at[key], "misplaced", f"`{key}` is for one of a plan's `apps`")


class AppChecker:
    def __init__(self, plan: Plan, replacement: str | None) -> None:
        self._raw = plan.raw
        self._known = plan.project.config.apps
        self._apps = planned_apps(plan, replacement)
        self.names = [app.name for app in self._apps if app.name]

    def _keys(self, app: PlannedApp) -> Any:
        return self._known.get(app.written) if is_literal(app.written) else app.written

    @property
    def written(self) -> list[Any]:
        return [part for app in self._apps for part in (self._keys(app), app.additions)]

    def problems(self) -> Iterator[Problem]:
        raw = self._raw
        if "app" in raw and "apps" in raw:
            yield Problem(raw.key_at["apps"], "invalid", "a plan has `app` or `apps`, not both")
        if raw.get("app") is not None and not isinstance(raw["app"], str):
            yield from check_lone_app(raw["app"], raw.value_at["app"])
        for app in self._apps:
            if is_literal(app.written) and app.written not in self._known:
                owner = app.additions or raw
                at = raw["apps"].value_at[app.name] if app.name and not app.additions else owner.value_at["app"]
                yield Problem(at, "unknown-app", unknown("app", app.written, self._known))
            if app.name:
                yield from self._one_of_several(app.name, raw["apps"])

    def _one_of_several(self, name: str, apps: Map) -> Iterator[Problem]:
        entry = apps[name]
        if (twin := next(other for other in apps if other.lower() == name.lower())) != name:
            yield Problem(apps.key_at[name], "repeated-id", f"`{name}` and `{twin}` would share a folder")
        if isinstance(entry, str):
            return
        named = isinstance(entry, Map) and "app" in entry
        yield from check(NamedApp, entry, apps.value_at[name])[1] if named else check_app(entry, apps.value_at[name])
        for key in entry.keys() & InCase.keys() if isinstance(entry, Map) else ():
            at, chain = entry.value_at[key], home_chain(apps, name)
            if isinstance(entry[key], Template):
                yield Problem(at, "invalid", "this is read before a run, so it cannot be an expression")
            elif key == "home" and isinstance(entry[key], str) and entry[key] not in apps:
                yield Problem(at, "unknown-app", unknown("app", entry[key], self.names))
            elif key == "home" and name in chain[1:]:
                yield Problem(at, "invalid", f"none of these has a home of its own: {' → '.join(chain)}")

    def in_prepare(self, steps: Summary) -> Iterator[Problem]:
        for kind, raw in steps.steps.values():
            moves_app = kind.refers_to in ("what starts", "what stops") and raw[kind.verb] in (None, *self.names)
            if kind.needs or moves_app:
                message = f"`{kind.verb}` needs the app, which is not up in `prepare`"
                yield Problem(raw.key_at[kind.verb], "misplaced", message)

    def in_case(self, whole: Summary, fixtures: Mapping[str, WrittenFixture], stopped: set[Any]) -> Iterator[Problem]:
        """`stopped` has what the `stop` steps of its session name so far, and gains this case's."""
        for name, at in whole.apps:
            if name not in self.names:
                yield Problem(at, "unknown-app", self._unknown("app", name, self.names))
        yield from filter(None, map(self._untapped, fixtures.values()))
        startable = [name for name, fixture in fixtures.items() if not fixture.kind or fixture.kind.is_startable]
        for name in (name for name in startable if name in self.names):
            message = f"an app is named `{name}` too, so `stop` could mean either"
            yield Problem(fixtures[name].at, "repeated-id", message)
        for raw, verb in (*whole.referring_to("what starts"), *whole.referring_to("what stops")):
            if raw[verb] is None and not self._apps:
                yield Problem(raw.key_at[verb], "unknown-app", f"the plan has no app, so `{verb}` must name a fixture")
            elif is_literal(name := raw[verb]) and name not in (known := [*self.names, *startable]):
                other = f"`{name}` is not a `process` fixture, so it cannot be stopped and started"
                message = other if name in fixtures else self._unknown("app or process fixture", name, known)
                yield Problem(raw.value_at[verb], "unknown-app", message)
        stopped.update(raw[verb] if is_literal(raw[verb]) else None for raw, verb in whole.referring_to("what stops"))
        unfit = (self._unfit(kind, raw, name, stopped) for (_, name), (kind, raw) in whole.needing.items())
        problems = list(filter(None, unfit))
        yield from problems if self.names else problems[:1]  # one mistake, one message

    def _untapped(self, fixture: WrittenFixture) -> Problem | None:
        if fixture.kind is not IpcSpec or fixture.body is None:
            return None
        name = fixture.body.get("app")
        if is_literal(name) and name not in self.names:
            return Problem(fixture.body.value_at["app"], "unknown-app", self._unknown("app", name, self.names))
        kind = next((kind_of(self._keys(app)) for app in self._apps if name and app.name == name), None)
        if kind and not kind.is_electron:
            return Problem(fixture.body.value_at["app"], "unknown-app", "an `ipc` fixture needs an Electron app")
        return None

    def _unknown(self, what: str, name: str, known: list[str]) -> str:
        lone = "; a plan with `app` has just one, which needs no name" if self._apps and not self.names else ""
        return unknown(what, name, known) + lone

    def _meant(self, name: str | None, stopped: set[Any]) -> Iterator[PlannedApp]:
        """Each app that a step may turn out to mean."""
        for app in self._apps:
            if name in (None, ANY_APP, app.name) or name not in self.names:
                yield app
                if name is None and app.starts and not stopped & {None, app.name}:
                    return

    def _takes(self, app: PlannedApp, step: type[Step], raw: Map) -> bool:
        kind: type[AppSpec] | None = kind_of(self._keys(app))  # an app that is computed may be of any kind
        return kind is None or (step.needs_as_written(raw) in kind.takes and not (app.name and step.verb in kind.lacks))

    def _unfit(self, step: type[Step], raw: Map, name: str | None, stopped: set[Any]) -> Problem | None:
        meant = list(self._meant(name, stopped))
        if "if" in raw:
            return None
        if taking := [self._keys(app) for app in meant if self._takes(app, step, raw)]:
            if step.needs_key and all(kind_of(keys) and keys.get(step.needs_key[0]) is None for keys in taking):
                return Problem(raw.key_at[step.verb], "missing-key", step.needs_key[1])
            return None
        need = step.needs_as_written(raw)
        what = f"`{step.verb}`" + " with a target" * (need != step.needs)
        message = f"{what} needs {NEEDS[str(need)]} under `app`"
        if raw.at.source is not self._raw.at.source:
            message += f" in {shown_path(self._raw.at.source.path)}, which runs this step too"
        if self.names and (kind := kind_of(self._keys(meant[0]))):
            others = [f"`app: {app.name}`" for app in self._apps if self._takes(app, step, raw)]
            message = f"`{meant[0].name}` is of the kind `{kind.kind}`, which does not take {what}"
            message += f"; did you mean {' or '.join(others)}?" if others else ""
        return Problem(raw.key_at[step.verb], "unknown-app", message)
