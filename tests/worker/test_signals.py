"""The runner itself is interrupted or killed."""

import os
import signal
import time

import pytest
from harness import case_text


def touch(name):
    return f"{{run: [sh, -c, 'echo once >> \"$0\"', '${{{{ plan_dir }}}}/{name}']}}"


def until(name):
    return f"{{file: '${{{{ plan_dir }}}}/{name}', exists: true, within: 100s}}"


def plan(app="", teardown=""):
    return (
        f"{app}teardown: [{teardown}]\ncases:\n"
        + case_text("before")
        + case_text("hit", f"{touch('reached')}, {until('go-on')}")
        + case_text("after")
    )


APP = "app: {electron: ../app}\nenv: {QUIRK: grandchild}\n"
INTERRUPTED = {"before": "passed", "hit": "blocked", "after": "blocked"}
SLOW_TEARDOWN = f"teardown: [{touch('begun')}, {until('go-on')}, {touch('ended')}]\ncases:\n"


@pytest.mark.parametrize(("number", "app"), [(signal.SIGINT, APP), (signal.SIGTERM, ""), (signal.SIGHUP, "")])
def test_an_interrupted_run_tears_down_and_writes_its_reports(start, project, number, app):
    run = start(plan(app, touch("torn-down")))
    run.wait_for("reached")
    os.killpg(run.runner.pid, number)  # as a terminal does
    result = run.finish()

    assert (result.status, result.run["status"], result.verdicts) == (130, "interrupted", INTERRUPTED), result
    assert result.case("hit")["reason"] == "the run was interrupted"
    assert (project.root / "plans/torn-down").read_text() == "once\n" * 2


def test_a_second_interrupt_cuts_teardown_short(start):
    run = start(APP + SLOW_TEARDOWN + case_text("hit", f"{touch('reached')}, {until('never')}"))
    run.wait_for("reached")
    run.runner.send_signal(signal.SIGINT)
    run.wait_for("begun")
    run.runner.send_signal(signal.SIGINT)
    result = run.finish()

    assert (result.status, result.verdicts) == (130, {"hit": "blocked"}), result
    assert not run.marked("ended")
    assert result.run["seconds"] < 30, "teardown sat out its whole time limit"


def test_an_interrupt_during_teardown_neither_repeats_it_nor_hides_a_failure(start, project):
    run = start(SLOW_TEARDOWN + case_text("hit", "{run: ['false']}"))
    run.wait_for("begun")
    run.runner.send_signal(signal.SIGINT)
    time.sleep(0.5)  # nothing shows that the worker has heard of it
    run.mark("go-on")
    result = run.finish()

    assert (result.status, result.verdicts) == (130, {"hit": "failed"}), result
    assert [(project.root / "plans" / name).read_text() for name in ("begun", "ended")] == ["once\n"] * 2


def test_a_hang_up_under_nohup_changes_nothing(start):
    run = start(plan(), prefix=["nohup"])
    run.wait_for("reached")
    run.runner.send_signal(signal.SIGHUP)
    run.mark("go-on")

    assert run.finish().status == 0


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_killed_runner_leaves_its_evidence_and_nothing_else(start, project, kill):
    run = start(plan(APP))
    run.wait_for("reached")
    assert run.find("sleep 987654") and run.find("Xvfb -displayfd") and run.find("run-driver")
    kill(run.runner.pid, signal.SIGKILL)
    result = run.finish(patience=20)

    assert result.run["status"] == "running"
    assert '"verdict": "passed"' in (result.evidence / "plan/before/result.json").read_text()
    assert "start the app" in (result.evidence / "plan/hit/steps.jsonl").read_text()
    report = project.e2e("report", result.evidence)
    assert (result.evidence / "report.html").exists(), report
