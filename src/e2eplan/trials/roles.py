"""Tells the app under test from what the plan does by itself."""

from contextlib import suppress

from e2eplan.base.errors import Failure
from e2eplan.network.addresses import Address
from e2eplan.plan.apps import planned_apps
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_in, steps_of
from e2eplan.session.context import RunContext
from e2eplan.steps.core.step import STEPS, Action, Step, Structure, kind_of_step
from e2eplan.steps.verbs.app_probes import LogProbe
from e2eplan.steps.verbs.commands import Python, Request, RunCommand
from e2eplan.steps.verbs.files import Copy, Remove, Sql, Write
from e2eplan.steps.verbs.lifecycle import Restart, Start
from e2eplan.steps.verbs.page import Eval, JavaScript, Reload
from e2eplan.trials.scripts import assigned_by, only_reads, path_in

RESTARTS = (Restart, Reload, Start)
_ON_FILES = (Write, Copy, Remove, Sql)
DIRECT = (*_ON_FILES, Request)  # on a file or a fixture, these run no program that could involve the app


def is_action(kind: type[Step]) -> bool:
    return issubclass(kind, Action) and not issubclass(kind, Structure)


def is_a_reading(step: Step) -> bool:
    """An `eval` that a `state` probe could stand for."""
    return isinstance(step, Eval) and only_reads(step.eval)


def reads_back(probe: Step | None, assigned: set[str]) -> bool:
    return isinstance(probe, JavaScript) and path_in(probe.source) in assigned


def _is_command(kind: type[Step]) -> bool:
    return issubclass(kind, RunCommand | Request | Python) or (
        kind.verb in STEPS.of_plugins and is_action(kind) and not kind.needs
    )


class Roles:
    """Where no app is started, the commands and the `process` fixtures are what is under test."""

    def __init__(self, case: Case) -> None:
        apps = planned_apps(case.plan)
        written = list(steps_in(case.spec.how, case.plan.flows))
        how = list(filter(None, map(kind_of_step, written)))
        self.assigned = {path for raw in written for path in assigned_by(str(raw.get("eval", "")))}
        self.has_an_app = any(app.starts for app in apps) or bool(apps and Start in map(kind_of_step, steps_of(case)))
        self.has_actions = any(map(is_action, how))
        self.restarts = any(issubclass(kind, RESTARTS) for kind in how)
        self.may_have_own_steps = any(
            issubclass(kind, DIRECT) or (self.has_an_app and _is_command(kind)) for kind in how
        )

    def is_own(self, step: Step, context: RunContext) -> bool:
        """Whether the step is no part of the app, and needs none."""
        if isinstance(step, Request):
            return self._asks_a_fixture(step, context)
        if isinstance(step, RunCommand) and _runs_the_app(step, context):
            return False
        return isinstance(step, _ON_FILES) or (self.has_an_app and _is_command(type(step)))

    def reads_the_app(self, probe: Step, context: RunContext) -> bool:
        if probe.needs_in(context) or (isinstance(probe, LogProbe) and probe.log is None):
            return True
        return _is_command(type(probe)) and not self.is_own(probe, context)

    def _asks_a_fixture(self, request: Request, context: RunContext) -> bool:
        with suppress(ValueError):
            asked = Address.of_url(request.request.split(maxsplit=1)[1])
            if (network := context.fixtures.network) and network.rules.stand_in(asked):
                return True
            for fixture in context.fixtures.running.values():
                url, port = str(fixture.gives.get("url")), fixture.gives.get("port")
                if asked.is_local and asked.port == (Address.of_url(url).port if "://" in url else port):
                    return self.has_an_app or not fixture.startable_part
        return False


def _runs_the_app(run: RunCommand, context: RunContext) -> bool:
    """A terminal app's own command line, say, with more arguments."""
    for hosted in context.apps:
        with suppress(Failure):
            if isinstance(command := hosted.spec_in(context.scope).argument, list) and (
                run.run_[: len(command)] == command
            ):
                return True
    return False
