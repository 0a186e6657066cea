"""`report.html`: one page that holds the run's results, and loads a case's timeline when it is opened."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.app_code.model import Code, read_code
from e2eplan.base.errors import counted
from e2eplan.evidence.app_versions import described
from e2eplan.evidence.case_folders import folder_within
from e2eplan.evidence.coverage import measure, stored_snapshot
from e2eplan.evidence.records import Attempt, CaseResult, Run
from e2eplan.evidence.writer import write_whole
from e2eplan.report.bundle import REPORT_PAGE, one_page, report_styles
from e2eplan.report.code import code_for_page
from e2eplan.report.coverage import headline
from e2eplan.report.failures import case_for_page
from e2eplan.report.mutants import mutants_for_page
from e2eplan.report.text import claims_held, duration, tally, timed_tally
from e2eplan.report.timeline import write_timeline

_STYLES = ("theme", "layout", "case", "failure", "events", "code", "film", "mutants")
_SCRIPTS = (
    *("elements.js", "failure.js", "events.js", "run.js", "case-list.js", "overview.js"),
    *("timeline.js", "film.js", "how.js", "claims.js", "case.js"),
    "coverage.js",  # a page adds itself: see run.js
    "code.js",
    "mutants.js",
    "main.js",
)


def write_html(run: Run, folder: Path, code: Code | None = None) -> None:
    """`code` spares reading the folder's."""
    code = code or read_code(folder)
    coverage = measure(snapshot, [run]) if (snapshot := stored_snapshot(run)) else None
    segments: defaultdict[str, float] = defaultdict(float)
    for case in run.cases:
        segments[case.segment] += case.seconds
    data = run.model_dump(exclude={"cases", "selected", "requirements"}) | {
        "app_versions": list(dict.fromkeys(described(app) for case in run.cases for app in case.apps)),
        "tally": tally(run),
        "timed_tally": timed_tally(run),
        "took": duration(run.seconds),
        "headline": _headline(run),
        "held": claims_held(*run.cases),
        "unfinished": _unfinished(run),
        "segments_took": {name: duration(seconds) for name, seconds in segments.items()},
        "green": run.exit_status() == 0,
        "cases": [_case(case, folder) for case in run.cases],
        "code": code and code_for_page(code),
        "mutants": mutants_for_page(folder),
        "coverage": coverage and coverage.model_dump() | {"headline": headline(coverage)},
    }
    styles, scripts = report_styles(*_STYLES), [REPORT_PAGE / name for name in _SCRIPTS]
    write_whole(folder / "report.html", one_page(REPORT_PAGE / "report.html", styles, scripts, data))


def _headline(run: Run) -> str:
    counts, total = run.counts(), counted(len(run.cases), "case")
    if run.status != "finished":
        return "The run did not finish"
    if counts["failed"]:
        return f"{counts['failed']} of {total} failed"
    if counts["blocked"]:
        return f"{counts['blocked']} of {total} could not be judged"
    return f"{counts['passed']} of {total} passed" if counts.keys() & {"passed", "flaky", "known"} else "No case ran"


def _unfinished(run: Run) -> str | None:
    how = {"running": "killed, or is still going", "interrupted": "interrupted"}.get(run.status)
    unreported = 0 if run.shard else len(run.selected) * run.repeat - len(run.cases)
    rest = f" It has no result for {counted(unreported, 'case')}." * (unreported > 0)
    return how and f"The run was {how}, so it does not count as passed.{rest}"


def _case(case: CaseResult, root: Path, last_try: Path | None = None) -> dict[str, Any]:
    data, folder = case_for_page(case), folder_within(root, case.folder)
    if folder:
        data["steps"] = _searched_words(write_timeline(folder, last_try or folder))
    else:
        data["folder"] = ""
    return data | {"attempts": [_case(_earlier(case, attempt, root), root, folder) for attempt in case.attempts]}


def _searched_words(outline: Any) -> str:
    """Each word of its steps and checks once, as the page holds those of all cases."""
    sentences = re.findall(r'"words": ("(?:[^"\\]|\\.)*")', json.dumps(outline))
    return " ".join(dict.fromkeys(word for it in sentences for word in re.findall(r"[^\s“”`]+", json.loads(it))))


def _earlier(case: CaseResult, attempt: Attempt, root: Path) -> CaseResult:
    """An earlier try, with its own failure if its result was stored."""
    result = case.model_copy(update={"claims": [], "failure": None, "other_failures": [], "started": 0})
    if folder := folder_within(root, attempt.folder):
        with suppress(OSError, ValueError):
            result = CaseResult.model_validate(json.loads((folder / "result.json").read_bytes()))
    return result.model_copy(update={**attempt.model_dump(), "attempts": []})
