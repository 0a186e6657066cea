"""The public API, for `python:` functions and plugins. These names keep working in every later release."""

from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.registry import app
from e2eplan.apps.core.spec import AppSpec, ProgramSpec
from e2eplan.base.errors import Blocked, Failure, NotYet
from e2eplan.base.spec import Data, Duration, Late, PlanPath, Spec, Text
from e2eplan.fixtures.base import Fixture, FixtureHost, FixtureSpec, fixture
from e2eplan.fixtures.rules import StandsInForHosts
from e2eplan.language.matchers import Matcher, matcher
from e2eplan.steps.core.context import Context
from e2eplan.steps.core.step import Action, Probe, Query, step

if TYPE_CHECKING:
    from e2eplan.apps.core.program import ProgramApp

__all__ = [
    "Action",
    "AppSpec",
    "Blocked",
    "Context",
    "Data",
    "Duration",
    "Failure",
    "Fixture",
    "FixtureHost",
    "FixtureSpec",
    "Late",
    "Matcher",
    "NotYet",
    "PlanPath",
    "Probe",
    "ProgramApp",
    "ProgramSpec",
    "Query",
    "Spec",
    "StandsInForHosts",
    "Text",
    "app",
    "fixture",
    "matcher",
    "step",
]


def __getattr__(name: str) -> Any:
    """Only a plugin that has a kind of app makes lint pay for importing what runs one."""
    if name != "ProgramApp":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from e2eplan.apps.core.program import ProgramApp

    return ProgramApp
