"""A case and its failures as the pages of the report and the studio show them."""

import re
from typing import Any

from e2eplan.base.source import as_text
from e2eplan.base.spec import as_list
from e2eplan.evidence.records import CaseResult, FailureRecord
from e2eplan.language.compare import shortened
from e2eplan.language.matchers import MATCHERS
from e2eplan.report.side_by_side import side_by_side
from e2eplan.report.text import as_json, case_name, claims_held, duration, last_from_the_app, requirements_of

_CHARACTERS = 20_000


def case_for_page(case: CaseResult) -> dict[str, Any]:
    failure = case.failure
    return case.model_dump(exclude={"absent_targets", "seen_targets", "attempts", "failure", "other_failures"}) | {
        "key": case.key,
        "name": case_name(case),
        "took": duration(case.seconds),
        "held": claims_held(case),
        "all_requirements": requirements_of(case),
        "failures": list(map(failure_for_page, case.failures)),
        "problem": failure and {"claim": failure.claim, "said": ": ".join([failure.message, *failure.details[:1]])},
    }


def failure_for_page(failure: FailureRecord) -> dict[str, Any]:
    shown = failure.model_dump(exclude={"expected", "actual", "last_errors", "log_tail"})
    shown["last"], expected, actual = last_from_the_app(failure), failure.expected, failure.actual
    if not failure.compared:
        return shown
    # Evidence of the first release does not name the matcher.
    if failure.matcher not in ("equals", "like") and (only := _only_matcher(expected)):
        return shown | {"demand": _demand(only, expected[only], actual)}
    return shown | {
        "sides": side_by_side(expected, _asked_of(expected, actual) if failure.matcher == "like" else actual)
    }


def _only_matcher(value: Any) -> str | None:
    return next(iter(value)) if isinstance(value, dict) and len(value) == 1 and value.keys() <= {*MATCHERS} else None


def _asked_of(expected: Any, actual: Any) -> Any:
    """Without the keys that `like` passes over, which are no difference."""
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() & actual.keys():
        return {key: _asked_of(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list):
        return [*map(_asked_of, expected, actual), *actual[len(expected) :]]
    return actual


def _demand(matcher: str, wanted: Any, actual: Any) -> dict[str, Any]:
    """What was asked, beside the value in parts, of which each second one is what should not be there."""
    text, label, offending = _text(actual), "Expected to", []
    if matcher == "not":
        label, matcher = "Expected not to", _only_matcher(wanted) or "not"
        wanted = wanted.get(matcher, wanted) if isinstance(wanted, dict) else wanted
        wanted = wanted[matcher] if _only_matcher(wanted) == matcher else wanted
        offending = as_list(wanted) if matcher == "contains" else []
    if matcher == "exists":
        return {"label": f"{label} exist", "wanted": as_text(wanted), "actual": [text]}
    wanted = wanted["equals"] if _only_matcher(wanted) == "equals" else wanted
    pattern = "|".join(re.escape(as_text(part)) for part in offending if part != "")
    verb = MATCHERS[matcher].demand
    parts = re.split(f"({pattern})", text, maxsplit=100) if pattern else [text]
    return {"label": f"{label} {verb}", "wanted": _text(wanted), "actual": parts}


def _text(value: Any) -> str:
    return shortened(value if isinstance(value, str) and value.strip() else as_json(value, indent=2), _CHARACTERS)
