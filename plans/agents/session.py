"""Reads the logs that Claude Code keeps of a session and its sub-agents."""

import json
from pathlib import Path


def entries(context, home):
    """What was said in each conversation, without the ids and times. A conversation is named by its first prompt."""
    found = []
    for file in Path(home, ".claude/projects").rglob("*.jsonl"):
        lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        prompt, *rest = [line["message"]["content"] for line in lines if line["type"] in ("user", "assistant")]
        blocks = [{"type": "prompt", "text": prompt}, *(_shortened(block) for content in rest for block in content)]
        found += [{"session": prompt, **block} for block in blocks]
    return sorted(found, key=lambda entry: entry["session"])


def _shortened(block):
    if block["type"] == "tool_result":
        return {"type": "tool_result", "failed": block.get("is_error", False)}
    return {key: block[key] for key in ("type", "text", "name", "input") if key in block}
