"""Changes a model's turns while the app is open, in the running fixture and in the case that will be saved."""

from typing import Any

from e2eplan.authoring.recording.draft import Draft
from e2eplan.authoring.recording.portable import portable
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.errors import UsageError, unknown
from e2eplan.base.spec import as_list, resolve
from e2eplan.fixtures.model.server import ModelFixture
from e2eplan.fixtures.model.spec import ModelSpec
from e2eplan.session.context import RunContext


def replace_turns(written: Any, draft: Draft, context: RunContext) -> None:
    """Those that were used stay, as the recorded steps need them. If anything is wrong, nothing is changed."""
    wanted = portable(read_value(written), context.scope.shared)
    if not (isinstance(wanted, dict) and all(isinstance(turns, list) for turns in wanted.values())):
        raise UsageError("`turns` has a list for each model fixture, such as `llm: [{say: Hi}]`")
    models = {name: it for name, it in context.fixtures.running.items() if isinstance(it, ModelFixture)}
    plan, own = draft.case.plan, dict(draft.own.get("fixtures") or {})
    inherited = {} if plan.shared else plan.project.config.fixtures | plan.spec.fixtures
    for name, turns in wanted.items():
        if name not in models:
            raise UsageError(unknown("model fixture", name, models))
        model = dict((inherited | own).get(name, {}).get("model") or {})
        before = as_list(model.get("turns"))
        if (used := len(before) - models[name].script.unused) < 0:
            raise UsageError(f"`{name}` still has turns of a log or a shared session, which a case cannot replace")
        own[name] = {"model": model | {"turns": [*before[:used], *turns]}}
    earlier, draft.own = draft.own, draft.own | {"fixtures": own}
    try:
        linted = draft.extended([]).spec.fixtures
        specs = {name: resolve(ModelSpec, linted[name]["model"], linted[name].at, context.scope) for name in wanted}
    except Exception:
        draft.own = earlier
        raise
    for name, spec in specs.items():
        models[name].script.replace_unused(spec.turns[len(spec.turns) - len(wanted[name]) :])
