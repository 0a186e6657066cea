"""How results and problems read on a terminal. Users' text is never markup, and never moves the cursor."""

from collections.abc import Iterator
from itertools import islice

from rich.cells import cell_len
from rich.text import Text

from e2eplan.base.errors import counted, first_few
from e2eplan.evidence.records import CaseResult, FailureRecord, Place, Run
from e2eplan.language.compare import shortened
from e2eplan.report.text import (
    LABELS,
    duration,
    full_name,
    last_from_the_app,
    printable,
    timed_tally,
    warnings_of,
    without_colour,
)

STYLES = {"passed": "green", "failed": "bold red", "blocked": "yellow", "flaky": "magenta", "known": "cyan"}
_LISTED_WARNINGS = 20


def _clean(text: str) -> str:
    return printable(without_colour(text))


def _line(text: str, style: str = "", indent: int = 2) -> Text:
    return Text(" " * indent + _clean(text).replace("\n", "\n" + " " * indent), style)


def excerpt(place: Place, message: str) -> Iterator[Text]:
    """The source line, with carets under the cause."""
    before, marked = place.source[: place.column - 1], place.source[place.column - 1 :]
    before = before if len(before) < 120 else f"…{before[-60:]}"
    before, number = _clean(before).expandtabs(4), str(place.line)
    yield Text.assemble(f"  {number} ", ("│ ", "dim"), before + shortened(_clean(marked), 200))
    carets = "^" * max(1, cell_len(marked[: min(place.length, 200)]))
    yield Text.assemble(
        f"  {' ' * len(number)} ",
        ("│ ", "dim"),
        " " * cell_len(before),
        (f"{carets} {_clean(message)}".rstrip(), "red"),
    )


def case_line(case: CaseResult) -> Text:
    line = Text.assemble((f"{case.verdict:<8}", STYLES.get(case.verdict, "dim")), _clean(full_name(case)))
    if case.seconds:
        line.append(f"  {duration(case.seconds)}", "dim")
    if case.reason and case.verdict not in ("passed", "failed"):
        line.append(
            f"  {shortened(_clean(' '.join(case.reason.split())), 400)}", "" if case.verdict == "blocked" else "dim"
        )
    for note in case.notes:
        line.append(f"\n        note: {_clean(note)}", "dim")
    if case.after and case.verdict in ("flaky", "known"):  # a failure's own lines tell it
        line.append(f"\n        {LABELS['after']}  {_clean(', '.join(case.after))}", "dim")
    for warning in case.warnings:
        line.append(f"\n        warning: {_clean(warning)}", "yellow")
    return line


def explained(cases: list[CaseResult]) -> list[CaseResult]:
    """Those that failed, and for each state or build that could not be made, one of the cases that it blocked."""
    blocked = {case.failure.time: case for case in reversed(cases) if case.verdict == "blocked" and case.failure}
    return [*(case for case in cases if case.verdict == "failed"), *reversed(blocked.values())]


def failure_lines(case: CaseResult, evidence: str | None) -> Iterator[Text]:
    """`evidence` is the run's folder, as the user would type it."""
    for failure in case.failures:
        yield from _one_failure(case, failure)
    if not case.failures:
        yield from _one_failure(case, None)
    folder = evidence and f"{evidence}/{case.folder}/"
    for label, fact in ((LABELS["after"], ", ".join(case.after)), ("Evidence", folder), (LABELS["rerun"], case.rerun)):
        yield from _labelled(label, fact)
    yield Text()


def _labelled(label: str, fact: str | None) -> Iterator[Text]:
    if fact:
        yield Text.assemble((f"  {label:<13}", "bold"), _clean(fact.strip()))


def _one_failure(case: CaseResult, failure: FailureRecord | None) -> Iterator[Text]:
    claim = case.claims[failure.claim] if failure and failure.claim is not None else None
    ids = ", ".join((claim and claim.requirements) or case.requirements)
    yield Text.assemble(
        ("BLOCKED ", STYLES["blocked"]) if case.verdict == "blocked" else ("FAILED ", STYLES["failed"]),
        (_clean(full_name(case)), "bold"),
        (f"    {_clean(ids)}".rstrip(), "dim"),
    )
    yield _line(claim.that if claim else "What it needs could not be made." if case.verdict == "blocked" else case.what)
    yield Text()
    if failure and (place := failure.place):
        yield _line(f"{place.file}:{place.line}:{place.column}", "dim")
        yield from excerpt(place, failure.message)
    else:
        yield _line(failure.message if failure else case.reason or "", "red")
    if failure:
        yield from (_line(shortened(detail, 2000)) for detail in failure.details)
        yield from (_line(f"{LABELS['caller']} {caller.file}:{caller.line}", "dim") for caller in failure.called_from)
        for heading, lines in last_from_the_app(failure).items():
            yield Text(f"\n  {heading}:", "dim")
            yield from (_line(line, indent=4) for line in lines)
    yield Text()
    yield from _labelled(LABELS["hint"], failure.hint if failure else None)


def summary_line(run: Run) -> Text:
    style = {0: "bold green", 1: "bold red"}.get(run.exit_status(), "bold yellow")
    summary = Text(f"{'interrupted: ' * (run.status != 'finished')}{timed_tally(run)}", style)
    if not (warnings := warnings_of(run)):
        return summary
    lines = [Text(f"{counted(len(warnings), 'warning')}:", "bold yellow")]
    for warning, cases in islice(warnings.items(), _LISTED_WARNINGS):
        lines.append(_line(f"{first_few(cases, 1)}: {warning}", "yellow"))
    return Text("\n").join([*lines, Text(), summary])
