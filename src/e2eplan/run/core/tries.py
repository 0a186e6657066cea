"""One result for a case that has run several times: under --retries, or as a live case with `runs`."""

from collections.abc import Sequence

from e2eplan.evidence.records import Attempt, CaseResult

_MAY_BE_A_LEAK = "it failed in a reused app and passed in a fresh one, so an earlier case may have left something"


def after_retries(results: Sequence[CaseResult]) -> CaseResult:
    *earlier, last = results
    last.attempts = list(map(_attempt, earlier))
    failed = next((result for result in earlier if result.verdict == "failed"), None)
    if failed and last.verdict == "passed":
        last.verdict, last.reason = "flaky", f"it passed on try {len(results)}, after: {failed.reason}"
        if failed.after:
            last.notes.append(_MAY_BE_A_LEAK)
        last.after, last.rerun = failed.after, failed.rerun
    elif failed and last.verdict != "failed":  # only a pass undoes a failure
        last.notes.append(f"try {len(results)} was {last.verdict}: {last.reason}")
        last.verdict, last.reason, last.failure = "failed", failed.reason, None
    return last


def best_of(results: Sequence[CaseResult], needed: int, stopped_by: str | None) -> CaseResult:
    passed = [result for result in results if result.verdict == "passed"]
    failed = [result for result in results if result.verdict == "failed"]
    shown = passed[-1] if len(passed) >= needed else failed[-1] if failed else results[-1]
    shown.attempts = [_attempt(result) for result in results if result is not shown]
    if shown.verdict == "passed" and len(passed) < needed:  # it was cut short
        shown.verdict, shown.reason = "blocked", stopped_by
    tally = f"{len(passed)} of {len(results)} runs passed, and {needed} must"
    shown.reason = f"{tally}; {shown.reason}" if shown.reason else tally
    shown.notes.append(tally)
    return shown


def _attempt(result: CaseResult) -> Attempt:
    return Attempt(verdict=result.verdict, reason=result.reason, seconds=result.seconds, folder=result.folder)
