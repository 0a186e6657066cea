"""`report.html`."""

import html
from pathlib import Path

from e2eplan.evidence.records import Run
from e2eplan.evidence.writer import write_whole
from e2eplan.report.text import explanation, printable


def write_html(run: Run, folder: Path) -> None:
    text = printable("\n\n".join(f"{case.verdict} {case.key}\n{explanation(case)}" for case in run.cases))
    write_whole(folder / "report.html", f'<!doctype html><meta charset="utf-8"><pre>{html.escape(text)}</pre>'.encode())
