"""Work that was cut short, or never done, does not count as done."""

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

HELPERS = """
import asyncio

async def cancelled(context, **given):
    (task := asyncio.create_task(asyncio.sleep(600))).cancel()
    await task

async def _wrong(context):
    assert 1 == 2, "one is not two"

def decorated(context):
    return _wrong(context)

def warns(context):
    context.warn("it is odd")
"""
PLUGIN = """
import asyncio
from e2eplan.api import Probe, Text, step

@step
class GiveUp(Probe):
    '''Is cancelled.'''

    give_up: Text

    async def read(self, context):
        raise asyncio.CancelledError
"""
FAILS = "{expr: '1', equals: 2, within: 0ms}"


def test_python_that_does_not_reach_its_end_fails_the_case(project):
    project.write("plans/h.py", HELPERS)
    project.write("plugin.py", PLUGIN)
    project.write("e2e.yaml", "plugins: [plugin.py]")
    routes = "{api: {http: {routes: {GET /: {python: 'h.py:cancelled'}}}}}"
    cases = case_text("how", "{python: 'h.py:cancelled'}") + case_text("claim", "", "{python: 'h.py:cancelled'}")
    cases += case_text("route", "{request: 'GET ${{ fixtures.api.url }}', save: reply}", fixtures=routes)
    cases += case_text("plugin", "", "{give_up: now, equals: 1}")
    result = project.run_plan("cases:\n" + cases + case_text("decorated", "{python: 'h.py:decorated'}"))
    assert set(result.verdicts.values()) == {"failed"}, result
    assert all("Cancelled" in result.case(name)["reason"] for name in ("how", "claim", "route", "plugin")), result
    assert "one is not two" in result.case("decorated")["reason"]


def test_what_goes_wrong_in_teardown_is_never_green(project):
    project.write("plans/h.py", HELPERS)
    known = case_text("known", "", FAILS, known="{reason: a bug, claim: c}").replace("that:", "name: c, that:")
    project.write("plans/a.yaml", f"teardown: [{FAILS}]\ncases:\n{known}")
    unset = "secrets: [E2E_UNSET]\nteardown: [{write: a, with: '${{ secrets.E2E_UNSET }}'}]\n"
    project.write("plans/b.yaml", f"{unset}cases:\n{case_text('unset')}")
    project.write("plans/c.yaml", "strict: true\nteardown: [{python: 'h.py:warns'}]\ncases:\n" + case_text("warns"))
    assert project.run().verdicts == {"known": "failed", "unset": "blocked", "warns": "failed"}


def test_a_variable_is_left_out_only_while_its_value_may_yet_come(project):
    run = "{run: [sh, -c, 'exit 0']}"
    cells = {"matrix": "{cell: [{name: a, mode: x}, {name: b, mdoe: y}]}", "env": "{MODE: '${{ cell.mode }}'}"}
    later = case_text("later", run, prepare=f"[{run}, {{expr: '1', save: one}}]", env="{ONE: '${{ one }}'}")
    result = project.run_plan("cases:\n" + case_text("a", run, **cells) + later)
    assert result.verdicts == {"a[cell=a]": "passed", "a[cell=b]": "failed", "later": "passed"}
