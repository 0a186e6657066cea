"""GitHub Actions: annotations on the plan's lines, and the job summary."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from e2eplan.evidence.records import Place, Run, Verdict
from e2eplan.language.compare import shortened
from e2eplan.report.markdown import as_text, code_block, table
from e2eplan.report.text import explanation, full_name, printable, timed_tally, warnings_of

_LEVELS = {"failed": "error", "blocked": "error", "flaky": "warning"}
_EXPLAINED_CASES = 50  # GitHub drops a summary of more than 1 MiB
_LISTED_SEGMENTS = 500
_IN_MESSAGE, _IN_PROPERTY = "%\n", "%\n:,"  # the characters that a workflow command needs escaped


def annotation(level: str, place: Place | None, title: str, message: str, root_prefix: str = "") -> str:
    """One workflow command. It is a single line whatever its parts hold, so they cannot start another."""
    file = place and posixpath.normpath(posixpath.join(root_prefix, place.file))
    properties = {"file": file, "line": place and place.line, "col": place and place.column, "title": title}
    named = ",".join(f"{key}={_escaped(str(value), _IN_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{level} {named}::{_escaped(shortened(message, 4000), _IN_MESSAGE)}"


def _escaped(text: str, special: str) -> str:
    return re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", printable(text))


def annotations(run: Run, root_prefix: str = "") -> Iterator[str]:
    """`root_prefix` is the path from the repository's root to the project's."""
    for case in run.cases:
        if level := _LEVELS.get(case.verdict):
            place = (case.failure and case.failure.place) or case.place
            yield annotation(level, place, f"{case.verdict}: {full_name(case)}", explanation(case), root_prefix)
        elif case.warnings and case.place:
            title = f"warning: {full_name(case)}"
            yield annotation("warning", case.place, title, "\n".join(case.warnings), root_prefix)


def job_summary(run: Run) -> str:
    shard = f", shard {run.shard.index}/{run.shard.total}" if run.shard else ""
    unfinished = "" if run.status == "finished" else ", interrupted"
    parts = [f"## {'❌' if run.exit_status() else '✅'} e2e: {timed_tally(run)}{shard}{unfinished}"]
    segments: dict[str, Counter[str]] = {}
    for case in run.cases:
        segments.setdefault(case.segment, Counter())[case.verdict] += 1
    if segments:
        seen = run.counts()
        verdicts = [verdict for verdict in get_args(Verdict) if seen[verdict]]
        rows = [[name, *(str(counts[verdict] or "") for verdict in verdicts)] for name, counts in segments.items()]
        parts.append(table(["Segment", *verdicts], rows[:_LISTED_SEGMENTS]))
    notable = [case for verdict in _LEVELS for case in run.cases if case.verdict == verdict]
    for case in notable[:_EXPLAINED_CASES]:
        parts.append(f"### {case.verdict}: {as_text(shortened(full_name(case), 300))}")
        parts.append(code_block(shortened(explanation(case), 3000)))
    if warnings := [f"{cases[0]}: {warning}" for warning, cases in warnings_of(run).items()]:
        parts += ["### Warnings", code_block(shortened("\n".join(warnings), 10_000))]
    if len(notable) > _EXPLAINED_CASES or len(segments) > _LISTED_SEGMENTS:
        parts.append("The rest is in `report.html`.")
    return "\n\n".join(parts) + "\n"
