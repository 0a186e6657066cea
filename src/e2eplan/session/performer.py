"""Performs one case's steps, judges its claims, and journals both."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from e2eplan.base.errors import Blocked, Failure, Skipped, unknown
from e2eplan.base.patience import stretched
from e2eplan.base.source import Position
from e2eplan.base.spec import show_duration
from e2eplan.evidence.credentials import MASK
from e2eplan.language.compare import shortened, show
from e2eplan.language.expressions import Scope
from e2eplan.language.judgements import Missing
from e2eplan.plan.models import Claim
from e2eplan.plan.walk import referred_to, steps_in
from e2eplan.session.case_state import CaseState
from e2eplan.session.claim_pictures import ClaimPictures
from e2eplan.session.context import RunContext
from e2eplan.session.rest import Rest
from e2eplan.session.settings import Settings
from e2eplan.session.watching.messages import PassingMessages, acts
from e2eplan.steps.core.acting import act
from e2eplan.steps.core.step import (
    STEPS,
    Action,
    Grouping,
    Probe,
    Query,
    Step,
    Structure,
    Yields,
    blamed,
    context_for,
    kind_of_step,
    resolve_step,
    verbs_in,
)
from e2eplan.steps.core.time_limits import limit_of, usual_limit
from e2eplan.steps.core.waiting import bounded
from e2eplan.steps.engine.checks_made import SEEN_CHARACTERS
from e2eplan.steps.engine.judging import Expectation, ask
from e2eplan.steps.engine.resting import until_at_rest, until_ready_to_quit
from e2eplan.steps.engine.retrying import with_a_last_look
from e2eplan.steps.engine.wording import condition_of, in_words
from e2eplan.steps.targets.splash import wait_out_splash
from e2eplan.steps.verbs.lifecycle import Restart, Stop

_LISTED_CHECKS = 50

Progress = Callable[[str, Position | None, float | None], None]
"""Told what starts, where it is written, and its time limit. With no words, it is the case's own time that starts."""

_A_SECRET = re.compile(r"\$\{\{\s*secrets\.\w+\s*\}\}")


def summarise(raw: Any, scope: Scope) -> str:
    """A step in one line, with its expressions filled in where they can be."""
    kind = STEPS[verb := verbs_in(raw)[0]]
    unexpanded = (*kind.keys_of_steps, *kind.keys_of_probes, *kind.keys_of_expressions)
    words = []
    for key in (verb, *(key for key in raw if key not in (verb, "note", *unexpanded))):
        try:
            value = raw[key] if key in unexpanded else scope.expand(raw[key])
        except (Failure, Blocked):
            value = raw[key]
        if isinstance(raw[key], str) and _A_SECRET.fullmatch(raw[key]):  # even one that is a plain word
            value = MASK
        words.append(key if value is None else f"{key}: {value if isinstance(value, str) else show(value)}")
    line = " ".join(", ".join(words).split())
    return shortened(line, 200)


class Performer:
    extra_seconds = 0.0  # that it adds to the case's time limit, for waits of its own

    def __init__(self, state: CaseState, settings: Settings, progress: Progress) -> None:
        self.state = state
        self.claims = state.result.claims
        self.phase = "prepare"
        self.doing = ""  # for the message when the case runs out of time
        self.at: Position | None = None
        self.began = time.monotonic()
        self.called_from: tuple[Position, ...] = ()
        self.claim: int | None = None  # the one being judged
        self.value: Any = None  # what the last step yielded
        self.tolerated: dict[int, Failure] = {}  # the failures of claims that did not end the case
        self.sentences: list[str] = []  # the steps so far that are not automated yet
        self.pictures = ClaimPictures(state.evidence, wanted=settings.pictures)
        self.passing = PassingMessages(state.case)
        self._expectation: Expectation | None = None  # of the claim being judged
        self._progress = progress
        self.screenshot: str | None = None

    def begin(self, doing: str, at: Position | None, seconds: float | None = None) -> None:
        self.doing, self.at, self.began = doing, at, time.monotonic()
        self._progress(self.state.evidence.redactor.text(doing), at, seconds)

    def begin_phase(self, phase: str) -> None:
        self.phase, self.claim, self.called_from = phase, None, ()

    def time_allowed(self, seconds: float) -> float:
        """How long to wait for what the plan gives `seconds`."""
        return seconds

    async def in_time(self, work: Awaitable[Any], rest: Rest | None) -> Any:
        """For what has just begun, and has a time limit of its own. It gets `rest` if it waits for the apps."""
        return await work

    @contextmanager
    def journalled(self, summary: str, at: Position | None, depth: int = 0) -> Iterator[dict[str, Any]]:
        entry: dict[str, Any] = {"time": round(time.time(), 4), "depth": depth, "phase": self.phase, "summary": summary}
        if at:
            entry |= {"file": self.state.case.plan.project.relative(at.source.path), "line": at.line}
        started = time.monotonic()
        try:
            yield entry
            entry.setdefault("status", "ok")
        finally:
            entry |= {"ms": round((time.monotonic() - started) * 1000, 1), "status": entry.get("status", "failed")}
            self.state.evidence.record("steps.jsonl", entry)

    async def perform(self, raw: Any, context: RunContext) -> None:
        await asyncio.sleep(0)  # steps that never wait must still let the case's time limit strike
        if isinstance(raw, str):
            self.sentences.append(raw)
            return
        summary, at = summarise(raw, context.scope), raw.key_at[verbs_in(raw)[0]]
        self.at, self.called_from, self.value = at, context.called_from, None
        self.passing.begin_step(raw, context)
        with self.journalled(summary, at, context.depth) as entry:
            entry |= {"words": in_words(raw, context.scope)} | ({"in_a_try": True} if context.this_try else {})
            try:
                step = resolve_step(raw, context)
                if step is None or self.leaves_out(step):
                    entry |= {"status": "skipped"} | ({} if step else {"if": condition_of(raw)})
                    return
                if not _only_reads(type(step)):
                    await self.pictures.before_action()
                began = time.monotonic()
                self.begin(summary, at, longest := _longest(step, context))
                entry |= {"note": step.note} if step.note else {}
                context = context_for(step, context)
                entry |= {"app": app} if (app := context.app_name(needed=bool(step.needs))) else {}
                if step.at_rest is True or (isinstance(step, Action) and step.awaits_rest(context)):
                    seconds = stretched(step.within) if step.within else usual_limit(context)
                    self.begin(summary, at, seconds + (longest or seconds))
                    wait = (
                        until_ready_to_quit if isinstance(step, Stop | Restart) and not step.at_rest else until_at_rest
                    )
                    await wait(context, self.time_allowed(seconds))
                with blamed(step, context):
                    self.value = await with_a_last_look(step, context, partial(self._run_once, raw, context, summary))
                self.passing.keep_looking()
            except Failure as failure:
                failure.at = failure.at or at
                raise
            except Skipped:
                entry["ended"] = True
                raise
            except OSError as error:
                raise Failure(f"{error.strerror or error}: {error.filename or ''}".strip(": "), at=at) from None
            if isinstance(step, Yields) and not isinstance(self.value, Missing):
                entry["value"] = show(self.value, SEEN_CHARACTERS)
            if self.screenshot:
                self.pictures.offer(step, context, self.screenshot, began)
                entry["screenshot"], self.screenshot = self.screenshot, None

    async def _run_once(self, raw: Any, context: RunContext, summary: str, step: Step) -> Any:
        is_action = isinstance(step, Action) and not isinstance(step, Structure)
        if acts(type(step)):
            await self.passing.before_action(step)
        with context.rest.acting(summary) if is_action else nullcontext():
            return await self.run(step, raw, context)

    def leaves_out(self, step: Step) -> bool:
        return False

    async def run(self, step: Step, raw: Any, context: RunContext) -> Any:
        await wait_out_splash(step, context)
        if isinstance(step, Probe):
            await (expectation := Expectation([raw], context)).hold()
            await self.passing.refuse(None, expectation.checks, context)
            return expectation.value
        assert isinstance(step, Action)
        if isinstance(step, Query):
            return await ask(step, context)
        if not isinstance(step, Structure):
            if step.needs_in(context) == "window" and (hosted := context.hosted) and hosted.window:
                await context.apps.turn_to(hosted)
                context = replace(context, acted_on=context.window_app)
            return await act(step, context)
        if step.within is None:
            return await step.run(context)
        late = f"`{step.verb}` did not finish within {show_duration(seconds := stretched(step.within))}"
        return await bounded(step.run(context), seconds, lambda: Failure(late))

    async def verify(self, name: str, context: RunContext) -> None:
        names = [claim.name for claim in self.claims]
        if name not in names:
            raise Failure(unknown("claim", name, filter(None, names)))
        await self._check_claim(names.index(name), context.inside(Scope(context.scope.shared, context.scope.local)))

    async def check_remaining_claims(self, context: RunContext) -> None:
        """Judges the claims that no `verify` stands for. One whose `verify` never came fails the case."""
        self.begin_phase("oracle")
        case = self.state.case
        self.passing.watch_the_launch(context)
        steps = steps_in([*case.setup, *case.spec.how], case.plan.flows)
        placed = referred_to(steps, "claim")
        for index, claim in enumerate(self.claims):
            if claim.status == "unjudged" and claim.name not in placed:
                await self._check_claim(index, context)
        for index, claim in enumerate(self.claims):
            if claim.status == "unjudged":
                self.never_judged(index)

    def never_judged(self, index: int) -> None:
        self.claim, at = index, self.state.case.spec.oracle[index].at("name")
        raise Failure("this claim was never judged: no run of `verify` reached it", at=at)

    async def _check_claim(self, index: int, context: RunContext) -> None:
        claim, result = self.state.case.spec.oracle[index], self.claims[index]
        if claim.manual or result.status == "todo":
            return
        context.fixtures.read.clear()
        self.claim, self.called_from = index, context.called_from
        self.begin(result.that, claim.at("that"))
        kinds = filter(None, map(kind_of_step, steps_in(claim.expect, self.state.case.plan.flows)))
        if not all(map(_only_reads, kinds)):
            await self.pictures.before_action()
        try:
            with self.journalled(result.that, claim.at("that"), context.depth) as entry:
                entry["claim"] = index
                context = context.on_app(claim.app.resolve(context.scope), claim.at("app")) if claim.app else context
                entry |= {"app": app} if (app := context.app_name(needed=False)) else {}
                with self._witnessed(entry, context):
                    await self.hold(claim, context)
        except Failure as failure:
            if self.tolerates(claim, failure):
                result.status = "failed"
                self.tolerated.setdefault(index, failure)
            elif claim.soft:
                await self._fail_softly(failure, index, context)
            else:
                raise
        else:
            result.status = "held" if result.status == "unjudged" else result.status
            context.fixtures.stubs.read_by_claims |= context.fixtures.read
        self.claim = None

    @contextmanager
    def _witnessed(self, entry: dict[str, Any], context: RunContext) -> Iterator[None]:
        """Keeps a claim's checks, with the values seen, and has its picture taken."""
        self._expectation, held = None, False
        try:
            yield
            held = True
        finally:
            if expectation := self._expectation:
                checks = expectation.checks
                listed = [check for at, check in enumerate(checks) if at < _LISTED_CHECKS or check.status == "failed"]
                entry |= {"checks": [check.entry() for check in listed], "unlisted": len(checks) - len(listed)}
                self.pictures.take(entry, checks, context, held=held, waited=expectation.waited)

    async def _fail_softly(self, failure: Failure, claim: int, context: RunContext) -> None:
        failure.at = failure.at or self.at
        failure.details += await context.rest.state_since(self.began)
        hosted = context.apps.named(failure.app) if failure.app else context.hosted
        # By the end of the case it shows something else.
        if screen := hosted and hosted.window and await hosted.window.screen_now():
            failure.images["screen"] = screen
        self.state.fail_softly(failure, claim, self.called_from)

    async def hold(self, claim: Claim, context: RunContext) -> None:
        seconds = claim.within.resolve(context.scope) if claim.within else None
        self._expectation = expectation = Expectation(claim.expect, context, seconds, is_claim=True)
        await expectation.hold()
        await self.passing.refuse(self.claim, expectation.checks, context)
        if not expectation.asserted:
            raise Failure(
                "this claim asserted nothing: an `if`, or an empty `each`, left out all of its probes",
                at=claim.at("expect"),
            )

    def tolerates(self, claim: Claim, failure: Failure) -> bool:
        known = self.state.known
        return bool(known and known.claim and known.claim == claim.name and self.state.excuses(failure))


def _only_reads(kind: type[Step]) -> bool:
    """Whether it leaves the window as it is, apart from the steps inside it. `pixels` scrolls and paints masks."""
    return kind.verb != "pixels" and (issubclass(kind, Probe | Grouping) or kind.refers_to == "claim")


def _longest(step: Step, context: RunContext) -> float | None:
    """How long a step can take, if that can be known."""
    seconds = limit_of(step, context)
    if seconds is None or isinstance(step, Structure) or (isinstance(step, Yields) and step.has("golden")):
        return None
    return seconds + (step.stays or 0 if isinstance(step, Probe) else 0)
