"""On Linux a worker is a copy of the parent. It must be as much on its own as a new process is."""

from contextlib import suppress

import psutil
import pytest
from harness import case_text

pytestmark = pytest.mark.fast
REACHED = "{run: [touch, '${{ plan_dir }}/reached']}"
WAIT = "{file: '${{ plan_dir }}/go-on', exists: true, within: 60s}"


@pytest.mark.parametrize(("locale", "name"), [("C.UTF-8", "e2e-worker"), ("C", "python")])
def test_a_worker_shares_nothing_that_the_users_code_made(start, project, locale, name):
    project.write("library/library.py", "import os\nIMPORTED_BY = os.getpid()")
    project.write("e2e.yaml", "plugins: [plans/plugin.py]")
    project.write(
        "plans/plugin.py",
        """
        import locale, os, sys, tempfile
        import library

        def facts(context):
            return {
                "own library": library.IMPORTED_BY == os.getpid(),
                "own temp": os.path.basename(tempfile.gettempdir()).startswith("e2e-"),
                "imports from the current folder": os.getcwd() in sys.path,
                "encoding": locale.getpreferredencoding(False).lower(),
                "name": open("/proc/self/comm").read().strip().rstrip("3.0123456789"),
            }
        """,
    )
    project.env |= {"PYTHONPATH": str(project.root / "library"), "LC_ALL": locale, "PYTHONUTF8": "0"}
    wanted = (
        f"{{own library: true, own temp: true, imports from the current folder: false, encoding: utf-8, name: {name}}}"
    )
    result = start("cases:\n" + case_text("alone", f"{{python: 'plugin.py:facts', equals: {wanted}}}")).finish()

    assert result.verdicts == {"alone": "passed"}, result


def test_a_lost_worker_is_replaced_even_without_the_nursery(start):
    run = start("cases:\n" + case_text("hit", f"{REACHED}, {WAIT}") + case_text("next", REACHED))
    run.wait_for("reached")
    for process in (*run.find("e2e-nursery"), *run.find("e2e-worker")):
        process.kill()

    assert run.finish(patience=20).verdicts == {"hit": "failed", "next": "passed"}


def test_killing_all_that_has_the_commands_name_leaves_nothing(start):
    run = start("cases:\n" + case_text("hit", f"{{run: [sh, -c, 'setsid sleep 3600 &']}}, {REACHED}, {WAIT}"))
    run.wait_for("reached")
    for process in (run.runner, *run.find("plans/plan.yaml")):
        with suppress(psutil.NoSuchProcess):
            process.kill()

    assert run.finish(patience=20).run["status"] == "running"
