"""Words that all reports share. The page gets them from here too, and only lays them out."""

import json
import re
from typing import Any, get_args

from e2eplan.base.errors import counted
from e2eplan.evidence.records import CaseResult, FailureRecord, Run, Verdict
from e2eplan.language.compare import shortened

# The worst comes first.
VERDICT_LABELS: dict[Verdict, str] = {
    "failed": "Failed",
    "blocked": "Blocked",
    "flaky": "Flaky",
    "passed": "Passed",
    "known": "Known failure",
    "skipped": "Skipped",
    "manual": "Manual",
    "todo": "To do",
}
LABELS = {"hint": "Check first", "after": "Same app as", "rerun": "Run again", "caller": "called from"}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out the characters that XML forbids or a terminal obeys."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, indent=indent)


def case_name(case: CaseResult) -> str:
    return case.id if case.repeat == 1 else f"{case.id} (round {case.repeat})"


def full_name(case: CaseResult) -> str:
    return f"{case.segment} / {case_name(case)}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f}s" if seconds < 59.95 else "{}m {}s".format(*divmod(round(seconds), 60))


def requirements_of(case: CaseResult) -> list[str]:
    return list(dict.fromkeys([*case.requirements, *(name for claim in case.claims for name in claim.requirements)]))


def claims_held(*cases: CaseResult) -> str:
    statuses = [claim.status for case in cases for claim in case.claims]
    return f"{statuses.count('held')} of {counted(len(statuses), 'claim')} held"


def warnings_of(run: Run) -> dict[str, list[str]]:
    """Each warning, with the cases that have it."""
    found: dict[str, list[str]] = {}
    for case in run.cases:
        for warning in case.warnings:
            found.setdefault(warning, []).append(full_name(case))
    return found


def tally(run: Run) -> str:
    counts = run.counts()
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict) if counts[verdict]) or "no cases"


def timed_tally(run: Run) -> str:
    return f"{tally(run)} in {duration(run.seconds)}"


def last_from_the_app(failure: FailureRecord | None) -> dict[str, list[str]]:
    """The lines under each heading that has any."""
    parts = {"The app's last errors": failure.last_errors, "The app's last output": failure.log_tail} if failure else {}
    return {heading: lines for heading, lines in parts.items() if lines}


def last_in_lines(failure: FailureRecord | None) -> list[str]:
    parts = last_from_the_app(failure).items()
    return [line for heading, lines in parts for line in (f"{heading}:", *(f"  {it}" for it in lines))]


def explanation(case: CaseResult) -> str:
    """Why a case did not simply pass, in plain lines."""
    if not case.failures:
        return case.reason or case.verdict
    lines = [line for failure in case.failures for line in _explained(case, failure)]
    facts = {LABELS["after"]: ", ".join(case.after), "Evidence": case.folder, LABELS["rerun"]: case.rerun}
    return "\n".join([*lines, *(f"{label}: {fact}" for label, fact in facts.items() if fact)])


def _explained(case: CaseResult, failure: FailureRecord) -> list[str]:
    lines = []
    if failure.claim is not None and failure.claim < len(case.claims):
        claim = case.claims[failure.claim]
        lines.append(f"{claim.that} ({', '.join(claim.requirements)})" if claim.requirements else claim.that)
    if case.reason and failure.message not in case.reason and case.verdict != "failed":
        lines.append(case.reason)
    lines += [failure.message, *failure.details]
    if failure.compared and not failure.details:
        lines.append(f"expected {shortened(as_json(failure.expected), 2000)}")
        lines.append(f"got {shortened(as_json(failure.actual), 2000)}")
    if place := failure.place:
        lines.append(f"At {place.file}:{place.line}:{place.column}  {place.source.strip()}".rstrip())
    return lines + [f"{LABELS['hint']}: {failure.hint}"] * bool(failure.hint)
