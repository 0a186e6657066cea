"""What `e2e import` does with Playwright's tests, and what it prints."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.cases import ImportedCase, convert, sessions_of
from e2eplan.authoring.from_playwright.journal import Test
from e2eplan.authoring.from_playwright.plans import PlanFile, write_plans
from e2eplan.authoring.from_playwright.suite import record
from e2eplan.base.errors import UsageError, counted
from e2eplan.base.source import shown_path
from e2eplan.cli.printing.output import console
from e2eplan.cli.printing.problems import print_problems
from e2eplan.evidence.folders import latest_run
from e2eplan.evidence.reader import read_run
from e2eplan.evidence.records import CaseResult
from e2eplan.plan.discovery import absolute
from e2eplan.plan.project import Project, find_config, load_project
from e2eplan.report.text import printable, without_colour
from e2eplan.system.scratch import new_scratch, release


def _named(test: Test) -> str:
    return printable(f"{shown_path(test.file)}:{test.line} {test.title}")


def _print_test(test: Test) -> None:
    console.print(f"{test.status:8} {_named(test)}", style="dim")


def _why_left_out(test: Test, has_app: bool) -> str | None:
    said = without_colour(test.error or "").strip().partition("\n")[0]
    if "browserType.launch" in said or (test.status == "passed" and not has_app):
        return "it launches no Electron app, with `_electron.launch`"
    if test.status != "passed" or test.expected != "passed":
        return f"it failed in Playwright: {said or 'it is marked to fail'}"
    return None


def _sorted_out(tests: list[Test]) -> tuple[list[list[Test]], list[tuple[Test, str]]]:
    """The tests of each session that can be converted, and why each other cannot."""
    sessions, left_out = list[list[Test]](), []
    for session in sessions_of([test for test in tests if test.status != "skipped"]):
        has_app = any(entry.kind == "launch" for test in session for entry in test.entries)
        left_out += [(test, why) for test in session if (why := _why_left_out(test, has_app))]
        sessions += filter(None, [[test for test in session if not _why_left_out(test, has_app)]])
    return sessions, left_out + [(test, "Playwright skipped it") for test in tests if test.status == "skipped"]


def _run(plans: list[PlanFile], project: Project, flags: dict[str, Any]) -> dict[str, CaseResult]:
    runnable = [str(plan.path) for plan in plans if not plan.problems]
    options = [word for name, value in flags.items() if value for word in (f"--{name}", str(value))]
    status = subprocess.call([sys.executable, "-m", "e2eplan", "run", *runnable, *options]) if runnable else 2
    return {} if status == 2 else {case.key: case for case in read_run(latest_run(project.root)).cases}


def _remarks(case: ImportedCase, result: CaseResult | None) -> Iterator[str]:
    if result is None or result.verdict not in ("passed", "todo"):
        yield (result.reason or "") if result else "its plan cannot run, as is said above"
    if result and "showed no window" in (result.reason or ""):
        yield "a case needs a window that a person could see; does the app hide it from tests?"
    yield from case.sentences
    if case.pinned:
        yield f"stricter than the test at {', '.join(case.pinned)}: what it computes with must be as it was"
    if case.skips_a_time:
        yield "weaker than the test: a text that it read holds the time, which is not checked"
    yield from (f"the app threw this in Playwright too, so it is allowed: {error}" for error in case.errors)


def import_tests(
    files: Sequence[str], out: Path, config: Path | None, projects: Sequence[str], grep: str | None, **flags: Any
) -> int:
    out, found = absolute(out), find_config(out) or find_config(Path.cwd())
    project = load_project(found, Path.cwd() if out.is_relative_to(Path.cwd()) else out)
    more = [*(f"--project={name}" for name in projects), *([f"--grep={grep}"] if grep else [])]
    console.print("Running the tests in Playwright", style="bold")
    scratch = new_scratch()
    try:
        recording = asyncio.run(record(files, config, more, scratch, _print_test))
        sessions, left_out = _sorted_out(recording.tests)
        if not sessions:
            reasons = (f"{_named(test)}: {why}" for test, why in left_out)
            raise UsageError("\n".join(["no test can be converted:", *reasons]))
        plans = write_plans([convert(tests, recording, project.root) for tests in sessions], recording, project, out)
    finally:
        release(scratch)
    console.print()
    if found is None:
        console.print(f"Wrote {shown_path(project.root / 'e2e.yaml')}")
    for plan in plans:
        console.print(f"Wrote {shown_path(plan.path)}: {counted(len(plan.cases), 'case')}")
    if problems := list(dict.fromkeys(problem for plan in plans for problem in plan.problems)):
        print_problems(problems)
    console.print("\nRunning the plans", style="bold")
    results, passed = _run(plans, project, flags), 0
    console.print("\nWhat became of each test", style="bold")
    for case in (case for plan in plans for case in plan.cases):
        result = results.get(key := f"{case.segment}/{case.keys['id']}")
        verdict = result.verdict if result else "not run"
        passed += verdict == "passed"
        console.print(f"{verdict:8} {_named(case.test)} → {key}", style="green" if verdict == "passed" else "yellow")
        for remark in _remarks(case, result):
            console.print(printable(f"{'':9}{remark}"))
    for test, why in left_out:
        console.print(f"left out {_named(test)}", style="yellow")
        console.print(printable(f"{'':9}{why}"))
    meant = sum(test.status != "skipped" for test in recording.tests)
    console.print(f"{passed} of {counted(meant, 'test')} {'passes' if passed == 1 else 'pass'} here", style="bold")
    return int(passed < meant)
