"""Code coverage, for the terminal and for the report's page."""

from collections.abc import Iterator

from rich.text import Text

from e2eplan.app_code.model import Code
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
