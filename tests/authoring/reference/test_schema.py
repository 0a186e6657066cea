"""The schema accepts what lint accepts, and refuses the mistakes that an editor can see."""

import json
import subprocess

import jsonschema
import pytest
from harness import E2E, REPOSITORY

from e2eplan.base.source import SourceFile, plain_data
from e2eplan.base.yaml_file import load_yaml
from e2eplan.plan.discovery import is_plan

CASE = "cases: [{id: a, what: b, why: c, how: [%s], oracle: [Later.]}]"


def validator(*flags):
    schema = json.loads(subprocess.run([*E2E, "schema", *flags], capture_output=True, check=True).stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.fixture(scope="module")
def plans():
    return validator()


@pytest.fixture(scope="module")
def configs():
    return validator("--config")


def mistakes(validator, text):
    data = plain_data(load_yaml(SourceFile(REPOSITORY, text)))
    worst = (jsonschema.exceptions.best_match([error]) for error in validator.iter_errors(data))
    return [f"{error.json_path}: {error.message[:200]}" for error in worst]


@pytest.mark.slow(seconds=5)
def test_every_plan_of_the_repository_is_valid(plans, configs):
    paths = [path for folder in ("plans", "tests/plans") for path in (REPOSITORY / folder).rglob("*.yaml")]
    found = {path.name: mistakes(plans, path.read_text()) for path in paths if is_plan(path)}

    assert len(found) > 15
    assert {name: errors for name, errors in found.items() if errors} == {}
    assert mistakes(configs, (REPOSITORY / "e2e.yaml").read_text()) == []


@pytest.mark.parametrize(
    "text",
    [
        "cases: [{id: 1, What: b, WHY: c, How: Click it., Oracle: It works.}]",
        "cases: [{id: a, what: b, why: c, how: {click: x}, oracle: {that: d}, skip: later, live: {runs: 3}}]",
        "{app: a, fixtures: {a: {http: }, b: {mcp: {tools: {echo: hello}}}}, " + CASE % "A sentence." + "}",
        CASE % "{reload: }, {click: {role: button, name: {matches: a}}, modifiers: shift}",
        CASE % "{click: '${{ a }}', clicks: '${{ b }}', within: '${{ c }}s'}, {each: '${{ d }}', do: []}",
        CASE % "{always: {visible: a}, do: [{count: b, not: {gt: '${{ c }}'}, fail_if: [{visible: d}]}]}",
    ],
)
@pytest.mark.fast
def test_short_forms_are_valid(plans, text):
    assert mistakes(plans, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "cases: []",
        "cases: [{id: a, what: b, how: [], oracle: [c]}]",
        "cases: [{id: a, what: b, why: c, HOW: [{clik: a}], oracle: [c]}]",
        "cases: [{id: a, what: b, why: c, how: [], oracle: [{that: c, expect: [a sentence]}]}]",
        "session: shard\n" + CASE % "",
        "app: {electron: a, web: b}\n" + CASE % "",
        "fixtures: {a: {htp: {}}}\n" + CASE % "",
        "fixtures: {a: {model: {turns: [{says: b}]}}}\n" + CASE % "",
        CASE % "{clik: a}",
        CASE % "{within: 1s}",
        CASE % "{click: a, hover: b}",
        CASE % "{click: a, equals: b}",
        CASE % "{click: {tesid: a}}",
        CASE % "{click: a, clicks: two}",
        CASE % "{fill: a}",
        CASE % "{visible: a, within: 5}",
        CASE % "{visible: a, within: soon}",
        CASE % "{each: [1], do: [{clik: a}]}",
    ],
)
@pytest.mark.fast
def test_wrong_plans_are_not(plans, text):
    assert mistakes(plans, text)


@pytest.mark.parametrize("text", ["plan: a", "apps: {a: b}", "apps: {a: {electrn: b}}", "keep_runs: 0"])
@pytest.mark.fast
def test_wrong_configs_are_not(configs, text):
    assert mistakes(configs, text)


def undescribed(schema):
    if isinstance(schema, dict):
        yield from (key for key, value in schema.get("properties", {}).items() if not value.get("description"))
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from undescribed(inner)


@pytest.mark.fast
def test_every_key_has_a_description(plans, configs):
    assert [*undescribed(plans.schema), *undescribed(configs.schema)] == []


def test_a_plugins_step_is_in_the_schema(project, plans):
    project.write("e2e.yaml", "plugins: [steps.py]")
    project.write(
        "steps.py",
        '''
        from e2eplan.api import Action, Text, step

        print("loading")

        @step
        class Greet(Action):
            """Says hello."""

            greet: Text
        ''',
    )
    schema = json.loads(project.e2e("schema").stdout)

    assert schema["definitions"]["step"]["properties"]["greet"]["description"] == "Says hello."
    assert mistakes(jsonschema.Draft7Validator(schema), CASE % "{greet: you}") == []
    assert mistakes(plans, CASE % "{greet: you}")
