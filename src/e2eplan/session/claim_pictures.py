"""A picture of what each claim is about, from the moment at which it was judged.

Pictures are taken in the background, one at a time. Steps that only read go on meanwhile, and any other step waits.
"""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from e2eplan.apps.core.spec import WindowMatch
from e2eplan.base.errors import Failure
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.language.judge import demand_fit
from e2eplan.language.slips import Slips
from e2eplan.session.context import RunContext
from e2eplan.session.hosted_app import HostedApp
from e2eplan.steps.core.step import Probe, Step
from e2eplan.steps.engine.checks_made import CheckMade

if TYPE_CHECKING:
    from e2eplan.apps.browser.app import WindowApp
    from e2eplan.apps.browser.listening.page_link import PageLink

_SECONDS = 3.0
_ACTION_WAITS_SECONDS = 1.0  # what the next step acts on, such as a toast, may not last
_FRESH_SECONDS = 0.1  # how long a picture of a page that has not changed still counts as of this moment
_MOST_WINDOWS = 3


class _NoPicture(Exception):
    """The message says why."""


class _Shot(NamedTuple):
    file: str
    began: float
    ended: float


class _Subject(NamedTuple):
    hosted: HostedApp
    window: WindowMatch | None
    checks: list[CheckMade]


class ClaimPictures:
    def __init__(self, evidence: CaseEvidence, *, wanted: bool) -> None:
        self.wanted = wanted
        self._evidence = evidence
        self._pictured: set[tuple[int, bool]] = set()
        self._latest: dict[PageLink, _Shot] = {}  # since the last action
        self._tasks: list[asyncio.Task[None]] = []
        self._turn = asyncio.Lock()

    async def finish(self, seconds: float | None = None) -> None:
        if self._tasks:
            for late in (await asyncio.wait(self._tasks, timeout=seconds))[1]:
                late.cancel()
            await asyncio.wait(self._tasks)
            self._tasks.clear()

    async def before_action(self) -> None:
        await self.finish(_ACTION_WAITS_SECONDS)
        self._latest.clear()

    def offer(self, step: Step, context: RunContext, file: str, began: float) -> None:
        """A plan's own screenshot of the main window also serves the claims that follow it."""
        is_whole = step.verb == "screenshot" and not (step.has("at") or step.has("window"))
        if is_whole and step.needs_in(context) == "window":
            with suppress(Failure):
                self._latest[context.window_app.pages.link_to(context.page)] = _Shot(file, began, time.monotonic())

    def take(
        self, judged: dict[str, Any], checks: list[CheckMade], context: RunContext, *, held: bool, waited: bool
    ) -> None:
        """`judged` is the claim's journal entry. A claim in a loop is pictured at its first pass and first failure."""
        claim = judged["claim"]
        if (claim, held) in self._pictured:
            return
        self._pictured.add((claim, held))
        about = {"claim": claim, "judged": judged["time"]}
        subjects = _subjects(checks, context)
        if not subjects and any(map(_has_a_display, context.apps)):
            self._record(about, absent="the claim is about no one app's window")
        for subject in subjects[:_MOST_WINDOWS]:
            hosted = subject.hosted
            entry = about | {"app": hosted.name, "window": subject.window and str(subject.window)}
            if not self.wanted:
                self._record(entry, absent="the run took no pictures")
            elif hosted.terminal:
                self._record(entry, screen=hosted.terminal.masked_screen)
            elif not hosted.is_running:
                self._record(entry, absent="the app was not running")
            else:
                taking = self._of_a_window(
                    entry, subject if held else subject._replace(checks=[]), time.monotonic(), waited
                )
                self._tasks.append(asyncio.create_task(taking))

    def _record(self, entry: dict[str, Any], **outcome: Any) -> None:
        summary = f"claim {entry['claim'] + 1}: {outcome.get('file') or outcome.get('absent') or 'the screen'}"
        self._evidence.record("pictures.jsonl", {"summary": summary, **entry, **outcome})

    async def _of_a_window(self, entry: dict[str, Any], subject: _Subject, moment: float, waited: bool) -> None:
        try:
            async with asyncio.timeout(_SECONDS), self._turn:
                app = cast("WindowApp", subject.hosted.app)
                link = await _link_on_screen(app, subject.window)
                shot = self._latest.get(link)
                if not (shot and (shot.began >= moment or (not waited and _is_fresh(shot, link, moment)))):
                    shot = self._latest[link] = await self._shoot(app, link, entry["claim"])
                changing = link.changed_at > moment and shot.ended > moment
                if changing and not await _still_hold(subject.checks):
                    raise _NoPicture("the window had changed before it could be pictured")
        except (TimeoutError, asyncio.CancelledError):  # to be cancelled ends only this task
            self._record(entry, absent="the window drew nothing in time")
        except Exception as error:  # no verdict depends on a picture
            self._record(entry, absent=str(error) if isinstance(error, _NoPicture) else "the window was not there")
        else:
            self._record(entry, file=shot.file, changing=changing)

    async def _shoot(self, app: "WindowApp", link: "PageLink", claim: int) -> _Shot:
        began, jpeg = time.monotonic(), await app.camera.gate.take(link, link.jpeg)
        ended = time.monotonic()
        return _Shot(self._evidence.save_image(f"claims/{claim + 1}", jpeg, "jpg"), began, ended)


def _is_fresh(shot: _Shot, link: "PageLink", moment: float) -> bool:
    return link.changed_at < shot.began and moment - shot.ended < _FRESH_SECONDS


async def _link_on_screen(app: "WindowApp", window: WindowMatch | None) -> "PageLink":
    page = await app.page(window)
    if not await app.windows.is_on_screen(page):
        raise _NoPicture("the window was hidden")
    return app.pages.link_to(page)


def _has_a_display(hosted: HostedApp) -> bool:
    return bool(hosted.kind and "display" in hosted.kind.takes)


def _reads_elements(step: Step | None) -> bool:
    return isinstance(step, Probe) and hasattr(step.argument, "its_window")


def _subjects(checks: list[CheckMade], context: RunContext) -> list[_Subject]:
    """The windows that the checks read, those of a failed one first. If they read none, the one app's main window."""
    found: dict[tuple[HostedApp, str], _Subject] = {}
    for check in sorted(checks, key=lambda check: check.status != "failed"):
        step, hosted = check.step, cast(RunContext, check.context).hosted
        if step and step.needs in ("window", "screen") and hosted:
            named = step.argument.its_window if _reads_elements(step) else getattr(step, "window", None)
            window = named if isinstance(named, WindowMatch) else None
            found.setdefault((hosted, str(window)), _Subject(hosted, window, [])).checks.append(check)
    if not found and (only := context.chosen or (context.hosted if len(context.apps.names) < 2 else None)):
        return [_Subject(only, None, [])] * _has_a_display(only)
    return list(found.values())


async def _still_hold(checks: list[CheckMade]) -> bool:
    """Reads the elements again, and saves nothing."""
    try:
        for step, context in ((check.step, check.context) for check in checks):
            if (
                isinstance(step, Probe)
                and _reads_elements(step)
                and not (step.has("golden") or step.has("same_as") or step.verb == "pixels")
            ):
                value = await step.read_noting(context.limited(_SECONDS), Slips())
                demand_fit(step.demands(), value, textual=step.is_textual())
    except Failure:
        return False
    return True
