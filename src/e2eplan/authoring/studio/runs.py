"""The child process that lists the plans and runs them. Its workers stay warm between runs."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from e2eplan.authoring.children.messages import Handlers, Request
from e2eplan.authoring.recording.saved_proof import affected_by, findings, outcome_of, weakest_proof
from e2eplan.authoring.studio import messages
from e2eplan.authoring.studio.catalogue import CaseList
from e2eplan.authoring.studio.feed import Feed
from e2eplan.authoring.studio.posting import PagePoster
from e2eplan.authoring.studio.vocabulary import vocabulary
from e2eplan.base.errors import UsageError, first_few
from e2eplan.base.source import shown_path
from e2eplan.evidence.records import CaseResult, Run
from e2eplan.plan.plans import Case
from e2eplan.plan.project import forget_plugins
from e2eplan.prove.claim_proofs import CURE
from e2eplan.prove.proving import Prover
from e2eplan.report.text import tally
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.runner import Runner, RunOptions
from e2eplan.run.core.scheduler import Scheduler
from e2eplan.run.core.selection import Filters, Selection, select, with_earlier_cases
from e2eplan.run.watch.saves import SavedChange, SaveWatcher
from e2eplan.session.settings import INTERRUPTED, Settings

_LOOK_SECONDS = 0.2
_LIST_SECONDS = 1
_FEEDS = 20  # of the cases that ran last; the report has the others


def _tally(run: Run) -> str:
    if run.status != "interrupted":
        return tally(run)
    ended = [case for case in run.cases if case.reason != INTERRUPTED]
    before = f"{tally(run.model_copy(update={'cases': ended}))}, " * bool(ended)
    return f"Stopped: {before}{len(run.selected) - len(ended)} not run"


class Runs:
    def __init__(self, poster: PagePoster, workers: int | None) -> None:
        self._poster, self._workers = poster, workers
        self._catalogue, self._pool = CaseList(), Pool()
        self._turn = asyncio.Lock()
        self._scheduler: Scheduler | None = None  # of the run that is going on
        self._watching: asyncio.Task[None] | None = None
        self._feeds: dict[str, Feed] = {}
        self._shown: dict[str, Any] = {}
        self._has_new_secret = False
        self._problem = ""  # of the plans, when they were last listed

    async def serve(self) -> None:
        handlers = Handlers(
            ListAgain=self._list_if_idle,
            DescribeCase=self._catalogue.describe,
            ListWords=vocabulary,
            RunCases=self._run_cases,
            StopRun=self._stop,
            SetWatching=self._set_watching,
        )
        self._list()
        async with asyncio.TaskGroup() as self._tasks:
            self._tasks.create_task(self._keep_listed())
            while True:
                match aside := await self._poster.parent.asides.get():
                    case messages.NewSecret():
                        os.environ[aside.name], self._has_new_secret = aside.value, True
                    case Request():
                        self._tasks.create_task(self._poster.answer(handlers.answer(aside), aside.ticket))

    def _stop(self) -> None:
        if self._scheduler:
            self._scheduler.interrupt()

    def _list_if_idle(self) -> None:
        if not self._turn.locked():
            self._list()

    async def _keep_listed(self) -> None:
        """Plans are also written and run outside the studio."""
        while True:
            await asyncio.sleep(_LIST_SECONDS)
            if not self._turn.locked() and self._catalogue.is_outdated():
                self._list()

    def _list(self) -> None:
        forget_plugins()
        try:
            listed = self._catalogue.read(self._poster.explained)
        except Exception as error:
            listed = {"project": Path.cwd().name, "apps": [], "plans": [], "problem": self._poster.explained(error)}
        self._poster.post("catalogue", listed)
        if self._shown.get("problem") and self._shown["state"] == "ended" and listed["problem"] != self._problem:
            self._show(problem=None)  # the files have changed since
        self._problem = listed["problem"]

    def _show(self, **changed: Any) -> None:
        self._shown = self._shown | changed
        self._poster.post("run", self._shown)

    @contextmanager
    def _reported(self, cause: str = "") -> Iterator[None]:
        self._shown = {}
        self._show(state="running", cause=cause, **messages.EMPTY_RUN)
        try:
            yield
        except Exception as error:
            self._show(problem=self._poster.explained(error))
        finally:
            self._scheduler = None
        self._list()
        self._show(state="ended", running={}, doing="")

    async def _run_cases(self, keys: list[str], plans: list[Path], prove: bool = False) -> None:
        async with self._turn:
            with self._reported():
                self._show(proving=keys[0] if prove and keys else None)
                forget_plugins()
                selection, wanted = select(Filters(plans), Settings()), set(keys)
                if not (cases := [case for case in selection.cases if case.key in wanted]):
                    raise UsageError("the plan no longer has that case")
                if prove:
                    await self._run(*affected_by(cases[0], selection))
                else:
                    await self._run(replace(selection, cases=with_earlier_cases(cases)))

    async def _run(self, selection: Selection, to_prove: Sequence[Case] = ()) -> Runner:
        if self._has_new_secret:  # a worker has the environment that it was started with
            self._has_new_secret = False
            await self._pool.aclose()
        options = RunOptions(say=lambda text: self._show(doing=text), arguments=["studio"], tells_saved=bool(to_prove))
        options.settings, options.reuses = Settings(watch=self._watching is not None), not to_prove
        options.workers = self._workers
        runner = Runner(selection, options, self._pool)
        self._scheduler, following = runner.scheduler, set[str]()
        self._show(total=runner.total)

        def ended(result: CaseResult) -> None:
            self._follow(result.key, runner.folder / result.folder, following)
            self._catalogue.learn(runner.run, runner.folder, [result])
            verdict = "not run" if result.reason == INTERRUPTED else result.verdict
            self._show(results=self._shown["results"] | {result.key: verdict}, doing="")

        looking = asyncio.create_task(self._look_on(runner, following))
        try:
            await runner.start(ended)
        finally:
            looking.cancel()
        self._show(report=runner.folder.name, tally=_tally(runner.run), green=runner.run.exit_status() == 0, running={})
        if to_prove and not runner.scheduler.stopped_by:
            await self._prove(runner, to_prove)
        return runner

    async def _prove(self, runner: Runner, cases: Sequence[Case]) -> None:
        self._scheduler = (prover := Prover(runner, lambda *_: None)).scheduler
        case, whole = await weakest_proof(prover, cases)
        if case:
            shown = {"title": outcome_of(case, whole), "cure": CURE, "lines": findings(case, whole)}
            self._show(proof=asdict(case) | shown)

    async def _look_on(self, runner: Runner, following: set[str]) -> None:
        cases, scheduler = {case.key: case for case in runner.cases}, runner.scheduler
        while True:
            running = {key: worker.doing for worker, key in scheduler.running.items() if key in cases}
            for key in running:
                self._follow(key, runner.folder / scheduler.folders.of(cases[key]), following)
            self._show(running=running)
            await asyncio.sleep(_LOOK_SECONDS)

    def _follow(self, key: str, folder: Path, following: set[str]) -> None:
        if key not in following or key not in self._feeds:
            following.add(key)
            for old in self._feeds.keys() & {key, *list(self._feeds)[:-_FEEDS]}:
                self._feeds.pop(old).remove()
            self._feeds[key] = Feed(self._poster, f"feed/{key}", folder)
        self._feeds[key].catch_up()

    def _set_watching(self, on: bool) -> None:
        if on and not self._watching:
            self._watching = self._tasks.create_task(self._watch())
        elif self._watching and not on:
            self._watching.cancel()

    async def _watch(self) -> None:
        try:
            watcher = SaveWatcher(Filters(), Settings(watch=True))
            async with aclosing(watcher.changes()) as changes:
                await anext(changes)  # all the cases, which the person runs when they like
                self._poster.post("watching", True)
                async for change in changes:
                    # A run goes on to its end when the watching stops.
                    await asyncio.shield(self._tasks.create_task(self._act_on(change, watcher)))
        except Exception as error:
            self._show(state="ended", problem=self._poster.explained(error), **messages.EMPTY_RUN)
        finally:
            self._watching = None
            self._poster.post("watching", None)

    async def _act_on(self, change: SavedChange, watcher: SaveWatcher) -> None:
        async with self._turn:
            self._list()  # which shows a plan's mistakes, for as long as it has them
            affected = change.affected
            if isinstance(affected, UsageError) or (isinstance(affected, Selection) and affected.cases):
                with self._reported(f"{first_few(list(map(shown_path, change.files)), 3)} changed"):
                    if isinstance(affected, UsageError):
                        raise affected
                    runner = await self._run(affected)
                    watcher.follow_loaded(runner.run, runner.folder)


async def main() -> None:
    poster = PagePoster()
    await poster.serve(lambda order: Runs(poster, order.workers).serve())
