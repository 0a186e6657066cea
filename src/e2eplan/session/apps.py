"""A session's apps by name, and which of them a step means."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from e2eplan.apps.browser.desktop import Desktop
from e2eplan.apps.core.registry import kind_of
from e2eplan.base.errors import Blocked, Failure, unknown
from e2eplan.base.source import Map, Position
from e2eplan.fixtures.base import Fixture
from e2eplan.fixtures.ipc.tap import IpcTap
from e2eplan.session.hosted_app import HostedApp
from e2eplan.session.shared import SessionParts

if TYPE_CHECKING:
    from e2eplan.apps.browser.app import WindowApp


class SessionApps:
    def __init__(self, copies: Mapping[str, str]) -> None:
        self._copies = copies
        self._hosted: list[HostedApp] = []

    def __iter__(self) -> Iterator[HostedApp]:
        return iter(self._hosted)

    def host(self, parts: SessionParts, desktop: Desktop, fault: Path | None) -> None:
        """A fault goes into the first app, and into each other one that is run from the same place."""
        places = [_place(planned.keys_in(parts.now.case.plan, parts.scope)) for planned in parts.planned]
        for planned, place in zip(parts.planned, places, strict=True):
            copy = self._copies.get(planned.name or "")
            self._hosted.append(HostedApp(planned, parts, desktop, fault if place == places[0] else None, copy))
        if parts.now.case.plan.spec.display or any(it.kind and it.kind.is_electron for it in self):
            parts.display = desktop.display

    def tap(self, fixtures: Iterable[Fixture]) -> None:
        """Gives each `ipc` fixture to the apps that it is for."""
        for tap in (fixture for fixture in fixtures if isinstance(fixture, IpcTap)):
            meant = [self.named(tap.spec.app, tap.spec.at("app"))] if tap.spec.app else list(self)
            if not (able := [it for it in meant if it.kind and it.kind.is_electron]):
                raise Blocked(f"the `ipc` fixture `{tap.name}` needs an Electron app")
            for hosted in able:
                hosted.ipc_taps.append(tap)

    @property
    def names(self) -> list[str]:
        return [hosted.name for hosted in self if hosted.name]

    @property
    def in_use(self) -> list[HostedApp]:
        return [hosted for hosted in self if hosted.is_in_use]

    @property
    def windows(self) -> list["WindowApp"]:
        """The apps in use that have windows."""
        return [hosted.window for hosted in self.in_use if hosted.window]

    def named(self, name: str, at: Position | None = None) -> HostedApp:
        for hosted in self:
            if hosted.name == name:
                return hosted
        raise Failure(unknown("app", name, self.names), at=at)

    @property
    def default(self) -> HostedApp | None:
        """The first that is in use. One that ended by itself still counts, so that no step slips to the next."""
        if len(self._hosted) == 1:
            return self._hosted[0]
        return min(self, key=lambda it: (not it.is_in_use, not it.app, not it.planned.starts), default=None)

    async def show_offline(self, offline: bool, name: str | None) -> None:
        for hosted in [self.named(name)] if name else self:
            if hosted.window and hosted.is_in_use:
                await hosted.window.show_offline(offline)

    async def turn_to(self, hosted: HostedApp | None) -> None:
        """Before a step acts on a window: the apps share one screen, where only one has the focus."""
        if len(self._hosted) > 1 and hosted and hosted.electron:
            await hosted.electron.come_forward()


def _place(keys: Map) -> object:
    kind = kind_of(keys)
    return kind and (keys.at.folder / str(keys[kind.kind])).resolve()
