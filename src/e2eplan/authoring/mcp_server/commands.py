"""`run`, `list` and `lint`: the runner's own selection, lint and verdicts, put into words for a client."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import PAGE_CHARACTERS, ToolReply, paged
from e2eplan.base.errors import PlanError, Problem, UsageError, counted
from e2eplan.base.source import shown_path
from e2eplan.evidence.records import CaseResult
from e2eplan.lint.project import all_is_well, lint_files
from e2eplan.report.terminal import case_line, explained, failure_lines, summary_line
from e2eplan.run.core.listing import listing
from e2eplan.run.core.runner import Runner
from e2eplan.run.core.selection import Filters, Selection, select
from e2eplan.session.settings import Settings

_STATUS = {
    1: "a case failed; `evidence` has more",
    2: "nothing was run",
    3: "blocked: a case could not be judged, or none ran",
}


def _filters(call: tools.RunCall | tools.ListCall) -> Filters:
    return Filters(list(map(Path, call.plans)), call.segments, call.cases, call.tags, call.grep or None)


def _problem_lines(problems: Iterable[Problem], level: str = "") -> list[str]:
    return [f"{at}: {level}{message} [{rule}]" for at, rule, message in problems]


def _ended(lines: list[str], last: str, status: int) -> ToolReply:
    text = paged(lines, rest=f"`{'lint' if status == 2 else 'evidence'}` has them") if lines else ""
    ending = f"exit status {status}: {_STATUS.get(status, 'the run did not finish')}" if status else ""
    return ToolReply(text="\n".join(filter(None, [text, last, ending])), is_error=status != 0)


def to_run(call: tools.RunCall, settings: Settings) -> Selection | ToolReply:
    try:
        return select(replace(_filters(call), failed=call.failed, changed=call.changed or None), settings)
    except PlanError as error:
        return _ended(_problem_lines(error.problems), counted(len(error.problems), "problem"), 2)
    except UsageError as error:
        return _ended([], f"error: {error}", 2)


async def started(runner: Runner, say: Callable[[str], None]) -> ToolReply:
    ran = await runner.start(lambda case: say(case_line(case).plain))

    def lines_for(cases: list[CaseResult]) -> list[str]:
        causes = [line for case in explained(cases) for line in failure_lines(case, shown_path(runner.folder))]
        return [line for text in (*map(case_line, cases), *causes) for line in text.plain.split("\n") if line]

    if sum(map(len, lines := lines_for(ran.cases))) > PAGE_CHARACTERS:
        lines = lines_for([case for case in ran.cases if case.verdict != "passed"])
    return _ended(lines, summary_line(ran).plain, ran.exit_status() or 3 * bool(runner.write_error))


def list_cases(call: tools.ListCall) -> ToolReply:
    lines = listing(select(_filters(call), Settings()).cases, Settings(live=True))
    return ToolReply(text=paged([line.plain for line in lines], call.cursor))


def lint(call: tools.LintCall) -> ToolReply:
    plans, findings = lint_files(list(map(Path, call.plans)))
    problems, warnings = findings.split()
    lines = [*_problem_lines(problems), *_problem_lines(warnings, "warning: ")]
    lines.append(counted(len(problems), "problem") if problems else all_is_well(plans))
    return ToolReply(text=paged(lines, call.cursor), is_error=bool(problems))
