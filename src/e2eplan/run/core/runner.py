"""A whole run: from selected cases to an evidence folder that is kept up to date as it goes."""

import asyncio
import platform
import signal
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from e2eplan import __version__
from e2eplan.app_code.model import Code
from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import UsageError
from e2eplan.evidence.folders import claim_folder, latest_run, new_run_folder, release_folder
from e2eplan.evidence.records import AppVersion, CaseResult, Run, Shard
from e2eplan.evidence.writer import save_result, to_json, write_whole
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.outline import save_outline
from e2eplan.plan.plans import Case
from e2eplan.plan.secrets import redactor_for
from e2eplan.report.html import write_html
from e2eplan.report.junit import write_junit
from e2eplan.requirements.coverage import snapshot
from e2eplan.run.build.app_versions import AppVersions
from e2eplan.run.build.readying import Readying
from e2eplan.run.core.code_coverage import CodeCoverage
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.scheduler import Scheduler, Unit
from e2eplan.run.core.selection import Selection
from e2eplan.run.core.sharding import read_timings, sessions_of, sharded, weights
from e2eplan.run.core.stagger import most_workers
from e2eplan.session.launches import launch_of, why_launched_apart
from e2eplan.session.results import add_lint_warnings, blank_result, redacted, why_not_run, withhold_the_pass
from e2eplan.session.settings import INTERRUPTED, Settings
from e2eplan.worker.protocol import Job

_RESERVE_BYTES = 2**20


@dataclass
class RunOptions:
    settings: Settings = field(default_factory=Settings)
    workers: int | None = None
    repeat: int = 1
    retries: int = 0
    fail_fast: bool = False
    shard: tuple[int, int] | None = None
    timings: Path | None = None
    evidence: Path | None = None
    say: Callable[[str], None] = lambda _: None  # of what is done before the first case, such as a build
    tells_saved: bool = False  # for `e2e prove`, which needs to know what each case saved
    reuses: bool = True  # not for `e2e prove`, whose trials have fresh apps, and are compared with this run
    kept_states: Path | None = None  # for writing cases: where saved states outlive the run
    arguments: list[str] = field(default_factory=lambda: sys.argv[1:])  # for the record


class Interruptible(Protocol):
    def interrupt(self) -> None: ...


@contextmanager
def interruptible(work: Interruptible) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # under nohup
        numbers.remove(signal.SIGHUP)
    before = {number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(work.interrupt)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Runner:
    def __init__(self, selection: Selection, options: RunOptions, pool: Pool) -> None:
        """Raises UsageError or PlanError for whatever stops the run from starting; else its folder now exists."""
        project, settings = selection.project, options.settings
        self.options = options
        self.cases = sharded(selection.cases, options.shard, options.timings)
        self._not_run = {case: why for case in self.cases if (why := why_not_run(case, settings))}
        self._redactor = redactor_for([case for plan in selection.plans for case in plan.cases], settings.vars)
        self._warnings = {case.key: (case, found) for case, found in selection.warnings.items()}
        self._by_key = {case.key: case for case in self.cases}
        self._order = {case.key: index for index, case in enumerate(selection.cases)}
        self._first = selection.first
        self._seconds: dict[str, float] = {}
        with suppress(UsageError):
            self._seconds = read_timings(options.timings or latest_run(project.root))
        self.workers = 1 if settings.pause else options.workers or (1 if settings.headed else most_workers())
        prints = fingerprints(selection.cases, settings.vars, settings.app)
        self.run = Run(
            version=__version__,
            started=time.time(),
            platform=f"{sys.platform} {platform.machine()}",
            command=self._redactor.text(shown_command(["e2e", *options.arguments])),
            workers=self.workers,
            repeat=options.repeat,
            shard=Shard(index=options.shard[0], total=options.shard[1]) if options.shard else None,
            selected=list(self._order),
            fingerprints={case.key: taken for case, taken in prints.items()},
            notes=list(selection.reasons),
            requirements=snapshot(project, selection.plans, settings.vars),
        )
        if options.evidence:
            self.folder = claim_folder(options.evidence)
        else:
            self.folder = new_run_folder(project.root / "evidence", project.config.keep_runs)
        readying = Readying(settings, self._redactor, lambda text, _: options.say(text))
        self.scheduler = Scheduler(pool, settings, self.folder, lambda _, result: self._add(result), readying)
        self.scheduler.retries, self.scheduler.fail_fast = options.retries, options.fail_fast
        self.scheduler.fits_the_machine = not options.workers
        self.scheduler.kept_states = options.kept_states
        self.scheduler.say = self._tell
        self.scheduler.on_ready = lambda: self._note_the_apps(selection)
        self._apps: dict[str, list[AppVersion]] = {}
        self.code: Code | None = None  # under --code-coverage, once the run is over
        self._coverage = CodeCoverage(project, self.folder) if settings.code_coverage else None
        self.seen_targets: set[str] = set()
        self.write_error: OSError | None = None
        self._on_result: Callable[[CaseResult], None] = lambda _: None
        self._unsaved = asyncio.Event()

    @property
    def total(self) -> int:
        return len(self.cases) * self.options.repeat

    def _units(self) -> list[Unit]:
        sessions = sessions_of([case for case in self.cases if case not in self._not_run])
        launches = {cases[0]: launch_of(cases[0]) if self.options.reuses else None for cases in sessions}
        for line in why_launched_apart(launches.items()):
            self._tell(line)
        if self.workers > 1:  # the longest first, so that none is left running alone at the end
            sizes = defaultdict[object, float](float)  # of all that could run in one app
            for cases, size in zip(sessions, weights(sessions, self._seconds), strict=True):
                sizes[launches[cases[0]] or cases[0]] += size
            sessions.sort(key=lambda cases: -sizes[launches[cases[0]] or cases[0]])
        sessions.sort(key=self._first.isdisjoint)
        jobs = [(cases, self._job_of(cases), launches[cases[0]]) for cases in sessions]
        rounds = range(1, self.options.repeat + 1)
        return [Unit(cases, repeat, job, launch=launch) for repeat in rounds for cases, job, launch in jobs]

    def _job_of(self, cases: list[Case]) -> Job:
        strict = self.options.settings.strict or cases[0].plan.strict
        failing = [case.id for case in cases if strict and case.key in self._warnings]
        return Job(tells_saved=self.options.tells_saved, failing_on_lint=failing)

    def _note_the_apps(self, selection: Selection) -> None:
        """Those of other shards too, so that any two shards can be compared."""
        versions = AppVersions(selection.project, self.options.settings, self.scheduler.readying.bundles)
        self._apps, self.run.apps = versions.of(selection.cases), versions.all
        for app in versions.all:
            app.place, app.changed = self._redactor.text(app.place), list(map(self._redactor.text, app.changed))

    def _tell(self, text: str) -> None:
        self.run.notes.append(text := self._redactor.text(text))
        self.options.say(text)

    def _add(self, result: CaseResult) -> None:
        result.apps = self._apps.get(result.key, [])
        if case := self._by_key.get(result.key):
            withhold_the_pass(result, case, self.options.settings)
        if result.key in self._warnings:
            add_lint_warnings(result, *self._warnings[result.key], self.options.settings, self._redactor)
        try:
            save_result(result, self.folder)
            if case:
                save_outline(case, self.options.settings.vars, self._redactor, self.folder / result.folder)
        except OSError as error:
            self.write_error = error
            if result.verdict in ("passed", "flaky"):
                result.verdict, result.reason = "blocked", f"its evidence could not be written: {error.strerror}"
        self.seen_targets.update(result.seen_targets)
        result.seen_targets = []  # they would be most of run.json
        self.run.cases.append(result)
        self._unsaved.set()
        self._on_result(result)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.write_error = error

    @contextmanager
    def _room_kept(self) -> Iterator[None]:
        """Holds some of the disk, so that a run which fills it can still write its reports."""
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(tempfile.TemporaryFile(dir=self.folder, buffering=0)).write(bytes(_RESERVE_BYTES))
            yield

    def _save(self) -> None:
        self.run.seconds = round(time.time() - self.run.started, 3)
        self.run.workers = self.workers if self.options.workers else self.scheduler.workers_started or 1
        self.run.cases.sort(key=lambda case: (self._order[case.key], case.repeat))
        # On Windows a reader stands in the way of a save, which matters only for the last.
        with self._writing(), suppress(*[PermissionError] * (self.run.status == "running")):
            write_whole(self.folder / "run.json", to_json(self.run.model_dump()) + b"\n")
            write_junit(self.run, self.folder)

    async def _keep_saving(self) -> None:
        while await self._unsaved.wait():
            self._unsaved.clear()
            started = time.monotonic()
            self._save()
            await asyncio.sleep(50 * (time.monotonic() - started))  # however large the run, a small part of its time

    async def _start_coverage(self, coverage: CodeCoverage) -> None:
        scheduler = self.scheduler
        scheduler.settings = scheduler.settings.model_copy(update={"code_inbox": str(await coverage.start())})
        scheduler.on_done = lambda: coverage.wait(self.options.say, lambda: scheduler.stopped_by == INTERRUPTED)

    async def start(
        self, on_result: Callable[[CaseResult], None], on_pause: Callable[[CaseResult], Awaitable[None]] | None = None
    ) -> Run:
        self._on_result, self.scheduler.on_pause = on_result, on_pause
        if self._coverage:
            await self._start_coverage(self._coverage)
        self._save()
        saving = asyncio.create_task(self._keep_saving())
        try:
            for repeat in range(1, self.options.repeat + 1):
                for case, (verdict, reason) in self._not_run.items():
                    result = redacted(blank_result(case, self.options.settings, verdict, reason), self._redactor)
                    result.repeat, result.folder = repeat, self.scheduler.folders.of(case, repeat)
                    self._add(result)
            with self._room_kept():
                await self.scheduler.run(self._units(), self.workers)
        finally:
            saving.cancel()
            whole = len(self.run.cases) == self.total and self.scheduler.stopped_by != INTERRUPTED
            self.run.status = "finished" if whole else "interrupted"
            if self._coverage:
                with self._writing():
                    self.code = self._coverage.write(self.run, self._redactor)
                await self._coverage.end()
            self._save()
            with self._writing():
                write_html(self.run, self.folder, self.code)
            release_folder(self.folder)
        return self.run
