"""The real Gemini CLI, Qwen Code and opencode follow a script that is recorded, and its replay on another day."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from harness import REPOSITORY

pytestmark = pytest.mark.long

AGENTS = REPOSITORY / "fixtures/more-agents"


@pytest.fixture(scope="module", autouse=True)
def installed():
    subprocess.run(["npm", "install", "--no-save", "--ignore-scripts", "--no-audit"], cwd=AGENTS, check=True)
    subprocess.run(["node", "postinstall.mjs"], cwd=AGENTS / "node_modules/opencode-ai", check=True)  # links its binary


@pytest.mark.parametrize("agent", ["gemini", "qwen", "opencode"])
def test_a_cassette_replays_on_another_day(project, agent):
    plan = yaml.safe_load(Path(__file__).with_name("more_agents.yaml").read_text())
    plan["vars"]["bin"] = str(AGENTS / "node_modules/.bin")
    fixtures, tape = plan["fixtures"], {"cassette": "tape.yaml"}
    fixtures["real"] = fixtures.pop("llm")
    fixtures["llm"] = {"model": {**tape, "upstream": "${{ fixtures.real.url }}"}}
    # These two zones are never on the same day.
    recorded = project.run_plan(json.dumps(plan), "--case", agent, "--record", env={"TZ": "Pacific/Pago_Pago"})
    assert recorded.verdicts == {agent: "passed"}, recorded
    assert len(yaml.safe_load((project.root / "plans/tape.yaml").read_text())["conversations"]) == 1
    assert "{{today|year}}" in "".join(file.read_text() for file in project.root.glob("plans/tape*"))
    del fixtures["real"]
    fixtures["llm"] = {"model": tape}
    replayed = project.run_plan(json.dumps(plan), "--case", agent, env={"TZ": "Pacific/Kiritimati"})
    assert replayed.verdicts == {agent: "passed"}, replayed
