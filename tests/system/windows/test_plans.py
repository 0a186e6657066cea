import re

import pytest
from harness import TESTS

# Wine has no window, Node or pseudo-console for these, and Windows no named pipe in a folder.
OUT_OF_REACH = re.compile(r"\b(electron|web|terminal|executable): [^t]|node_modules/|\[node,|mkfifo")
PLANS = [plan for plan in sorted((TESTS / "plans").glob("*/*.yaml")) if not OUT_OF_REACH.search(plan.read_text())]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: f"{plan.parent.name}/{plan.stem}")
def test_each_case_gets_its_verdict(project, plan):
    project.check_plan(plan, env={"CASES_STRAY": "leaked"}, timeout=900)
