"""The plain verbs on real editors and sortable lists."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import REPOSITORY


def check(project, name):
    subprocess.run(["node", REPOSITORY / "fixtures/widgets/build.js", project.root / "widgets"], check=True)
    project.check_plan(shutil.copy(Path(__file__).with_name(name), project.root))


@pytest.mark.slow(seconds=12)
@pytest.mark.parametrize("plan", ["editors.yaml", "sortables.yaml"])
def test_the_verbs_work(project, plan):
    check(project, plan)


@pytest.mark.long
def test_each_editor_fails_what_a_person_could_not_do_or_see(project):
    check(project, "editors-failing.yaml")
