"""An app behaves under the runner as it does without it. The sample `compared` reports on many habits at once."""

import asyncio
import json
import os
import subprocess

import pytest
from harness import TESTS, one_case

from e2eplan.system.binaries import find_electron
from e2eplan.system.display import Display
from e2eplan.system.sandbox import Sandbox

APP = TESTS / "samples/compared"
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
    case = one_case("", done, timeout="220s", allow_errors="[inline script]")  # one of its pages forbids its own
    result = project.run_plan(f"app: {json.dumps(app)}\n{case}", "--strict")
    assert result.status == 0, result
    expected = json.loads(alone.read_text())
    assert not {name: seen for name, seen in expected.items() if isinstance(seen, dict) and "threw" in seen}
    assert json.loads(hooked.read_text()) == expected


LOCKED = f"app: {{electron: {json.dumps(str(TESTS / 'samples/locked'))}}}\n"


@pytest.mark.slow(seconds=3)
def test_headed_on_a_display_with_no_gpu(project):
    async def on_a_display():
        display = Display(project.root, headed=False)
        try:
            plan = LOCKED + one_case("", "{windows: , pick: '[].visible', equals: [true]}")
            return project.run_plan(plan, "--headed", env=await display.environment())
        finally:
            await display.stop()

    result = asyncio.run(on_a_display())
    assert result.status == 0, result


@pytest.mark.slow(seconds=3)
def test_a_file_outside_the_sandbox_is_not_lost_to_the_trash(project):
    kept = project.write("kept.txt", "precious")
    trash = json.dumps({"eval": f"electron.shell.trashItem({json.dumps(str(kept))})", "process": "main"})
    result = project.run_plan(LOCKED + one_case(trash, "{native: , pick: trashed, length: 1}"))
    assert "outside the sandbox, so it was left alone" in result.case("a")["failure"]["message"], result
    assert kept.read_text() == "precious"
