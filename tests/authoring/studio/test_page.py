"""The studio's page in a real browser, with a real Electron app behind it."""

from pathlib import Path

import pytest
import yaml


@pytest.mark.slow(seconds=40)
def test_a_case_is_debugged_and_another_is_recorded_without_yaml(project, studio):
    plan = studio.project.root / "plans/orders.yaml"
    before = plan.read_text()
    project.check_plan(Path(__file__).with_name("page.yaml"), "--var", f"studio={studio.address}", "--no-trace")

    assert plan.read_text().replace("secrets: [PASSWORD]\n", "").startswith(before)
    how = yaml.safe_load(plan.read_text())["cases"][1]["how"]
    assert [step["with"] for step in how if "fill" in step] == ["coffee", "${{ secrets.PASSWORD }}"]
    assert [verb for verb, *_ in how if verb != "fill"] == ["answer", "click", "verify", "verify", "menu", "close"]
    files = [path for path in studio.project.root.rglob("*") if path.is_file()]
    assert not [path for path in files if b"hunter2" in path.read_bytes()]
