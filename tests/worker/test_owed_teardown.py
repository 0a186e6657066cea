"""Every `prepare` gets its `teardown`, whichever of our processes is killed."""

import json
import time
from contextlib import suppress

import psutil
import pytest
from harness import case_text, one_case

pytestmark = pytest.mark.fast

SECRET = "s3cret-0f-the-user"
# The teardown needs the sandbox, a saved value that holds a secret, the matrix, a var and a fixture.
PLAN = """
secrets: [TOKEN]
vars: {word: unset}
fixtures: {api: {http: {routes: {GET /: {body: here}}}}}
flows:
  log:
    params: [line]
    steps: [{write: "${{ plan_dir }}/log", with: "${{ line }}\\n", append: true, outside: true}]
prepare:
  - {write: id.txt, with: "${{ now() }}"}
  - {expr: "'user:' ~ secrets.TOKEN", save: login}
  - {expr: "'unread-' ~ 'value'", save: other}
  - {use: log, with: {line: up}}
teardown:
  - {use: log, with: {line: leaving}}
  - {file: "${{ plan_dir }}/hold", exists: false, within: 100s}
  - {file: id.txt, matches: '^\\d'}
  - {request: "GET ${{ fixtures.api.url }}/", pick: body, equals: here}
  - {use: log, with: {line: "down ${{ login == 'user:' ~ secrets.TOKEN }} ${{ vars.word }} ${{ cell }}"}}
cases:
"""
REACHED = "{run: [touch, '${{ plan_dir }}/reached']}"
WAITS = PLAN + case_text("hit", REACHED + ", {file: never, exists: true, within: 100s}", matrix="{cell: [one]}")
ONCE = ["up", "leaving", "down true given one"]


@pytest.fixture
def waiting(start, project):
    project.env["TOKEN"] = SECRET
    project.write("plans/other.yaml", one_case("", "{expr: '1', equals: 1}"))
    run = start(WAITS, "--var", "word=given")
    run.wait_for("reached")
    return run


def log(project):
    return (project.root / "plans/log").read_text().splitlines()


def kill_all(run):
    """Each is stopped first, so that none can answer the end of another."""
    members = [psutil.Process(run.runner.pid), *run.family()]
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for member in members:
            with suppress(psutil.NoSuchProcess):
                end(member)
    run.runner.communicate()
    while any(run.project.leftovers()[len(list(run.project.sandboxes.iterdir())) :]):
        time.sleep(0.02)


def test_the_parent_has_it_run_when_a_worker_is_killed(waiting, project):
    waiting.find("e2e-worker")[0].kill()
    result = waiting.finish()
    assert (result.status, log(project)) == (1, ONCE), result
    assert result.case("hit[cell=one]")["notes"] == ["teardown ran in a new worker"]
    assert result.journal("hit[cell=one]", "steps.jsonl")[-1]["phase"] == "teardown"


def test_the_new_worker_hides_the_tokens_of_the_state(start):
    head = """
fixtures: {api: {http: {routes: {GET /: {json: {access_token: "${{ 'LE' ~ 'AK0451x' }}"}}}}}}
states: {in: {steps: [{request: "GET ${{ fixtures.api.url }}/", save: got}, {write: t, with: "${{ got.body[-12:] }}"}]}}
from: in
teardown: [{file: t, equals: nope, within: 0ms}]
"""
    run = start(head + one_case(REACHED + ", {file: never, exists: true, within: 100s}", "{file: t, exists: true}"))
    run.wait_for("reached")
    run.find("e2e-worker")[0].kill()
    result = run.finish()
    assert "teardown ran in a new worker" in str(result.case("a")["notes"]), result
    written = json.dumps([result.case("a"), result.journal("a", "steps.jsonl")])
    assert "[redacted]" in written and "LEAK" not in written


def test_it_goes_on_from_the_step_at_which_the_worker_was_killed(start, project):
    project.env["TOKEN"] = SECRET
    hold = project.write("plans/hold", "")
    run = start(PLAN + case_text("hit", REACHED, matrix="{cell: [one]}"), "--var", "word=given")
    run.wait_for("reached")
    while json.loads(next(project.sandboxes.glob("*/teardown.json")).read_text())["done"] < 1:
        time.sleep(0.02)
    run.find("e2e-worker")[0].kill()
    hold.unlink()
    assert (run.finish().status, log(project)) == (1, ONCE)


def test_the_worker_runs_it_when_the_parent_is_killed(waiting, project):
    waiting.runner.kill()
    waiting.finish(patience=20)
    assert log(project) == ONCE


def test_the_next_run_of_the_project_runs_it_when_all_are_killed(waiting, project):
    assert project.run("plans/other.yaml").status == 0
    assert log(project) == ["up"] and list(project.sandboxes.glob("*/*/workspace/id.txt")), "it belongs to a live run"

    kill_all(waiting)
    stored = b"".join(path.read_bytes() for path in project.sandboxes.rglob("*") if path.is_file())
    assert b"user:" in stored and SECRET.encode() not in stored and b"unread-value" not in stored

    elsewhere = project.write("elsewhere/plan.yaml", one_case("", "{expr: '1', equals: 1}"))
    assert project.run(elsewhere, cwd=elsewhere.parent).status == 0
    assert "as the secret TOKEN is not set" in project.run("plans/other.yaml", env={"TOKEN": ""}).output
    assert log(project) == ["up"]

    result = project.run("plans/other.yaml")
    assert (result.status, log(project)) == (0, ONCE), result
    assert "ran the teardown that a killed run owed for plan / hit[cell=one]" in result.output
    project.assert_nothing_left()


def test_the_next_run_removes_a_sandbox_that_a_kill_has_left_and_nothing_else(start, project):
    run = start(one_case(REACHED, "{file: never, exists: true, within: 100s}"))
    run.wait_for("reached")
    kill_all(run)
    assert list(project.sandboxes.glob("*/*/workspace"))
    (mine := project.sandboxes / "e2e-mine").mkdir()
    assert project.run_plan(one_case("", "{expr: '1', equals: 1}")).status == 0
    assert list(project.sandboxes.iterdir()) == [mine]
    mine.rmdir()


def test_a_teardown_that_kills_its_worker_is_not_tried_for_ever(project):
    project.write("plans/habits.py", "import os\ndef leave(context): os._exit(9)")
    result = project.run_plan("teardown: [{python: 'habits.py:leave'}]\n" + one_case("", "{expr: '1', equals: 1}"))
    assert result.status == 1 and "teardown failed: the worker exited with code 9" in result.case("a")["notes"], result
