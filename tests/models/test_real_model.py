"""Records from a real model behind a real server, replays with that server gone, and runs a live case.

It needs llama.cpp's `llama-server` on PATH, or else `micromamba` to install it. The first run downloads 270 MB.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.long

KEY = {"MODEL_KEY": "sk-secret-0123456789"}
UPSTREAM = {"url": "${{ fixtures.llama.url }}", "key": "${{ secrets.MODEL_KEY }}", "model": "smol"}
HERE = Path(__file__).parent


@pytest.fixture
def llama(pytestconfig):
    """The server, as a `process` fixture."""
    kept = pytestconfig.cache.mkdir("real-model")
    server, model = shutil.which("llama-server") or kept / "llama/bin/llama-server", kept / "smol.gguf"
    if not Path(server).exists():
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", kept / "llama", "-c", "conda-forge", "llama.cpp=*=cpu*"], check=True
        )
    if not model.exists():
        python = kept / "python/bin/python"
        subprocess.run([sys.executable, "-m", "venv", kept / "python"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "gguf", "huggingface_hub"], check=True)
        subprocess.run([python, HERE / "to_gguf.py", kept / "draft.gguf"], check=True)
        (kept / "draft.gguf").rename(model)
    flags = "--host 127.0.0.1 --threads 1 --parallel 1 --ctx-size 512 --temp 0 --alias smol --no-webui --offline --port"
    command = [str(server), "--model", str(model), *flags.split(), "${{ port }}"]
    env = {"LLAMA_API_KEY": "${{ secrets.MODEL_KEY }}"}
    return {"process": {"command": command, "env": env, "ready": {"url": "/health", "within": "120s"}}}


def talk(project, fixtures, *flags, expect=(), **case):
    """What the vendors' SDKs got, which must be what the view holds."""
    out = project.root / "out.json"
    client = [sys.executable, str(HERE / "short_client.py"), "${{ fixtures.llm.url }}", str(out)]
    expect = [{"fixture": "llm", "pick": "requests[].status", "equals": [200] * 13 + [400]}, *expect]
    expect.append({"fixture": "llm", "pick": "join('|', requests[?reply].reply.text)", "equals": "${{ done.stdout }}"})
    how = [{"run": client, "within": "240s", "save": "done"}]
    case |= {"id": "talk", "what": "w", "why": "w", "timeout": "5m", "how": how}
    plan = {"strict": True, "fixtures": fixtures, "cases": [{**case, "oracle": [{"that": "t", "expect": expect}]}]}
    project.write("e2e.yaml", "secrets: [MODEL_KEY]")
    result = project.run_plan(json.dumps(plan), *flags, env=KEY if "llama" in fixtures else {})
    assert result.verdicts == {"talk": "passed"}, result
    return json.loads(out.read_text())


def test_a_real_model_is_recorded_and_replayed(project, llama):
    tape = {"cassette": "tape.yaml"}
    recorded = talk(project, {"llama": llama, "llm": {"model": {**tape, "upstream": UPSTREAM}}}, "--record")
    assert all("Paris" in reply["text"] for reply in recorded[:12:2]), recorded
    text = (project.root / "plans/tape.yaml").read_text()
    assert KEY["MODEL_KEY"] not in text
    assert [len(each["exchanges"]) for each in yaml.safe_load(text)["conversations"]] == [2] * 6 + [1, 1]
    project.assert_nothing_left()
    assert talk(project, {"llm": {"model": tape}}) == recorded


def test_a_real_model_answers_a_live_case(project, llama):
    expect = [
        {"fixture": "llm", "pick": "requests[?reply].reply.model", "every": {"equals": "smol"}},
        {"fixture": "llm", "pick": "requests[?reply].usage.output", "every": {"gt": 0}},
        {"fixture": "llm", "pick": "usage.cache_ratio", "gt": 0.3},
    ]
    talk(project, {"llama": llama, "llm": {"model": {"live": UPSTREAM}}}, "--live", expect=expect, live=True)
