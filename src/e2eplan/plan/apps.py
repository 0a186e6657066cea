"""The apps that a plan names, as they are written."""

from typing import NamedTuple

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Map, Position
from e2eplan.language.expressions import Scope
from e2eplan.plan.plans import Plan


class WrittenApp(NamedTuple):
    raw: Map
    at: Position


def apps_of(plan: Plan, scope: Scope, replacement: str | None) -> list[WrittenApp]:
    """`replacement` is what `--app` names."""
    if (written := plan.spec.app) is None:
        return []
    at = plan.raw.key_at["app"]
    if isinstance(written, Map) and not replacement:
        return [WrittenApp(written, at)]
    name, known = replacement or scope.expand(written), plan.project.config.apps
    if not isinstance(name, str) or name not in known:
        raise Failure(unknown("app", str(name), known), at=at)
    return [WrittenApp(known[name], at)]
