"""Reads evidence in pages: a finished run's, or that of the open app. It is redacted already."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from e2eplan.apps.core.app import NOISE
from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import PAGE_CHARACTERS, ToolReply, paged, picture
from e2eplan.base.errors import UsageError, unknown
from e2eplan.base.source import shown_path
from e2eplan.evidence.case_folders import folder_within
from e2eplan.evidence.reader import read_journal, read_run
from e2eplan.evidence.records import CaseResult, Run
from e2eplan.language.compare import shortened
from e2eplan.report.text import as_json, explanation, last_in_lines, tally

_MARKS = {"failed": "FAILED ", "skipped": "skipped "}
_FOR_THE_REPORT = ("timeline.js", "app.log.jsonl", "outline.json")


def read_file(path: Path, cursor: int, *, full: bool = False, growing: bool = False) -> ToolReply:
    if path.suffix in (".png", ".jpg"):
        return picture(path.name, path.read_bytes())
    if path.suffix == ".zip":
        return ToolReply(text=f"This is for a person: playwright show-trace {shown_path(path)}")
    if full and path.suffix == ".jsonl":
        return ToolReply(text=paged(list(map(as_json, read_journal(path))), cursor, widest=4 * PAGE_CHARACTERS))
    return ToolReply(text=paged(lines_in(path, full=full), cursor, growing=growing))


def lines_in(path: Path, *, full: bool = False, is_wanted: Callable[[dict[str, Any]], bool] = bool) -> list[str]:
    """A journal has a line for each entry. The app's output is without Chromium's noise, unless it is `full`."""
    if path.suffix != ".jsonl":
        text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        return [line for line in text.splitlines() if full or path.name != "app.log" or not NOISE.search(line)]
    return [
        _MARKS.get(str(entry.get("status")), "") + " ".join(str(entry.get("summary", "")).split())
        for entry in filter(is_wanted, read_journal(path))
    ]


def read_evidence(call: tools.EvidenceCall) -> ToolReply:
    folder = Path(call.folder) if call.folder else _latest()
    run = read_run(folder)
    if not call.case and not call.file:
        cases = sorted(run.cases, key=lambda case: case.verdict not in ("failed", "blocked"))
        lines = [f"{case.verdict} {case.key}  {shortened(case.reason or '', 200)}".rstrip() for case in cases]
        return ToolReply(text=paged([f"{tally(run)} ({run.status})", *lines], call.cursor))
    case = _case(run, call.case)
    place = folder_within(folder.parent if folder.is_file() else folder, case.folder)
    files = sorted(it.relative_to(place).as_posix() for it in place.rglob("*") if it.is_file()) if place else []
    files = [name for name in files if name not in _FOR_THE_REPORT]
    if call.file:
        if not place or call.file not in files:
            raise UsageError(unknown("file", call.file, files, listed=40))
        return read_file(place / call.file, call.cursor, full=call.full)
    lines = [f"{case.verdict} {case.key}", *(explanation(case).splitlines() if case.verdict != "passed" else [])]
    lines += last_in_lines(case.failure)
    lines += [f"{claim.status}: {claim.that}" for claim in case.claims]
    return ToolReply(text=paged([*lines, f"Files: {', '.join(files)}"], call.cursor))


def _latest() -> Path:
    # Imported here, as they would slow the server's start.
    from e2eplan.evidence.folders import latest_run
    from e2eplan.plan.project import project_root

    if not (folder := latest_run(project_root())).exists():
        raise UsageError("there is no evidence yet; call `run` first, or name a `folder`")
    return folder


def _case(run: Run, name: str) -> CaseResult:
    found = [case for case in run.cases if name in (case.key, case.id, "")]
    if not found:
        raise UsageError(unknown("case", name, [case.key if "/" in name else case.id for case in run.cases]))
    if len(keys := list(dict.fromkeys(case.key for case in found))) > 1:
        raise UsageError(f"say which `case`: {', '.join(keys[:20])}")
    return next((case for case in found if case.verdict == "failed"), found[0])
