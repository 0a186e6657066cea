"""What the real Claude Code does by itself: it tries again, and it starts sub-agents."""

import json

import yaml
from harness import REPOSITORY

CLAUDE = str(REPOSITORY / "fixtures/third-party/node_modules/.bin/claude")
ENV = yaml.safe_load((REPOSITORY / "plans/agents/agent-clis.yaml").read_text())["env"]


def ask_claude(project, fixtures, expect, *flags):
    how = [{"run": [CLAUDE, "--print", "Go.", "--allowedTools=Bash"], "within": "60s", "save": "done"}]
    case = {"id": "a", "what": "w", "why": "w", "how": how, "oracle": [{"that": "t", "expect": expect}]}
    result = project.run_plan(json.dumps({"env": ENV, "fixtures": fixtures, "cases": [case]}), *flags)
    assert result.status == 0, result
    return result


def test_a_429_is_tried_again_after_its_retry_after(project):
    turns = [{"status": 429, "retry_after": "1200ms"}, {"when": {"user": {"equals": "Go."}}, "say": "At last."}]
    expect = [
        {"fixture": "llm", "pick": "requests[].status", "equals": [429, 200]},
        {"expr": "done.stdout", "contains": "At last."},
    ]
    journal = ask_claude(project, {"llm": {"model": {"turns": turns}}}, expect).journal("a", "fixtures/llm.jsonl")
    refused, answered = (line["time"] for line in journal if "status" in line)
    assert answered - refused >= 1.2  # with no header it waits about half a second


def test_sub_agents_are_recorded_and_replayed(project):
    def agent(prompt, **more):
        return {"name": "Agent", "arguments": {"description": "Count", "prompt": prompt, **more}}

    def at(user, messages, **reply):
        return {"when": {"user": {"equals": user}, "messages": {"length": messages}}, **reply}

    side = [  # sub-agents ask in any order
        at("Go.", 1, use_tool=[agent(name, run_in_background=False) for name in ("Cats?", "Dogs?")]),
        at("Cats?", 1, say="Nine cats."),
        at("Dogs?", 1, say="Two dogs."),
        at("Go.", 4, use_tool=agent("Fish?", run_in_background=True)),
        at("Go.", 6, say="I wait."),
        at("Fish?", 1, use_tool={"name": "Bash", "arguments": {"command": "sleep 1"}}),
        at("Fish?", 3, say="No fish."),
        at("Go.", 7, say="All are counted."),
    ]
    expect = [
        {"fixture": "llm", "pick": "requests", "length": 8},
        {"fixture": "llm", "pick": "join('', requests[-1].messages[].text)", "contains": ["Nine cats.", "Two dogs."]},
        {"fixture": "llm", "pick": "requests[-1].system", "contains": "<result>No fish.</result>"},
        {"expr": "done.stdout", "contains": "All are counted."},
    ]
    tape = {"cassette": "tape.yaml"}
    recorder = {"model": {**tape, "upstream": "${{ fixtures.real.url }}"}}
    ask_claude(project, {"real": {"model": {"side": side}}, "llm": recorder}, expect, "--record")
    conversations = yaml.safe_load((project.root / "plans/tape.yaml").read_text())["conversations"]
    assert [len(each["exchanges"]) for each in conversations] == [4, 1, 1, 2]
    ask_claude(project, {"llm": {"model": tape}}, expect)
