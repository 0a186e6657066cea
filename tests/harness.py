"""Runs the `e2e` command as a user would, and reads its evidence."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import psutil

TESTS = Path(__file__).parent
REPOSITORY = TESTS.parent
E2E = [sys.executable, "-m", "e2eplan"]


def verdicts_of(run):
    ids = [case["id"] for case in run["cases"]]
    assert len(set(ids)) == len(ids), f"cases that share an id would hide each other: {sorted(ids)}"
    return {case["id"]: case["verdict"] for case in run["cases"]}


class Result:
    def __init__(self, done, evidence):
        self.status, self.stdout, self.stderr = done.returncode, done.stdout, done.stderr
        self.output = done.stdout + done.stderr
        self.evidence = evidence
        assert not re.search("^Traceback", self.output, re.MULTILINE), self.output  # an app's own is indented

    def __repr__(self):
        return f"exit {self.status}\n{self.output}"

    @property
    def run(self):
        assert (self.evidence / "run.json").exists(), self
        return json.loads((self.evidence / "run.json").read_text())

    @property
    def verdicts(self):
        return verdicts_of(self.run)

    def case(self, case_id):
        found = [case for case in self.run["cases"] if case["id"] == case_id]
        assert len(found) == 1, f"{len(found)} cases have the id {case_id}\n{self!r}"
        return found[0]

    def folder(self, case_id):
        return self.evidence / self.case(case_id)["folder"]

    def journal(self, case_id, name):
        return [json.loads(line) for line in (self.folder(case_id) / name).read_text().split("\n") if line]


class Project:
    def __init__(self, root):
        self.root = root
        for name in ("app", "tools"):
            shutil.copytree(TESTS / "samples" / name, root / name)
        self.sandboxes = Path(tempfile.mkdtemp(prefix="t"))
        # The command behaves differently in CI, so a test that wants that sets the variable itself.
        inherited = {name: value for name, value in os.environ.items() if not re.fullmatch("CI|GITHUB_.*", name)}
        self.env = {**inherited, "E2E_SANDBOXES": str(self.sandboxes), "COLUMNS": "300", "NO_COLOR": "1"}
        self._runs = 0

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def e2e(self, *args, env=None, cwd=None, evidence=None, timeout=300):
        done = subprocess.run(
            [*E2E, *map(str, args)],
            cwd=cwd or self.root,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        return Result(done, evidence)

    def run(self, *args, **options):
        """`e2e run`, into a new evidence folder, with one worker unless told otherwise."""
        self._runs += 1
        evidence = self.root.parent / f"evidence-{self._runs}"
        workers = () if "--workers" in args else ("--workers", 1)
        return self.e2e("run", *args, *workers, "--evidence", evidence, evidence=evidence, **options)

    def run_plan(self, text, *args, **options):
        return self.run(self.write("plans/plan.yaml", text), *args, **options)

    def check_plan(self, plan, *args, **options):
        """Runs a plan in which each id starts with the verdict that it must get.

        `# says: TEXT` after an id is text that the case's reason or failure must hold. A case that
        must fail needs one, or else any failure would do. On Windows, a case may be skipped for what `Windows has no`.
        """
        wanted = found = re.findall(r"(?:- |\*\w+, )id: (([a-z]+)-[^\s,]+)(?: +# says: (.*))?", Path(plan).read_text())
        assert wanted, f"{plan} has no cases"
        unexplained = [case_id for case_id, verdict, says in wanted if verdict == "failed" and not says.strip()]
        assert not unexplained, f"add `# says: TEXT` after {unexplained}"
        result = self.run(plan, *args, **options)
        if result.run["platform"].startswith("win32"):
            left_out = {
                case["id"] for case in result.run["cases"] if (case["reason"] or "").startswith("Windows has no")
            }
            wanted = [entry for entry in wanted if entry[0] not in left_out]
        unchecked = {case["id"].split("[")[0] for case in result.run["cases"]} - {case_id for case_id, *_ in found}
        wrong = [f"{case_id} does not start with a verdict" for case_id in sorted(unchecked)]
        for case_id, verdict, says in wanted:
            cases = [case for case in result.run["cases"] if case["id"].split("[")[0] == case_id]
            if {case["verdict"] for case in cases} != {verdict}:
                wrong.append(f"{case_id}: {[case['verdict'] for case in cases]}")
            wrong += [f"{case['id']} does not say {says!r}" for case in cases if says not in _said(case)]
        assert not wrong, "\n".join([*wrong, repr(result)])
        kinds = {verdict for _, verdict, _ in wanted}
        assert result.status == (1 if "failed" in kinds else 3 if "blocked" in kinds else 0), result
        return result

    def leftovers(self):
        """Processes that were started on behalf of this project, and files in its sandbox folder."""
        found = [str(path) for path in self.sandboxes.iterdir()]
        for process in psutil.process_iter(["cmdline", "environ"]):
            facts = [*(process.info["cmdline"] or ()), *(process.info["environ"] or {}).values()]
            with suppress(OSError, psutil.Error):  # another test's process may be in a folder too deep to name
                facts.append(process.cwd())
            if any(str(self.sandboxes) in fact for fact in facts):
                found.append(" ".join(process.info["cmdline"] or ()))
        return found

    def assert_nothing_left(self, patience=0):
        deadline = time.monotonic() + patience
        while (found := self.leftovers()) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not found


def _said(case):
    failure = case.get("failure") or {}
    return "\n".join(
        [case["reason"] or "", failure.get("hint") or "", *failure.get("details", ()), *failure.get("log_tail", ())]
    )


def case_text(name, how="", expect="{expr: '1', equals: 1}", **keys):
    """One item of `cases`, with steps and probes in flow style."""
    more = "".join(f"    {key}: {value}\n" for key, value in keys.items())
    return (
        f"  - id: {name}\n    what: It is done.\n    why: It matters.\n    how: [{how}]\n"
        f"    oracle: [{{that: It holds., expect: [{expect}]}}]\n{more}"
    )


def one_case(how, expect, **keys):
    return "cases:\n" + case_text("a", how, expect, **keys)


def commit(folder):
    """Commits all that a folder holds, in a new repository if it is none."""
    author = ["-c", "user.name=t", "-c", "user.email=t@example.test"]
    for words in (["init", "-q"], ["add", "-A"], [*author, "commit", "--allow-empty", "-qm", "t"]):
        subprocess.run(["git", *words], cwd=folder, check=True)
