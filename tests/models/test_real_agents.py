"""The plans of plans/agents/, and the real agent CLIs through a recording and a live model."""

import json
import shutil

import pytest
import yaml
from harness import REPOSITORY

pytestmark = pytest.mark.slow(seconds=30)

KEY = {"MODEL_KEY": "sk-secret-0123456789"}
UPSTREAM = {"url": "${{ fixtures.real.url }}", "key": "${{ secrets.MODEL_KEY }}"}


@pytest.fixture
def clis(project):
    """Runs a copy of the plan of Codex and Claude Code, with another model. Its script becomes the fixture `real`."""
    shutil.copytree(REPOSITORY / "plans/agents", project.root / "plans/agents")
    (project.root / "fixtures").symlink_to(REPOSITORY / "fixtures")
    flows = yaml.safe_load((REPOSITORY / "e2e.yaml").read_text())["flows"]
    project.write("e2e.yaml", json.dumps({"flows": flows, "secrets": list(KEY)}))

    def run(model, *flags, env=None, **case):
        plan = yaml.safe_load((REPOSITORY / "plans/agents/agent-clis.yaml").read_text())
        script = plan["fixtures"].pop("llm")
        plan["fixtures"] |= {"real": script} if "upstream" in model or "live" in model else {}
        plan["fixtures"]["llm"] = {"model": model}
        plan["cases"][0] |= case
        return project.run(project.write("plans/agents/agent-clis.yaml", json.dumps(plan)), *flags, env=env)

    return run


def test_the_agent_plans_pass(project):
    plans = sorted(REPOSITORY.glob("plans/agents/*.yaml"))
    result = project.run(*plans, cwd=REPOSITORY)
    assert {case["segment"] for case in result.run["cases"]} == {plan.stem for plan in plans}, result
    assert set(result.verdicts.values()) == {"passed"}, result


def test_codex_and_claude_code_are_recorded_and_replayed(project, clis):
    tape = {"cassette": "tapes/${{ agent }}.yaml"}
    recorded = clis({**tape, "upstream": UPSTREAM}, "--record", env=KEY)
    assert recorded.status == 0, recorded
    files = list((project.root / "plans/agents/tapes").iterdir())
    assert len(files) == 4
    assert (project.root / "plans/agents/tapes/codex.pinned.yaml").read_text().count("name: exec_command") == 1
    for file in files:
        assert not any(text in file.read_text() for text in (*KEY.values(), "not-a-real-key", str(project.sandboxes)))

    replayed = clis(tape, env={"TZ": "Asia/Tokyo", "SHELL": "/bin/sh"})
    assert list(replayed.verdicts.values()) == ["passed"] * 2, replayed

    changed = clis(tape, "--var", "prompt=Add a French greeting.")
    assert list(changed.verdicts.values()) == ["failed"] * 2, changed
    for case in changed.run["cases"]:
        assert [line for line in case["failure"]["details"] if line.startswith(("- ", "+ "))] == [
            "- user: Add a Chinese greeting. Take the word from the glossary.",
            "+ user: Add a French greeting.",
        ]


def test_codex_and_claude_code_run_live(clis):
    result = clis({"live": UPSTREAM}, "--live", env=KEY, live=True)
    assert list(result.verdicts.values()) == ["passed"] * 2, result
    for name in result.verdicts:
        replies = [line for line in result.journal(name, "fixtures/llm.jsonl") if "usage" in line]
        assert [reply["usage"]["input"] > 1000 for reply in replies] == [True] * 4
