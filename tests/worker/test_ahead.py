"""The next case's Electron is launched while this case has time to spare."""

import pytest
from harness import case_text

SLOW_TO_LOAD = """const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => setTimeout(() => new BrowserWindow().loadURL('data:text/html,ready'), 2000));
"""


@pytest.mark.slow(seconds=6)
def test_the_next_app_is_launched_while_a_slow_one_loads(project):
    project.write("slow/main.js", SLOW_TO_LOAD)
    created = "{state: Date.now() / 1000 - process.uptime(), process: main, save: created}"
    result = project.run_plan(
        "app: {electron: ../slow/main.js}\ncases:\n" + case_text("a", created) + case_text("b", created)
    )
    assert result.status == 0, result
    first, second = (next(it for it in result.journal(name, "steps.jsonl") if "value" in it) for name in "ab")
    assert float(second["value"]) < first["time"]
