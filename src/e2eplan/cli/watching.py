"""What `e2e run --watch` prints between its runs, and how it ends."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path

from e2eplan.base.errors import PlanError, UsageError, counted, first_few
from e2eplan.base.source import shown_path
from e2eplan.cli.printing.output import console, errors
from e2eplan.cli.printing.problems import print_problems
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.runner import Runner, RunOptions, interruptible
from e2eplan.run.core.selection import Filters, Selection
from e2eplan.run.watch.saves import SavedChange, SaveWatcher

_INTERRUPTED = 130
_NAMED_FILES = 3


def _named(files: list[Path]) -> str:
    return first_few(list(map(shown_path, files)), _NAMED_FILES)


class WatchLoop:
    def __init__(self, options: RunOptions, pool: Pool, run: Callable[[Selection, Runner], Awaitable[int]]) -> None:
        self._options, self._pool, self._run = options, pool, run
        self._interrupted = False
        self._next: asyncio.Future[SavedChange] | None = None
        self._runner: Runner | None = None

    def interrupt(self) -> None:
        self._interrupted = True
        if self._next:
            self._next.cancel()
        if self._runner:
            self._runner.scheduler.interrupt()

    async def go_on(self, filters: Filters) -> int:
        with interruptible(self):
            watch = SaveWatcher(filters, self._options.settings)
            async with aclosing(self._pool), aclosing(watch.changes()) as changes:
                while not self._interrupted:
                    self._next = asyncio.ensure_future(anext(changes))
                    await asyncio.sleep(0)  # in which it finds what was saved during the last run
                    if not self._next.done():
                        console.print("Watching for changes. Ctrl-C ends it.", style="dim")
                    await asyncio.wait([self._next])
                    if not self._interrupted:
                        await self._act_on(self._next.result(), watch)
        return _INTERRUPTED

    async def _act_on(self, change: SavedChange, watch: SaveWatcher) -> None:
        if change.taken_for_output:
            console.print(f"Runs keep writing {_named(change.taken_for_output)}, so that starts no more.", style="dim")
        affected = change.affected
        if change.files:
            count = f": {counted(len(affected.cases), 'case')} to run" if isinstance(affected, Selection) else ""
            console.print(f"\n{_named(change.files)} changed{count}", style="bold")
        try:
            if not isinstance(affected, Selection):
                raise affected
            if affected.cases:
                self._runner = Runner(affected, self._options, self._pool)
                await self._run(affected, self._runner)
                watch.reach.learn(self._runner.code)
                watch.follow_loaded(self._runner.run, self._runner.folder)
        except PlanError as error:
            print_problems(error.problems, to_stderr=True)
        except UsageError as error:
            if not change.files:  # the flags are wrong, and no save will mend them
                raise
            errors.print(f"error: {error}")
        finally:
            self._runner = None
