"""Makes the apps of a run ready before its first case: downloads, builds, copies, and starts their servers."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from e2eplan.apps.core.faults import FaultyCopy
from e2eplan.apps.electron.spec import UnpackagedSpec
from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import Blocked, Failure, about_app
from e2eplan.base.walking import SearchTimedOut, why_unreadable
from e2eplan.evidence.records import Bundle, CaseResult, FailureRecord
from e2eplan.evidence.redact import Redactor
from e2eplan.plan.plans import Case
from e2eplan.run.build.app_needs import AppNeeds, Build, needs_of, sharing
from e2eplan.run.build.record import BuildRecord
from e2eplan.run.build.servers import Servers
from e2eplan.run.build.trees import TooManyFiles
from e2eplan.run.build.user_commands import Announce, CommandFailed, UserCommands
from e2eplan.session.results import place_of
from e2eplan.session.settings import Settings
from e2eplan.system.binaries import NotDownloaded, find_electron
from e2eplan.system.fuses import with_inspect_fuse_on
from e2eplan.worker.child_start import Child, hold_folder

T = TypeVar("T")
_DOWNLOAD_SECONDS = 600.0


@dataclass
class ReadyApps:
    """How one case finds its apps."""

    copies: dict[str, str] = field(default_factory=dict)  # by an app's name, the path that takes the place of its own
    reason: str | None = None  # why it cannot run
    failure: FailureRecord | None = None
    output: str = ""

    def block(self, result: CaseResult, evidence: Path) -> None:
        result.failure = self.failure
        if self.output:
            with suppress(OSError):
                (logs := evidence / result.folder / "logs").mkdir(parents=True, exist_ok=True)
                (logs / "build.log").write_text(self.output, encoding="utf-8")


class Readying:
    def __init__(self, settings: Settings, redactor: Redactor, announce: Announce, scratch: Path | None = None) -> None:
        """The copies go into `scratch`, or else into a folder that is removed however this process ends."""
        self._scratch = scratch
        self.unreached: dict[str, str] = {}  # for a fault, why it may not be in the app that ran
        self.refused: dict[str | None, str | None] = {}  # for a fault, why no app could be made with it
        self.bundles: dict[Build | None, Bundle] = {}
        self._settings = settings
        self._commands = UserCommands(redactor, announce)
        self._servers = Servers(self._commands)
        self._started: dict[Hashable, object] = {}
        self._builds: dict[Hashable, object] = {}
        self._copies: dict[Hashable, object] = {}
        self._ready: dict[Hashable, ReadyApps] = {}
        self._holder: Child | None = None

    def interrupt(self) -> None:
        self._commands.interrupt()

    def of(self, case: Case, fault: str | None = None) -> ReadyApps:
        return self._ready.get(_key(case, fault)) or ReadyApps()

    async def prepare(self, wanted: Iterable[tuple[Case, str | None]]) -> None:
        """For each case, with its fault if any. Every build comes before any copy, as it may rewrite a package."""
        needs = {}
        for key, (case, fault) in {_key(*pair): pair for pair in wanted}.items():
            if key not in self._ready:
                self._ready[key] = ReadyApps()
                try:
                    needs[case, fault] = list(needs_of(case, self._settings))
                except (Failure, Blocked) as error:
                    self._refuse(self._ready[key], case, error)
        every = list({(app.place, app.build): app for apps in needs.values() for app in apps}.values())
        for stage in (partial(self._build, every), self._copy):
            for (case, fault), apps in needs.items():
                for app in apps:
                    if (ready := self.of(case, fault)).reason or self._commands.interrupted:
                        break
                    try:
                        if copy := await stage(app, case, fault if app.place == apps[0].place else None):
                            ready.copies[app.name] = str(copy)
                    except (Failure, Blocked, OSError) as error:
                        self._refuse(ready, case, error, app)
                        self.refused[fault] = ready.reason
        for case, fault in needs:
            await self._start_servers(case, self.of(case, fault))

    async def _start_servers(self, case: Case, ready: ReadyApps) -> None:
        for name, server in case.plan.servers.items():
            if not (ready.reason or self._commands.interrupted):
                try:
                    await _once(self._started, server.identity, partial(self._servers.start, name, server))
                except Failure as error:
                    error.at = server.at("command")
                    self._refuse(ready, case, error)
                except Blocked as error:
                    self._refuse(ready, case, error)

    async def remove(self) -> None:
        """Removes the copies and ends the servers. A later `prepare` has both anew, but builds nothing again."""
        holder, self._holder, self._ready, self._copies, self._started = self._holder, None, {}, {}, {}
        await self._servers.stop()
        if holder:
            await holder.end()

    def _refuse(self, ready: ReadyApps, case: Case, error: Exception, app: AppNeeds | None = None) -> None:
        said = error.message if isinstance(error, Failure) else str(error)
        ready.reason = self._commands.redactor.text(about_app(app.name if app else None, said))
        if isinstance(error, Failure) and (at := error.at or (app and app.at)):
            ready.output = error.output if isinstance(error, CommandFailed) else ""
            same = (it.failure for it in self._ready.values() if it.failure and it.reason == ready.reason)
            place = place_of(at, case.plan.project)
            place.source = self._commands.redactor.text(place.source)
            new = FailureRecord(message=ready.reason, details=error.details, place=place, time=time.time())
            ready.failure = next((it for it in same if it.details == new.details), new)  # so that it is printed once

    async def _new_folder(self) -> Path:
        if not (self._scratch or self._holder):
            self._holder = await hold_folder()
        return Path(tempfile.mkdtemp(prefix="", dir=self._holder.scratch if self._holder else self._scratch))

    async def _build(self, every: list[AppNeeds], app: AppNeeds, case: Case, _fault: str | None) -> None:
        if app.kind is UnpackagedSpec and app.place:
            try:
                find_electron(app.place)
            except NotDownloaded as missing:
                download = ("Electron's download", missing.command, missing.folder, _DOWNLOAD_SECONDS)
                await _once(self._builds, missing.folder, partial(self._commands.run, *download))
            except Blocked:
                pass  # the case says so, if it does start this app
        if build := app.build:
            rivals = {it.build.command for it in every if it.build and app.place and it.place == app.place}
            if self._settings.build and (rival := min(rivals - {build.command}, default=None)):
                raise Failure(
                    f"`{shown_command(rival)}` builds this same app in this run; give each build its own output"
                )
            used = [other for other in every if other.build == build]
            try:
                await _once(self._builds, build, partial(self._note_bundle, build, used, case))
            except OSError as error:
                raise Failure(f"the build's files cannot be compared: {why_unreadable(error)}") from None

    async def _note_bundle(self, build: Build, used: list[AppNeeds], case: Case) -> None:
        record = BuildRecord(build, case.plan.project)
        if self._settings.build:
            await self._bring_up_to_date(record, build, used, case)
        if bundle := record.bundle(may_be_stale=not self._settings.build):
            self.bundles[build] = bundle
            if bundle.stale:
                bundle.stale = self._commands.redactor.text(bundle.stale)
                self._commands.say(f"warning: --no-build runs a stale build: {bundle.stale}", 60)

    async def _bring_up_to_date(self, record: BuildRecord, build: Build, used: list[AppNeeds], case: Case) -> None:
        run = partial(self._commands.run, "the build", build.command, build.folder, used[0].seconds)
        try:
            inputs = record.inputs()
        except (TooManyFiles, SearchTimedOut):
            self._commands.say("there are too many files to compare, so each run builds; give the build `inputs`", 60)
            record.forget()
            return await run()
        if (why := record.why_stale(inputs, used)) is None:
            return None
        if why:
            self._commands.say(why, 60)
        record.forget()  # a build that fails or is interrupted leaves half an output
        started = time.time()
        try:
            await run()
        finally:
            inputs, edited = record.sort_out(inputs, started)
        if edited:
            self._commands.say(f"{edited} changed during the build, so the next run builds again", 60)
        else:
            record.keep(inputs, [*used, *sharing(build, case, self._settings)])
        return None

    async def _copy(self, app: AppNeeds, _case: Case, fault: str | None) -> Path | None:
        place = app.place
        if fault and app.build:
            if not (place and place.is_relative_to(app.build.folder)):
                raise Blocked(f"a fault is built in a copy of {app.build.folder}, and this app is not inside that")
            faulty = await _once(
                self._copies, (app.build, fault), partial(self._build_faulty, app.build, app.seconds, fault)
            )
            place = faulty / place.relative_to(app.build.folder)
        if place and app.is_copied:
            place = await _once(self._copies, place, partial(self._copy_package, place))
        return None if place == app.place else place

    async def _copy_package(self, package: Path) -> Path:
        try:
            return await asyncio.to_thread(with_inspect_fuse_on, package, await self._new_folder())
        except OSError as error:
            raise Blocked(f"`inspect: copy` could not copy the app: {str(error)[:300]}") from None

    async def _build_faulty(self, build: Build, seconds: float, fault: str) -> Path:
        copy = await asyncio.to_thread(FaultyCopy, build.folder, Path(fault), await self._new_folder())
        if not self._settings.build:
            self.unreached[fault] = "--no-build left out the build that would take it into the app"
            return copy.folder
        before = await asyncio.to_thread(copy.contents)
        await self._commands.run(f"the build with {Path(fault).name}", build.command, copy.folder, seconds)
        if await asyncio.to_thread(copy.contents) == before:
            self.unreached[fault] = "it changed nothing that the build writes"
        elif copy.is_undone():
            self.unreached[fault] = "the build overwrote what it had changed; patch the source instead"
        return copy.folder


def _key(case: Case, fault: str | None) -> Hashable:
    return case.plan, repr(case.matrix), fault


async def _once(outcomes: dict[Hashable, object], key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
    if key not in outcomes:
        try:
            outcomes[key] = await work()
        except (Failure, Blocked, OSError) as error:
            outcomes[key] = error
    if isinstance(outcome := outcomes[key], Exception):
        raise outcome
    return cast(T, outcome)
