"""The public API, for `python:` functions and plugins. These names keep working in every later release."""

from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.base.spec import Data, Duration, Late, PlanPath, Spec, Text
from e2eplan.fixtures.base import Fixture, FixtureHost, FixtureSpec, fixture
from e2eplan.steps.core.context import Context
from e2eplan.steps.core.step import Action, Probe, Query, step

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
