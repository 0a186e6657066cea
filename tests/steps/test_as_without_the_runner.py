"""An app behaves under the runner as it does without it. `tests/compared` reports on many habits in one launch."""

import asyncio
import json
import os
import subprocess

import pytest
from harness import TESTS, one_case

from e2eplan.system.binaries import find_electron
from e2eplan.system.display import Display
from e2eplan.system.sandbox import Sandbox

APP = TESTS / "compared"
ARGUMENTS = ["--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "a file"]  # the runner has such flags too


async def run_alone(folder, env):
    sandbox = Sandbox(folder)
    display = Display(sandbox.private, headed=False)
    try:
        env = sandbox.environment(await display.environment() | env)
        subprocess.run([find_electron(APP), APP, *ARGUMENTS], env=env, check=True, timeout=200, capture_output=True)
    finally:
        await display.stop()
        sandbox.remove()


@pytest.mark.slow(seconds=15)
def test_it_observes_the_same(project):
    alone, hooked = project.root / "alone.json", project.root / "hooked.json"
    asyncio.run(run_alone(project.sandboxes, {"OBSERVED": str(alone), "THEN_QUIT": "1"}))
    app = {"electron": os.fspath(APP), "args": ARGUMENTS, "env": {"OBSERVED": str(hooked)}}
    done = f"{{file: {json.dumps(str(hooked))}, exists: true, within: 200s}}"
    result = project.run_plan(f"app: {json.dumps(app)}\n{one_case('', done, timeout='220s')}", "--strict")
    assert result.status == 0, result
    expected = json.loads(alone.read_text())
    assert not {name: seen for name, seen in expected.items() if isinstance(seen, dict) and "threw" in seen}
    assert json.loads(hooked.read_text()) == expected
