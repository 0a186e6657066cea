"""Code coverage, for the terminal and for the report's page."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from e2eplan.app_code.model import Code
from e2eplan.base.errors import counted, first_few
from e2eplan.report.text import printable

_SHOWN_GAPS = 5


def _cases_by_gap(code: Code) -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for key, reach in code.cases.items():
        for gap in reach.gaps:
            found.setdefault(gap.why, {})[key] = None
    return {why: list(keys) for why, keys in found.items()}


def _share(reaching: dict[str, list[str]], unknown: set[str]) -> str:
    """Of the functions in `reaching`, which has the cases that ran each."""
    ran, unsure = sum(map(bool, reaching.values())), len(reaching.keys() & unknown)
    known = counted(len(reaching) - unsure, "function")
    return f"{ran} of {known} ran" + f", and {unsure} more may have" * bool(unsure)


def code_lines(code: Code, evidence: str) -> Iterator[Text]:
    yield from (Text(printable(note), "yellow") for note in code.notes)
    gaps = _cases_by_gap(code)
    for why, cases in list(gaps.items())[:_SHOWN_GAPS]:
        yield Text(printable(f"the code coverage of {first_few(cases, 1)} is not whole: {why}"), "yellow")
    if len(gaps) > _SHOWN_GAPS:
        yield Text(f"the report names {len(gaps) - _SHOWN_GAPS} more such causes", "yellow")
    share = _share(code.cases_by_function(), code.unknown())
    yield Text(f"Code: {share} ({evidence}/lcov.info)" if code.files else "Code: no script of the project was seen")


def code_for_page(code: Code) -> dict[str, Any]:
    """Cases are given by their places in `cases`."""
    numbers, unknown = {key: number for number, key in enumerate(code.cases)}, code.unknown()
    reaching, files = code.cases_by_function(), []
    for file, functions in code.by_file().items():
        own = {it.id: reaching[it.id] for it in functions}
        rows = [
            {"name": it.name, "line": it.line, "cases": [*map(numbers.get, own[it.id])], "unknown": it.id in unknown}
            for it in functions
        ]
        files.append((file, rows, _share(own, unknown)))
    gaps = [(why, [numbers[key] for key in keys]) for why, keys in _cases_by_gap(code).items()]
    return {"share": _share(reaching, unknown), "cases": [*numbers], "files": files, "notes": code.notes, "gaps": gaps}
