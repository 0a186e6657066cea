"""A warning is shown wherever a result is, and changes a verdict only under `strict`."""

import json
import sys
from xml.etree import ElementTree

import pytest
from harness import Project, case_text

pytestmark = pytest.mark.fast

# Only a run can tell the first warning. Lint tells the other two.
UNJUDGED = json.dumps({"run": [sys.executable, "-c", "print(open('a.json').read())"], "pick": "stdout"})
WRITE = "{write: a.json, with: {'<b>error': 1}}"
CASES = [
    case_text("unjudged", WRITE, UNJUDGED),
    case_text("idle", WRITE, "{file: a.json, schema: {minProperties: 1, '<b>eror': 1}}"),
    case_text("lost", f"{WRITE}, remove a.json"),
    case_text("sound", WRITE, "{file: a.json, length: 1}"),
]
PLAN = "cases:\n" + "".join(CASES)
SAID = {
    "unjudged": "plans/plan.yaml:6: nothing judges what `run` yields; add a matcher such as `equals` [unjudged-value]",
    "idle": "plans/plan.yaml:11: JSON Schema ignores the keyword `<b>eror` [ignored-keyword]",
    "lost": "plans/plan.yaml:15: this is a sentence, so it does nothing; a step has a colon: `remove: …` [lost-colon]",
}
LENIENT = {"unjudged": "passed", "idle": "passed", "lost": "todo", "sound": "passed"}
STRICT = {"unjudged": "failed", "idle": "failed", "lost": "failed", "sound": "passed"}


@pytest.fixture(scope="module")
def warned(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("warned") / "project")
    project.write("e2e.yaml", "{}")
    summary = project.root.parent / "summary.md"
    result = project.run_plan(PLAN, env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)})
    result.summary = summary.read_text()
    project.assert_nothing_left()
    project.sandboxes.rmdir()
    return result


def test_a_warning_is_stored_with_its_case_and_leaves_the_verdict(warned):
    assert (warned.status, warned.verdicts) == (0, LENIENT)
    stored = {case["id"]: case["warnings"] for case in warned.run["cases"]}
    assert stored == {name: [said] for name, said in SAID.items()} | {"sound": []}


def test_the_terminal_shows_it_under_its_case_and_in_the_summary(warned):
    lines = [line.strip() for line in warned.stdout.splitlines()]
    for name, said in SAID.items():
        assert f"plan / {name}" in lines[lines.index(f"warning: {said}") - 1]
        assert f"plan / {name}: {said}" in lines[lines.index("3 warnings:") :]


def test_junit_and_github_show_it(warned):
    junit = ElementTree.parse(warned.evidence / "junit.xml").getroot()
    annotations = [line for line in warned.stdout.splitlines() if line.startswith("::warning ")]
    assert junit.get("failures") == "0"
    for name, said in SAID.items():
        assert f"Warning: {said}" in junit.find(f".//testcase[@name='{name}']/system-out").text
        assert any(annotation.endswith(said) for annotation in annotations)
        assert said in warned.summary


@pytest.mark.parametrize(
    ("config", "head", "flags", "verdicts"),
    [
        ("{}", "", ["--strict"], STRICT),
        ("strict: true", "", [], STRICT),
        ("{}", "strict: true", [], STRICT),
        ("strict: true", "strict: false", [], LENIENT),
        ("{}", "strict: false", ["--strict"], STRICT),
    ],
)
def test_strict_makes_it_a_failure(project, config, head, flags, verdicts):
    project.write("e2e.yaml", config)
    result = project.run_plan(PLAN + head, *flags)
    assert (result.status, result.verdicts) == (int(verdicts is STRICT), verdicts)
    assert project.e2e("lint", *flags).status == (2 if verdicts is STRICT else 0)
    for name, said in SAID.items() if verdicts is STRICT else ():
        case = result.case(name)
        assert case["failure"]["details"] == [said]
        assert f"plan.yaml:{case['failure']['place']['line']}:" in said
        assert ("--strict" in case["rerun"]) == bool(flags)


def test_lint_shows_those_that_need_no_run(project):
    plan = project.write("plans/plan.yaml", PLAN)
    shown = project.e2e("lint", plan, "--github")
    assert shown.status == 0 and "warning: this is a sentence" in shown.stdout and "2 warnings" in shown.stdout
    assert shown.stdout.count("\n::warning ") == 2
    for flags, level in (([], "warning"), (["--strict"], "error")):
        found = json.loads(project.e2e("lint", plan, "--json", *flags).stdout)
        assert [(one["rule"], one["level"]) for one in found] == [("ignored-keyword", level), ("lost-colon", level)]


def test_a_comment_allows_it_even_under_strict(project):
    lines = PLAN.splitlines()
    for number, rule in ((6, "unjudged-value"), (11, "ignored-keyword"), (15, "lost-colon")):
        lines[number - 1] += f"  # e2e: ignore[{rule}] It is meant."
    result = project.run_plan("\n".join(lines), "--strict")
    assert (result.status, result.verdicts) == (0, LENIENT)
    assert "warning" not in result.output


def test_prove_shows_it_and_is_strict_when_asked(project):
    # A case that reads back its own `write` proves nothing, so a command makes the file.
    script = "import json; json.dump({'<b>error': 1}, open('a.json', 'w'))"
    plan = project.write("plans/plan.yaml", PLAN.replace(WRITE, json.dumps({"run": [sys.executable, "-c", script]})))
    lenient = project.e2e("prove", plan, "--workers", 1)
    assert lenient.status == 0 and all(said in lenient.output for said in SAID.values()), lenient
    strict = project.e2e("prove", plan, "--workers", 1, "--strict", "--json")
    outcomes = [case["outcome"] for case in json.loads(strict.stdout)["cases"]]
    assert (strict.status, outcomes) == (1, ["failed", "failed", "failed", "proven"])
