import pytest
from harness import case_text

FAILS = "{expr: '1', equals: 2, within: 0ms}"
COUNT = '{write: "${{ plan_dir }}/tries", with: x, append: true, outside: true}'
TRIES = '{file: "${{ plan_dir }}/tries", within: 0ms, '


def test_a_pass_on_retry_is_flaky_and_every_try_is_kept(project):
    cases = case_text("first") + case_text("second", COUNT, TRIES + "equals: xx}")
    result = project.run_plan("session: shared\ncases:\n" + cases, "--retries", 3)
    assert (result.status, result.verdicts) == (0, {"first": "passed", "second": "flaky"})
    (attempt,) = result.case("second")["attempts"]
    assert attempt["verdict"] == "failed"
    assert '"failed"' in (result.evidence / attempt["folder"] / "steps.jsonl").read_text()
    assert '"failed"' not in (result.folder("second") / "steps.jsonl").read_text()


def test_retries_end(project):
    result = project.run_plan("cases:\n" + case_text("a", COUNT, FAILS), "--retries", 2)
    assert (result.status, (project.root / "plans/tries").read_text()) == (1, "xxx")


def test_each_round_of_repeat_has_its_verdict_and_folder(project):
    result = project.run_plan("cases:\n" + case_text("a", COUNT, TRIES + "not: {equals: xx}}"), "--repeat", 3)
    assert [case["verdict"] for case in result.run["cases"]] == ["passed", "failed", "passed"]
    assert len({case["folder"] for case in result.run["cases"]}) == 3


def test_fail_fast_blocks_what_has_not_started(project):
    result = project.run_plan("cases:\n" + case_text("a", expect=FAILS) + case_text("b"), "--fail-fast")
    assert (result.status, result.verdicts) == (1, {"a": "failed", "b": "blocked"})


@pytest.mark.parametrize(("passes", "verdict"), [(2, "passed"), (3, "failed")])
def test_a_live_case_demands_k_passes_of_n(project, passes, verdict):
    case = case_text("a", COUNT, TRIES + "not: {equals: xxx}}", live=f"{{runs: 3, passes: {passes}}}")
    result = project.run_plan("cases:\n" + case, "--live")
    assert (result.verdicts, len(result.case("a")["attempts"])) == ({"a": verdict}, 2)
    assert f"2 of 3 runs passed, and {passes} must" in result.case("a")["reason"]


def test_a_live_case_that_is_cut_short_has_not_passed(project):
    red_is_known = '{file: "${{ project_dir }}/../evidence-1/run.json", pick: "cases[].id", equals: [red], within: 60s}'
    began = TRIES.replace("0ms", "60s") + "equals: x}"
    cases = case_text("live", COUNT, red_is_known, live="{runs: 3, passes: 3}") + case_text("red", began, FAILS)
    result = project.run_plan("cases:\n" + cases, "--live", "--fail-fast", "--workers", 2)
    assert result.verdicts == {"live": "blocked", "red": "failed"}, result
    assert "1 of 1 runs passed, and 3 must; --fail-fast" in result.case("live")["reason"]


def test_workers_run_at_once_on_their_own_displays_and_an_exclusive_case_alone(project):
    meet = "{state: process.env.DISPLAY, process: main, save: d}, "
    meet += '{write: "${{ plan_dir }}/met/${{ d }}", with: x, outside: true}'
    both = '{tree: "${{ plan_dir }}/met", length: 2, within: 60s}'
    cases = case_text("alone", exclusive="true") + case_text("pair", meet, both, matrix="{n: [1, 2]}")
    result = project.run_plan("app: {electron: ../app}\ncases:\n" + cases, "--workers", 3)
    assert result.status == 0, result
    alone, *pair = result.run["cases"]
    assert all(alone["started"] >= case["started"] + case["seconds"] for case in pair)


def test_a_run_in_which_nothing_ran_is_not_green(project):
    assert project.run_plan("cases:\n" + case_text("a", skip="Not now.")).status == 3


def test_teardown_always_runs_and_can_fail_a_case(project):
    teardown = f"teardown: [{COUNT}, {TRIES}equals: x}}]\n"
    result = project.run_plan(teardown + "cases:\n" + case_text("bad", expect=FAILS) + case_text("good"))
    assert result.verdicts == {"bad": "failed", "good": "failed"}
    assert 'got "xx"' in result.case("good")["reason"]


def test_shared_parts_come_from_the_config_and_flags_go_over_them(project):
    config = """
        vars: {who: config, zip: 1}
        apps:
          source: {stdio: [sh, -c, "echo source > ran; cat"]}
          built: {stdio: [sh, -c, "echo built $PASSED $HIDDEN > ran; cat"], pass_env: PASSED, logs: ran}
        fixtures:
          api: {http: {routes: {GET /: {body: hello}}}}
          unused: {model: {turns: [{say: Nobody asks.}]}}
    """
    project.write("e2e.yaml", config)
    how = '{request: "GET ${{ fixtures.api.url }}/", pick: body, equals: hello}'
    expect = "{file: ran, matches: built yes$}, {expr: vars.who ~ vars.zip, equals: plan007}"
    plan = "app: source\nvars: {who: plan}\ncases:\n" + case_text("a", how, expect)
    result = project.run_plan(plan, "--app", "built", "--var", "zip=007", env={"PASSED": "yes", "HIDDEN": "no"})
    assert result.status == 0, result
    assert (result.folder("a") / "logs/workspace/ran").read_text() == "built yes\n"


def test_since_case_leaves_out_earlier_cases_of_a_session(project):
    call = '{request: "GET ${{ fixtures.api.url }}/"}'
    expect = "{fixture: api, pick: requests, length: 2}, {fixture: api, since: case, pick: requests, length: 1}"
    head = "session: shared\nfixtures: {api: {http: {routes: {GET /: {body: x}}}}}\ncases:\n"
    result = project.run_plan(head + case_text("a", call) + case_text("b", call, expect))
    assert result.status == 0, result
    assert len(result.journal("a", "fixtures/api.jsonl")) == len(result.journal("b", "fixtures/api.jsonl")) > 0


def test_a_program_is_found_beside_the_plan(project):
    project.write("plans/mark.sh", "#!/bin/sh\nprintf x >> marks\n").chmod(0o755)
    plan = "app: {stdio: [./mark.sh]}\ncases:\n" + case_text("a", "{run: [./mark.sh]}", "{file: marks, equals: xx}")
    assert project.run_plan(plan).status == 0


def test_under_strict_a_flaky_case_fails(project):
    result = project.run_plan("strict: true\ncases:\n" + case_text("a", COUNT, TRIES + "equals: xx}"), "--retries", 1)
    assert (result.status, result.verdicts) == (1, {"a": "failed"})
    assert "under `strict`, a flaky case is a failure: it passed on try 2" in result.case("a")["reason"]


def test_a_retry_that_skips_itself_does_not_undo_the_failure(project):
    how = f"{COUNT}, {TRIES}save: tries}}, {{skip: It is done., if: tries == 'xx'}}"
    result = project.run_plan("cases:\n" + case_text("a", how, FAILS), "--retries", 1)
    assert (result.status, result.verdicts) == (1, {"a": "failed"})
    assert "try 2 was skipped: It is done." in result.case("a")["notes"]
