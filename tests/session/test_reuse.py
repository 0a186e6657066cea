"""`session: reused`: which cases share an app, and that none of them can pass by what another has left."""

import json
import shlex
import sys

import pytest
from harness import TESTS, case_text, commit

KEPT = f"""\
app: {{electron: {TESTS / "samples/kept"}, env: {{API: "${{{{ fixtures.api.url }}}}"}}, clock: "2031-03-01T09:00:00Z"}}
session: reused
fixtures:
  api:
    http:
      state: {{asked: 0}}
      routes:
        GET /page: [{{body: first, set: {{asked: 1}}}}, {{body: second}}]
        GET /main: {{body: ok}}
        GET /held: {{body: ok, hold: gate}}
  ipc: {{ipc: {{handle: {{greet: [{{result: one}}, {{result: two}}]}}}}}}
prepare: [{{expr: "'kept'", save: prepared}}]
setup: [{{reload: }}]
cases:
"""
IN_THE_PAGE = "require(`electron`).webContents.getAllWebContents()[0].executeJavaScript"
NO_APP = "session: reused\n"


def chains(result):
    return {case["id"]: case["after"] for case in result.run["cases"]}


def notes(result, case_id):
    return " ".join(result.case(case_id)["notes"])


@pytest.mark.slow(seconds=8)
def test_a_case_sees_nothing_of_the_one_before(project):
    work = "{click: work}, {eval: \"clipboard.writeText('copied')\"}, {answer: message, with: 'Yes', optional: true}"
    seen = (
        "{text: result, equals: first one}, {fixture: api, pick: 'length(requests)', equals: 2},"
        "{fixture: ipc, pick: 'length(calls)', equals: 2}, {log: , contains: main worked},"
        "{clipboard: , equals: copied}, {native: , pick: 'length(opened)', equals: 1},"
        "{console: , pick: \"length([?text == 'page worked'])\", equals: 1},"
        "{network: , pick: \"length([?contains(url, '/page')])\", equals: 1}, {expr: prepared, equals: kept}"
    )
    unseen = (
        "{fixture: api, equals: {requests: [], state: {asked: 0}}}, {fixture: ipc, pick: calls, equals: []},"
        "{log: , not: {contains: main worked}}, {clipboard: , equals: ''}, {native: , pick: opened, equals: []},"
        "{console: , pick: \"[?text == 'page worked']\", equals: []},"
        "{network: , pick: \"[?starts_with(url, 'http')]\", equals: []}"
    )
    cases = [
        case_text("a", work + ", {release: gate}", seen),
        case_text("b", "", unseen),
        case_text("c", work, seen),
        case_text("d", "{eval: \"call('ask')\"}"),
    ]
    result = project.run_plan(KEPT + "".join(cases), "--code-coverage")
    assert result.verdicts == {"a": "passed", "b": "passed", "c": "passed", "d": "failed"}, result
    assert "nobody answers the message dialog" in result.case("d")["reason"]
    assert "Same app as  a, b, c" in result.output
    assert (result.folder("d") / "trace.zip").exists()
    assert [(result.folder(it) / "app.log").read_text().count("main worked") for it in "abc"] == [1, 0, 1]
    code = json.loads((result.evidence / "code.json").read_text())
    ran = {
        name: {(code["functions"][it]["file"], code["functions"][it]["line"]) for it in code["cases"][key]["functions"]}
        for name in "abc"
        for key in code["cases"]
        if key.endswith(f"/{name}")
    }
    assert ran["b"] < ran["a"] == ran["c"]
    assert [line for file, line in sorted(ran["b"]) if file.endswith("main.js")] == [3]  # the launch's
    assert not any(reach["gaps"] for reach in code["cases"].values())
    project.assert_nothing_left()


@pytest.mark.slow(seconds=16)
def test_what_cannot_be_forgotten_ends_the_app(project):
    leaves = {
        "has left a window open": "{eval: \"call('open')\"}",
        "left a window open": "{eval: 'new electron.BrowserWindow({show: false}).loadURL(`data:,`)', process: main}",
        "has a context menu open": "{eval: \"call('menu')\"}",
        "has had its clock moved": "{advance: 1s}",
        "is no longer running": "{stop: }",
        "a reply is still waiting": '{eval: "void fetch(`${process.env.API}/held`)"}',
    }
    cases = [case_text(f"c{number}", how) for number, how in enumerate(leaves.values())]
    result = project.run_plan(KEPT + "".join(cases) + case_text("last", "{release: gate}"))
    assert result.status == 0, result
    assert not any(chains(result).values())
    for number, why in enumerate(leaves):
        assert why in notes(result, f"c{number}")


def later(work, ms=2500):
    return f"{{eval: 'void setTimeout(() => {{ {work} }}, {ms})', process: main}}"


@pytest.mark.slow(seconds=8)
@pytest.mark.parametrize(
    ("work", "expect", "verdict"),
    [
        ("fetch(`${process.env.API}/main`)", "{fixture: api, pick: requests, length: 1, within: 3s}", "failed"),
        ("console.log(`saved`)", "{log: , contains: saved, within: 3s}", "failed"),
        ("require(`fs`).writeFileSync(`note`, `a`)", "{file: note, equals: a, within: 3s}", "failed"),
        (f"{IN_THE_PAGE}(`result.textContent = \\`Stored\\``)", "{text: result, equals: Stored, within: 3s}", "failed"),
        ("throw new Error(`late`)", "{visible: work, stays: 3s}", "passed"),
    ],
)
def test_an_earlier_cases_late_work_decides_no_verdict(project, work, expect, verdict):
    result = project.run_plan(KEPT + case_text("a", later(work)) + case_text("b", "", expect))
    assert (result.verdicts, chains(result)["b"]) == ({"a": "passed", "b": verdict}, []), result
    assert "run again in a fresh app" in notes(result, "b") and "in the main process" in notes(result, "b")
    assert "saved" not in (result.folder("b") / "app.log").read_text()
    project.assert_nothing_left()


@pytest.mark.slow(seconds=6)
def test_a_moved_clock_does_not_fire_an_earlier_cases_timer(project):
    cases = case_text("a", later("console.log(`saved`)", 300_000))
    cases += case_text("b", "{advance: 5m}", "{log: , contains: saved, within: 500ms}")
    result = project.run_plan(KEPT + cases)
    assert result.verdicts == {"a": "passed", "b": "failed"} and "run again" in notes(result, "b"), result


@pytest.mark.slow(seconds=6)
def test_late_work_that_reaches_no_record_keeps_the_app_and_the_clock_is_put_back(project):
    now = "{state: Date.now(), process: main, save: now}, {state: Date.now(), lt: '${{ now + 1000 }}'}"
    ahead = "{state: 'Date.now() - globalThis.was', process: main, lt: 0, within: 100ms}"
    cases = [
        case_text("a", later("console.log(`unread`)")),
        case_text(
            "b",
            "{visible: work, stays: 3s}, {eval: 'globalThis.was = Date.now()', process: main}",
            "{native: , pick: opened, equals: []}",
        ),
        case_text("c", f"{ahead}, {now}"),
    ]
    result = project.run_plan(KEPT + "".join(cases))
    assert (result.status, chains(result)["c"]) == (0, ["a", "b"]), result


def test_a_failure_is_repeated_with_the_cases_before_it(project):
    cases = [
        case_text("leaves", "{write: left.txt, with: x}"),
        case_text("between"),
        case_text("trips", "", "{file: left.txt, exists: false, within: 100ms}"),
        case_text("after", "", "{file: left.txt, exists: false}"),
    ]
    result = project.run_plan(NO_APP + "cases:\n" + "".join(cases))
    assert chains(result) == {"leaves": [], "between": ["leaves"], "trips": ["leaves", "between"], "after": []}
    assert [name for name, verdict in result.verdicts.items() if verdict != "passed"] == ["trips"]
    again = project.run(*shlex.split(result.case("trips")["rerun"])[2:])
    assert again.verdicts == {"leaves": "passed", "between": "passed", "trips": "failed"}
    retried = project.run("--retries", 1)
    assert (retried.verdicts["trips"], chains(retried)["trips"]) == ("flaky", ["leaves", "between"])
    assert "an earlier case may have left something" in retried.output
    assert "Same app as  leaves, between" in retried.output


def test_cases_share_only_what_would_be_launched_alike(project):
    cases = [
        case_text("plain"),
        case_text("env", env="{A: b}"),
        case_text("prepares", prepare="[{write: a.txt, with: x}]"),
        case_text("fixtures", fixtures="{api: {http: }}"),
        case_text("allows", allow_errors="[oops]"),
        case_text("used", matrix="{mode: [1, 2]}", env="{A: '${{ mode }}'}"),
        case_text("unused", "{expr: n, equals: 1}", matrix="{n: [1]}"),
        case_text("starts", startup="true"),
    ]
    result = project.run_plan(NO_APP + "cases:\n" + "".join(cases))
    assert result.status == 0, result
    assert {name: after for name, after in chains(result).items() if after} == {"unused[n=1]": ["plain"]}
    why = "`allow_errors`, `env`, `fixtures`, `prepare`, the matrix values that the launch uses"
    assert result.run["notes"] == [
        f"plan has `session: reused`, but its 9 cases need 7 launches, as they differ in {why}"
    ]
    assert result.output.count("need 7 launches") == 1
    assert project.run("--case", "plain", "--case", "unused").run["notes"] == []


def test_setup_and_teardown_run_around_each_case_on_any_number_of_workers(project):
    note = f"{{write: '{project.root}/${{{{ n }}}}.txt', with: '${{{{ mine }}}}', outside: true}}"
    plan = NO_APP + f"setup: [{{expr: n, save: mine}}]\nteardown: [{note}]\ncases:\n"
    plan += case_text(
        "a", "{python: 'steps.py:has_no_earlier'}, {expr: n, save: earlier}", matrix="{n: [1, 2, 3, 4, 5, 6]}"
    )
    project.write("plans/steps.py", "def has_no_earlier(context):\n    assert 'earlier' not in context.scope.names\n")
    result = project.run_plan(plan, "--workers", 2, "--repeat", 2)
    assert result.status == 0, result
    assert [(project.root / f"{n}.txt").read_text() for n in range(1, 7)] == list("123456")
    assert sum(not case["after"] for case in result.run["cases"]) <= 4
    assert all([*case["after"], case["id"]] == sorted([*case["after"], case["id"]]) for case in result.run["cases"])
    project.assert_nothing_left()


def test_a_model_has_all_its_turns_for_each_case_and_each_must_use_them(project):
    asks = (
        "{request: 'POST ${{ fixtures.model.url }}/v1/chat/completions',"
        " with: {model: m, messages: [{role: user, content: hi}]},"
        " pick: 'json.choices[0].message.content', equals: hello}"
    )
    once = "{fixture: model, pick: 'length(requests)', equals: 1}"
    plan = NO_APP + "fixtures: {model: {model: {turns: [{say: hello}]}}}\ncases:\n"
    result = project.run_plan(plan + case_text("a", asks, once) + case_text("b", asks, once) + case_text("idle"))
    assert result.verdicts == {"a": "passed", "b": "passed", "idle": "failed"}, result
    assert chains(result)["idle"] == ["a", "b"]
    assert "turn 1 of model `model` was never asked for" in result.case("idle")["reason"]


def test_an_mcp_fixture_forgets_its_clients(project):
    greets = (
        "{request: 'POST ${{ fixtures.tools.url }}', headers: {accept: 'application/json, text/event-stream'},"
        " with: {jsonrpc: '2.0', id: 1, method: initialize,"
        " params: {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: me, version: '1'}}}}"
    )
    cases = case_text("a", greets, "{fixture: tools, pick: 'clients[].name', equals: [me]}")
    cases += case_text("b", "", "{fixture: tools, pick: '[clients, requests]', equals: [[], []]}")
    result = project.run_plan(NO_APP + "fixtures: {tools: {mcp: {tools: {echo: {result: hi}}}}}\ncases:\n" + cases)
    assert (result.status, chains(result)["b"]) == (0, ["a"]), result


@pytest.mark.parametrize(("probe", "after"), [("log", []), ("screen", ["a"])])
def test_a_terminals_log_never_holds_an_earlier_cases_text(project, probe, after):
    cases = case_text("a", "{type: , with: mine}", "{screen: , contains: mine}")
    cases += case_text("b", "", f"{{{probe}: , contains: mine, within: 100ms}}")
    result = project.run_plan(f"app: {{terminal: [sh]}}\n{NO_APP}cases:\n{cases}")
    assert (chains(result)["b"], result.verdicts["b"]) == (after, "passed" if after else "failed"), result


def test_a_command_does_not_outlive_its_case(project):
    project.write(
        "plans/late.py",
        "import subprocess, sys\n"
        "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(1); open(\"late.txt\", \"w\")'])\n",
    )
    starts = f"{{run: ['{sys.executable}', '${{{{ plan_dir }}}}/late.py']}}"
    plan = (
        NO_APP
        + "cases:\n"
        + case_text("a", starts)
        + case_text("b", "", "{file: late.txt, exists: false, stays: 1500ms}")
    )
    result = project.run_plan(plan)
    assert (result.status, chains(result)["b"]) == (0, ["a"]), result


@pytest.mark.parametrize("forgets", [True, False])
def test_a_plugins_fixture_is_reused_only_if_it_can_forget(project, forgets):
    plugin = """
        from e2eplan.api import Fixture, FixtureSpec, fixture

        class Counter(Fixture):
            reads = 0

            def view(self):
                self.reads += 1
                return {"reads": self.reads}

            def METHOD(self):
                self.reads = 0

        @fixture
        class CounterSpec(FixtureSpec):
            "Counts."

            kind = "counter"

            async def start(self, host):
                return Counter()
    """
    project.write("counter.py", plugin.replace("METHOD", "forget" if forgets else "other"))
    project.write("e2e.yaml", "plugins: [counter.py]")
    cases = "".join(case_text(name, "{fixture: count, pick: reads, equals: 1, within: 100ms}") for name in "ab")
    result = project.run_plan(NO_APP + "fixtures: {count: {counter: }}\ncases:\n" + cases)
    assert (result.status, chains(result)["b"]) == (0, ["a"] * forgets), result
    assert ("has no method `forget`" in notes(result, "a")) != forgets


def test_prove_gives_each_case_a_fresh_app(project):
    cases = case_text("leaves", "{write: left.txt, with: x}", "{file: left.txt, equals: x}")
    cases += case_text("leans", "{write: other.txt, with: x}", "{file: left.txt, equals: x, within: 100ms}")
    assert project.run_plan(NO_APP + "cases:\n" + cases).status == 0
    proved = project.e2e("prove", "--workers", 1)
    assert proved.status == 1
    assert "failed" in next(line for line in proved.output.splitlines() if "leans" in line), proved


@pytest.mark.slow(seconds=8)
def test_a_change_reaches_the_cases_that_followed_in_the_same_app(project):
    main = "let kept;\nfunction load() { return 2; }\nglobalThis.rate = () => (kept ??= load());\n"
    project.write("app/main.js", main + (TESTS / "samples/kept/main.js").read_text())
    project.write("app/index.html", "<p>Rates</p>")
    project.write("app/package.json", '{"main": "main.js"}')
    rate = "{state: rate(), process: main, equals: 2, within: 1s}"
    cases = case_text("before") + "".join(case_text(it, rate) for it in "ab")
    project.write("plans/plan.yaml", f"app: {{electron: ../app}}\nsession: reused\ncases:\n{cases}")
    commit(project.root)
    base = project.run("--code-coverage")
    assert (base.status, chains(base)["b"]) == (0, ["before", "a"]), base
    project.write("app/main.js", (project.root / "app/main.js").read_text().replace("return 2", "return 3"))
    changed = project.run("--changed", "HEAD", "--reach", base.evidence)
    assert changed.verdicts == {"a": "failed", "b": "failed"}, changed
    assert "it ran in the same app after plan/a" in changed.output
