"""Code coverage, for the terminal and for the report's page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.text import Text

from e2eplan.app_code.model import Code, read_code
from e2eplan.report.text import printable

_SHOWN_GAPS = 5


def _cases_by_gap(code: Code) -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for key, reach in code.cases.items():
        for gap in reach.gaps:
            found.setdefault(gap.why, {})[key] = None
    return {why: list(keys) for why, keys in found.items()}


def code_lines(code: Code, evidence: str) -> Iterator[Text]:
    yield from (Text(printable(note), "yellow") for note in code.notes)
    gaps = _cases_by_gap(code)
    for why, (first, *others) in list(gaps.items())[:_SHOWN_GAPS]:
        cases = first + f" and {len(others)} more" * bool(others)
        yield Text(printable(f"the code coverage of {cases} is not whole: {why}"), "yellow")
    if len(gaps) > _SHOWN_GAPS:
        yield Text(f"the report names {len(gaps) - _SHOWN_GAPS} more such causes", "yellow")
    ran, unknown = sum(map(bool, code.cases_by_function().values())), len(code.unknown())
    counted = f"{ran} of {len(code.functions) - unknown} functions ran" + f", and {unknown} more may have" * bool(
        unknown
    )
    yield Text(f"Code: {counted} ({evidence}/lcov.info)" if code.files else "Code: no script of the project was seen")


def code_for_page(folder: Path) -> dict[str, Any] | None:
    """Cases are given by their places in `cases`."""
    if (code := read_code(folder)) is None:
        return None
    numbers, unknown = {key: number for number, key in enumerate(code.cases)}, code.unknown()
    reaching, files = code.cases_by_function(), dict[str, list[dict[str, Any]]]()
    for name, it in sorted(code.functions.items(), key=lambda item: (item[1].file, item[1].line, item[1].column)):
        cases = [numbers[key] for key in reaching[name]]
        files.setdefault(it.file, []).append(
            {"name": it.name, "line": it.line, "cases": cases, "unknown": name in unknown}
        )
    gaps = [(why, [numbers[key] for key in keys]) for why, keys in _cases_by_gap(code).items()]
    return {"cases": list(numbers), "files": list(files.items()), "notes": code.notes, "gaps": gaps}
