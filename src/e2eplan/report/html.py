"""`report.html`: one page that holds the run's results, and loads a case's timeline when it is opened."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.evidence.app_versions import described
from e2eplan.evidence.case_folders import folder_within
from e2eplan.evidence.coverage import measure, stored_snapshot
from e2eplan.evidence.records import Attempt, CaseResult, Run
from e2eplan.evidence.writer import write_whole
from e2eplan.report.bundle import REPORT_PAGE, one_page
from e2eplan.report.code import code_for_page
from e2eplan.report.failures import failure_for_page
from e2eplan.report.mutants import mutants_for_page
from e2eplan.report.text import tally
from e2eplan.report.timeline import write_timeline

_STYLES = ("theme.css", "layout.css", "case.css", "failure.css", "events.css", "code.css", "film.css", "mutants.css")
_SCRIPTS = (
    *("elements.js", "failure.js", "events.js", "run.js", "case-list.js", "overview.js"),
    *("timeline.js", "film.js", "how.js", "claims.js", "case.js"),
    "coverage.js",  # a page adds itself: see run.js
    "code.js",
    "mutants.js",
    "main.js",
)


def write_html(run: Run, folder: Path) -> None:
    snapshot = stored_snapshot(run)
    data = run.model_dump(exclude={"cases", "selected", "requirements"}) | {
        "app_versions": list(dict.fromkeys(described(app) for case in run.cases for app in case.apps)),
        "tally": tally(run),
        "unreported": 0 if run.shard else max(0, len(run.selected) * run.repeat - len(run.cases)),
        "green": run.exit_status() == 0,
        "cases": [_case(case, folder) for case in run.cases],
        "code": code_for_page(folder),
        "mutants": mutants_for_page(folder),
        "coverage": measure(snapshot, [run]).model_dump() if snapshot else None,
    }
    styles, scripts = ([REPORT_PAGE / name for name in names] for names in (_STYLES, _SCRIPTS))
    write_whole(folder / "report.html", one_page(REPORT_PAGE / "report.html", styles, scripts, data))


def _case(case: CaseResult, root: Path, last_try: Path | None = None) -> dict[str, Any]:
    data = case.model_dump(exclude={"absent_targets", "seen_targets", "attempts", "failure", "other_failures"})
    data |= {
        "failure": case.failure and failure_for_page(case.failure),
        "others": list(map(failure_for_page, case.other_failures)),
    }
    folder = folder_within(root, case.folder)
    if folder:
        write_timeline(folder, last_try or folder)
    else:
        data["folder"] = ""
    return data | {"attempts": [_case(_earlier(case, attempt, root), root, folder) for attempt in case.attempts]}


def _earlier(case: CaseResult, attempt: Attempt, root: Path) -> CaseResult:
    """An earlier try, with its own failure if its result was stored."""
    result = case.model_copy(update={"claims": [], "failure": None, "other_failures": [], "started": 0})
    if folder := folder_within(root, attempt.folder):
        with suppress(OSError, ValueError):
            result = CaseResult.model_validate(json.loads((folder / "result.json").read_bytes()))
    return result.model_copy(update={**attempt.model_dump(), "attempts": []})
