"""`--watch`: the cases that each save affects."""

import os
import re
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from e2eplan.apps.instrument.loaded_files import loaded_in
from e2eplan.base.errors import Failure, PlanError, UsageError
from e2eplan.evidence.records import Fingerprint, Run
from e2eplan.plan.discovery import CONFIG_NAMES, absolute, real
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import Case
from e2eplan.plan.project import forget_plugins, open_project, project_root
from e2eplan.run.build.app_needs import Build
from e2eplan.run.build.built_files import BuiltFiles
from e2eplan.run.build.inputs import Inputs
from e2eplan.run.build.own_writes import OwnWrites, is_code
from e2eplan.run.build.record import BuildRecord, differing
from e2eplan.run.build.trees import is_our_output
from e2eplan.run.core.selection import Filters, Selection, select, with_earlier_cases
from e2eplan.run.watch.reach_first import ReachFirst
from e2eplan.run.watch.sources import Sources, places_of
from e2eplan.run.watch.watched_files import Places, WatchedFiles
from e2eplan.session.settings import Settings

_NEVER_EDITED = re.compile(r"^/(?:proc|sys|dev)/|/node_modules/")
_ECHO_SECONDS = 0.5  # what was just printed may be on its way into a file, as through `tee`


@dataclass
class SavedChange:
    files: list[Path]  # empty for the first, which holds the whole selection
    affected: Selection | PlanError | UsageError  # the selection may have no cases
    taken_for_output: list[Path]  # files that runs keep writing, each told once


class SaveWatcher:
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
        self._inputs: dict[Build, Inputs] = {}
        self._failed: set[str] | None = None  # what --failed chose at first
        self._unrun: set[Path] = set()  # they changed while a plan was wrong
        self._outputs: set[Path] = set()  # taken for the runs' own
        self._loaded: dict[Path, set[str]] = {}  # for each file that an app has loaded, the keys of those cases

    def follow_loaded(self, run: Run, evidence: Path) -> None:
        """Watches what the run's apps loaded too, wherever that lies."""
        loaded = {result.key: set(map(real, set(loaded_in(evidence / result.folder)))) for result in run.cases}
        for result in run.cases:
            earlier = (loaded.get(f"{result.segment}/{name}", ()) for name in result.after)  # in its reused app
            for path in loaded[result.key].union(*earlier):
                if os.path.isfile(path) and not _NEVER_EDITED.search(path.as_posix()):
                    self._loaded.setdefault(path, set()).add(result.key)
        self._places |= Places(files=set(self._loaded))
        self._files.follow(self._places, [self._root / "evidence"], int(run.started * 1e9))

    async def changes(self) -> AsyncGenerator[SavedChange, None]:
        """It never ends."""
        change = SavedChange([], self._look(set()), [])
        while True:
            yield change
            ran = isinstance(change.affected, Selection) and bool(change.affected.cases)
            change = (ran and self._after_run()) or await self._next_save()

    async def _next_save(self) -> SavedChange:
        echoes_until = time.monotonic() + _ECHO_SECONDS
        while True:
            changed = {path for path in await self._files.next_change() if not is_our_output(path)}
            if time.monotonic() < echoes_until:
                changed = {path for path in changed if is_code(path) or path not in self._outputs}
            if changed:
                self._own.saved_while_idle(changed)
                return SavedChange(sorted(changed), self._look(changed), [])

    def _after_run(self) -> SavedChange | None:
        assert self._sources
        known = self._files.listed
        if not (changed := {path for path in self._files.changed() if not is_our_output(path)}):
            return None
        surely = {path for path in changed if path in self._sources.rewritten} | self._built(changed)
        doubtful = {path for path in changed - surely if path not in self._sources.tests}
        guessed = self._own.after_run(doubtful, doubtful - known)
        untold = sorted(guessed & known - self._outputs)
        self._outputs |= guessed
        saved = changed - surely - guessed
        affected = self._look(saved)
        if untold or not isinstance(affected, Selection) or affected.cases:
            return SavedChange(sorted(saved), affected, untold)
        return None

    def _built(self, changed: set[Path]) -> set[Path]:
        """Those that a build wrote or removed."""
        assert self._sources
        built, folders = BuiltFiles(self._root), [real(build.folder) for build in self._sources.builds]

        def was_removed(path: Path) -> bool:
            is_input = any(
                path.as_posix() in it.files and not it.is_output(path.as_posix()) for it in self._inputs.values()
            )
            return not (is_input or path.exists()) and any(map(path.is_relative_to, folders))

        others = (path for path in changed if path not in self._sources.tests)
        return {path for path in others if built.has(path.as_posix()) or was_removed(path)}

    def _inputs_of(self, build: Build, sources: Sources) -> Inputs:
        with suppress(Failure, OSError):  # the run says so
            return BuildRecord(build, sources.project).inputs(with_installed=False)
        return Inputs()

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
        before, self._inputs = self._inputs, {build: self._inputs_of(build, sources) for build in sources.builds}
        # An input counts by what it holds, as a build may write it again just as it was.
        names = {path.as_posix() for path in files}
        stale = {
            build for build, now in self._inputs.items() if names & differing(before.get(build, now).files, now.files)
        }
        others = {path for path in files if not any(path.as_posix() in it.files for it in self._inputs.values())}
        chosen = edited | sources.concerned(selection.cases, others, stale)
        loaders = {key for path in others if not sources.ignores(path) for key in self._loaded.get(path, ())}
        chosen |= {case for case in selection.cases if case.key in loaders}
        for place in (Path(name) for found in self._inputs.values() for name in found.outside):
            self._places |= Places(trees={place}) if place.is_dir() else Places(files={place})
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
