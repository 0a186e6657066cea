"""On the user's own desktop, an app leaves their clipboard, their keyboard and their installed programs alone."""

import asyncio
import base64
import json
import subprocess
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import REPOSITORY, TESTS, one_case

from e2eplan.apps.electron.launch import links_hook
from e2eplan.apps.electron.shortcuts import key_events
from e2eplan.system.binaries import find_electron
from e2eplan.system.display import Display

HERE = Path(__file__).parent
APP = f"app: {{electron: {json.dumps(str(TESTS / 'samples/hooked'))}}}\n"
THEIRS = "the-users-own-words"


class Desktop:
    """A display on which another program of the user's is running."""

    def __init__(self, folder, env):
        self.env, self._notes, self.take_focus = env, folder / "notes.json", folder / "take-focus"
        self.files = {"NOTES": str(self._notes), "TAKE_FOCUS": str(self.take_focus)}

    def look(self):
        self._notes.unlink(missing_ok=True)
        deadline = time.monotonic() + 60
        while not self._notes.exists():
            assert time.monotonic() < deadline, "the other program does not answer"
            time.sleep(0.05)
        return json.loads(self._notes.read_text())


@contextmanager
def users_desktop(folder):
    with asyncio.Runner() as runner:
        display = Display(folder, headed=False)
        try:
            desktop = Desktop(folder, runner.run(display.environment()))
            command = [find_electron(HERE), TESTS / "samples/neighbour", "--no-sandbox", "--disable-gpu"]
            env = {"HOME": str(folder), **desktop.env, **desktop.files}
            with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as neighbour:
                try:
                    assert desktop.look()["clipboard"] == THEIRS
                    yield desktop
                finally:
                    neighbour.terminate()
        finally:
            runner.run(display.stop())


def assert_not_in_evidence(result):
    for file in filter(Path.is_file, result.evidence.rglob("*")):
        archive = zipfile.ZipFile(file) if file.suffix == ".zip" else None
        parts = map(archive.read, archive.namelist()) if archive else [file.read_bytes()]
        assert not any(THEIRS.encode() in part for part in parts), file


@pytest.mark.slow(seconds=5)
def test_the_real_clipboard_of_a_private_display(project):
    project.check_plan(HERE / "clipboard.yaml")


@pytest.mark.slow(seconds=8)
@pytest.mark.parametrize("as_newest", [False, pytest.param(True, marks=pytest.mark.long)])
def test_their_clipboard_is_neither_read_nor_lost(project, tmp_path, as_newest):
    made = [REPOSITORY / "scripts/imitate-newest", tmp_path / "electron"]
    electron = {"E2E_ELECTRON": subprocess.check_output(made, text=True).strip()} if as_newest else {}
    with users_desktop(tmp_path) as desktop:
        result = project.check_plan(HERE / "clipboard.yaml", "--headed", "--keep-trace", env=desktop.env | electron)
        assert desktop.look()["clipboard"] == THEIRS
    assert_not_in_evidence(result)


@pytest.mark.slow(seconds=8)
def test_nor_by_a_page_with_node_a_child_process_or_a_browser(project, tmp_path):
    child = "require('node:child_process').execSync"
    plan = f"""
        apps:
          desk: {{electron: {json.dumps(str(TESTS / "samples/talker"))}}}
          site: {{web: {json.dumps(str(TESTS / "samples/hooked/index.html"))}}}
        cases:
          - id: passed-others
            what: A page with Node, a child process and a browser use the clipboard.
            why: Each has a way of its own to reach it.
            how:
              - {{eval: "require('electron').clipboard.readText()", equals: "", app: desk}}
              - {{paste: field, app: site}}
              - {{eval: "require('electron').clipboard.writeText('from Node')", app: desk}}
              - {{eval: "String({child}('xclip -selection clipboard -o'))", equals: from Node, app: desk}}
              - {{eval: "void {child}('xclip -selection clipboard', {{input: 'from a child'}})", app: desk}}
              - {{paste: field, app: site}}
              - {{click: old-copy, app: site}}
            oracle:
              - that: Each got what the one before had copied.
                expect:
                  - {{value: field, equals: from a child, app: site}}
                  - {{clipboard: , equals: first words, app: desk}}
        """
    with users_desktop(tmp_path) as desktop:
        result = project.check_plan(project.write("plan.yaml", plan), "--headed", env=desktop.env)
        assert desktop.look()["clipboard"] == THEIRS
    assert_not_in_evidence(result)


@pytest.mark.slow(seconds=5)
def test_the_app_believes_in_its_focus_while_the_user_works_elsewhere(project, tmp_path):
    title = "electron.BrowserWindow.getFocusedWindow()?.getTitle()"
    count = "globalThis.blurs = 0; electron.app.on('browser-window-blur', () => { blurs += 1; }); 0"
    second = "globalThis.second = new electron.BrowserWindow({show: false, title: 'Second'}); second.show()"
    with users_desktop(tmp_path) as desktop:
        steps = [
            {"eval": count, "process": "main"},
            {"run": ["touch", str(desktop.take_focus)]},
            {"file": str(desktop.take_focus), "exists": False},
            {"state": f"[{title}, blurs]", "process": "main", "equals": ["Hooked", 0], "stays": "300ms"},
            {"eval": second, "process": "main"},
            {"state": f"[{title}, blurs]", "process": "main", "equals": ["Second", 1], "stays": "300ms"},
            {"shortcut": "F6", "at": "field"},
            {"state": "electron.webContents.getFocusedWebContents().getTitle()", "process": "main", "equals": "Hooked"},
            {"file": desktop.files["NOTES"], "pick": "focused", "equals": True, "stays": "300ms"},
            {"eval": "second.close()", "process": "main"},
        ]
        claim = "{windows: null, pick: '[?focused].title', equals: [Hooked]}"
        result = project.run_plan(APP + one_case(json.dumps(steps)[1:-1], claim), "--headed", env=desktop.env)
    assert result.status == 0, result


@pytest.mark.slow(seconds=3)
def test_no_installer_runs_and_no_crash_is_uploaded(project):
    image = project.write("Notes.AppImage", "the installed app")
    ran = project.root / "installed"
    install = f"""
        const fs = require('node:fs'), {{ execFileSync }} = require('node:child_process');
        const pending = `${{process.env.HOME}}/.cache/my notes/pending`;
        fs.mkdirSync(pending, {{ recursive: true }});
        fs.writeFileSync(`${{pending}}/setup`, '#!/bin/sh\\ntouch {ran}', {{ mode: 0o755 }});
        fs.writeFileSync(`${{pending}}/update-info.json`, '{{}}');
        execFileSync(`${{pending}}/setup`, ['--updated']);
        fs.unlinkSync(process.env.APPIMAGE);
        execFileSync('mv', ['-f', `${{pending}}/setup`, process.env.APPIMAGE]);
        execFileSync(process.env.APPIMAGE, []);
        electron.app.setBadgeCount(3);
        String(execFileSync('echo', ['others run']))"""
    crash = """
        electron.crashReporter.start({ submitURL: 'http://127.0.0.1/crashes' });
        [electron.crashReporter.getUploadToServer(),
         process._linkedBinding('electron_browser_crash_reporter').getUploadToServer()]"""
    steps = [
        {"eval": install, "process": "main", "equals": "others run\n"},
        {"eval": crash, "process": "main", "equals": [True, False]},
    ]
    claims = (
        "{native: , like: {updates: [{action: install}, {action: install}], launcher: [{action: badge, value: 3}]}}"
    )
    result = project.run_plan(APP + one_case(json.dumps(steps)[1:-1], claims, env=json.dumps({"APPIMAGE": str(image)})))
    assert result.status == 0, result
    assert image.read_text() == "the installed app"
    assert not ran.exists()


@pytest.mark.slow(seconds=3)
def test_safe_storage_has_the_key_of_a_linux_with_no_keyring_and_outlasts_a_kill(project):
    real = project.write("real.cjs", f"""
        require({json.dumps(str(HERE / "hooking.cjs"))}).afterElectronsStart(({{ safeStorage }}) => {{
          const {{ encryptString, setUsePlainTextEncryption }} = safeStorage;
          globalThis.encryptForReal = (text) => {{
            setUsePlainTextEncryption.call(safeStorage, true);
            return encryptString.call(safeStorage, text).toString('hex');
          }};
        }});""")  # fmt: skip
    steps = [
        {"eval": "electron.safeStorage.encryptString('né').toString('hex')", "process": "main", "save": "sealed"},
        {"eval": "encryptForReal('né')", "process": "main", "equals": "${{ sealed }}"},
        {"restart": "kill"},
    ]
    opened = "electron.safeStorage.decryptString(Buffer.from('${{ sealed }}', 'hex'))"
    claim = json.dumps({"state": opened, "process": "main", "equals": "né"})
    env = json.dumps({"NODE_OPTIONS": f"--require {real}"})
    result = project.run_plan(APP + one_case(json.dumps(steps)[1:-1], claim, env=env))
    assert result.status == 0, result


LINK = "https://example.test/a?b=1&c=2"
ENCODED = base64.b64encode(f'Start "{LINK}"'.encode("utf-16-le")).decode()
OPENING = [
    f'exec(\'start "" "{LINK}"\')',
    f"execSync('start {LINK.replace('&', '^&')}')",
    f"spawn('cmd', ['/c', 'start', '\"\"', '/b', '{LINK.replace('&', '^&')}'])",
    f"execFile('C:\\\\Windows\\\\explorer.exe', ['{LINK}'])",
    f"spawnSync('rundll32', ['url.dll,FileProtocolHandler', '{LINK}'])",
    f"spawn('powershell', ['-NoProfile', '-EncodedCommand', '{ENCODED}'], {{stdio: 'ignore'}})",
]


@pytest.mark.fast
def test_the_commands_with_which_windows_opens_a_link_are_caught_in_any_node_child(tmp_path):
    others = f"console.log(String(execSync('echo npm start server.js \"{LINK}\"')))"
    taken = "const {exec, execSync, execFile, spawn, spawnSync} = require('child_process')"
    script = json.dumps(";".join([taken, *OPENING, others]))
    parent = f"{taken}; spawn(process.execPath, ['-e', {script}], {{env: {{}}, stdio: 'inherit'}})"
    printed = subprocess.check_output(["node", "--require", links_hook(tmp_path), "-e", parent], text=True)
    assert (tmp_path / "opened").read_text().splitlines() == [LINK] * len(OPENING)
    assert printed.strip() == f"npm start server.js {LINK}"


@pytest.mark.parametrize(
    ("code", "key", "native", "typed"),
    [
        ("F5", "F5", 0x60, "\uf708"),
        ("F12", "F12", 0x6F, "\uf70f"),
        ("ArrowUp", "ArrowUp", 0x7E, "\uf700"),
        ("Backspace", "Backspace", 0x33, "\x7f"),
        ("Numpad9", "9", 0x5C, "9"),
        ("KeyK", "k", 0x28, "k"),
    ],
)
def test_macos_gets_its_own_key_codes_and_characters(code, key, native, typed):
    pressed = {"modifiers": 4, "code": code, "key": key, "windowsVirtualKeyCode": 1}
    command, down, up, _ = key_events(pressed, "darwin")
    assert command["nativeVirtualKeyCode"] == 0x37
    assert (down["nativeVirtualKeyCode"], down["text"], up["nativeVirtualKeyCode"]) == (native, typed, native)


@pytest.mark.slow(seconds=2)
def test_the_argument_that_keeps_macos_from_reopening_windows_is_hidden_from_the_app(project):
    # The runner is told that it is on macOS only while it makes the command.
    project.write(
        "as_macos.py",
        """
        from types import SimpleNamespace
        from e2eplan.apps.electron import launch as electron_launch

        electron_launch.sys = SimpleNamespace(platform="darwin")
        """,
    )
    project.write("e2e.yaml", "plugins: [as_macos.py]\n")
    given = "/ApplePersistenceIgnoreState.YES/.test(require('node:fs').readFileSync('/proc/self/cmdline'))"
    seen = f"[{given}, process.argv.slice(2)]"
    app = json.dumps({"electron": str(TESTS / "samples/hooked"), "args": ["YES"]})
    claim = json.dumps({"state": seen, "process": "main", "equals": [True, ["YES"]]})
    result = project.run_plan(f"app: {app}\n{one_case('', claim)}")
    assert result.status == 0, result
