"""A failure as `page/failure.js` shows it."""

from typing import Any

from e2eplan.evidence.records import FailureRecord
from e2eplan.report.side_by_side import side_by_side


def failure_for_page(failure: FailureRecord) -> dict[str, Any]:
    sides = {"sides": side_by_side(failure.expected, failure.actual)} if failure.compared else {}
    return failure.model_dump(exclude={"expected", "actual"}) | sides
