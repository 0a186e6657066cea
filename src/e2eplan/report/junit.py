"""`junit.xml`: a suite for each segment, in the elements and attributes that every CI reads."""

import os
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from e2eplan.base.source import shown_path
from e2eplan.evidence.case_folders import folder_within
from e2eplan.evidence.records import CaseResult, Run
from e2eplan.evidence.writer import write_whole
from e2eplan.language.compare import shortened
from e2eplan.report.text import case_name, explanation, last_in_lines, printable, requirements_of, without_colour

_OUTCOMES = {"failed": "failure", "blocked": "error"} | dict.fromkeys(("known", "skipped", "manual", "todo"), "skipped")
_TEXT_CHARACTERS = 100_000


def write_junit(run: Run, folder: Path) -> None:
    segments: dict[str, list[CaseResult]] = {}
    for case in run.cases:
        segments.setdefault(case.segment, []).append(case)
    if run.status != "finished":  # or CI would show half a run as green
        unfinished = CaseResult(segment="e2e", id="the run finishes", verdict="blocked", reason="it was interrupted")
        segments.setdefault("e2e", []).append(unfinished)
    totals = _counts([case for cases in segments.values() for case in cases])
    del totals["skipped"]  # the common schema allows it only on a suite
    root = Element("testsuites", name="e2e", time=f"{run.seconds:.3f}", attrib=totals)
    for segment, cases in segments.items():
        started = min((case.started for case in cases if case.started), default=run.started)
        timestamp = datetime.fromtimestamp(started, UTC).strftime("%Y-%m-%dT%H:%M:%S")
        seconds = f"{sum(case.seconds for case in cases):.3f}"
        suite = _add(root, "testsuite", name=segment, **_counts(cases), time=seconds, timestamp=timestamp)
        for case in cases:
            _add_case(suite, case, folder)
    indent(root)
    write_whole(folder / "junit.xml", tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def _counts(cases: list[CaseResult]) -> dict[str, str]:
    outcomes = [_OUTCOMES.get(case.verdict) for case in cases]
    names = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(cases))} | {name: str(outcomes.count(outcome)) for name, outcome in names.items()}


def _add_case(suite: Element, case: CaseResult, folder: Path) -> None:
    place = {"file": case.place.file, "line": str(case.place.line)} if case.place else {}
    element = _add(suite, "testcase", name=case_name(case), classname=case.segment, time=f"{case.seconds:.3f}", **place)
    reason = shortened(case.reason or (case.failure.message if case.failure else ""), 1000)
    if (outcome := _OUTCOMES.get(case.verdict)) == "skipped":
        _add(element, outcome, message=f"{case.verdict}: {reason}" if reason else case.verdict)
    elif outcome:
        _add(element, outcome, explanation(case), message=reason, type=case.verdict)
    requirements = requirements_of(case)
    lines = [f"What: {case.what}", f"Why: {case.why}", *(f"[{claim.status}] {claim.that}" for claim in case.claims)]
    lines += [f"Requirements: {', '.join(requirements)}"] if requirements else []
    lines += [f"Try {number} {earlier.verdict}: {earlier.reason}" for number, earlier in enumerate(case.attempts, 1)]
    lines += [*case.notes, *(f"Warning: {warning}" for warning in case.warnings)]
    _add(element, "system-out", "\n".join([*_attachments(case, folder), *lines]))
    if last := last_in_lines(case.failure):
        _add(element, "system-err", without_colour("\n".join(last)))


def _attachments(case: CaseResult, folder: Path) -> list[str]:
    """The pictures and the trace of a failure, as GitLab and Jenkins read them: by a path from where `e2e` was run."""
    if not (case.failures and (own := folder_within(folder, case.folder))):
        return []
    names = [name for failure in reversed(case.failures) for name in failure.images.values()]
    paths = [own / name for name in dict.fromkeys([*names, "trace.zip"])] + sorted(own.glob("apps/*/trace.zip"))
    return [f"[[ATTACHMENT|{shown_path(path)}]]" for path in paths if os.path.isfile(path)]


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items()})
    element.text = printable(shortened(text, _TEXT_CHARACTERS))
    return element
