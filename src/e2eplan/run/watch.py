"""`--watch`: the cases that each save affects."""

import os
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from e2eplan.base.errors import Failure, PlanError, UsageError
from e2eplan.evidence.records import Fingerprint
from e2eplan.plan.discovery import CONFIG_NAMES, absolute, real
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import Case
from e2eplan.plan.project import forget_plugins, open_project, project_root
from e2eplan.run.app_needs import Build
from e2eplan.run.build_record import BuildRecord
from e2eplan.run.own_writes import OwnWrites, is_code
from e2eplan.run.reach_first import ReachFirst
from e2eplan.run.selection import Filters, Selection, select, with_earlier_cases
from e2eplan.run.sources import Sources, places_of
from e2eplan.run.watched_files import Places, WatchedFiles
from e2eplan.session.settings import Settings

_ECHO_SECONDS = 0.5  # what was just printed may be on its way into a file, as through `tee`


@dataclass
class Change:
    files: list[Path]  # empty for the first, which holds the whole selection
    affected: Selection | PlanError | UsageError  # the selection may have no cases
    taken_for_output: list[Path]  # files that runs keep writing, each told once


class Watch:
    """Run each change's cases before asking for the next: what is written meanwhile may then be the run's own.

    Settings with `watch` keep an Electron launched ahead between the runs.
    """

    def __init__(self, filters: Filters, settings: Settings) -> None:
        self._filters, self._settings = filters, settings
        self._root = real(project_root(next(iter(filters.paths), None)))
        self._files, self._own = WatchedFiles(), OwnWrites()
        self.reach = ReachFirst(self._root, filters.reach)
        self._places = Places(files={self._root / name for name in CONFIG_NAMES})
        self._sources: Sources | None = None
        self._prints: dict[str, tuple[Fingerprint, object]] = {}
        self._inputs: dict[Build, dict[str, str]] = {}
        self._failed: set[str] | None = None  # what --failed chose at first
        self._unrun: set[Path] = set()  # they changed while a plan was wrong
        self._outputs: set[Path] = set()  # taken for the runs' own

    async def changes(self) -> AsyncGenerator[Change, None]:
        """It never ends."""
        change = Change([], self._look(set()), [])
        while True:
            yield change
            ran = isinstance(change.affected, Selection) and bool(change.affected.cases)
            change = (ran and self._after_run()) or await self._next_save()

    async def _next_save(self) -> Change:
        echoes_until = time.monotonic() + _ECHO_SECONDS
        while True:
            changed = {path for path in await self._files.next_change() if not _is_our_output(path)}
            if time.monotonic() < echoes_until:
                changed = {path for path in changed if is_code(path) or path not in self._outputs}
            if changed:
                self._own.saved_while_idle(changed)
                return Change(sorted(changed), self._look(changed), [])

    def _after_run(self) -> Change | None:
        assert self._sources
        known = self._files.listed
        if not (changed := {path for path in self._files.changed() if not _is_our_output(path)}):
            return None
        surely = {path for path in changed if path in self._sources.rewritten} | self._built(changed)
        doubtful = {path for path in changed - surely if path not in self._sources.tests}
        guessed = self._own.after_run(doubtful, doubtful - known)
        untold = sorted(guessed & known - self._outputs)
        self._outputs |= guessed
        saved = changed - surely - guessed
        affected = self._look(saved)
        if untold or not isinstance(affected, Selection) or affected.cases:
            return Change(sorted(saved), affected, untold)
        return None

    def _record(self, build: Build) -> BuildRecord:
        return BuildRecord(build, self._root, self._root / "evidence")

    def _built(self, changed: set[Path]) -> set[Path]:
        assert self._sources
        inputs = {real(Path(name)) for build in self._sources.builds for name in self._inputs_of(build)}
        inputs |= {real(Path(name)) for before in self._inputs.values() for name in before}
        others = [path for path in changed - inputs if path not in self._sources.tests]
        return {path for build in self._sources.builds for path in self._record(build).wrote(others)}

    def _inputs_of(self, build: Build) -> dict[str, str]:
        with suppress(Failure, OSError):  # the run says so
            return self._record(build).inputs()
        return {}

    def _look(self, saved: set[Path]) -> Selection | PlanError | UsageError:
        since, self._unrun = time.time_ns(), self._unrun | saved
        try:
            selection = self._select()
            self._sources = Sources(selection.project, selection.plans, self._settings)
            self._places |= self._sources.places
            return self._affected(selection, self._sources)
        except PlanError as error:
            self._places |= Places(files={real(problem.at.source.path) for problem in error.problems})
            return error
        except UsageError as error:
            return error
        finally:
            self._places |= self._places_of_plans()
            self._files.follow(self._places, [self._root / "evidence"], since)

    def _select(self) -> Selection:
        forget_plugins()
        selection = select(
            self._filters if self._failed is None else replace(self._filters, failed=False), self._settings
        )
        if self._filters.failed:
            self._failed = self._failed or {case.key for case in selection.cases}
            selection.cases = [case for case in selection.cases if case.key in self._failed]
        return selection

    def _places_of_plans(self) -> Places:
        """As far as they can be known while something is wrong."""
        places = places_of(Path.cwd(), [str(absolute(path)) for path in self._filters.paths])
        with suppress(PlanError, UsageError):
            project = open_project(self._filters.paths)
            places |= Places() if self._filters.paths else places_of(self._root, project.config.plans)
            places |= Places(files=set(map(real, project.requirements.paths)))
        return places

    def _affected(self, selection: Selection, sources: Sources) -> Selection:
        files, self._unrun = self._unrun, set()
        prints = {
            case: (taken, sources.apps_of(case).written)
            for case, taken in fingerprints(selection.cases, self._settings.vars, self._settings.app).items()
        }
        edited = {case for case, now in prints.items() if self._differs(case, *now, by_a_save=bool(files))}
        self._prints = {case.key: now for case, now in prints.items()}
        before, self._inputs = self._inputs, {build: self._inputs_of(build) for build in sources.builds}
        # An input counts by what it holds, as a build may write it again just as it was.
        inputs = {build: {real(Path(name)) for name in found} for build, found in self._inputs.items()}
        stale = {
            build
            for build, now in self._inputs.items()
            if any(real(Path(name)) in files for name, _ in now.items() ^ before.get(build, now).items())
        }
        chosen = edited | sources.concerned(selection.cases, files.difference(*inputs.values()), stale)
        cases = with_earlier_cases([case for case in selection.cases if case in chosen])
        return replace(selection, cases=cases, first=self._most_telling(selection, edited, files))

    def _differs(self, case: Case, taken: Fingerprint, apps: object, *, by_a_save: bool) -> bool:
        if case.key not in self._prints:
            return True
        was, apps_were = self._prints[case.key]
        return (was.steps, apps_were) != (taken.steps, apps) or (by_a_save and was != taken)

    def _most_telling(self, selection: Selection, edited: set[Case], files: set[Path]) -> set[Case]:
        """The cases that run first."""
        reached = self.reach.cases(files)
        return edited | {case for case in selection.cases if case.key in reached}


def _is_our_output(path: Path) -> bool:
    """As under `e2e run --watch > log`."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False
