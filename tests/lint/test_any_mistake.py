"""Whatever stands in whichever place of a plan, lint answers with problems, never with an exception."""

import copy
import json
import random

import pytest
import yaml
from harness import REPOSITORY, TESTS

from e2eplan.base.source import SourceFile
from e2eplan.lint.project import lint
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import load_project
from e2eplan.session.results import blank_result, why_not_run
from e2eplan.session.settings import Settings

STRAYS = [None, 0, -1, True, "", "text", "${{ vars }}", "${{", [], [None], [[1]], ["${{ vars }}"], {}, {"a": None}]
PLANS = [REPOSITORY / "plans/permission-modes.yaml", TESTS / "plans/host/files.yaml", TESTS / "plans/steps/input.yaml"]


def places(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize("path", PLANS, ids=lambda path: path.stem)
def test_a_stray_value_raises_nothing(path, tries=150):
    project, chance = load_project(REPOSITORY / "e2e.yaml", REPOSITORY), random.Random(1)
    whole = yaml.load(path.read_text(), yaml.CSafeLoader)
    refused = 0
    for _ in range(tries):
        plan = copy.deepcopy(whole | {"cases": [chance.choice(whole["cases"])]})
        *above, last = chance.choice(list(places(plan)))
        owner = plan
        for key in above:
            owner = owner[key]
        owner[last] = chance.choice(STRAYS)
        loaded = load_plan(project, path, SourceFile(path, json.dumps(plan, ensure_ascii=False)))
        problems = lint(project, [loaded]).split(strict=True)[0]
        refused += bool(problems)
        for case in () if problems else loaded.cases:
            assert blank_result(case, Settings(), *(why_not_run(case, Settings()) or ())).id == case.id
    assert tries / 4 < refused < tries
