"""Words that every file report shares."""

import json
import re
from typing import Any, get_args

from e2eplan.evidence.records import CaseResult, FailureRecord, Run, Verdict
from e2eplan.language.compare import shortened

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


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def warnings_of(run: Run) -> dict[str, list[str]]:
    """Each warning, with the cases that have it."""
    found: dict[str, list[str]] = {}
    for case in run.cases:
        for warning in case.warnings:
            found.setdefault(warning, []).append(f"{case.segment} / {case_name(case)}")
    return found


def tally(run: Run) -> str:
    counts = run.counts()
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict) if counts[verdict]) or "no cases"


def explanation(case: CaseResult) -> str:
    """Why a case did not simply pass, in plain lines."""
    if not case.failures:
        return case.reason or case.verdict
    lines = [line for failure in case.failures for line in _explained(case, failure)]
    facts = {"Evidence": case.folder, "Run again": case.rerun}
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
    return lines + [f"Check first: {failure.hint}"] * bool(failure.hint)
