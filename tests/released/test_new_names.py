"""A name that a later release adds never takes one that a user already has."""

import json

import pytest
from harness import case_text

from e2eplan.fixtures.base import FIXTURES
from e2eplan.steps.core.step import STEPS

pytestmark = pytest.mark.fast

PLUGIN = """
from e2eplan.api import Action, Data, Query, Text, step

@step
class Start(Query):
    start: Text
    app: Data = None

    async def run(self, context):
        return {"started": self.start, "app": self.app}

@step
class Count(Query):
    tally: Text
    stop: int = 0

    async def run(self, context):
        return self.stop

@step
class Args(Query):
    args: Text

    async def run(self, context):
        return self.args
"""


def test_a_plugin_keeps_its_verbs_and_options_and_a_plan_its_saved_names(project):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", PLUGIN)
    claims = [
        "{start: engine, app: {kind: diesel}, equals: {started: engine, app: {kind: diesel}}}",
        "{tally: sheep, stop: 3, equals: 3}",
        "{args: mine, equals: mine}",
        "{expr: apps.any, equals: 1}",
    ]
    result = project.run_plan("cases:\n" + case_text("a", "{expr: \"{'any': 1}\", save: apps}", ", ".join(claims)))
    assert result.verdicts == {"a": "passed"}, result
    schema = json.loads(project.e2e("schema").stdout)
    assert "app" in schema["definitions"]["step"]["dependencies"]["start"]["properties"]


@pytest.mark.parametrize(("registry", "count"), [(STEPS, 64), (FIXTURES, 4)], ids=["verbs", "fixtures"])
def test_only_the_names_of_the_first_release_are_closed_to_plugins(registry, count):
    closed = 0
    for name in list(registry):
        try:
            registry.add(name, type("Mine", (), {"__module__": "a_plugin"}))
        except ValueError:
            closed += 1
    registry.forget(["a_plugin"])
    assert closed == count
