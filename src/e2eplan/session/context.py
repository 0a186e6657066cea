"""A step's context as the session and the front ends see it: with all that its parts have."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from e2eplan.session.apps import SessionApps
from e2eplan.session.fixtures import Fixtures
from e2eplan.session.hosted_app import HostedApp
from e2eplan.session.rest import Rest
from e2eplan.session.shared import SessionParts
from e2eplan.steps.core.context import StepContext


@dataclass(frozen=True, eq=False)
class RunContext(StepContext):
    parts: SessionParts
    fixtures: Fixtures
    apps: SessionApps
    rest: Rest
    chosen: HostedApp | None = None

    if TYPE_CHECKING:

        @property
        def hosted(self) -> HostedApp | None: ...
