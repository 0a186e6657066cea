"""One part of a run is killed, stopped or sent into a loop. That costs one case, and the next one passes."""

import json
import signal

import pytest
from harness import case_text

APP = """
app: {electron: ../app}
env: {QUIRK: grandchild}
setup:
  - state: "({app: process.pid, renderer: electron.webContents.getAllWebContents()[0].getOSProcessId()})"
    process: main
    save: pids
  - {write: "${{ plan_dir }}/pids.json", with: "${{ pids }}", outside: true}
cases:
"""
REACHED = "{run: [touch, '${{ plan_dir }}/reached']}"
GO_ON = "{file: '${{ plan_dir }}/go-on', exists: true, within: 60s}"
WAIT_IN_THE_PAGE = "{text: status, equals: never, within: 60s}"
NEXT = case_text("next", "{click: add}", "{text: count, equals: 1}")
BACKEND = (
    "fixtures: {backend: {process: {command: [python3, -m, http.server, -b, 127.0.0.1, '${{ port }}']}}}\ncases:\n"
)
ASK_BACKEND = "{request: 'GET ${{ fixtures.backend.url }}/', within: %s}"


def said(result, case_id="hit"):
    case = result.case(case_id)
    return "\n".join([case["reason"], *(case["failure"] or {}).get("details", ())])


def find(run, part):
    """The app tells which processes are its own, as the next case's has been launched too."""
    if part not in ("app", "renderer"):
        return run.find(part)[0]
    pid = json.loads((run.project.root / "plans/pids.json").read_text())[part]
    return next(process for process in run.family() if process.pid == pid)


@pytest.mark.parametrize(
    ("part", "verdict", "cause"),
    [
        ("app", "failed", "the app was killed by SIGKILL"),
        ("renderer", "failed", "a renderer crashed"),
        ("Xvfb -displayfd", "blocked", "Xvfb, the display, ended"),
        ("run-driver", "blocked", "Playwright's driver ended"),
        ("e2e-worker", "failed", "the worker was killed by SIGKILL"),
    ],
)
def test_a_part_that_is_killed_in_mid_step(start, part, verdict, cause):
    run = start(APP + case_text("hit", f"{REACHED}, {WAIT_IN_THE_PAGE}") + NEXT)
    run.wait_for("reached")
    find(run, part).kill()
    result = run.finish()

    assert result.verdicts == {"hit": verdict, "next": "passed"}, result
    assert result.status == {"failed": 1, "blocked": 3}[verdict]
    assert cause in said(result) and cause in result.output
    assert result.journal("hit", "steps.jsonl")[0]["summary"] == "start the app"
    assert result.case("hit")["seconds"] < 60, "the step sat out its whole time limit"


def test_the_app_is_started_again_for_the_teardown_of_a_killed_worker(start, project):
    teardown = "teardown: [{value: note, equals: kept}, {run: [touch, '${{ plan_dir }}/torn-down']}]\n"
    saves = "{fill: note, with: kept}, {click: save}, {text: status, equals: saved}"
    run = start(teardown + APP + case_text("hit", f"{saves}, {REACHED}, {GO_ON}"))
    run.wait_for("reached")
    run.find("e2e-worker")[0].kill()

    assert run.finish().case("hit")["notes"] == ["teardown ran in a new worker"]
    assert run.marked("torn-down")


def test_a_driver_that_dies_while_no_step_needs_it_is_noticed(start):
    run = start(APP + case_text("hit", f"{REACHED}, {GO_ON}") + NEXT)
    run.wait_for("reached")
    run.find("run-driver")[0].kill()

    assert run.finish().verdicts == {"hit": "blocked", "next": "passed"}


@pytest.mark.parametrize("part", ["app", pytest.param("renderer", marks=pytest.mark.long)])
@pytest.mark.slow(seconds=15)
def test_a_part_that_is_stopped(start, part):
    run = start(APP + case_text("hit", f"{REACHED}, {GO_ON}, {{click: add, within: 500ms}}") + NEXT)
    run.wait_for("reached")
    stopped = find(run, part)
    stopped.send_signal(signal.SIGSTOP)
    run.mark("go-on")
    result = run.finish()

    assert result.verdicts == {"hit": "failed", "next": "passed"}, result
    assert f"(process {stopped.pid}) is stopped by a signal" in said(result)


@pytest.mark.parametrize("process", [pytest.param("main", marks=pytest.mark.long), "page"])
@pytest.mark.slow(seconds=15)
def test_an_app_that_loops_for_ever(start, process):
    where = ", process: main" * (process == "main")
    loop = f"{{eval: 'void setTimeout(() => {{ for (;;); }}, 200)'{where}}}"
    result = start(APP + case_text("hit", loop, "{text: status, equals: never, within: 2s}") + NEXT).finish()

    assert result.verdicts == {"hit": "failed", "next": "passed"}, result
    assert "frozen" in said(result)


@pytest.mark.parametrize(
    ("number", "cause"),
    [(signal.SIGKILL, "fixture `backend` was killed by SIGKILL"), (signal.SIGSTOP, "is stopped by a signal")],
)
def test_a_fixture_that_is_killed_or_stopped(start, number, cause):
    hit = case_text("hit", f"{REACHED}, {GO_ON}, {ASK_BACKEND % '1s'}")
    run = start(BACKEND + hit + case_text("next", ASK_BACKEND % "30s"))
    run.wait_for("reached")
    run.find("http.server")[0].send_signal(number)
    if number == signal.SIGSTOP:
        run.mark("go-on")
    result = run.finish()

    assert result.verdicts == {"hit": "failed", "next": "passed"}, result
    assert cause in said(result)


@pytest.mark.slow(seconds=15)
def test_python_that_blocks_spins_or_exits_costs_one_case(start, project):
    project.write(
        "plans/habits.py",
        """
        import os, threading, time

        async def block(context):
            time.sleep(3600)

        def spin(context):
            threading.current_thread().spinning = True
            while True:
                pass

        def count_spinners(context):
            return sum(hasattr(thread, "spinning") for thread in threading.enumerate())

        def leave(context):
            os._exit(9)
        """,
    )
    background = "{run: [sh, -c, 'setsid sleep 3600 &']}"
    plan = "cases:\n" + case_text("blocks", f"{background}, {{python: 'habits.py:block', within: 200ms}}")
    plan += case_text("leaves", f"{background}, {{python: 'habits.py:leave'}}")
    plan += case_text("spins", "{python: 'habits.py:spin', within: 200ms}")
    plan += case_text("next", "{python: 'habits.py:count_spinners', equals: 0}")
    result = start(plan).finish()

    assert result.verdicts == {"blocks": "failed", "leaves": "failed", "spins": "failed", "next": "passed"}, result
    assert "was killed at: python: habits.py:block" in said(result, "blocks")
    assert "the worker exited with code 9" in said(result, "leaves")
    assert "did not finish within 200ms" in said(result, "spins")
