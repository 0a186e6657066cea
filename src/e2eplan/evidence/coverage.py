"""Gives each requirement one status, from what the plans say of it and what a run found."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from pydantic import Field, ValidationError

from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import CaseResult, Fingerprint, Record, Run

# Where several claims name one ID, the first status in this order that any of them has wins.
Status = Literal["failing", "verified", "partial", "planned", "todo", "manual", "elsewhere", "uncovered"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Link(Record):
    """A case, or one of its claims, that names a requirement."""

    case: str  # the case's key
    claim: int | None = None  # an index into its claims, or None for all those that name no ID of their own
    text: str
    status: Status  # in a snapshot, what the plan alone can say: planned, todo or manual
    cell_of: str | None = None  # the key of the case whose matrix made this one
    why: str | None = None  # why an automated claim does not verify it
    current: Fingerprint | None = Field(None, exclude=True)  # of the case as it stands now, if it may have changed


class Requirement(Record):
    id: str
    status: Status = "uncovered"
    title: str = ""
    file: str = ""
    line: int = 1
    criterion_of: str | None = None
    elsewhere: str | None = None  # the reason
    links: list[Link] = []


class Snapshot(Record):
    """What `Run.requirements` holds."""

    defined: list[Requirement]


class Coverage(Record):
    format: int = 1
    percent: float
    verified: int
    total: int
    counts: dict[Status, int]
    requirements: list[Requirement]
    warnings: list[str] = []


class _Found(NamedTuple):
    result: CaseResult
    ran: Fingerprint | None


def stored_snapshot(run: Run) -> Snapshot | None:
    try:
        return Snapshot.model_validate(run.requirements) if run.requirements else None
    except ValidationError as error:
        raise UsageError(f"run.json is damaged: requirements: {error.errors()[0]['msg']}") from None


def measure(snapshot: Snapshot, runs: Iterable[Run]) -> Coverage:
    """The totals count what can be verified by itself: criteria, and requirements that have none."""
    by_key: dict[str, list[_Found]] = {}
    for run in runs:
        for result in run.cases:
            by_key.setdefault(result.key, []).append(_Found(result, (run.fingerprints or {}).get(result.key)))
    rows = [_judged(row, by_key) for row in snapshot.defined]
    verifying = (link for row in rows for link in row.links if link.status == "verified")
    warnings = dict.fromkeys(doubt for link in verifying for doubt in _doubts(link, by_key[link.case]))
    criteria: dict[str | None, list[Status]] = {}
    for row in rows:
        criteria.setdefault(row.criterion_of, []).append(row.status)
    for row in rows:
        if row.id in criteria:
            row.status = _with_criteria(row.status, criteria[row.id])
    counted = [row.status for row in rows if row.id not in criteria]
    counts = {status: counted.count(status) for status in STATUSES}
    total = len(counted) - counts["elsewhere"]
    percent = math.floor(1000 * counts["verified"] / total) / 10 if total else 100.0  # 99.96 is not 100
    return Coverage(
        percent=percent,
        verified=counts["verified"],
        total=total,
        counts=counts,
        requirements=rows,
        warnings=list(warnings),
    )


def _judged(row: Requirement, results: dict[str, list[_Found]]) -> Requirement:
    links = [_judged_link(row.id, link, results.get(link.case, ())) for link in row.links]
    short = {(link.cell_of, link.claim): link for link in reversed(links) if link.cell_of and link.status != "verified"}
    for link in links:
        if link.cell_of and link.status == "verified" and (other := short.get((link.cell_of, link.claim))):
            link.status, link.why = "planned", f"every cell must pass; {other.case}: {other.why or other.status}"
    status = _first([*(link.status for link in links), "elsewhere" if row.elsewhere else "uncovered"])
    return row.model_copy(update={"links": links, "status": status})


def _judged_link(name: str, link: Link, found: Sequence[_Found]) -> Link:
    """One run of the case that failed outweighs any that passed. One that did not happen outweighs nothing."""
    if link.status != "planned":
        return link
    results = [each.result for each in found if not _change(link, each)]
    if not results:
        return link.model_copy(update={"why": _change(link, found[-1]) if found else "it has not run"})
    failures = [result for result in results if result.verdict in ("failed", "known")]
    outcomes = [_outcome(name, link, result) for result in failures or results]
    status, why = min(outcomes, key=lambda outcome: STATUSES.index(outcome[0]))
    return link.model_copy(update={"status": status, "why": why})


def _change(link: Link, found: _Found) -> str | None:
    if link.current and found.ran and link.current.steps != found.ran.steps:
        given = ", or --var changed a claim" if link.current.flags != found.ran.flags else ""
        return f"it has changed since it ran{given}"
    if link.current and found.ran and link.current.files != found.ran.files:
        return "a file that it uses has changed since the run began"
    return None


def _outcome(name: str, link: Link, result: CaseResult) -> tuple[Status, str | None]:
    if result.verdict not in ("passed", "flaky", "failed", "known"):
        return "planned", f"it was {result.verdict}" + (f": {result.reason.splitlines()[0]}" if result.reason else "")
    if link.claim is None:
        claims = [claim for claim in result.claims if not claim.requirements and name in result.requirements]
    else:
        claims = [claim for claim in result.claims[link.claim : link.claim + 1] if name in claim.requirements]
    if not (found := {claim.status for claim in claims} - {"manual"}):
        return "planned", "it did not name this requirement when it ran"
    if "failed" in found:
        return "failing", "the claim failed"
    if result.verdict in ("passed", "flaky"):
        return ("verified", None) if found == {"held"} else ("planned", "the claim was not judged")
    if result.failure and result.failure.claim is None:
        return "failing", f"the case failed: {result.failure.message}"
    return "planned", "the case failed at another claim"


def _doubts(link: Link, found: Sequence[_Found]) -> Iterator[str]:
    """What weakens a verified link without undoing it."""
    for result, ran in (each for each in found if not _change(link, each)):
        if result.verdict == "flaky":
            yield f"{link.case} counts, though it passed only on a retry"
        if link.current and not ran:
            yield "some evidence has no fingerprints, as an earlier e2e wrote it; the plans may have changed since"
        elif link.current and ran and link.current.flags != ran.flags:
            yield "some cases ran with another --var or --app than this command was given"


def _with_criteria(own: Status, criteria: Sequence[Status]) -> Status:
    first = _first([own, *criteria])
    done = [status in ("verified", "elsewhere") for status in criteria]
    if all(done):
        return first if first in ("failing", "verified") else "elsewhere"
    return "partial" if first in ("verified", "elsewhere") else first


def _first(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=STATUSES.index)
