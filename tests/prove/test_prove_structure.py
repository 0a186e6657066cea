"""`prove` keeps a case's own `setup`, and leaves out the actions inside groups, branches and tries."""

import json
import sys

import pytest
from harness import case_text

ACTS = "{run: [sh, -c, 'echo order 7 > out.txt']}"
CLAIM = "{file: out.txt, contains: order}"
IDLE = "{run: [echo]}"
CASES = {
    "in-a-group": (f"{{group: Make it, do: [{ACTS}]}}", f"{{group: It is made, do: [{CLAIM}]}}", {}, "proven"),
    "in-a-try": (f"{{retry: 1s, do: [{ACTS}, {CLAIM}]}}", CLAIM, {}, "proven"),
    "in-a-branch": (f"{{when: {{file: out.txt, exists: true}}, do: [], else: [{ACTS}]}}", CLAIM, {}, "proven"),
    "in-its-setup": (IDLE, CLAIM, {"setup": f"[{ACTS}]"}, "proves nothing"),
    "by-a-pattern": (
        "{run: [echo, a 7], pick: stdout, matches: '(?P<n>[0-9])'}",
        "{expr: n, equals: '7'}",
        {},
        "proven",
    ),
    "by-itself": (
        "{run: [echo, a 7], pick: stdout, matches: '(?P<n>[0-9])'}",
        "{expr: n, equals: '${{ n }}'}",
        {},
        "proves nothing",
    ),
}


@pytest.mark.fast
def test_each_case_gets_its_outcome(project):
    cases = [case_text(name, how, claim, **more) for name, (how, claim, more, _) in CASES.items()]
    project.write("plans/plan.yaml", "cases:\n" + "".join(cases))
    result = project.e2e("prove", "--json", "--workers", 2)

    outcomes = {case["id"]: case["outcome"] for case in json.loads(result.stdout)["cases"]}
    assert outcomes == {name: case[-1] for name, case in CASES.items()}, result


@pytest.mark.long
def test_a_trial_may_wait_far_longer_than_its_step_may_take(project):
    slow = json.dumps([sys.executable, "-c", "import time; time.sleep(9); open('made', 'w').close()"])
    how = f"{{run: {slow}, within: 1m}}, {{file: other, exists: false, save: other, within: 100ms}}"
    project.write("plans/plan.yaml", "cases:\n" + case_text("slow", how, "{file: made, exists: true}"))
    result = project.e2e("prove", "--json")

    (case,) = json.loads(result.stdout)["cases"]
    assert (case["outcome"], case["claims"][0]["why"]) == ("proven", "fails without the actions"), result
