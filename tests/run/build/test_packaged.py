"""A packaged app: Electron's own files with the app in `resources/app`, as every packager lays them out."""

import mmap
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from harness import E2E, TESTS, case_text

FUSES = b"dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX"  # then a version, a count, and "0" or "1" for each fuse
NODE_OPTIONS_FUSE, INSPECT_FUSE = 2, 3
UNSEEN = [
    "{state: electron.app.isPackaged, process: main, equals: true}",
    "{answer: open, with: null, optional: true}",
    "{native: , pick: dialogs, equals: []}",
    "{console: , not: {some: {like: {level: error}}}}",
    "{network: , length: 0}",
    "{visible: add, fail_if: {native: , pick: opened, contains: x}}",
    "{windows: , every: {like: {modal: false}}}",
    "{windows: , pick: '[?!visible]', length: 0}",
]
# Being blocked ends a case. This step goes on instead, which spares a launch for each.
IS_BLOCKED = """
from e2eplan.api import Action, Blocked, Data, Failure, Late, step

@step
class IsBlocked(Action):
    is_blocked: Late[list[Data]]
    default_seconds = None

    async def run(self, context):
        try:
            await context.perform(self.is_blocked.raw)
        except Blocked as blocked:
            assert "fuse is off" in str(blocked)
        else:
            raise Failure("it passed")
"""
WRAPS_HANDLE = """
const { ipcMain } = require('electron');
const { handle } = ipcMain;
ipcMain.handle = (...given) => { globalThis.caught = true; handle(...given); };
"""
DEVTOOLS = "app.on('browser-window-created', (_, window) => window.webContents.openDevTools({ mode: 'detach' }));"


def packaged(app, package):
    runtime = Path(os.environ["E2E_ELECTRON"]).resolve()
    shutil.copytree(app, package / "resources/app")
    for part in runtime.parent.iterdir():
        if part.name != "resources" and part != runtime:
            (package / part.name).symlink_to(part)
    return Path(shutil.copy(runtime, package / "cases"))


def turn_off(binary, fuse):
    with binary.open("r+b") as file, mmap.mmap(file.fileno(), 0) as image:
        image[image.find(FUSES) + len(FUSES) + 2 + fuse] = ord("0")


def test_hosts_reach_the_threads_and_children_of_a_package(project):
    binary = packaged(TESTS / "samples/offspring", project.root / "package")
    turn_off(binary, NODE_OPTIONS_FUSE)  # as Electron Forge does
    ask = "{{eval: \"ask('{}', 'https://api.example.test/now')\", process: main, equals: sunny, within: 20s}}".format
    how = ", ".join(map(ask, ("thread", "utility", "thread-of-a-utility", "fork", "grandchild")))
    api = "fixtures: {api: {http: {hosts: api.example.test, routes: {/now: {body: sunny}}}}}"
    case = case_text("a", how, "{network: , pick: \"[?method == 'POST']\", length: 0}")
    try:
        result = project.run_plan(f"app: {{executable: ../package/cases}}\n{api}\ncases:\n{case}")
    finally:
        binary.unlink()
    assert result.verdicts == {"a": "passed"}, result


def test_a_packaged_app_is_driven_with_its_inspect_fuse_on_or_off(project):
    binary = packaged(project.root / "app", package := project.root / "package")
    ui = case_text("ui", "{click: add}, {restart: quit}, {click: add}", "{text: count, equals: 1}")
    main, plan = case_text("main", "", UNSEEN[0]), "app: {executable: ../package/cases}\nsession: shared\ncases:\n"
    project.write("plans/early.js", WRAPS_HANDLE)
    early = case_text("early", "", "{state: caught, process: main, equals: true}")
    requiring = plan.replace("cases}", "cases, require: early.js}")
    try:
        assert project.run_plan(requiring + ui + main + early).verdicts == dict.fromkeys(
            ["ui", "main", "early"], "passed"
        )

        turn_off(binary, INSPECT_FUSE)
        with (package / "resources/app/main.js").open("a") as script:
            script.write(DEVTOOLS)
        project.write("is_blocked.py", IS_BLOCKED)
        project.write("e2e.yaml", "plugins: [is_blocked.py]")
        cases = case_text("devtools", "", "{windows: , pick: '[].title', equals: [Cases], stays: 1s}")
        cases += case_text("logged", "{eval: console.log('hi')}", "{console: , some: {like: {text: hi}}}")
        cases += case_text("unseen", ", ".join(f"{{is_blocked: [{step}]}}" for step in UNSEEN))
        result = project.run_plan(plan + ui + cases + main)
        passed = dict.fromkeys(["ui", "devtools", "logged", "unseen"], "passed")
        assert result.verdicts == passed | {"main": "blocked"}, result.output
        assert "fuse is off" in result.case("main")["reason"]
        assert "errors in its main process" in result.case("ui")["notes"][-1]
        assert "`require` needs the main process" in project.run_plan(requiring + ui).case("ui")["reason"]
        assert "`inspect: copy`" in result.case("main")["reason"]
        uncovered = project.run_plan(plan + ui, "--code-coverage")
        assert uncovered.status == 3 and "code coverage needs the main process" in uncovered.case("ui")["reason"]
        assert (uncovered.evidence / "lcov.info").read_text() == ""

        before = binary.stat()
        where = "{state: process.execPath, process: main, save: binary}"
        logs = "{run: [sh, -c, 'echo ${{ binary }} >> ${{ project_dir }}/ran.txt']}"
        cases = "".join(case_text(name, f"{where}, {logs}", UNSEEN[0]) for name in "ab")
        result = project.run_plan(
            "app: {executable: ../package/cases, inspect: copy}\ncases:\n" + cases, "--workers", 2
        )
        assert result.verdicts == {"a": "passed", "b": "passed"}, result
        first, second = (project.root / "ran.txt").read_text().splitlines()
        assert first == second and Path(first).is_relative_to(project.sandboxes)
        assert binary.stat().st_ctime_ns == before.st_ctime_ns
        for key, extra in (
            ("`clock`", "clock: 2031-03-01T09:00Z}"),
            ("the `ipc` fixture", "}\nfixtures: {a: {ipc: }}"),
        ):
            refused = project.run_plan(plan.replace("cases}", f"cases, {extra}") + ui).case("ui")
            assert refused["verdict"] == "blocked"
            assert f"{key} needs the main process" in refused["reason"]
    finally:
        binary.unlink()


@pytest.mark.slow(seconds=3)
def test_the_copy_goes_even_if_the_run_is_killed(project):
    project.write("package/app", f"{FUSES.decode()}..1110")
    project.write("package/script", "#!/bin/sh")
    waits = case_text("a", "{run: [sh, -c, 'touch ${{ project_dir }}/began; sleep 60'], within: 1m}")
    plan = "apps: {app: {executable: ../package/%s, inspect: copy, start: false}}\ncases:\n" + waits
    assert "finds no Electron fuses" in project.run_plan(plan % "script").case("a")["reason"]

    project.write("plans/plan.yaml", plan % "app")
    run = subprocess.Popen([*E2E, "run"], cwd=project.root, env=project.env, stdout=subprocess.DEVNULL)
    while run.poll() is None and not (project.root / "began").exists():
        time.sleep(0.02)
    copies = [path.read_text() for path in project.sandboxes.glob("*/*/package/app")]
    run.kill()
    run.wait()
    assert copies == [f"{FUSES.decode()}..1111"]
    project.assert_nothing_left(patience=10)
