"""Whether a session's apps and fixtures have finished what the plan set off, and if not, what they are busy with."""

import asyncio
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from e2eplan.apps.core.work import Question, Span, Work
from e2eplan.apps.rest.counting import LINGERING, MAIN, Look, is_a_long_timer
from e2eplan.apps.rest.loops import Actions, is_a_loop
from e2eplan.apps.rest.wording import in_words
from e2eplan.base.errors import about_app, first_few
from e2eplan.base.spec import show_duration
from e2eplan.language.compare import show
from e2eplan.session.apps import SessionApps
from e2eplan.session.fixtures import Fixtures
from e2eplan.session.shared import SessionParts

_NAMED = 3
_A_WAIT_SECONDS = 0.1
_AWAITED = ("gate", "request", "call", "question", "child", "timer", "put off", "load")
# Not an IPC call, which is answered only if the main process has such work behind it.
_ENDS_BY_ITSELF = ("request", "timer", "put off", "load", "download", "code")
_ONLY_WAITS = ("timer", "put off", "interval", "frame", "animation", "shortened", "code")
_HINTS = ("shortened", "unheard", "invalid")
_OF_A_CHILD = ("child", "output", "question", "traffic")
_TIMERS = ("timer", "put off")
_REACHES_FOR_QUIT = 0.3  # as a quick person does
_TAKES_EFFECT = 0.5
_LOADS_A_PAGE = ("reload", "goto", "start", "restart")
_STILL_FRESH = 0.5  # a look that found rest stands for the first of the next two


def _is_outrun_by_a_quit(work: Work) -> bool:
    is_a_wait = work.kind in (*_TIMERS, "interval", "animation") and bool(work.pending)
    return is_a_wait and all(span.seconds > _REACHES_FOR_QUIT for span in work.pending)


class Rest:
    def __init__(self, parts: SessionParts, apps: SessionApps, fixtures: Fixtures) -> None:
        self._parts, self._apps, self._fixtures = parts, apps, fixtures
        self._actions = Actions()
        self._latest = parts.latest_actions
        self._cut_short: tuple[list[Work], float] = [], 0.0  # by the last quit, and when
        self._rested_at: float | None = None
        self.first_action = math.inf  # when that came
        self.last_action = 0.0
        self.is_untouched = True  # no action has come since an app was launched
        self.was_given_up = False  # a wait for rest has run out, and no action has come since

    @property
    def actions(self) -> Sequence[Span]:
        return self._actions.spans

    @property
    def has_just_loaded(self) -> bool:
        return bool(self._latest) and self._latest[-1][0].startswith(_LOADS_A_PAGE)

    @contextmanager
    def acting(self, step: str) -> Iterator[None]:
        self._actions.spans.append(span := Span(time.monotonic()))
        self._latest.append((step, span))
        self.is_untouched &= not any(hosted.is_running for hosted in self._apps)
        self.first_action = self.first_action if self.is_untouched else min(self.first_action, span.began)
        self.last_action = span.began
        try:
            yield
        finally:
            span.ended, self._rested_at, self.was_given_up = time.monotonic(), None, False

    async def _look(self, question: Question) -> Look:
        running = [(hosted, hosted.app) for hosted in self._apps.in_use if hosted.app]
        answers = await asyncio.gather(*(app.work(question) for _, app in running))
        work = [replace(it, app=hosted.name) for (hosted, _), its in zip(running, answers, strict=True) for it in its]
        work += self._parts.fixtures_work.report(question)
        sees_all = all(app.shows_its_work for _, app in running) and not self._fixtures.startable
        background = [text for _, app in running for text in app.spec.background]
        return Look(work, self._actions, background, time.monotonic(), sees_all)

    async def busy(self, *, before_a_quit: bool = False) -> list[Work]:
        """Nothing, only if two looks in a row found nothing, as work may be on its way from one source to another."""
        is_fresh = self._rested_at is not None and time.monotonic() - self._rested_at < _STILL_FRESH
        self._rested_at = None
        for is_next in (True,) if is_fresh else (False, True):
            found = (await self._look(Question(LINGERING, is_next=is_next))).busy(is_next=is_next)
            if found := [it for it in found if not (before_a_quit and _is_outrun_by_a_quit(it))]:
                return found
        self._rested_at = None if before_a_quit else time.monotonic()
        return []

    async def note_what_is_cut_short(self) -> None:
        """The app's ledgers end with it."""
        look = await self._look(Question(LINGERING))
        latest = self.actions[-1].began if self.actions else look.now
        timers = [it for it in look.wanted if it.kind in _TIMERS and it.pending and it.pending[-1].began > latest]
        self._cut_short = timers, look.now  # to name them would read a source map, which takes seconds

    async def is_at_a_gate(self) -> bool:
        return any(it.kind == "gate" and it.pending for it in (await self._look(Question(LINGERING))).work)

    async def timed_out(self, seen: float, left: float) -> bool:
        """Whether what the last action showed has left by a timer that was set as it came."""
        look = await self._look(Question(time.monotonic() - seen + _TAKES_EFFECT))
        spans = (span for it in look.work if it.kind in (*_TIMERS, "animation") for span in it.spans)
        own = (it for it in spans if self.actions[-1].began < it.began < seen and it.seconds >= _TAKES_EFFECT)
        return any(left - _TAKES_EFFECT < (it.ended or 0) < left + _A_WAIT_SECONDS for it in own)

    async def is_idle_until(self, moment: float) -> bool:
        """It is at rest, awaits no request, and has no timer that is due before then. Only an app can be."""
        apps = [hosted.app for hosted in self._apps.in_use if hosted.app]
        if not apps or not all(app.shows_its_work for app in apps):
            return False
        look = await self._look(Question(LINGERING))
        pending = ((it.kind, span) for it in look.wanted for span in it.pending)
        awaits = any(kind in _ENDS_BY_ITSELF and span.began + span.seconds < moment for kind, span in pending)
        return not (awaits or look.busy(is_next=False))

    async def unanswered(self, since: float) -> list[Work]:
        """The requests and calls that were made since then and are still waiting, for however long."""
        look = await self._look(Question(LINGERING))
        asked = (it for it in look.wanted if it.kind in ("request", "call"))
        return [it for it in asked if any(span.began >= since for span in it.pending)]

    async def ended_work(self, first: float, last: float) -> bool:
        """Whether some work that is more than a wait, such as a request, ended between the two."""
        look = await self._look(Question(time.monotonic() - first))
        work = (it for it in look.ended(first, last) if it.kind not in _ONLY_WAITS)
        return any(it.kind != "message" or it.where == MAIN for it in work)  # React sends itself one for each change

    async def was_at_rest(self, moment: float, changed: float) -> bool:
        """In hindsight: the children that were awaited then have done nothing, and a long timer made the change."""
        look = await self._look(Question(time.monotonic() - moment + _TAKES_EFFECT))
        if any(it.kind in _OF_A_CHILD for it in look.ended(moment, look.now)):
            return False
        return any(map(is_a_long_timer, look.ended(moment - _TAKES_EFFECT, changed)))

    async def set_off(self, seconds: float) -> list[Work]:
        """What is pending or has ended that lately, but for `background` and the loops that no step began."""
        look, self._rested_at = await self._look(Question(seconds, is_next=True)), None
        work, actions = look.foreground, self._actions
        return [it for it in work if actions.may_have_begun(it, it.spans[0].began) or not is_a_loop(it, actions)]

    async def named(self, work: Sequence[Work]) -> str:
        places = {hosted.name: hosted.places for hosted in self._apps.in_use}
        words = [about_app(it.app, await in_words(it, places.get(it.app))) for it in work[: 4 * _NAMED]]
        return first_few(list(dict.fromkeys(words)), _NAMED)

    async def state_since(self, began: float) -> list[str]:
        """For a step or a claim that began then, and has failed."""
        if not any(hosted.is_running for hosted in self._apps):
            return []
        seconds = time.monotonic() - began
        look = await self._look(Question(time.monotonic() - min([began, *(it.began for _, it in self._latest)])))
        return [*(await self._state(look, seconds) if seconds >= _A_WAIT_SECONDS else ()), *await self._causes(look)]

    async def _causes(self, look: Look) -> list[str]:
        """What may have kept the last steps from having their effect."""
        lines = list(dict.fromkeys([await self.named([it]) for it in look.wanted if it.kind in _HINTS]))[:_NAMED]
        for step, span in self._latest:
            if span.ended and (outrun := look.outrun_by(span)):
                lines.append(f"`{step}` ran while the app was still busy with {await self.named(outrun)}")
        if (cut := self._cut_short)[0] and self._latest and self._latest[-1][1].began < cut[1] + _TAKES_EFFECT:
            timers = await self.named(cut[0])
            lines.append(f"the app quit before {timers} had fired; to wait for it first, add `at_rest: true`")
        if self._latest:
            step, span = self._latest[-1]
            acted = max(span.began, (span.ended or look.now) - _TAKES_EFFECT)  # it may have waited for its target
            loads = [it.what for it in look.work if it.kind == "load" and it.where != MAIN and it.born > span.began]
            if loads and not step.startswith(_LOADS_A_PAGE):
                lines.append(f"after `{step}`, a page loaded anew: {loads[0]}")
            elif texts := [show(text) for window in self._apps.windows for text in window.new_texts.since(acted)]:
                lines.append(f"after `{step}`, the page got new text: {first_few(texts, _NAMED)}")
        return lines

    async def _state(self, look: Look, seconds: float) -> list[str]:
        if busy := look.busy(is_next=False):
            return [f"the app was still busy with {await self.named(busy)}"]
        spans = [span for it in look.wanted for span in it.spans]
        quiet = min([seconds, *(look.now - span.ended for span in spans if span.ended is not None)])
        latest = self._actions.spans[-1].began if self._actions.spans else 0.0
        waiting = [it for it in look.wanted if it.kind in _AWAITED and it.pending and it.pending[-1].began >= latest]
        awaited = f", and was waiting for {await self.named(waiting)}" if waiting else ""
        return [f"the app had been at rest for {show_duration(quiet)}{awaited}"]
