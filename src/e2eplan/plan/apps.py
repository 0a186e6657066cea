"""The apps that a plan names, as they are written. Nothing here trusts the plan to be valid, as lint reads it too."""

from typing import Any, NamedTuple

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Map, Position, Template, plain_data
from e2eplan.base.spec import check
from e2eplan.language.expressions import Scope, is_literal
from e2eplan.plan.plans import Plan


class PlannedApp(NamedTuple):
    name: str | None  # None in a plan that has `app`, not `apps`
    written: Any  # a name from e2e.yaml, or the app itself
    at: Position
    home: str | None = None  # the app whose home it has: itself, unless it says otherwise
    starts: bool = True
    additions: Map | None = None  # what it adds to an app of e2e.yaml

    def keys_in(self, plan: Plan, scope: Scope) -> Map:
        if isinstance(self.written, Map):
            return self.written
        name, known = scope.expand(self.written), plan.project.config.apps
        if not isinstance(name, str) or name not in known:
            raise Failure(unknown("app", str(name), known), at=self.at)
        found: Map = known[name]
        return found


def planned_apps(plan: Plan, replacement: str | None = None) -> list[PlannedApp]:
    """`replacement` is what `--app` names. It takes the place of the first."""
    if isinstance(several := plan.raw.get("apps"), Map):
        apps = [_among(several, name) for name in several]
    else:
        apps = [] if plan.raw.get("app") is None else [PlannedApp(None, plan.raw["app"], plan.raw.key_at["app"])]
    return [apps[0]._replace(written=replacement), *apps[1:]] if replacement and apps else apps


def _among(apps: Map, name: str) -> PlannedApp:
    entry, at = apps[name], apps.key_at[name]
    if not isinstance(entry, Map):
        return PlannedApp(name, entry, at, name)
    starts = check(bool, plain_data(entry.get("start", True)), at)[0] is not False
    written, additions = (entry["app"], entry) if "app" in entry else (entry, None)
    return PlannedApp(name, written, at, home_chain(apps, name)[-1], starts, additions)


def home_chain(apps: Map, name: str) -> list[str]:
    """The app, the one whose home it uses, and so on. In a circle, the last is one that came before."""
    chain = [name]
    while isinstance(entry := apps[chain[-1]], Map) and isinstance(home := entry.get("home"), str) and home in apps:
        if (chain := [*chain, home]).count(home) > 1:
            break
    return chain


def possible_apps(plan: Plan) -> list[Any]:
    """All that is written for the plan's apps, with each app of `e2e.yaml` that an expression may name."""
    apps, known = planned_apps(plan), plan.project.config.apps
    written = [app.written for app in apps]
    if any(isinstance(app, Template) for app in written):
        written += known.values()
    found = [known.get(app, app) if is_literal(app) else app for app in written]
    return found + [app.additions for app in apps if app.additions]
