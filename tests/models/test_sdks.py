"""The vendors' SDKs get the same from a script, from a recording of it as it is made, and from the replay."""

import json
import sys
from pathlib import Path

TURNS = [
    {"status": 429, "retry_after": "100ms"},
    {
        "when": {"user": {"equals": "Weather?"}},
        "think": "Two cities.",
        "say": ["我查", {"delay": "1ms"}, "一下 🌦"],
        "use_tool": [{"name": "weather", "arguments": {"city": city}} for city in ("北京", "Oslo")],
        "usage": {"input": 100, "cached": 80, "output": 7},
    },
    {"when": {"tool_output": {"equals": "sunny"}}, "say": "Sunny in both.", "pace": "1ms"},
    {"status": 401, "error": "The key is wrong."},
]


def talks(project, fixtures, *flags):
    out = project.root / "out.json"
    how = [
        {"run": [sys.executable, str(Path(__file__).with_name("sdk_client.py")), "${{ fixtures.llm.url }}"]}
        | {"within": "60s", "save": "done"},
        {"write": "out.txt", "with": "${{ done.stdout }}"},
        {"run": ["cp", "out.txt", str(out)]},
    ]
    expect = [
        {"fixture": "llm", "pick": "requests[].status", "equals": [429, 200, 200, 401] * 6},
        {"fixture": "llm", "pick": "requests[?reply.calls].usage.cache_ratio", "equals": [0.8] * 6},
        {"fixture": "llm", "pick": "requests[].cancelled", "every": {"equals": False}},
    ]
    case = {"id": "talk", "what": "w", "why": "w", "how": how, "oracle": [{"that": "t", "expect": expect}]}
    result = project.run_plan(json.dumps({"fixtures": fixtures, "cases": [case]}, ensure_ascii=False), *flags)
    assert result.status == 0, result
    got = json.loads(out.read_text())
    assert got["models"] == ["e2e", "e2e"]
    assert all(count > 0 for count in got["counts"])
    assert len(got["talks"]) == 6
    for talk in got["talks"]:
        first = talk["first"]
        assert (first["reasoning"], first["text"], first["usage"]) == ("Two cities.", "我查一下 🌦", [100, 80, 7])
        assert first["calls"] == [["weather", {"city": "北京"}], ["weather", {"city": "Oslo"}]]
        assert talk["waited"] >= 0.1
        assert talk["second"]["text"] == "Sunny in both."
        assert "The key is wrong." in talk["error"]
    return [talk["first"]["deltas"] + talk["second"]["deltas"] for talk in got["talks"][1::2]]


def test_a_script_passes_through_a_recording_and_is_replayed(project):
    recorder = {"model": {"cassette": "tape.yaml", "upstream": "${{ fixtures.real.url }}"}}
    deltas = talks(project, {"real": {"model": {"turns": TURNS * 6}}, "llm": recorder}, "--record")
    assert deltas == [["我查", "一下 🌦", "Sunny", " in", " both."]] * 3
    replayed = talks(project, {"llm": {"model": {"cassette": "tape.yaml"}}})
    assert replayed == [["我查一下 🌦", "Sunny in both."]] * 3
