"""What every kind of app does, and what the runner gives it."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Protocol

from e2eplan.apps.core.answers import ArmedAnswers
from e2eplan.apps.core.errors import AppErrors, counting_repeats
from e2eplan.apps.core.places import Places, is_internal_frame
from e2eplan.apps.core.spec import AppSpec
from e2eplan.apps.core.work import Ledger, Question, Work
from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.readings import KEPT_OUTPUT, Reading, last_megabyte
from e2eplan.base.source import Position
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.compare import shortened
from e2eplan.system.processes import Owned, describe_exit
from e2eplan.system.sandbox import Sandbox

QUIT_SECONDS = 2.0
# What every launch prints, and that explains nothing.
NOISE = re.compile(
    r"^\s*$|^(Debugger|DevTools|For help, see|Waiting for the debugger|\(Use `\S+ --trace)"
    r"|ERROR:dbus/|Unhandled promise rejection\. This error"
)
# What Chromium and the system's libraries say of themselves, which can explain only why an app is not up.
_PLATFORM_NOISE = re.compile(
    r"^\[[\d:/.]+:(ERROR|WARNING|INFO):|\b(G[dt]k|GLib[\w-]*|dconf)-[A-Z]+|^(libva|MESA|ALSA|Fontconfig)"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class AppHost(Protocol):
    name: str | None  # among the plan's `apps`
    sandbox: Sandbox
    answers: ArmedAnswers
    errors: AppErrors

    @property
    def seen_targets(self) -> set[str]: ...
    @property
    def evidence(self) -> CaseEvidence: ...
    @property
    def places(self) -> Places: ...
    def record(self, journal: str, summary: str, **entry: Any) -> None: ...
    def output(self, chunk: bytes) -> None: ...
    def changed(self) -> None: ...
    def note(self, text: str) -> None: ...
    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None: ...
    def allows(self, error: str) -> bool:
        """Whether `allow_errors` names it."""

    def fail(self, failure: Failure | Blocked) -> None: ...


class App:
    journals: ClassVar[tuple[str, ...]] = ()  # those that its evidence always has
    has_last_words: ClassVar[bool] = False  # what it does as it quits shows in the evidence

    def __init__(self, spec: AppSpec, host: AppHost, env: dict[str, str]) -> None:
        self.spec = spec
        self.host = host
        self.env = env
        self.process: Owned | None = None
        self.ending = False  # we are ending it, so its exit is no crash
        self.stopped = False  # by the plan, until it is started again
        self.quit_code: int | None = None  # how it ended when it was last asked to
        self.ledger = Ledger()
        self._output = bytearray()
        self._tasks: set[asyncio.Task[Any]] = set()

    @property
    def cwd(self) -> Path:
        return self.spec.cwd or self.host.sandbox.workspace

    @property
    def output(self) -> Reading:
        """The latest of what the app printed."""
        return last_megabyte(self._output)

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.returncode is None

    @property
    def is_up(self) -> bool:
        return self.is_running

    @property
    def how_it_ended(self) -> str:
        """For one that is not running. It follows the words "the app"."""
        return describe_exit(self.process.returncode) if self.process else "did not start"

    @property
    def shows_its_work(self) -> bool:
        """Whether we can look into it. If not, what it hears and says is all that tells of its work."""
        return False

    async def work(self, question: Question) -> list[Work]:
        return self.ledger.report(question)

    def log_tail(self, lines: int) -> list[str]:
        latest = _COLOUR.sub("", self._output[-(2**16) :].decode(errors="replace")).splitlines()
        telling = [line for line in latest if not (NOISE.search(line) or is_internal_frame(line))]
        telling = [line for line in telling if not (self.is_up and _PLATFORM_NOISE.search(line))]
        return counting_repeats([shortened(line, 300) for line in telling])[-lines:]

    async def start(self) -> None:
        raise NotImplementedError

    async def ask_to_quit(self) -> bool:
        """Asks as a user or a client would. Says whether there was a way to ask."""
        raise NotImplementedError

    async def ask_to_close(self) -> bool:
        """The same, by the close buttons of its windows if it has any."""
        return await self.ask_to_quit()

    async def settle(self) -> None:
        """Returns once the app has shown that it is alive, and whatever it reported before has arrived."""

    def end_case(self) -> None:
        """Tells of what is amiss once a case's steps have run."""

    async def why_not_reusable(self) -> str | None:
        """What a case has done to it that would mislead the next. It follows the words "the app"."""
        return None

    async def forget(self) -> None:
        """Drops all that it has said and done so far, for the next case of a reused app."""
        self._output.clear()

    async def shut_down(self, way: str, seconds: float) -> bool:
        """Ends it so that it can start again. False if it was asked to quit, and still runs."""
        self.quit_code = None
        if way != "kill" and not await self._end_by(self.ask_to_close if way == "close" else self.ask_to_quit, seconds):
            self.ending = False
            return False
        self.quit_code = self.process.returncode if self.process and way != "kill" else None
        await self.kill()
        return True

    async def stop(self, *, gently: bool) -> None:
        if gently:
            await self._end_by(self.ask_to_quit, QUIT_SECONDS)
        await self.kill()

    async def _end_by(self, ask: Callable[[], Coroutine[Any, Any, bool]], seconds: float) -> bool:
        self.ending = True
        if self.process is None or self.process.returncode is not None:
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                if await ask():
                    await self.process.wait()
        return self.process.returncode is not None

    async def kill(self) -> None:
        self.ending = True
        if self.process:
            await self.process.stop()
        await self.disconnect()
        others = self._tasks - {asyncio.current_task()}
        if readers := {task for task in others if task.get_name() == "output"}:
            await asyncio.wait(readers, timeout=1)  # for the app's last words
        for task in others:
            task.cancel()

    async def disconnect(self) -> None:
        """Lets go of connections to a process that has ended."""

    def background(self, work: Coroutine[Any, Any, Any], name: str | None = None) -> "asyncio.Task[Any]":
        """Runs until it ends or the app is killed. A Failure in it fails the case."""

        def ended(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not self.ending:
                self.host.fail(
                    error if isinstance(error, Failure | Blocked) else Failure(f"lost track of the app: {error!r}")
                )

        task = asyncio.create_task(work, name=name)
        self._tasks.add(task)
        task.add_done_callback(ended)
        return task

    def follow(
        self, process: Owned, stream: asyncio.StreamReader, listen: Callable[[bytes], None] | None = None
    ) -> None:
        """Makes `process` the app: copies `stream` to its log, and watches for its end."""

        async def copy() -> None:
            while chunk := await stream.read(2**18):
                self.printed(chunk)
                if listen:
                    listen(chunk)
                await asyncio.sleep(0)  # a flood must not starve the steps

        self.background(copy(), "output")
        self.watch_over(process)

    def watch_over(self, process: Owned) -> None:
        async def watch() -> None:
            code = await process.wait()
            if not self.ending and process is self.process:
                await asyncio.sleep(0.05)  # its last output and reports may still be on their way
                await self.exited(code)
            self.host.changed()

        self.process, self.ending = process, False
        self.ended = self.background(watch())

    def printed(self, chunk: bytes) -> None:
        self.keep_output(chunk)
        self.host.output(chunk)

    def keep_output(self, chunk: bytes) -> None:
        self.ledger.happened("traffic", "the app's output")
        self._output += chunk
        if len(self._output) > 3 * KEPT_OUTPUT:
            del self._output[: -2 * KEPT_OUTPUT]

    async def exited(self, code: int) -> None:
        """The app ended by itself. A clean exit fails only the steps that still need it."""
        if code != 0:
            raise Failure(f"the app {describe_exit(code)}")

    def demand_running(self) -> None:
        if self.stopped:
            raise Failure("the app is stopped; a `start` step must come first")
        if self.process and self.process.returncode is not None:
            raise Failure(f"the app {describe_exit(self.process.returncode)}")
