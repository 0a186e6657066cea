"""What a run takes from the machine and the project: Electron, a display, and programs beside the plan."""

import json
import os

import pytest
from harness import case_text, one_case

from e2eplan.base.errors import Blocked
from e2eplan.system.binaries import find_electron

INSTALLER = """
const fs = require('fs');
if (process.env.OFFLINE) throw new Error('no network');
fs.symlinkSync(require('path').dirname(%s), __dirname + '/dist');
fs.writeFileSync(__dirname + '/path.txt', %s);
"""
SHOWS = "{run: [sh, -c, 'printf \"$DISPLAY\"'], pick: stdout, %s}"


@pytest.mark.slow(seconds=3)
def test_electron_is_downloaded_at_first_use_and_commands_share_its_display(project):
    runtime = os.environ["E2E_ELECTRON"]
    installer = INSTALLER % (json.dumps(runtime), json.dumps(os.path.basename(runtime)))
    project.write("node_modules/electron/install.js", installer)
    same = "{state: process.env.DISPLAY, process: main, save: its}, " + SHOWS % "equals: '${{ its }}'"
    plan = "app: {electron: ../app}\n" + one_case(same, "{text: count, equals: 0}")

    offline = project.run_plan(plan, env={"E2E_ELECTRON": "", "OFFLINE": "1"})
    assert offline.verdicts == {"a": "blocked"} and "no network" in offline.stdout, offline
    result = project.run_plan(plan, "--workers", 2, env={"E2E_ELECTRON": ""})
    assert result.verdicts == {"a": "passed"}, result


@pytest.mark.fast
def test_electrons_own_variable_names_its_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("E2E_ELECTRON", raising=False)
    monkeypatch.setenv("ELECTRON_OVERRIDE_DIST_PATH", str(tmp_path))
    with pytest.raises(Blocked, match="which has no electron"):
        find_electron(tmp_path)
    (tmp_path / "electron").touch()
    assert find_electron(tmp_path) == tmp_path / "electron"


@pytest.mark.slow(seconds=2)
def test_a_program_beside_the_plan_gets_a_display_only_if_the_plan_asks(project):
    project.write("plans/server.sh", '#!/bin/sh\necho "on [$DISPLAY]"; exec sleep 60').chmod(0o755)
    head = "fixtures: {server: {process: {command: [./server.sh], ready: {output: 'on ['}}}}\ncases:\n"
    said = "{fixture: server, pick: output, contains: '%s'}, "
    project.write(
        "plans/with.yaml", "display: true\n" + head + case_text("with", "", said % "[:" + SHOWS % "matches: '^:'")
    )
    project.write("plans/without.yaml", head + case_text("without", "", said % "[]" + SHOWS % "equals: ''"))
    result = project.run()
    assert result.verdicts == {"with": "passed", "without": "passed"}, result


@pytest.mark.fast
def test_pause_uses_the_users_own_display(project):
    plan = "display: true\n" + one_case("", SHOWS % "equals: 'mine:0'")
    assert project.run_plan(plan, "--pause", env={"DISPLAY": "mine:0"}).verdicts == {"a": "passed"}
