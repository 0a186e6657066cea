"""What counts as a catch, which functions are tried, and how the outcome is told."""

import json
import signal
import subprocess
import time

import pytest
from harness import E2E, case_text, one_case

pytestmark = pytest.mark.slow(seconds=3)

# `node tool.js NAME` runs the script of that name. `launch` counts its launches, across sandboxes.
TOOL = """
const fs = require('node:fs');
const counter = `${__dirname}/${process.argv[2]}.count`;
fs.appendFileSync(counter, '.');
globalThis.launch = fs.statSync(counter).size;
require(`./${process.argv[2]}.js`);
"""


def runs(name):
    return f"{{run: [node, '${{{{ project_dir }}}}/tool.js', {name}]}}"


def write_cases(project, **scripts):
    project.write("tool.js", TOOL)
    for name, text in scripts.items():
        project.write(f"{name}.js", text)
    project.write("plans/p.yaml", "cases:\n" + "".join(case_text(name, runs(name)) for name in scripts))


def test_only_a_failure_that_repeats_and_that_the_mutant_explains_is_a_catch(project, mutate):
    evaluated = "'const unhooked = () => 1; unhooked();'"
    write_cases(
        project,
        worn="const worn = () => 1; worn(); process.exit(launch > 1 ? 1 : 0);",
        once="const once = () => 1; once(); process.exit(launch === 2 ? 1 : 0);",
        early="const early = () => 1; if (launch === 2 || launch === 3) process.exit(1); if (launch === 1) early();",
        rare="const rare = () => 1; if (launch === 1) rare();",
        broken="const broken = () => 1; broken(); process.exit(1);",
        slow="const quick = () => true; if (!quick()) setTimeout(Boolean, 3000);",
        vm=f"require('node:vm').runInThisContext({evaluated}, `${{__dirname}}/unhooked.js`);",
    )
    project.write("unhooked.js", evaluated.strip("'"))
    result = mutate()

    assert result.status == 1, result
    assert [(case["id"], case["outcome"]) for case in result.proof["cases"]] == [("broken", "failed")]
    assert [name for name, outcome in result.outcomes.items() if outcome != "untried"] == ["quick"]
    assert result.outcomes["quick"] == "survived"
    for name, why in {
        "worn": "p/worn is no witness, as it also failed with no function emptied",
        "once": "p/once is no witness, as it is flaky: it failed and then passed with the same mutant",
        "early": "p/early is no witness, as it is flaky",
        "rare": "no case entered it again",
        "broken": "p/broken runs it, and does not pass even with no mutant",
        "unhooked": "its script could not be changed as p/vm loaded it",
    }.items():
        assert why in result.mutants[name]["reason"], result.mutants[name]


def test_a_case_that_proves_flaky_loses_its_catches(project, mutate):
    # With one worker the mutants take turns: `a` fails twice, and `b` fails once and then passes.
    write_cases(project, noisy="const a = () => 1, b = () => 2; a(), b(); process.exit(+(launch > 1 && launch < 5));")
    result = mutate("--workers", 1)

    assert result.outcomes == {"a": "untried", "b": "untried"}, result
    assert all("p/noisy is no witness, as it is flaky" in it["reason"] for it in result.mutants.values()), result


def test_a_state_a_shared_session_and_a_fixture_get_the_mutant(project, mutate):
    project.write("make.js", "const make = () => 'made'; require('node:fs').writeFileSync('made', `${make()}`);")
    project.write("serve.js", "const greet = () => 'hello'; console.log(`${greet()}!`); setInterval(Boolean, 1000);")
    make = "{run: [node, '${{ project_dir }}/make.js']}"
    made = case_text("made", "", "{file: made, equals: made, within: 1ms}")
    project.write("plans/state.yaml", f"states: {{made: {{steps: [{make}]}}}}\nfrom: made\ncases:\n{made}")
    fixture = "{process: {command: [node, '${{ project_dir }}/serve.js'], ready: {output: '!'}}}"
    greeted = case_text("second", "", "{fixture: server, pick: output, contains: hello, within: 1ms}")
    cases = case_text("first", "", "{fixture: server, pick: output, contains: '!'}") + greeted
    project.write("plans/shared.yaml", f"session: shared\nfixtures: {{server: {fixture}}}\ncases:\n{cases}")
    result = mutate("--fail-under", 100)

    assert result.status == 0, result
    assert {name: it["case"] for name, it in result.mutants.items()} == {"make": "state/made", "greet": "shared/second"}


LIBRARY = """
function kept() {
  return 1;
}
function edited() {
  return 2;
}
kept(), edited();
"""


def test_a_pull_request_learns_of_its_own_functions(project):
    project.write("e2e.yaml", "{}")
    write_cases(project, library=LIBRARY)
    project.write(".gitignore", "evidence\n*.count\n")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.test commit -qm one"):
        subprocess.run(["git", *command.split()], cwd=project.root, check=True)
    project.write("library.js", LIBRARY.replace("2", "'<b>'") + "const added = () => 3;\n")
    project.write("unused.js", "const unused = () => 4;")
    summary = project.root.parent / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    result = project.e2e("prove", "--mutate", "--changed", "HEAD", "--fail-under", 1, env=github)

    assert result.status == 1, result
    assert "kept" not in result.output
    for line in (
        "survived  library.js:4  edited",
        "5 |   return '<b>';",
        "still pass when it does nothing: p/library",
        "untried   library.js:8  added",
        "untried   unused.js:1  unused",
        "0 of 3 mutants caught (0%), 1 survived, 2 untried",
        "No case was seen to load these changed scripts: unused.js",
        "::warning file=library.js,line=4,col=1,title=survived%3A edited::These cases still pass",
    ):
        assert line in result.stdout, result
    assert "| survived | library.js:4 | edited |" in summary.read_text().replace("\\", "")


def test_a_spent_budget_leaves_the_rest_untried(project, mutate):
    write_cases(project, hangs="const edited = () => 1; edited(); if (launch > 1) setInterval(Boolean, 1000);")
    result = mutate("--budget", "5s")

    assert result.status == 0, result
    assert [(it["function"], it["reason"]) for it in result.proof["mutants"]] == [("edited", "the budget ran out")]


def test_an_interrupt_reports_what_is_known(project):
    hangs = "const hangs = () => true; if (!hangs()) require('node:fs').writeFileSync(`${__dirname}/hung`, '');"
    write_cases(project, a="const first = () => 1; first();", b=f"{hangs} if (!hangs()) setInterval(Boolean, 99);")
    command = [*E2E, "prove", "--mutate", "--json", "--workers", "1"]
    with subprocess.Popen(command, cwd=project.root, env=project.env, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (project.root / "hung").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        mutants = json.loads(process.communicate()[0])["mutants"]

    assert process.returncode == 130
    assert [(it["outcome"], it["reason"]) for it in mutants] == [
        ("survived", None),
        ("untried", "the run was interrupted"),
    ]


def test_an_excuse_needs_a_reason_and_a_function(project):
    write_cases(
        project, library="/* e2e: ignore[mutant] */\nconst a = () => 1;\n// e2e: ignore[mutant] it is a log\na();\n"
    )
    result = project.e2e("prove", "--mutate")

    assert result.status == 2, result
    for words in ("library.js:1:4", "gives no reason", "library.js:3:4", "is for no function"):
        assert words in result.stderr, result


@pytest.mark.parametrize(
    ("flags", "status", "says"),
    [
        (["--fail-under", "0"], 2, "--fail-under needs --mutate"),
        (["--mutate", "--budget", "5"], 2, "give a number and a unit"),
        (["--mutate"], 3, "the cases ran no JavaScript function"),
    ],
)
def test_what_cannot_be_done_is_said(project, flags, status, says):
    project.write("plans/p.yaml", one_case("", "{expr: '1', equals: 1}"))
    result = project.e2e("prove", *flags)

    assert (result.status, says in result.stderr) == (status, True), result
