"""Requirement coverage as a table, for a terminal or as Markdown."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from e2eplan.base.errors import first_few
from e2eplan.evidence.coverage import Coverage, Requirement
from e2eplan.report.markdown import as_text, table
from e2eplan.report.text import printable

_STYLES = {"verified": "green", "failing": "bold red", "partial": "yellow", "uncovered": "magenta"}
_NAMED_CASES = 3


def headline(coverage: Coverage) -> str:
    others = "".join(f", {count} {name}" for name, count in coverage.counts.items() if count and name != "verified")
    return f"{coverage.verified} of {coverage.total} verified ({coverage.percent:g}%){others}"


def _covered_by(row: Requirement) -> str:
    """The cases that gave the row its status, each with why it does not verify it; or why the row needs none."""
    if row.status == "elsewhere":
        return row.elsewhere or ""
    links = [link for link in row.links if link.status == row.status]
    cases = list(dict.fromkeys(f"{link.case} ({link.why})" if link.why else link.case for link in links))
    return first_few(cases, _NAMED_CASES)


def coverage_lines(coverage: Coverage) -> Iterator[Text]:
    names = [f"  {row.id}" if row.criterion_of else row.id for row in coverage.requirements]
    width = max(map(cell_len, names), default=0)
    for name, row in zip(names, coverage.requirements, strict=True):
        line = Text.assemble(
            (printable(name) + " " * (width - cell_len(name)), "" if row.criterion_of else "bold"),
            (f"  {row.status:<9}", _STYLES.get(row.status, "cyan")),
            f"  {printable(row.title)}",
            (f"  {printable(' '.join(_covered_by(row).split()))}", "dim"),
        )
        line.rstrip()
        yield line
    yield Text(f"\n{headline(coverage)}", "bold")


def coverage_markdown(coverage: Coverage) -> str:
    rows = [[row.id, row.status, row.title, _covered_by(row)] for row in coverage.requirements]
    warnings = [f"Warning: {as_text(warning)}" for warning in coverage.warnings]
    listing = table(["ID", "Status", "Requirement", "Covered by"], rows)
    return "\n\n".join([f"## Requirements: {headline(coverage)}", *warnings, listing]) + "\n"
