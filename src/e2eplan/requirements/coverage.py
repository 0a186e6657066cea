"""What the documents define and the plans name. `evidence.coverage` joins that with a run's results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from e2eplan.evidence.coverage import Link, Requirement, Snapshot, Status
from e2eplan.evidence.records import Fingerprint
from e2eplan.plan.discovery import absolute
from e2eplan.plan.models import Claim
from e2eplan.plan.plans import Case, Plan, load_plan
from e2eplan.plan.project import Project
from e2eplan.plan.requirement_ids import split_criterion
from e2eplan.plan.secrets import redactor_for


def snapshot(project: Project, plans: Sequence[Plan], given_vars: Mapping[str, str]) -> dict[str, Any] | None:
    """What a run stores. It takes in the plans that were not selected, or their IDs would look uncovered."""
    if not project.requirements.defined:
        return None
    loaded = {plan.path for plan in plans}
    others = [load_plan(project, path) for path in project.plan_paths() if path not in loaded]
    taken = snapshot_of(project, [*plans, *others])
    redactor = redactor_for([case for plan in (*plans, *others) for case in plan.cases], given_vars)
    for link in (link for requirement in taken.defined for link in requirement.links):
        link.text = redactor.text(link.text)
    return taken.model_dump()


def snapshot_of(project: Project, plans: Sequence[Plan], current: Mapping[Case, Fingerprint] | None = None) -> Snapshot:
    """With no documents, the requirements are those that the plans name."""
    requirements = project.requirements
    cases = [case for plan in plans for case in plan.cases if case.all_requirements]
    named_by = {case.key: list(case.all_requirements) for case in cases if _is_tried(case)}
    links: dict[str, list[Link]] = {}
    for case in cases:
        for name, link in _links(case):
            link.cell_of = f"{case.plan.segment}/{case.spec.id}" if case.matrix else None
            link.current = current[case] if current else None
            links.setdefault(name, []).append(link)
    if not requirements.defined:
        named = sorted({name for case in cases for name in case.all_requirements})
        return Snapshot(defined=[Requirement(id=name, links=links.get(name, [])) for name in named], named_by=named_by)

    def row(name: str, owner: str | None = None) -> Requirement:
        definition = requirements.defined[name]
        return Requirement(
            id=name,
            title=definition.title,
            file=project.relative(absolute(definition.at.source.path)),
            line=definition.at.line,
            criterion_of=owner,
            elsewhere=requirements.elsewhere.get(name) or requirements.elsewhere.get(owner or ""),
            links=links.get(name, []),
        )

    rows = []
    for name in requirements.defined:
        if not (criterion := split_criterion(name)) or criterion[0] not in requirements.defined:
            rows += [row(name), *(row(each, name) for each in requirements.criteria.get(name, ()))]
    return Snapshot(defined=rows, named_by=named_by)


def _links(case: Case) -> Iterator[tuple[str, Link]]:
    for index, claim in enumerate(case.spec.oracle):
        for name in case.requirements_of(claim):
            yield name, Link(case=case.key, claim=index, text=claim.that, status=_status(case, [claim]))
    # Only a claim verifies, so the case's own IDs rest on those of its claims that name none.
    unnamed = [claim for claim in case.spec.oracle if not claim.requirements]
    status = _status(case, unnamed or case.spec.oracle)
    if unnamed or status != "planned":
        for name in case.requirements:
            yield name, Link(case=case.key, text=case.spec.what, status=status)


def _is_tried(case: Case) -> bool:
    return _status(case, case.spec.oracle) == "planned" and not (case.spec.skip and not case.spec.skip.if_)


def _status(case: Case, claims: Sequence[Claim]) -> Status:
    if (case.spec.manual and not case.spec.manual.if_) or all(claim.manual for claim in claims):
        return "manual"
    return "todo" if case.is_todo else "planned"
