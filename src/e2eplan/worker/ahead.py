"""Launches the next case's Electron while this case runs. It is held before any of the app's code."""

from contextlib import suppress
from typing import cast

from e2eplan.apps.electron.spec import ElectronSpec
from e2eplan.base.errors import Blocked, Failure
from e2eplan.language.expressions import Scope
from e2eplan.session.machine import Machine
from e2eplan.session.session import Session


async def launch_ahead(machine: Machine, session: Session) -> None:
    """Guesses that the next launch will be like this one. If its command or environment differs, it is thrown away."""
    await session.context.changes.lull.wait()  # while the case is busy, a launch would only slow it down
    context = session.context
    case, settings, first = context.parts.now.case, context.parts.settings, next(iter(context.apps), None)
    # What `prepare` writes must be there before the process starts.
    if not (first and first.app and first.app.spec.is_electron) or settings.keep or case.plan.prepares:
        return
    from e2eplan.apps.electron.launch import electron_launch
    from e2eplan.apps.electron.paused import Paused

    with suppress(Failure, Blocked, OSError):  # it needs a fixture that is not up yet, or will fail in its turn
        sandbox, plan = machine.next_sandbox(), case.plan.spec
        scope = Scope(case.names(settings.vars, **sandbox.names()))
        app = cast(ElectronSpec, first.spec_in(scope))
        env = app.env | (plan.env.resolve(scope) if plan.env else {})
        environment = sandbox.environment(env, [*plan.pass_env, *app.pass_env])
        proxy = None
        if gateway := context.parts.gateway:
            proxy = machine.next_gateway(gateway.needs).access_for(
                "child", environment, sandbox.private, app=first.name
            )
            environment = proxy.environment
        if machine.desktop.ahead is None:
            machine.desktop.ahead = Paused(
                await electron_launch(app, sandbox, environment, machine.desktop, proxy=proxy)
            )
