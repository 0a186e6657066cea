"""`e2e list --known`: everything that keeps a case or a claim from counting, with its reason."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from e2eplan.base.source import Position
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_of
from e2eplan.report.text import printable
from e2eplan.session.results import applies, blank_result
from e2eplan.session.settings import Settings
from e2eplan.steps.core.step import kind_of_step
from e2eplan.steps.verbs.structure import Skip


class Excuse(NamedTuple):
    segment: str
    id: str
    kind: str  # known, skip or manual
    reason: str
    condition: str | None
    applies: bool | None  # here and now; None if only a run can tell
    claim: str | None
    file: str
    line: int
    command: str


def known_in(case: Case, settings: Settings) -> Iterator[Excuse]:
    command, spec = blank_result(case, settings).rerun, case.spec

    def found(
        kind: str, reason: str, at: Position | None, condition: object, now: bool | None, claim: str | None
    ) -> Excuse:
        at, written = at or case.raw.at, None if condition is None else str(condition)
        file = case.plan.project.relative(at.source.path)
        return Excuse(case.plan.segment, case.id, kind, reason, written, now, claim, file, at.line, command)

    for kind, mark in (("known", spec.known), ("skip", spec.skip), ("manual", spec.manual)):
        if mark:
            now, claim = applies(mark, case, settings.vars), getattr(mark, "claim", None)
            yield found(kind, mark.reason, spec.at(kind), mark.if_ and mark.if_.raw, now, claim)
    for claim in spec.oracle:
        if claim.manual:
            yield found("manual", claim.manual, claim.at("manual"), None, True, claim.name or claim.that)
    for step in sorted((step for step in steps_of(case) if kind_of_step(step) is Skip), key=lambda step: step.at.line):
        yield found("skip", str(step[Skip.verb]), step.at, step.get("if"), None, None)


def known_lines(known: Excuse) -> Iterator[Text]:
    yield Text.assemble((f"{known.kind:<8}", "yellow"), printable(f"{known.segment} / {known.id}"))
    when = {True: "true here", False: "false here", None: "decided in the run"}[known.applies]
    facts = {"Reason": known.reason, "Claim": known.claim, "If": known.condition and f"{known.condition} ({when})"}
    for label, fact in (facts | {"At": f"{known.file}:{known.line}", "Run": known.command}).items():
        if fact:
            yield Text.assemble((f"        {label:<8}", "dim"), printable(" ".join(fact.split())))
