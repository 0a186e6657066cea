"""What each worker of a run would import for itself: the code of its apps, and of its fixtures' servers."""

from e2eplan.apps.core.registry import APPS, kind_of
from e2eplan.fixtures.base import FIXTURES
from e2eplan.plan.apps import possible_apps
from e2eplan.run.core.runner import RunOptions
from e2eplan.run.core.selection import Selection


def shared_modules(selection: Selection, options: RunOptions) -> list[str]:
    """None for a lone worker, which can start Playwright's driver sooner if it imports them as it needs them."""
    if options.workers == 1 or len(selection.cases) * options.repeat == 1:
        return []
    plans = {case.plan for case in selection.cases}
    apps = {kind for plan in plans for app in possible_apps(plan) if (kind := kind_of(app))}
    names = {str(kind.runs_as) for kind in apps if kind.kind not in APPS.of_plugins}
    written = [
        raw for case in selection.cases for part in (case.plan.spec, case.spec) for raw in part.fixtures.values()
    ]
    kinds = {kind for raw in written if isinstance(raw, dict) for kind in raw if kind in FIXTURES}
    names |= {FIXTURES[kind].started_by for kind in kinds if kind not in FIXTURES.of_plugins}
    return sorted({name.partition(":")[0] for name in names})
