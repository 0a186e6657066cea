"""Decides a case's verdict from how it ended, and keeps what explains that."""

import traceback

from e2eplan.base.errors import Blocked, Failure, Skipped, about_app
from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.session.context import RunContext
from e2eplan.session.last_words import add_last_words
from e2eplan.session.performer import Performer
from e2eplan.system.sandbox import why_no_room
from e2eplan.system.user_code import still_running


class OutOfTime(Failure):
    """The whole case's time limit has passed."""


def log_error(evidence: CaseEvidence, error: BaseException) -> None:
    evidence.log("logs/runner.log", "".join(traceback.format_exception(error)).encode(errors="replace"))


async def conclude(context: RunContext, performer: Performer, error: Failure | Blocked | None) -> CaseResult:
    state, known = performer.state, performer.state.known
    performer.passing.stop()
    if cause := why_no_room(context.parts.sandbox.private) or (error and await _broken_machine(context)):
        error = Blocked(cause)
    soft = state.result.other_failures
    if (not error or isinstance(error, Skipped)) and not soft and (strict := state.strict_failure()):
        error, known = strict, None
    if soft and not isinstance(error, Failure):  # nothing that came later undoes it
        if error:
            state.note(f"it did not reach its end: {about_app(error.app, str(error))}")
        state.fail_by(soft.pop(0))
        if known and not known.claim and state.is_excused:
            state.decide("known", known.reason)
    elif isinstance(error, Skipped):
        state.decide("skipped", str(error))
    elif isinstance(error, Blocked):
        state.decide("blocked", about_app(error.app, str(error)))
    elif error:
        if (error.at and not error.cause) or isinstance(error, OutOfTime):  # and so no alarm of an app or a fixture
            error.details += await context.rest.state_since(performer.began)
        error.details += _stuck(context)
        error.details += [f"a step is still a sentence, so nothing did it: {it}" for it in performer.sentences[:3]]
        is_excused = known and not known.claim and state.excuses(error) and state.is_excused
        _fail(context, performer, error, performer.claim)
        if known and is_excused:
            state.decide("known", known.reason)
    elif not known or (state.case.is_todo and not performer.tolerated):  # what is known to fail may be a sentence
        state.decide("passed")
    elif performer.tolerated:
        claim, failure = min(performer.tolerated.items())
        _fail(context, performer, failure, claim)
        state.decide("known", known.reason)
    else:
        message = f"the case passed, but `known` says that it fails: {known.reason}"
        state.fail(Failure(message, ["if it is fixed, remove `known`"], state.case.spec.at("known")))
    if state.result.failure:
        performer.begin("reading the app's last errors", None, 60)
        await add_last_words(state.result.failure, context.apps)
    await _capture(context, performer)
    context.changes.lull.set()
    return state.so_far()


def _fail(context: RunContext, performer: Performer, failure: Failure, claim: int | None) -> None:
    failure.at = failure.at or performer.at
    failure.at_launch |= not performer.state.seen_targets and any(it.failed_to_load() for it in context.apps.windows)
    record = performer.state.fail(failure, claim, performer.called_from)
    for hosted in context.apps:
        if hosted.terminal and failure.app in (None, hosted.name):
            shown = hosted.terminal.screen_lines()
            record.details += [about_app(None if failure.app else hosted.name, shown[0]), *shown[1:]]


async def _broken_machine(context: RunContext) -> str | None:
    for hosted in context.apps:
        if cause := hosted.window and await hosted.window.broken_machine():
            return cause
    return None


def _stuck(context: RunContext) -> list[str]:
    """What a step that ran out of time may have been waiting for."""
    apps = [hosted.app.process for hosted in context.apps if hosted.app and hosted.app.process]
    suspended = [name for process in (*apps, *context.parts.processes) for name in process.suspended()]
    stopped = [f"{name} is stopped by a signal" for name in suspended]
    return [*stopped[:5], *list(context.fixtures.unanswered())[:5], *still_running()[:5]]


async def _capture(context: RunContext, performer: Performer) -> None:
    failure = (result := performer.state.result).failure
    for hosted in context.apps:
        if (version := hosted.electron and hosted.electron.version) and version not in result.electron:
            result.electron.append(version)
        if pictured := hosted.window or hosted.terminal:
            performer.begin("saving the evidence", None, 15)
            try:
                await pictured.capture(hosted.evidence, failed=failure is not None)
            except Exception as lost:  # the verdict stands, whatever state the app or the driver is in
                log_error(performer.state.evidence, lost)
    await performer.pictures.finish()
    if failure:
        failure.images = _screens(context, failure.app) | failure.images


def _screens(context: RunContext, about: str | None) -> dict[str, str]:
    """Each app's picture. That of the app which the failure is about is the `screen`."""
    pictures = {hosted.name: f"{hosted.folder}screenshots/failure.png" for hosted in context.apps}
    taken = {name: file for name, file in pictures.items() if (context.parts.now.evidence.folder / file).exists()}
    first = about or next(iter(taken), None)
    return {"screen" if name == first else f"screen of {name}": file for name, file in taken.items()}
