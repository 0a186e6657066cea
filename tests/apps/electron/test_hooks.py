"""The hooks work on the newest Electron, as far as it can be imitated, and say so where they cannot."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import REPOSITORY, TESTS, one_case

from e2eplan.run.core.doctor import _with_version
from e2eplan.system import electron_versions
from e2eplan.system.binaries import find_electron, why_no_chromium_sandbox

HERE = Path(__file__).parent
APP = f"app: {{electron: {json.dumps(str(TESTS / 'samples/hooked'))}}}\n"


def imitation(project):
    made = subprocess.check_output([REPOSITORY / "scripts/imitate-newest", project.root / "electron"], text=True)
    return {"E2E_ELECTRON": made.strip()}


@pytest.mark.slow(seconds=5)
def test_on_this_electron(project):
    result = project.check_plan(HERE / "hooks.yaml")
    version = electron_versions.version_of(find_electron(HERE))
    assert re.fullmatch(r"\d+\.\d+\.\d+.*", version)
    assert [case["electron"] for case in result.run["cases"]] == [[version]] * 3
    assert f"{version} at " in project.e2e("doctor").output


@pytest.mark.slow(seconds=15)
@pytest.mark.parametrize(
    "plan",
    [
        "apps/electron/hooks.yaml",
        pytest.param("plans/desktop/native.yaml", marks=pytest.mark.long),
        pytest.param("plans/ipc/shared.yaml", marks=pytest.mark.long),
    ],
)
def test_with_the_changes_of_the_newest(project, plan):
    project.check_plan(TESTS / plan, env=imitation(project))


@pytest.mark.slow(seconds=2)
def test_the_imitation_does_take_things_away(project):
    gone = "[electron.Menu.prototype.popupAt, electron.clipboard.readHTML].map((it) => typeof it)"
    claim = json.dumps({"state": gone, "process": "main", "equals": ["undefined"] * 2})
    result = project.run_plan(APP + one_case("", claim), env=imitation(project))
    assert result.status == 0, result


@pytest.mark.slow(seconds=20)
def test_what_is_missing_blocks_only_the_cases_that_use_it(project):
    project.check_plan(HERE / "gaps.yaml")


@pytest.mark.slow(seconds=2)
def test_an_app_that_demands_a_sandbox_is_blocked_only_where_there_is_none(project):
    env = json.dumps({"NODE_OPTIONS": f"--require {HERE / 'lacking.cjs'}", "LACKS": "a sandbox"})
    result = project.run_plan(APP + one_case("", "{visible: said}", env=env))
    if why := why_no_chromium_sandbox():
        assert f"`app.enableSandbox()`, but Chromium's sandbox cannot start, as {why}" in result.case("a")["reason"]
        assert result.verdicts == {"a": "blocked"}
    else:
        assert result.verdicts == {"a": "passed"}, result


@pytest.mark.parametrize(
    ("version", "state", "says"), [("29.1.0", "missing", "needs Electron 30"), ("99.0.0-beta.1", "warning", "up to")]
)
def test_doctor_tells_of_a_version_that_was_not_checked(tmp_path, version, state, says):
    program = tmp_path / "electron"
    program.write_bytes(f"\0 Electron/%s\0%s/%s Chrome/%s Electron/{version}\0".encode())
    finding = _with_version("Electron", program)
    assert (finding.state, says in finding.detail, version in finding.detail) == (state, True, True)


def test_the_promised_versions_are_those_whose_declarations_are_checked():
    packages = json.loads((REPOSITORY / "scripts/javascript/package.json").read_text())["devDependencies"]
    checked = [int(re.search(r"@(\d+)", packages[f"electron-{end}"])[1]) for end in ("oldest", "newest")]
    assert checked == [electron_versions.OLDEST, electron_versions.NEWEST]


def test_private_names_stand_in_one_file():
    private = re.compile(r"_linkedBinding|['\"]-[a-z]+-[a-z-]+['\"]|\._(?!undestroy|getpeername)\w+")
    hooks = (REPOSITORY / "src/e2eplan/apps/electron/main_process").rglob("*.cjs")
    assert [file.name for file in hooks if private.search(file.read_text())] == ["private.cjs"]
