import json
import signal
import subprocess
import time
from contextlib import suppress
from xml.etree import ElementTree

import psutil
import pytest
from harness import E2E, Result

HANG_SECONDS = 120


def heed_signals():
    """Under `nohup`, or in the background of a script, the tests ignore these, and a child would inherit that."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


class Running:
    """An `e2e run` in the background. Only its own descendants are ever signalled."""

    def __init__(self, project, plan, *args, prefix=(), **options):
        self.project = project
        self.evidence = project.root.parent / "evidence"
        self.seen = set()
        command = [*prefix, *E2E, "run", project.write("plans/plan.yaml", plan), "--evidence", self.evidence]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.runner = subprocess.Popen(
            [*map(str, command), "--workers", "1", *args],
            **{"cwd": project.root, "env": project.env, "encoding": "utf-8", **pipes, **options},
            start_new_session=True,
            preexec_fn=heed_signals,
        )

    def family(self):
        with suppress(psutil.NoSuchProcess):
            members = psutil.Process(self.runner.pid).children(recursive=True)
            self.seen.update(members)
            return members
        return []

    def find(self, words):
        """The descendants whose name or command line holds `words`."""
        found = []
        for member in self.family():
            with suppress(psutil.Error):
                found += [member] if words in " ".join([member.name(), *member.cmdline()]) else []
        assert found, f"no process has `{words}`"
        return found

    def marked(self, name):
        return (self.project.root / "plans" / name).exists()

    def wait_for(self, name):
        """Waits until the plan has made this file beside itself."""
        deadline = time.monotonic() + HANG_SECONDS
        while not self.marked(name):
            assert self.runner.poll() is None, self.runner.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.02)
        self.family()

    def mark(self, name):
        (self.project.root / "plans" / name).touch()

    def finish(self, patience=0):
        """The result, once it is known that nothing is left and that the evidence can be read."""
        output, errors = self.runner.communicate(timeout=HANG_SECONDS)
        done = subprocess.CompletedProcess([], self.runner.returncode, output or "", errors or "")
        result = Result(done, self.evidence)
        self.project.assert_nothing_left(patience)
        deadline = time.monotonic() + patience
        while (alive := list(filter(is_alive, self.seen))) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not alive, result
        assert_readable(result)
        return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_readable(result):
    suites = ElementTree.parse(result.evidence / "junit.xml")
    if result.run["status"] != "running":
        assert len(suites.findall(".//testcase")) >= len(result.run["cases"])
        assert (result.evidence / "report.html").read_text().rstrip().endswith("</html>")
    for path in result.evidence.glob("*/*/result.json"):
        assert json.loads(path.read_text())["verdict"]
    for path in result.evidence.rglob("*.jsonl"):
        for line in path.read_bytes().split(b"\n")[:-1]:
            json.loads(line)


@pytest.fixture
def start(project):
    started = []

    def begin(plan, *args, project=project, **options):
        started.append(Running(project, plan, *args, **options))
        return started[-1]

    yield begin
    for run in started:
        run.runner.kill()
        run.runner.wait()
    project.assert_nothing_left(patience=20)
