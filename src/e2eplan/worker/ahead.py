"""Launches the next case's Electron while this case runs. It is held before any of the app's code."""

from contextlib import suppress

from e2eplan.apps.spec import AppSpec
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.spec import resolve
from e2eplan.language.expressions import Scope
from e2eplan.session.session import Session


async def launch_ahead(session: Session) -> None:
    """Guesses that the next launch will be like this one. If its command or environment differs, it is thrown away."""
    await session.changes.lull.wait()  # while the case is busy, a launch would only slow it down
    plan, spec = session.plan, session.app_spec
    if spec is None or spec.kind not in ("electron", "executable") or session.fault or session.settings.keep:
        return
    if plan.prepares:  # what `prepare` writes must be there before the process starts
        return
    from e2eplan.apps.electron_launch import electron_launch
    from e2eplan.apps.paused import Paused

    with suppress(Failure, Blocked, OSError):  # it needs a fixture that is not up yet, or will fail in its turn
        sandbox = session.machine.next_sandbox()
        scope, raw = Scope(session.case.names(session.settings.vars, **sandbox.names())), session.written_app()
        app: AppSpec = resolve(AppSpec, raw, raw.at, scope)
        env = app.env | (plan.spec.env.resolve(scope) if plan.spec.env else {})
        environment = sandbox.environment(env, [*plan.spec.pass_env, *app.pass_env])
        if session.desktop.ahead is None:
            session.desktop.ahead = Paused(await electron_launch(app, sandbox, environment, session.desktop))
