"""A name that a later release adds never takes one that a user already has."""

import json

import pytest
from harness import case_text

from e2eplan.apps.core.registry import APPS
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.matchers import MATCHERS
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


@pytest.mark.parametrize("registry", [MATCHERS, STEPS, FIXTURES, APPS], ids=["matchers", "verbs", "fixtures", "apps"])
def test_a_plugin_wins_every_name_and_no_second_plugin_does(registry):
    built_in, mine = dict(registry), type("Mine", (), {"__module__": "a_plugin"})
    try:
        for name in built_in:
            registry.add(name, mine)
        assert set(registry.values()) == {mine}
        with pytest.raises(ValueError, match="there is already"):
            registry.add(name, type("Theirs", (), {"__module__": "another_plugin"}))
    finally:
        registry.forget(["a_plugin"])
    assert dict(registry) == built_in
