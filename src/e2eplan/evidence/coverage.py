"""Gives each requirement one status, from what the plans say of it and what a run found."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from pydantic import Field, ValidationError

from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import CaseResult, Fingerprint, Record, Run

# Where several claims name one ID, the first status in this order that any of them has wins. But an ID is not
# verified while a case that names it has one of the verdicts in `_RED`, or has none and so might.
Status = Literal["failing", "verified", "partial", "planned", "todo", "manual", "elsewhere", "uncovered"]
STATUSES: tuple[Status, ...] = get_args(Status)
_RED = ("failed", "known", "blocked")


class Link(Record):
    """A case, or one of its claims, that names a requirement."""

    case: str  # the case's key
    claim: int | None = None  # an index into its claims, or None for all those that name no ID of their own
    text: str
    status: Status = "planned"  # in a snapshot, what the plan alone can say: planned, todo or manual
    cell_of: str | None = None  # the key of the case whose matrix made this one
    why: str | None = None  # why an automated claim does not verify it
    current: Fingerprint | None = Field(None, exclude=True)  # of the case as it stands now, if it may have changed


_Links = dict[str, list[Link]]  # by an ID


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
    named_by: dict[str, list[str]] = {}  # the IDs of each case that a whole run would try, by its key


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
    """The totals count what can be verified by itself: criteria, and requirements that have none.

    A requirement whose criteria are all done counts too while a case holds it back, or the total would hide that.
    """
    by_key: dict[str, list[_Found]] = {}
    for run in runs:
        for result in run.cases:
            by_key.setdefault(result.key, []).append(_Found(result, (run.fingerprints or {}).get(result.key)))
    red, unknown = _holding_back(snapshot, by_key)
    rows = [_judged(row, by_key, red.get(row.id, []), unknown.get(row.id, [])) for row in snapshot.defined]
    verifying = (link for row in rows for link in row.links if link.status == "verified")
    warnings = dict.fromkeys(doubt for link in verifying for doubt in _doubts(link, by_key[link.case]))
    criteria: dict[str | None, list[Status]] = {}
    for row in rows:
        criteria.setdefault(row.criterion_of, []).append(row.status)
    counted = [row.status for row in rows if row.id not in criteria]
    for row in (row for row in rows if row.id in criteria):
        if (row.id in red or row.id in unknown) and all(map(_is_done, criteria[row.id])):
            row.status = _first([row.status, "planned"])
            counted.append(row.status)
        else:
            row.status = _with_criteria(row.status, criteria[row.id])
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


def _holding_back(snapshot: Snapshot, results: dict[str, list[_Found]]) -> tuple[_Links, _Links]:
    """For each ID, the red cases that name it now or did when they ran, and then those that have no verdict.

    An edit clears no red case until it has run again. Nor does a run that leaves it out.
    """
    links: dict[str, dict[str, Link]] = {}
    for row in snapshot.defined:
        for link in row.links:
            links.setdefault(link.case, {})[row.id] = link
    red: _Links = {}
    unknown: _Links = {}
    for key in results | snapshot.named_by:
        own, found = links.get(key, {}), results.get(key, [])
        current = [each for each in found if not any(_change(link, each) for link in own.values())]
        for result in (each.result for each in current or found if each.result.verdict in _RED):
            in_claims = (name for claim in result.claims for name in claim.requirements)
            for name in (*result.requirements, *in_claims, *own, *snapshot.named_by.get(key, ())):
                red.setdefault(name, []).append(Link(case=key, text=result.what, why=_verdict(result)))
        for name in () if current else snapshot.named_by.get(key, ()):
            why = "it has changed since it ran" if found else "it has not run"
            unknown.setdefault(name, []).append(Link(case=key, text=key, why=why))
    return red, unknown


def _judged(row: Requirement, results: dict[str, list[_Found]], red: list[Link], unknown: list[Link]) -> Requirement:
    links = [_judged_link(row.id, link, results.get(link.case, ())) for link in row.links]
    short = {(link.cell_of, link.claim): link for link in reversed(links) if link.cell_of and link.status != "verified"}
    for link in links:
        if link.cell_of and link.status == "verified" and (other := short.get((link.cell_of, link.claim))):
            link.status, link.why = "planned", f"every cell must pass; {other.case}: {other.why or other.status}"
    told = {link.case for link in links if link.status in ("failing", "planned")}
    holding = [*unknown * any(link.status == "verified" for link in links), *red]
    links += {link.case: link for link in holding if link.case not in told}.values()
    statuses = (link.status for link in links if not (holding and link.status == "verified"))
    status = _first([*statuses, "elsewhere" if row.elsewhere else "uncovered"])
    return row.model_copy(update={"links": links, "status": status})


def _judged_link(name: str, link: Link, found: Sequence[_Found]) -> Link:
    """One red run of the case outweighs any that passed. One that was skipped outweighs nothing."""
    if link.status != "planned":
        return link
    results = [each.result for each in found if not _change(link, each)]
    if not results:
        return link.model_copy(update={"why": _change(link, found[-1]) if found else "it has not run"})
    failures = [result for result in results if result.verdict in _RED]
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


def _verdict(result: CaseResult) -> str:
    words = {"failed": "it failed", "known": "it is known to fail"}.get(result.verdict, f"it was {result.verdict}")
    return words + (f": {result.reason.splitlines()[0]}" if result.reason else "")


def _outcome(name: str, link: Link, result: CaseResult) -> tuple[Status, str | None]:
    if result.verdict not in ("passed", "flaky", "failed", "known"):
        return "planned", _verdict(result)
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


def _is_done(status: Status) -> bool:
    return status in ("verified", "elsewhere")


def _with_criteria(own: Status, criteria: Sequence[Status]) -> Status:
    first = _first([own, *criteria])
    if all(map(_is_done, criteria)):
        return first if first in ("failing", "verified") else "elsewhere"
    return "partial" if _is_done(first) else first


def _first(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=STATUSES.index)
