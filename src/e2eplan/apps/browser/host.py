"""What the runner gives an app that has windows, besides what every app gets."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from e2eplan.apps.core.app import AppHost

if TYPE_CHECKING:
    from e2eplan.app_code.mutation import Mutation
    from e2eplan.apps.browser.desktop import Desktop
    from e2eplan.apps.instrument.code_coverage.collector import Collector
    from e2eplan.apps.instrument.node_network import NodeNetwork
    from e2eplan.fixtures.ipc.tap import IpcTap
    from e2eplan.network.gateway import ProxyAccess


class WindowHost(AppHost, Protocol):
    ipc_taps: list["IpcTap"]
    proxy: "ProxyAccess | None"  # to the runner's proxy, if the plan needs one
    mutation: "Mutation | None"  # for `e2e prove --mutate`
    node_network: "NodeNetwork"

    @property
    def network_hook(self) -> Path | None:
        """The script for the app's other Node processes, if the plan controls the network or looks at it."""

    @property
    def code(self) -> "Collector | None":
        """Under `--code-coverage`."""

    @property
    def desktop(self) -> "Desktop": ...
