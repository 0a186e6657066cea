"""Mutants for the report's page, and for GitHub Actions: an annotation on each that was not caught, and a summary."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from e2eplan.app_code.mutants import Mutant, Mutants, read_mutants
from e2eplan.evidence.records import Place
from e2eplan.report.github import annotation
from e2eplan.report.markdown import as_text, table

STILL_PASS = "These cases still pass when it does nothing"
_LISTED = 200


def mutants_for_page(folder: Path) -> dict[str, Any] | None:
    if (outcome := read_mutants(folder)) is None:
        return None
    mutants = [mutant.model_dump() | {"catch": mutant.catch} for mutant in outcome.mutants]
    words = {"tally": outcome.tally(), "remarks": outcome.remarks(), "still_pass": STILL_PASS}
    return outcome.model_dump() | words | {"mutants": mutants}


def _not_caught(outcome: Mutants) -> list[Mutant]:
    """The survivors come first, as GitHub shows only the first few annotations."""
    return [it for word in ("survived", "untried") for it in outcome.mutants if it.outcome == word]


def _why(mutant: Mutant) -> str:
    return mutant.reason or f"{STILL_PASS}: {', '.join(mutant.cases)}"


def annotations(outcome: Mutants, root_prefix: str) -> Iterator[str]:
    for mutant in _not_caught(outcome):
        level = "warning" if mutant.outcome == "survived" else "notice"
        place = Place(file=mutant.file, line=mutant.line, column=mutant.column)
        yield annotation(level, place, f"{mutant.outcome}: {mutant.function}", _why(mutant), root_prefix)


def job_summary(outcome: Mutants) -> str:
    rows = [[it.outcome, f"{it.file}:{it.line}", it.function, _why(it)[:500]] for it in _not_caught(outcome)]
    parts = [f"## e2e: {outcome.tally()}", *map(as_text, outcome.remarks())]
    parts += [table(["Mutant", "Place", "Function", "Why"], rows[:_LISTED])] if rows else []
    return "\n\n".join(parts + ["The rest is in `report.html`."] * (len(rows) > _LISTED)) + "\n"
