"""The public API, for `python:` functions and plugins. These names keep working in every later release."""

from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.base.spec import Data, Duration, Late, PlanPath, Spec, Text
from e2eplan.fixtures.base import Fixture, FixtureHost, FixtureSpec, fixture
from e2eplan.steps.base import Action, Probe, Query, step
from e2eplan.steps.context import Context

__all__ = [
    "Action",
    "Blocked",
    "Context",
    "Data",
    "Duration",
    "Failure",
    "Fixture",
    "FixtureHost",
    "FixtureSpec",
    "Late",
    "NotYet",
    "PlanPath",
    "Probe",
    "Query",
    "Spec",
    "Text",
    "fixture",
    "step",
]
