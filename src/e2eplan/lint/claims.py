"""Checks a case's claims, and follows its How with each claim in the place where it is judged."""

import re
from collections.abc import Iterator

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import Map
from e2eplan.base.spec import as_list, items_with_positions
from e2eplan.language.expressions import is_literal
from e2eplan.lint.steps import ANY_APP, StepChecker, Summary, uses_in
from e2eplan.plan.models import Claim
from e2eplan.plan.plans import has_sentences, sentences_under
from e2eplan.plan.requirement_documents import Requirements
from e2eplan.steps.core.step import STEPS, Query, Yields
from e2eplan.steps.engine.unjudged import unjudged_words

_FIRST_WORD = re.compile(r"(\w+)[\s;=]")


def _claims_of(case: Map) -> list[Map]:
    return [claim for claim in as_list(case.get("oracle")) if isinstance(claim, Map)]


def unknown_requirements(case: Map, requirements: Requirements) -> Iterator[Problem]:
    for owner in (case, *_claims_of(case)):
        for written, at in items_with_positions(owner, "requirements"):
            if isinstance(written, str):
                yield from requirements.check(written, at)


def follow_case(case: Map, steps: StepChecker, whole: Summary) -> None:
    """Adds the case's steps and claims to `whole`, in the order in which they run."""
    named: dict[str, Summary] = {}
    unjudged: dict[int, Summary] = {}
    for claim in _claims_of(case):
        probes = unjudged[id(claim)] = steps.probes_under(claim, "expect", allowed=Yields)
        probes.choose_app(claim)
        probes.uses |= uses_in(claim.get("app"), steps.problems)
        if _asserts_nothing(claim, probes, case):
            at = claim.key_at.get("expect") or next(iter(claim.key_at.values()), claim.at)
            steps.report(at, "asserts-nothing", "this claim asserts nothing; `expect` needs a probe with a matcher")
        steps.problems += _unjudged_values(probes)
        if is_literal(name := claim.get("name")):
            if name in named:
                steps.report(claim.value_at["name"], "repeated-id", f"two claims are named `{name}`")
            named[name] = probes

    def claim_named_by(owner: Map, key: str) -> Summary:
        if is_literal(name := owner.get(key)) and name not in named:
            steps.report(owner.value_at[key], "unknown-claim", unknown("claim", name, named))
        return named.get(name, Summary()) if is_literal(name) else Summary()

    steps.problems += _lost_colons(case)
    for verify in whole.referring_to("claim"):
        claim_named_by(*verify)
    for raw, at in items_with_positions(case, "how"):
        step = steps.one(raw, at, sentences=True)
        verified = [claim_named_by(*verify) for verify in step.referring_to("claim")]
        for probes in verified if step.apps else ():  # the `verify` may hand its app on
            probes.leave_app_to(ANY_APP)
        if len(step.steps) > 1:  # somewhere inside a flow or a loop, whose later steps may use the saves
            whole.saves.update(*(probes.saves for probes in verified))
        for part in (step, *verified):
            whole.add(part)
    for probes in unjudged.values():
        whole.add(probes)
    if isinstance(known := case.get("known"), Map):
        claim_named_by(known, "claim")


def _lost_colons(case: Map) -> Iterator[Problem]:
    """A sentence does nothing, and keeps its case from passing."""
    how = list(items_with_positions(case, "how"))
    if any(isinstance(raw, Map) for raw, _ in how) or any("expect" in claim for claim in _claims_of(case)):
        for raw, at in (*sentences_under(case, "how"), *items_with_positions(case, "oracle")):
            if isinstance(raw, str) and (word := _FIRST_WORD.match(raw)) and word[1] in STEPS:
                message = f"this is a sentence, so it does nothing; a step has a colon: `{word[1]}: …`"
                yield Problem(at, "lost-colon", message)


def _unjudged_values(probes: Summary) -> Iterator[Problem]:
    """For a claim that has only queries that check nothing by themselves. A run tells of the others."""
    yielding = [(kind, raw) for kind, raw in probes.steps.values() if issubclass(kind, Yields)]
    if not probes.opaque and all(
        issubclass(kind, Query)
        and not kind.checks_itself
        and not (kind.matchers_in(raw) or raw.keys() & {"pick", "status"})
        for kind, raw in yielding
    ):
        yield from (
            Problem(raw.key_at[kind.verb], "unjudged-value", unjudged_words(kind.verb)) for kind, raw in yielding
        )


def _asserts_nothing(claim: Map, probes: Summary, case: Map) -> bool:
    if probes.asserts or "manual" in claim:
        return False
    if "expect" not in claim and (has_sentences(case) or "manual" in case):
        return False
    # A misspelt key, and a probe with neither matcher nor `save`, are reported by themselves.
    idle = any(issubclass(kind, Yields) and "save" not in raw for kind, raw in probes.steps.values())
    return not idle and claim.keys() <= Claim.keys().keys()
