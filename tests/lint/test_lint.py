import json
import re
import subprocess
import sys

import pytest
from harness import REPOSITORY, TESTS, Project, case_text, one_case

pytestmark = pytest.mark.fast

WRONG = sorted((TESTS / "lint/wrong").glob("*.yaml"))
GOOD = one_case("{write: a.txt, with: x}", "{file: a.txt, equals: x}")


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    """Of all the wrong plans, from one command."""
    project = Project(tmp_path_factory.mktemp("wrong") / "project")
    plans = [project.write(wrong.name, re.sub(r"  # error: .*", "", wrong.read_text())) for wrong in WRONG]
    result = project.e2e("lint", *plans, "--json")
    project.sandboxes.rmdir()
    assert result.status == 2
    return json.loads(result.stdout)


@pytest.mark.parametrize("wrong", WRONG, ids=lambda path: path.stem)
def test_each_marked_line_is_reported_and_no_other(problems, wrong):
    lines = wrong.read_text().splitlines()
    marks = {number: line.split("# error: ")[1] for number, line in enumerate(lines, 1) if "# error: " in line}
    own = [problem for problem in problems if problem["file"] == wrong.name]
    found = {}
    for problem in own:
        found[problem["line"]] = f"{found.get(problem['line'], '')} {problem['message'].lower()}"
    assert any(problem["level"] == "error" for problem in own)
    assert {line: text for line, text in found.items() if marks.get(line, "\0") not in text} == {}
    assert found.keys() == marks.keys()


def test_a_problem_shows_its_line_and_nothing_starts(project):
    result = project.run_plan(one_case("{write: 你好, wiht: x}", "{expr: '1', equals: 1}"))
    assert result.status == 2
    assert result.stderr.splitlines()[:3] == [
        "plans/plan.yaml:5:23: unknown key `wiht`; did you mean `with`?  [unknown-key]",
        "  5 │     how: [{write: 你好, wiht: x}]",
        "    │                         ^^^^",
    ]
    assert not result.evidence.exists()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"cases:\n\t- id: a\n", "plan.yaml:2:1: not valid YAML"),
        (b"cases:\n  - {id: ${{ a }}, b}\n", "quote an expression"),
        (f"title:\xa0Notes\n{GOOD}".encode(), "line 1 has a no-break"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        (b"", "a plan is a mapping"),
        (f"format: 2\n{GOOD}".encode(), "upgrade e2e"),
        (f"{GOOD}---\n{GOOD}".encode(), "a second YAML document"),
    ],
    ids=["tab", "unquoted-expression", "no-break-space", "utf-16", "empty", "newer", "two-documents"],
)
def test_a_file_that_cannot_be_read_says_why(project, content, says):
    (project.root / "plan.yaml").write_bytes(content)
    result = project.e2e("lint", "plan.yaml")
    assert (result.status, says in result.output) == (2, True), result


def test_a_plan_as_windows_saves_it_with_anchors_runs(project):
    text = """
cases:
  - &first {id: a, WHAT: One., Why: Two., HOW: [], oracle: [{that: Three., expect: [{expr: '1', equals: 1}]}]}

  - {<<: *first, id: b}
"""
    (project.root / "plan.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert project.run("plan.yaml").verdicts == {"a": "passed", "b": "passed"}


def test_advice_is_silenced_only_with_a_reason_and_never_stops_a_run(project):
    plan = "fixtures:\n  api:\n    http:\n      routes:\n        GET /: {hold: never}%s\n" + GOOD
    assert project.run_plan(plan % "").status == 0
    assert "[unreleased-gate]" in project.e2e("lint").output
    project.write("plans/plan.yaml", plan % "  # e2e: ignore[unreleased-gate]")
    assert "[no-reason]" in project.e2e("lint").output
    project.write("plans/plan.yaml", plan % "  # e2e: ignore[unreleased-gate] The client gives up.")
    assert project.e2e("lint").status == 0


def test_a_literal_secret_is_found_and_not_printed(project):
    key = "sk-" + "Zq81mvT4" * 4
    project.write("plans/plan.yaml", f"env: {{KEY: {key}}}\n{GOOD}")
    result = project.e2e("lint", "--github")
    assert "::error file=plans/plan.yaml,line=1,col=12,title=literal-secret::" in result.output
    assert key not in result.output


def test_a_quoted_line_of_a_plan_is_no_workflow_command(project):
    project.write("plans/plan.yaml", f"titel: '##[warning]obeyed'\n{GOOD}")
    output = project.e2e("lint", env={"GITHUB_ACTIONS": "true"}).stdout
    assert re.fullmatch(r"::stop-commands::(\w+)\n.*obeyed.*\n::\1::\n::error [^\n]*\n", output, re.DOTALL), output


def test_in_a_monorepo_lint_and_run_annotate_the_path_from_the_checkout(project):
    project.write("plans/plan.yaml", f"titel: a\n{GOOD}")
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.root.parent)}
    for command in ("lint", "run"):
        assert "\n::error file=project/plans/plan.yaml,line=1," in project.e2e(command, env=github).output


def test_a_cassette_that_no_case_names_is_found(project):
    project.write("plans/plan.yaml", GOOD)
    project.write("plans/old.yaml", "cassette: 1\n")
    assert "plans/old.yaml:1:1: no case names this cassette" in project.e2e("lint").output


def test_a_changed_flow_or_document_lints_the_plans_that_use_it(project):
    project.write("e2e.yaml", "requirements: needs.md\nflows: {renamed: {steps: []}}")
    project.write("needs.md", "- REQ-8 Counting")
    project.write("notes.md", "Nothing to do with plans.")
    project.write("plans/plan.yaml", one_case("{use: start}", "{expr: '1', equals: 1}", requirements="REQ-7"))
    for changed in ("e2e.yaml", "needs.md"):
        problems = json.loads(project.e2e("lint", "--affected", "--json", changed).stdout)
        assert {problem["rule"] for problem in problems} == {"unknown-flow", "unknown-requirement"}
    assert project.e2e("lint", "--affected", "notes.md", "app/package.json").status == 0


def test_our_own_plans_lint(project):
    assert project.e2e("lint", cwd=REPOSITORY).status == 0


@pytest.mark.parametrize("arguments", [["--help"], ["lint"]])
def test_lint_and_help_load_neither_playwright_nor_the_mcp_sdk(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "e2eplan", *arguments]
    timings = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in timings.splitlines()}
    assert "click" in loaded
    assert not loaded & {"playwright", "mcp", "starlette", "uvicorn", "httpx2", "PIL"}


def test_a_key_at_the_wrong_level_is_told_where_it_belongs(project):
    project.write("plans/a.yaml", "startup: true\nanimations: fast\ncases:\n" + case_text("a", teardown="[]"))
    project.write("plans/b.yaml", "app: {terminal: [sh], session: reused}\ncases:\n" + case_text("a", tgas="[a]"))
    output = project.e2e("lint").output
    assert "`startup` at the top of a plan; it belongs on a case" in output
    assert "`animations` at the top of a plan; it belongs on an app" in output
    assert "`teardown` on a case; it belongs at the top of a plan or at the top of e2e.yaml" in output
    assert "`session` on an app; it belongs at the top of a plan" in output
    assert "unknown key `tgas`; did you mean `tags`?" in output


def test_a_shared_step_that_needs_an_app_names_the_plan_without_one(project):
    project.write("e2e.yaml", "setup: [{reload: }]")
    project.write("plans/bare.yaml", "cases:\n" + case_text("a"))
    assert "under `app` in plans/bare.yaml, which runs this step too" in project.e2e("lint").output
