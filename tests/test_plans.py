"""Most of the runner is tested in its own language: each case's id starts with the verdict that it must get."""

import pytest
from harness import TESTS

PLANS = TESTS / "plans"


@pytest.mark.parametrize("plan", sorted(PLANS.glob("*/*.yaml")), ids=lambda plan: f"{plan.parent.name}/{plan.stem}")
def test_each_case_gets_its_verdict(project, plan):
    project.check_plan(plan, env={"CASES_STRAY": "leaked"})
