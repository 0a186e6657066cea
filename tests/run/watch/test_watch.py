"""`e2e run --watch`, with files saved as editors save them."""

import queue
import re
import signal
import subprocess
import threading
import time
from contextlib import suppress

import psutil
import pytest
from harness import E2E, case_text


class Watcher:
    def __init__(self, project, args):
        self.project, self.said, self._lines = project, "", queue.Queue()
        command = [*E2E, "run", "--watch", "--workers", "1", *args]
        self.process = subprocess.Popen(
            command, cwd=project.root, env=project.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout), self._lines.put("")]).start()

    def until(self, words):
        self.said = ""
        while words not in self.said:
            line = self._lines.get(timeout=120)
            print(line, end="")
            assert line, "it has ended"
            self.said += line
        return self.said

    def ran(self):
        """The verdicts, in order, up to the next time that it waits."""
        return re.findall(r"^(passed|failed|blocked) +\S+ / (\S+)", self.until("Watching for changes"), re.MULTILINE)

    def replace(self, name, old, new):
        """Through a second file, which takes the first one's place."""
        path = self.project.root / name
        text = path.read_text()
        assert old in text
        (draft := path.with_name(f"{path.name}~")).write_text(text.replace(old, new))
        draft.replace(path)

    def after(self, *edit):
        self.replace(*edit)
        return self.ran()

    def waiting_electron(self):
        for _ in range(1200):
            with suppress(psutil.Error):
                for child in psutil.Process(self.process.pid).children(recursive=True):
                    if child.name().lower() == "electron" and child.parent().name().lower() != "electron":
                        return child.pid
            time.sleep(0.05)
        raise AssertionError("no Electron was launched ahead")

    def end(self, number):
        self.process.send_signal(number)
        assert self.process.wait(60) == 130


@pytest.fixture
def watch(project):
    started = []
    yield lambda *args: started.append(Watcher(project, args)) or started[-1]
    for watcher in started:
        watcher.process.terminate()
        watcher.process.wait()


def passed(*names):
    return [("passed", name) for name in names]


PLUGIN = """
from e2eplan.api import Action, step

@step
class Nod(Action):
    "Does nothing."
    nod: str

    async def run(self, context):
        context.note("first nod")
"""


@pytest.mark.fast
def test_a_save_runs_only_the_selected_cases_that_it_affects(project, watch):
    project.write("e2e.yaml", "plugins: [nod.py]\nflows:\n  greet: {steps: [{expr: '7', gt: 0}]}\n")
    project.write("nod.py", PLUGIN)
    project.write("plans/one.txt", "one\n")
    cases = [
        case_text("plain", "{expr: '2', gt: 0}", tags="[mine]"),
        case_text("flowing", "{use: greet}, {nod: now}", tags="[mine]"),
        case_text("golden", expect="{expr: \"'one'\", golden: one.txt, within: 1ms}", tags="[mine]"),
        case_text("deselected", "{use: greet}"),
    ]
    project.write("plans/plan.yaml", "watches: [../data/*.csv]\ncases:\n" + "".join(cases))
    watcher = watch("--tag", "mine")
    every = passed("plain", "flowing", "golden")

    assert watcher.ran() == every
    assert watcher.after("plans/plan.yaml", "expr: '2'", "expr: '3'") == passed("plain")
    assert watcher.after("plans/plan.yaml", "It matters.", "It still matters.") == []
    assert watcher.after("e2e.yaml", "'7'", "'8'") == passed("flowing")
    assert watcher.after("nod.py", "first nod", "second nod") == every
    assert "note: second nod" in watcher.said

    assert watcher.after("plans/plan.yaml", "expr: '3'", "exrp: '4'") == []
    assert "did you mean" in watcher.said
    assert watcher.after("plans/one.txt", "one", "two") == []
    assert watcher.after("plans/plan.yaml", "exrp", "expr") == [("passed", "plain"), ("failed", "golden")]
    assert watcher.after("e2e.yaml", "flows:", "flows: [") == []
    assert "e2e.yaml:" in watcher.said
    assert watcher.after("e2e.yaml", "flows: [", "flows:") == []

    project.write("plans/later/new.yaml", "cases:\n" + case_text("new", tags="[mine]"))
    while not (ran := watcher.ran()):  # it may see the file before its text
        pass
    assert ran == passed("new")
    project.write("data/rows.csv", "")
    assert [name for _, name in watcher.ran()] == ["plain", "flowing", "golden"]
    watcher.end(signal.SIGTERM)


@pytest.mark.fast
def test_a_save_during_a_run_is_run_and_what_a_run_writes_is_not(project, watch):
    gate = project.root.parent / "gate"
    project.write("source/code.js", "1")
    project.write("source/runs.log", "")
    writes = "{run: [sh, -c, 'echo $$ | tee -a runs.log $$.tmp'], cwd: '${{ project_dir }}/source', save: pid}"
    waits = f"{{run: [test, -e, gate], cwd: '{gate.parent}', poll: true, pick: exit_code, equals: 0, within: 100s}}"
    cases = case_text("writes", writes, "{expr: pid.stdout, golden: pid.txt, within: 1ms}") + case_text("waits", waits)
    project.write("plans/plan.yaml", f"watches: [../source/*]\ncases:\n{cases}")
    gate.touch()
    watcher, both = watch("--update"), passed("writes", "waits")

    assert watcher.ran() == both * 2  # the second run shows whose the log is
    assert "Runs keep writing source/runs.log" in watcher.said

    gate.unlink()
    watcher.replace("source/code.js", "1", "2")
    assert "code.js changed: 2 cases" in watcher.until("plan / writes")
    watcher.replace("source/code.js", "2", "3")
    gate.touch()
    assert watcher.ran() == passed("waits") + both
    assert "source/code.js changed: 2 cases" in watcher.said

    gate.unlink()
    watcher.replace("plans/plan.yaml", "100s", "101s")
    assert watcher.until("changed").strip() == "plans/plan.yaml changed: 1 case to run"
    watcher.end(signal.SIGINT)
    assert len((project.root / "source/runs.log").read_text().split()) == 4


BUILD = """
apps:
  built:
    electron: app
    build: {command: [sh, -c, '! grep -q oops src/page.html && cp src/page.html index.html'], inputs: [app/src/**]}
"""


@pytest.mark.slow(seconds=8)
def test_the_electron_that_waits_runs_the_app_as_it_was_saved(project, watch):
    project.write("e2e.yaml", BUILD)
    project.write("app/src/page.html", "<p data-testid=word>first</p>")
    how = "{text: word, save: page}, {eval: 'globalThis.pid ?? 0', process: main, save: main}"
    plan = case_text("app", how, "{expr: '[page, main]', equals: [first, 0], within: 1ms}")
    project.write("plans/app.yaml", f"app: built\ncases:\n{plan}")
    project.write("plans/other.yaml", "cases:\n" + case_text("other"))
    watcher = watch()

    assert sorted(watcher.ran()) == passed("app", "other")
    assert watcher.after("app/src/page.html", "first", "oops") == [("blocked", "app")]
    assert "the build failed" in watcher.said
    assert watcher.after("app/src/page.html", "oops", "second") == [("failed", "app")]
    assert 'got "second"' in watcher.said
    waiting = watcher.waiting_electron()
    assert watcher.after("app/main.js", "let main;", "let main; globalThis.pid = process.pid;") == [("failed", "app")]
    assert f"got {waiting}" in watcher.said
    watcher.end(signal.SIGINT)


@pytest.mark.fast
def test_flags_that_cannot_work_end_it_at_once(project):
    project.write("plans/plan.yaml", "cases:\n" + case_text("a"))

    assert (result := project.e2e("run", "--watch", "--case", "b")).status == 2, result
    assert "cannot take a --shard" in project.e2e("run", "--watch", "--shard", "1/2").stderr


@pytest.mark.fast
def test_the_cases_that_a_save_reaches_run_first(project, watch):
    project.write("src/tool.js", "const works = {a: () => 1, b: () => 2};\nworks[process.argv[2]]();")
    cases = (case_text(name, f"{{run: [node, '${{{{ project_dir }}}}/src/tool.js', {name}]}}") for name in "ab")
    project.write("plans/plan.yaml", "watches: [../src/**]\ncases:\n" + "".join(cases))
    watcher = watch("plans/plan.yaml", "--code-coverage")
    assert watcher.ran() == passed("a", "b")
    assert watcher.after("src/tool.js", "2};", "3};") == passed("b", "a")


LOADING = {
    "package.json": '{"main": "main.js"}',
    "main.js": """
        const { app, BrowserWindow } = require('electron');
        require(`${process.env.OUTSIDE}/required.js`);
        require('fs').readFileSync(`${process.env.OUTSIDE}/read.txt`);
        const webPreferences = { sandbox: false, preload: `${__dirname}/preload.js` };
        app.whenReady().then(() => import(`${process.env.OUTSIDE}/imported.mjs`))
          .then(() => new BrowserWindow({ webPreferences }).loadFile('page.html'));
    """,
    "preload.js": "require('../../outside/preloaded.js')",
    "page.html": "<p data-testid=word></p><script src=../../outside/page.js></script>",
}


@pytest.mark.slow(seconds=10)
def test_a_save_of_what_an_app_loads_from_outside_the_project_runs_its_cases(project, watch):
    for name, text in LOADING.items():
        project.write(f"loading/{name}", text)
    quiet = ("required.js", "read.txt", "imported.mjs", "preloaded.js")
    for name in (*quiet, "unused.js", "tool.mjs"):
        outside = project.write(f"../outside/{name}", "// first\n").parent.resolve()
    project.write("../outside/page.js", "document.querySelector('p').textContent = 'first'")
    case = case_text("window", "", "{text: word, equals: first, within: 1s}")
    project.write("plans/a.yaml", f"app: {{electron: ../loading, env: {{OUTSIDE: {outside}}}}}\ncases:\n{case}")
    project.write("tool/main.mjs", "import '../../outside/tool.mjs'; console.log('up'); process.stdin.resume();")
    program = "{terminal: [node, '${{ project_dir }}/tool/main.mjs']}"
    project.write("plans/b.yaml", f"app: {program}\ncases:\n{case_text('program')}")
    watcher = watch()

    assert sorted(watcher.ran()) == passed("program", "window")
    watcher.replace("../outside/unused.js", "first", "second")
    assert watcher.after("../outside/tool.mjs", "first", "second") == passed("program")
    for name in quiet:
        assert watcher.after(f"../outside/{name}", "first", "second") == passed("window"), name
    assert watcher.after("../outside/page.js", "first", "second") == [("failed", "window")]


@pytest.mark.fast
def test_a_build_with_no_inputs_follows_a_linked_package_and_not_its_own_output(project, watch):
    project.write("../linked/word.txt", "first")
    (project.root / "node_modules").mkdir()
    (project.root / "node_modules/linked").symlink_to("../../linked")
    project.write("dist/word.txt", "of an earlier build")
    build = "{command: [sh, -c, 'cp node_modules/linked/word.txt dist/; echo $$ > dist/$$.js']}"
    project.write("e2e.yaml", f"apps: {{app: {{stdio: [cat], build: {build}}}}}")
    case = case_text("a", "", "{file: '${{ project_dir }}/dist/word.txt', equals: first, within: 0ms}")
    project.write("plans/plan.yaml", f"app: app\ncases:\n{case}")
    watcher = watch()

    assert watcher.ran() == passed("a")
    assert watcher.after("../linked/word.txt", "first", "second") == [("failed", "a")]


@pytest.mark.slow(seconds=5)
def test_a_reused_app_does_not_outlast_a_save(project, watch):
    script = project.write("../outside/page.js", "window.word = 'first'").resolve()
    project.write("page/index.html", f"<script src='{script.as_uri()}'></script>")
    opens = "new electron.BrowserWindow().loadFile('index.html')"
    project.write("page/main.js", f"const electron = require('electron'); electron.app.on('ready', () => {opens});")
    project.write("page/package.json", '{"name": "page", "main": "main.js"}')
    cases = "".join(case_text(name, "", "{state: window.word, matches: 'first|second'}") for name in "ab")
    project.write("plans/plan.yaml", f"app: {{electron: ../page}}\nsession: reused\ncases:\n{cases}")
    watcher = watch()

    assert watcher.ran() == passed("a", "b")
    assert watcher.after("../outside/page.js", "first", "second") == passed("a", "b")  # though only `a` loaded it
