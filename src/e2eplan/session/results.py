"""Makes the records of evidence from a plan's cases and a run's failures."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.command_lines import shown_command
from e2eplan.base.errors import Blocked, Failure, PlanError, Problem
from e2eplan.base.patience import patience
from e2eplan.base.source import Map, Position, Template, as_text, shown_path
from e2eplan.evidence.records import CaseResult, ClaimResult, ClaimStatus, FailureRecord, Place, Verdict
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import capped
from e2eplan.language.expressions import Scope
from e2eplan.plan.models import Claim, Reason
from e2eplan.plan.plans import Case
from e2eplan.plan.project import Project
from e2eplan.session.settings import Settings

STRICT = "under `strict`, a warning is a failure"
_STRICT_FLAKY = "under `strict`, a flaky case is a failure"


def place_of(at: Position, project: Project) -> Place:
    return Place(
        file=project.relative(at.source.path), line=at.line, column=at.column, length=at.length, source=at.text
    )


def _worded(case: Case, owner: Any, key: str, plain: str | None, settings: Settings) -> Any:
    """A sentence, with what is known before the run filled in, such as the matrix's values."""
    if isinstance(owner, Map) and isinstance(owner.get(key), Template):
        with suppress(Failure, Blocked):
            return as_text(Scope(case.names(settings.vars)).expand(owner[key]))
    return plain


def _unjudged(case: Case, claim: Claim) -> ClaimStatus:
    return "manual" if claim.manual else "todo" if case.is_todo and not claim.expect else "unjudged"


def blank_result(
    case: Case, settings: Settings, verdict: Verdict = "blocked", reason: str | None = None, after: Sequence[str] = ()
) -> CaseResult:
    """The result of a case that has not run. `after` has the ids of those that came before it in a reused app."""
    claims = [
        ClaimResult(
            that=_worded(case, claim._source, "that", claim.that, settings),
            name=claim.name,
            requirements=case.requirements_of(claim),
            hint=_worded(case, claim._source, "hint", claim.hint, settings),
            status=_unjudged(case, claim),
            reason=claim.manual,
        )
        for claim in case.spec.oracle
    ]
    return CaseResult(
        segment=case.plan.segment,
        id=case.id,
        verdict=verdict,
        reason=reason,
        started=time.time(),
        place=place_of(case.raw.value_at["id"], case.plan.project),
        what=_worded(case, case.raw, "what", case.spec.what, settings),
        why=_worded(case, case.raw, "why", case.spec.why, settings),
        tags=case.tags,
        requirements=case.requirements,
        claims=claims,
        after=list(after),
        rerun=_rerun(case, settings, after),
    )


def _rerun(case: Case, settings: Settings, after: Sequence[str]) -> str:
    plan = case.plan
    found = Path.cwd().is_relative_to(plan.project.root) and plan.path in plan.project.yaml_files
    words = ["e2e", "run", *(["--segment", plan.segment] if found else [shown_path(plan.path)])]
    words += [word for name in (*after, case.id) for word in ("--case", name)] + ["--workers", "1"] * bool(after)
    words += ["--app", settings.app] if settings.app else []
    words += [word for name, value in settings.vars.items() for word in ("--var", f"{name}={value}")]
    words += ["--live"] * bool(case.spec.live) + ["--strict"] * settings.strict
    return shown_command(words + ["--patience", f"{patience():g}"] * (patience() != 1))


def applies(reason: Reason | None, case: Case, given_vars: Mapping[str, str]) -> bool:
    if reason is None or reason.if_ is None:
        return reason is not None
    try:
        return bool(Scope(case.names(given_vars)).condition(reason.if_.raw).value)
    except (Failure, Blocked) as error:
        raise PlanError(Problem(reason.at("if") or case.raw.at, "bad-expression", str(error))) from None


def why_not_run(case: Case, settings: Settings) -> tuple[Verdict, str] | None:
    spec = case.spec
    if spec.skip and applies(spec.skip, case, settings.vars):
        return "skipped", spec.skip.reason
    if spec.manual and applies(spec.manual, case, settings.vars):
        return "manual", spec.manual.reason
    if case.is_unwritten:
        return "todo", "it is still written in sentences"
    if all(claim.manual for claim in spec.oracle):
        return "manual", spec.oracle[0].manual or ""
    if spec.live and not settings.live:
        return "skipped", "it needs a real model; run it with --live"
    applies(spec.known, case, settings.vars)  # so that a bad condition is found before anything starts
    return None


def warning_text(message: str, at: Position | None, rule: str | None, project: Project) -> str:
    place = f"{project.relative(at.source.path)}:{at.line}: " if at else ""
    return place + message + (f" [{rule}]" if rule else "")


def add_lint_warnings(
    result: CaseResult, case: Case, warnings: list[Problem], settings: Settings, redactor: Redactor
) -> None:
    project = case.plan.project
    texts = [redactor.text(warning_text(message, at, rule, project)) for at, rule, message in warnings]
    result.warnings = list(dict.fromkeys([*texts, *result.warnings]))
    if (settings.strict or case.plan.strict) and result.verdict in ("passed", "flaky", "known", "todo"):
        place = place_of(warnings[0].at, project)
        place.source = redactor.text(place.source)
        result.verdict, result.reason = "failed", f"{STRICT}: {texts[0]}"
        result.failure = FailureRecord(message=STRICT, details=texts, place=place)


def withhold_the_pass(result: CaseResult, case: Case, settings: Settings) -> None:
    """For a case's last result, after its retries: what keeps one whose checks all held from counting as passed."""
    if result.verdict == "flaky" and (settings.strict or case.plan.strict):
        result.failure = FailureRecord(message=_STRICT_FLAKY, details=[str(result.reason)], place=result.place)
        result.verdict, result.reason = "failed", f"{_STRICT_FLAKY}: {result.reason}"
    elif result.verdict in ("passed", "flaky") and case.is_todo:
        result.notes += [result.reason] if result.verdict == "flaky" and result.reason else []
        result.verdict, result.reason = "todo", "its automated claims hold, but a part of it is still a sentence"


def redacted(result: CaseResult, redactor: Redactor) -> CaseResult:
    """What identifies the case is kept as it is, so that a secret such as `test` cannot make it unreadable."""
    data = result.model_dump()
    kept = {key: data.pop(key) for key in ("segment", "id", "verdict", "folder")}
    clean = {key: capped(redactor.data(value)) for key, value in data.items()}
    for claim, original in zip(clean["claims"], result.claims, strict=True):
        claim["status"] = original.status
    return CaseResult.model_validate(clean | kept)
