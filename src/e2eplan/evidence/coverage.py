"""Gives each requirement one status, from what the plans say of it and what a run found."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from pydantic import ValidationError

from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import CaseResult, Record, Run

# Where several claims name one ID, the first status in this order that any of them has wins.
Status = Literal["failing", "verified", "partial", "planned", "todo", "manual", "elsewhere", "uncovered"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Link(Record):
    """A case, or one of its claims, that names a requirement."""

    case: str  # the case's key
    claim: int | None = None  # an index into its claims, or None for all those that name no ID of their own
    text: str
    status: Status  # in a snapshot, what the plan alone can say: planned, todo or manual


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


def stored_snapshot(run: Run) -> Snapshot | None:
    try:
        return Snapshot.model_validate(run.requirements) if run.requirements else None
    except ValidationError as error:
        raise UsageError(f"run.json is damaged: requirements: {error.errors()[0]['msg']}") from None


def measure(snapshot: Snapshot, results: Iterable[CaseResult]) -> Coverage:
    """The totals count what can be verified by itself: criteria, and requirements that have none."""
    by_key: dict[str, list[CaseResult]] = {}
    for result in results:
        by_key.setdefault(result.key, []).append(result)
    rows = [_judged(row, by_key) for row in snapshot.defined]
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
    return Coverage(percent=percent, verified=counts["verified"], total=total, counts=counts, requirements=rows)


def _judged(row: Requirement, results: dict[str, list[CaseResult]]) -> Requirement:
    links = []
    for link in row.links:
        found = [_outcome(row.id, link, result) for result in results.get(link.case, ())]
        links.append(link.model_copy(update={"status": _first([link.status, *found])}))
    status = _first([*(link.status for link in links), "elsewhere" if row.elsewhere else "uncovered"])
    return row.model_copy(update={"links": links, "status": status})


def _outcome(name: str, link: Link, result: CaseResult) -> Status:
    """Evidence counts only where it and the plan both name the ID, so an older run cannot vouch for a newer plan."""
    if link.status != "planned" or result.verdict not in ("passed", "flaky", "failed", "known"):
        return link.status
    if link.claim is None:
        claims = [claim for claim in result.claims if not claim.requirements and name in result.requirements]
    else:
        claims = [claim for claim in result.claims[link.claim : link.claim + 1] if name in claim.requirements]
    found = {claim.status for claim in claims} - {"manual"}
    stopped_by_a_step = result.failure is not None and result.failure.claim is None
    if "failed" in found or ("unjudged" in found and stopped_by_a_step):
        return "failing"
    return "verified" if found == {"held"} else "planned"


def _with_criteria(own: Status, criteria: Sequence[Status]) -> Status:
    first = _first([own, *criteria])
    done = [status in ("verified", "elsewhere") for status in criteria]
    if all(done):
        return first if first in ("failing", "verified") else "elsewhere"
    return "partial" if first in ("verified", "elsewhere") else first


def _first(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=STATUSES.index)
