"""Most of the runner is tested in its own language: each case's id starts with the verdict that it must get."""

import re

import pytest
from harness import TESTS

PLANS = sorted((TESTS / "plans").glob("*/*.yaml"))


def marked(plan):
    """A plan with no app and no npm package is fast. Any other takes about as long as its launches do."""
    text = plan.read_text()
    launches = re.search("^apps?:|node_modules/", text, re.MULTILINE)
    mark = pytest.mark.slow(seconds=2 * text.count("- id: ")) if launches else pytest.mark.fast
    return pytest.param(plan, marks=mark, id=f"{plan.parent.name}/{plan.stem}")


@pytest.mark.parametrize("plan", [marked(plan) for plan in PLANS])
def test_each_case_gets_its_verdict(project, plan):
    project.check_plan(plan, env={"CASES_STRAY": "leaked"})
