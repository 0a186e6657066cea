"""How `e2e prove --mutate` spends its time."""

import pytest
from harness import case_text, commit, one_case

from e2eplan.trials.mutant_run import GAVE_UP

MAIN = """
const { app, BrowserWindow } = require('electron');
function show() { new BrowserWindow().loadFile('index.html'); }
app.whenReady().then(show);
"""
PAGE = """<button data-testid="go" onclick="go()">Go</button><p data-testid="out" id="out"></p><script>
function write() { out.textContent = 'done'; }
function isQuick() { return true; }
function go() { setTimeout(write, isQuick() ? 0 : 4000); }
</script>"""
ASKING = """<p data-testid="out" id="out">0</p><script>
function spare() { Boolean(); }
spare();
for (let n = 0; n < 40; n++) fetch(`https://api.example.test/?${n}`, { mode: 'no-cors' }).then(() => out.textContent++);
</script>"""

ANSWERING = """
const { app, BrowserWindow, ipcMain } = require('electron');
function answer(resolve) { resolve('done'); }
ipcMain.handle('ask', () => new Promise(answer));
const webPreferences = { preload: `${__dirname}/preload.js` };
app.whenReady().then(() => new BrowserWindow({ webPreferences }).loadFile('index.html'));
"""
PRELOAD = """const { ipcRenderer } = require('electron');
addEventListener('click', async () => { document.querySelector('p').textContent = await ipcRenderer.invoke('ask'); });
"""


def node(script):
    return f"{{run: [node, '${{{{ project_dir }}}}/{script}']}}"


def write_app(project, page):
    project.write("app/package.json", '{"name": "app", "main": "main.js"}')
    project.write("app/main.js", MAIN)
    project.write("app/index.html", page)


@pytest.mark.slow(seconds=5)
def test_a_mutant_in_a_page_breaks_none_of_its_requests(project, mutate):
    write_app(project, ASKING)
    head = "app: {electron: ../app}\nfixtures: {api: {http: {hosts: [api.example.test], routes: {GET /: {body: a}}}}}\n"
    project.write("plans/p.yaml", head + one_case("", "{text: out, equals: '40'}"))

    assert mutate("--only=.:spare").outcomes == {"spare": "survived"}


@pytest.mark.slow(seconds=15)
def test_an_app_at_rest_is_not_waited_for_and_one_with_a_timer_is(project, mutate):
    write_app(project, PAGE)
    case = one_case("{click: go}", "{text: out, equals: done, within: 1h}")
    project.write("plans/p.yaml", "app: {electron: ../app, within: 1h}\ntimeout: 1h\n" + case)
    result = mutate("--only=.:show", "--only=.:write", "--only=.:isQuick")

    assert result.outcomes == {"show": "caught", "write": "caught", "isQuick": "survived"}, result
    assert all(GAVE_UP in result.mutants[name]["reason"] for name in ("show", "write")), result
    assert result.mutants["write"]["by"] == "claim"


@pytest.mark.slow(seconds=4)
def test_the_likeliest_survivors_go_first_and_share_a_state_that_does_not_run_them(project, mutate):
    project.write("make.js", "require('node:fs').appendFileSync(`${__dirname}/made`, '.');")
    project.write("both.js", "function common() { Boolean(); }\ncommon();")
    project.write("one.js", "function value() { return 1; }\nfunction effect() { Boolean(); }\nvalue(), effect();")
    cases = case_text("a", f"{node('both.js')}, {node('one.js')}") + case_text("b", node("both.js"))
    project.write("plans/p.yaml", f"states: {{made: {{steps: [{node('make.js')}]}}}}\nfrom: made\ncases:\n{cases}")
    result = mutate("--workers", 1)

    told = [line.split()[-1] for line in result.stderr.splitlines() if line.startswith("survived")]
    assert told[0] == "effect" and len(told) == 3 and "trying 3 mutants" in result.stderr, result
    assert (project.root / "made").read_text() == "..", "once for the passing run, and once for all the mutants"


@pytest.mark.slow(seconds=7)
def test_the_budget_ends_a_first_run_that_outlasts_it(project):
    project.write(
        "plans/p.yaml", "timeout: 1h\n" + one_case("{run: [sleep, '3000'], within: 1h}", "{expr: '1', equals: 1}")
    )
    result = project.e2e("prove", "--mutate", "--budget", "1s")

    assert result.status == 3 and "the budget ran out before the cases had run once" in result.stderr, result


def test_a_first_run_gets_no_time_past_the_budget(project):
    project.write("plans/p.yaml", one_case("{run: [sleep, '1']}", "{expr: '1', equals: 1}"))
    result = project.e2e("prove", "--mutate", "--budget", "500ms")

    assert result.status == 3 and "the budget ran out before the cases had run once" in result.stderr, result


@pytest.mark.slow(seconds=2)
def test_changed_code_that_no_case_loads_counts_as_not_caught(project, mutate):
    project.write("e2e.yaml", "ignore: [tools/]")
    project.write("main.js", "")
    project.write("plans/p.yaml", one_case(node("main.js"), "{expr: '1', equals: 1}"))
    project.write("refund.js", "function kept() { return 0; }\nfunction refund() { return 1; }\n")
    commit(project.root)
    project.write("refund.js", "function kept() { return 0; }\nfunction refund() { return -1; }\n")
    project.write("charge.js", "'use strict';\nprocess.exit(1);\n")
    for name in ("refund.test.js", "tools/release.js", "types.ts"):
        project.write(name, "type Sum = number;" if name == "types.ts" else "const other = () => 1;")
    result = mutate("--changed", "HEAD", "--fail-under", 90)

    assert result.status == 1, result
    assert [(it["file"], it["function"], it["reason"]) for it in result.proof["mutants"]] == [
        ("charge.js", "(top level)", "no case was seen to load its file"),
        ("refund.js", "refund", "no case was seen to load its file"),
    ]


@pytest.mark.slow(seconds=8)
def test_a_call_that_the_main_process_has_no_work_for_is_not_waited_for(project, mutate):
    write_app(project, '<button data-testid="go">Go</button><p data-testid="out"></p>')
    project.write("app/preload.js", PRELOAD)
    project.write("app/main.js", ANSWERING)
    project.write(
        "plans/p.yaml", "app: {electron: ../app}\n" + one_case("{click: go}", "{text: out, equals: done, within: 9s}")
    )

    assert GAVE_UP in mutate("--only=.:answer").mutants["answer"]["reason"]
