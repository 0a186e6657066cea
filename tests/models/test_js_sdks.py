"""Google's and Ollama's SDKs and the Vercel AI SDK get the same from a script that is recorded, and from the replay."""

import json
from pathlib import Path

import pytest

TALK = [
    {
        "when": {"user": {"equals": "Weather?"}},
        "think": "Two cities.",
        "say": ["我查", {"delay": "1ms"}, "一下 🌦"],
        "use_tool": [{"name": "weather", "arguments": {"city": city}} for city in ("北京", "Oslo")],
        "usage": {"input": 100, "output": 7},
    },
    {"when": {"tool_output": {"equals": "sunny"}}, "say": "Sunny in both.", "pace": "1ms"},
]
TURNS = [*TALK * 20, *[{"status": 401, "error": "The key is wrong."}] * 2, {"say": ["One", " more"]}]
WITHOUT_REASONING = ("ai-chat", "ai-mistral")  # OpenAI's Chat has no field for it, and Mistral has a form of its own


def talks(project, fixtures, *flags):
    client = str(Path(__file__).with_name("js_client.mjs"))
    how = [{"run": ["node", client, "${{ fixtures.llm.url }}", str(project.root / "out.json")], "within": "90s"}]
    said = ["Weather?", "我查一下 🌦", "sunny", "sunny"]
    expect = [{"fixture": "llm", "pick": "requests[?tool_output].messages[].text", "equals": said * 20}]
    case = {"id": "talk", "what": "w", "why": "w", "how": how, "oracle": [{"that": "t", "expect": expect}]}
    result = project.run_plan(
        json.dumps({"fixtures": fixtures, "cases": [case]}, ensure_ascii=False), *flags, "--strict"
    )
    assert result.status == 0, result
    got = json.loads((project.root / "out.json").read_text())
    assert len(got["talks"]) == 10
    for name, both in got["talks"].items():
        for talk in both:
            assert talk.pop("reasoning", None) == (None if name in WITHOUT_REASONING else "Two cities."), name
            calls = [["weather", {"city": "北京"}], ["weather", {"city": "Oslo"}]]
            assert talk == {"text": "我查一下 🌦", "calls": calls, "usage": [100, 7], "last": "Sunny in both."}, name
    assert [status for status, _ in got["errors"]] == [401, 401, 404]
    assert all("The key is wrong." in message for _, message in got["errors"][:2])
    assert got["generated"] == "One more"
    assert got["models"] == [["models/small", "models/large"], ["small", "large"]]
    assert (got["tokens"] > 0, "tools" in got["capabilities"], got["loaded"]) == (True, True, "load")
    return got["embeddings"]


def nearness(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


@pytest.mark.slow(seconds=8)
def test_a_script_passes_through_a_recording_and_is_replayed(project):
    tape = {"cassette": "tape.yaml", "models": ["small", "large"], "dimensions": 256}
    recorder = {"model": {**tape, "upstream": "${{ fixtures.real.url }}"}}
    embeddings = talks(project, {"real": {"model": {"turns": TURNS}}, "llm": recorder}, "--record")
    assert talks(project, {"llm": {"model": tape}}) == embeddings == [embeddings[0]] * 4
    cat, other_cat, law, cat_again = embeddings[0]
    assert (cat, len(cat), nearness(cat, cat)) == (cat_again, 256, pytest.approx(1))
    assert nearness(cat, other_cat) > 0.5 > nearness(cat, law)
