"""The time limits and the steps that a whole plan or project sets, and `--patience`."""

import pytest
from harness import case_text

from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import load_project

NEVER = "{file: never.txt, exists: true%s}"
SLEEPS = "{request: 'GET ${{ fixtures.api.url }}/slow'}"
SLOW = "fixtures: {api: {http: {routes: {GET /slow: {body: ok, delay: 600ms}}}}}\n"


def reasons(result):
    return {case["id"]: case["reason"] or "" for case in result.run["cases"]}


def test_within_is_the_nearest_that_is_written(project):
    project.write("e2e.yaml", "within: 100ms")
    project.write("plans/own.yaml", "within: 150ms\ncases:\n" + case_text("of-plan", "", NEVER % ""))
    cases = [
        case_text("of-project", NEVER % ""),
        case_text("of-step", NEVER % ", within: 50ms"),
        case_text("of-action", SLEEPS),
        case_text("stays", "", "{file: never.txt, exists: false, stays: 300ms}"),
    ]
    project.write("plans/plain.yaml", SLOW + "cases:\n" + "".join(cases))
    for flags, env, factor in [((), {}, 1), (("--patience", 2), {"E2E_PATIENCE": "9"}, 2)]:
        said = reasons(project.run(*flags, env=env))
        for name, limit in {"of-plan": 150, "of-project": 100, "of-step": 50, "of-action": 100}.items():
            assert f"within {limit * factor}ms" in said[name], said
        assert not said["stays"]


def test_patience_stretches_the_case_too_and_the_rerun_keeps_it(project):
    project.write("e2e.yaml", "timeout: 200ms")
    project.write("plans/plan.yaml", SLOW + "cases:\n" + case_text("a", SLEEPS))
    hasty = project.run(env={"E2E_PATIENCE": "1.5"}).case("a")
    assert "ran out of its 300ms" in hasty["reason"]
    assert hasty["rerun"].endswith("--patience 1.5")
    assert project.run(env={"E2E_PATIENCE": "100"}).status == 0


@pytest.mark.parametrize("factor", ["0", "nan", "slow"])
def test_a_bad_patience_is_refused(project, factor):
    result = project.e2e("run", env={"E2E_PATIENCE": factor})
    assert (result.status, f"not `{factor}`" in result.output) == (2, True)


def test_the_projects_steps_go_around_the_plans(project):
    def steps(owner):
        note = "{write: '${{ project_dir }}/order.txt', with: '%s ', append: true, outside: true}"
        return "".join(f"{key}: [{note % f'{owner}-{key}'}]\n" for key in ("prepare", "setup", "teardown"))

    project.write("e2e.yaml", steps("project").replace("setup: [", "setup: [{expr: '7', save: shared}, "))
    result = project.run_plan(steps("plan") + "cases:\n" + case_text("a", "", "{expr: shared, equals: 7}"))
    assert result.status == 0, result
    wanted = "project-prepare plan-prepare project-setup plan-setup plan-teardown project-teardown "
    assert (project.root / "order.txt").read_text() == wanted


def test_the_projects_teardown_follows_a_plans_that_fails(project):
    note = "{write: '${{ project_dir }}/%s.txt', with: x, outside: true}"
    project.write("e2e.yaml", f"teardown: [{note % 'project'}]")
    plan = f"teardown: [{NEVER % ', within: 50ms'}, {note % 'plan'}]\ncases:\n" + case_text("a")
    assert project.run_plan(plan).verdicts == {"a": "failed"}
    assert [path.name for path in project.root.glob("*.txt")] == ["project.txt"]


def test_each_shared_key_changes_the_fingerprint(project):
    plan = project.write("plans/plan.yaml", "cases:\n" + case_text("a"))
    steps = [f"{key}: [{{use: shared}}]" for key in ("prepare", "setup", "teardown")]
    texts = [f"{key}\n" for key in ("", "within: 9s", "timeout: 9s", "allow_errors: [x]", *steps)]
    flows = [f"flows: {{shared: {{steps: [{{expr: '1', save: {name}}}]}}}}" for name in "ab"]

    def taken(text):
        (case,) = load_plan(load_project(project.write("e2e.yaml", text), project.root), plan).cases
        return fingerprints([case], {}, None)[case].steps

    assert len({taken(text + flows[0]) for text in texts}) == len(texts)
    assert [taken(text + flows[0]) != taken(text + flows[1]) for text in texts] == [False] * 4 + [True] * 3


def test_lint_reads_the_projects_steps(project):
    project.write("e2e.yaml", "setup: [{clik: a}]\nteardown: [{expr: nowhere, equals: 1}]")
    for name in "ab":
        project.write(f"plans/{name}.yaml", "cases:\n" + case_text("a"))
    result = project.e2e("lint")
    assert (result.status, result.output.count("e2e.yaml:1:")) == (2, 1), result
    project.write("e2e.yaml", "teardown: [{expr: nowhere, equals: 1}]")
    assert "e2e.yaml:1:" in project.e2e("lint").output


@pytest.mark.slow(seconds=3)
def test_the_project_allows_errors_and_limits_a_click(project):
    project.write("e2e.yaml", "allow_errors: [harmless]\nwithin: 1s")
    throws = "{eval: \"void setTimeout(() => { throw new Error('%s') })\"}"
    cases = case_text("allowed", throws % "harmless") + case_text("other", throws % "harmful")
    cases += case_text("stuck", "{eval: \"document.querySelector('[data-testid=add]').disabled = true\"}, {click: add}")
    result = project.run_plan("app: {electron: ../app}\nsession: reused\ncases:\n" + cases, "--patience", 2)
    assert result.verdicts == {"allowed": "passed", "other": "failed", "stuck": "failed"}, result
    assert "within 2s" in result.case("stuck")["reason"]
