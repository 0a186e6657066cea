import json

import pytest
from harness import case_text

PLAN = """\
app: {electron: ../app}
session: shared
cases:
  - {id: starts, startup: true, what: W., why: W., how: [], oracle: [{that: Z., expect: [{text: count, equals: 0}]}]}
  - id: adds
    what: Adding counts.
    why: It is what the button is for.
    how: [{text: count, save: before}, {click: add}, {text: count, not: {equals: 0}, fail_if: {visible: oops}}]
    oracle:
      - {name: grew, that: It grew., expect: [{text: count, equals: "${{ before | int + 1 }}", within: 2s}]}
      - name: calm
        that: No error shows.
        expect: [{hidden: {testid: eror, nth: 0}}, {count: {testid: row, nth: 5}, save: n, lt: 9}]
"""
PATCH = """\
{header}
--- a/index.html
+++ b/index.html
@@ -1,2 +1,3 @@
 <!doctype html>
+<script>onload = () => {{ {script} }};</script>
 <meta charset="utf-8">
"""


def prove(project, *flags):
    result = project.e2e("prove", "--json", "--workers", 2, *flags)
    return result.status, json.loads(result.stdout)


@pytest.mark.slow(seconds=15)
def test_claims_that_hold_without_the_actions_and_unseen_targets_are_named(project):
    project.write("plans/counter.yaml", PLAN)
    status, proof = prove(project)
    assert (status, proof["unknown_test_ids"]) == (1, ["eror", "oops"])
    assert [(case["outcome"], case["still_hold"]) for case in proof["cases"]] == [
        ("exempt", []),
        ("proven", ["No error shows."]),
    ]
    assert proof["never_seen"]["eror"] == ["counter/adds"]


LATE = """\
<!doctype html>
<title>Late</title>
<button data-testid="toggle" onclick="setTimeout(() => (light.hidden = !light.hidden), 100)">Toggle</button>
<button data-testid="save" onclick="toast.hidden = false; setTimeout(() => (toast.hidden = true), 600)">Save</button>
<p id="light" data-testid="light" hidden>On</p>
<p id="toast" data-testid="toast" hidden>Saved</p>
<script>
  const show = (name) => document.body.insertAdjacentHTML('beforeend', `<p data-testid="state-${name}">${name}</p>`);
  setTimeout(show, 400, 'ready');
</script>
"""


@pytest.mark.slow(seconds=15)
def test_a_change_counts_if_the_steps_made_it_and_not_if_the_page_was_loading(project):
    project.write("app/index.html", LATE)
    cases = case_text("toggled", "{click: toggle}, {click: toggle}", "{hidden: light}, {hidden: state-broken}")
    cases += case_text("toast", "{click: save}, {visible: toast}", "{hidden: toast}")
    cases += case_text("loading", "{reload: }, {click: toggle}", "{visible: state-ready}")
    project.write("plans/late.yaml", "app: {electron: ../app}\ncases:\n" + cases)
    _, proof = prove(project)
    assert [(case["outcome"], case["claims"][0]["why"]) for case in proof["cases"]] == [
        ("proven", "was false before `click: toggle`"),
        ("proven", "was false at `visible: toast`"),
        ("proves nothing", "holds whether or not the steps are taken"),
    ]
    assert (proof["never_seen"], proof["unknown_test_ids"]) == ({}, [])


def test_a_case_that_proves_nothing_or_fails_is_exit_1(project):
    idle = case_text("idle", "{write: a, with: x}", "{file: b, exists: false}")
    project.write("plans/host.yaml", "cases:\n" + idle + case_text("red", "", "{expr: '1', equals: 2, within: 0ms}"))
    for name, says in {"idle": "proves nothing   host / idle", "red": "failed           host / red"}.items():
        result = project.e2e("prove", "--case", name)
        assert (result.status, says in result.stdout) == (1, True), result


@pytest.mark.slow(seconds=15)
def test_each_fault_is_caught_by_a_claim_or_survives(project):
    project.write("plans/counter.yaml", PLAN)
    original = (project.root / "app/index.html").read_text()
    project.write("faults/a.patch", PATCH.format(header="Claim: grew", script="model.count = 1;"))
    project.write("faults/b.patch", PATCH.format(header="Claim: calm", script="model.count = 1;"))
    project.write("faults/c.patch", PATCH.format(header="", script="document.title = 'Oops';"))
    project.write("faults/d.patch", PATCH.format(header="", script="").replace("utf-8", "latin-1"))
    status, proof = prove(project, "--faults", "faults", "--only-faults")
    outcomes = [(fault["outcome"], fault["claim"]) for fault in proof["faults"]]
    assert (status, outcomes) == (
        1,
        [("caught", "grew"), ("caught elsewhere", "grew"), ("survived", None), ("blocked", None)],
    )
    assert "d.patch does not apply" in proof["faults"][3]["reason"]
    assert (project.root / "app/index.html").read_text() == original
    project.write("faults/a.patch", PATCH.format(header="Claim: grow", script=""))
    assert "faults/a.patch:1:8: unknown claim `grow`" in project.e2e("prove", "--faults", "faults").output


@pytest.mark.slow(seconds=10)
def test_a_fault_that_keeps_the_app_from_starting_is_not_caught(project):
    plan = "app: {electron: ../app}\ncases:\n" + case_text("a", "{click: add, within: 2s}", "{text: count, equals: 1}")
    project.write("plans/a.yaml", plan)
    project.write("faults/a.patch", PATCH.format(header="", script="} broken {"))
    first = (project.root / "app/main.js").read_text().splitlines()[0]
    project.write("faults/b.patch", f"--- a/main.js\n+++ b/main.js\n@@ -1 +1,2 @@\n+throw new Error();\n {first}\n")
    gone = "electron.BrowserWindow.prototype.loadFile = function () { this.loadURL('file:///gone').catch(() => {}); };"
    added = f"+{{ const electron = require('electron'); {gone} }}"
    project.write("faults/c.patch", f"--- a/main.js\n+++ b/main.js\n@@ -1 +1,2 @@\n{added}\n {first}\n")
    project.write("faults/d.patch", PATCH.format(header="", script="onclick = () => missing();"))
    status, proof = prove(project, "--faults", "faults", "--only-faults")
    assert (status, [fault["outcome"] for fault in proof["faults"]]) == (3, ["blocked"] * 3 + ["caught"]), proof
    assert all(fault["reason"].startswith("the app does not start with it") for fault in proof["faults"][:3]), proof


def test_a_fault_is_not_caught_by_its_namesake_or_by_a_lost_worker(project):
    project.write("plans/fatal.py", "import os\n\ndef check(context, title):\n    title == 'fatal' and os._exit(1)\n")
    how = "{eval: document.title, save: title}, {python: 'fatal.py:check', with: {title: '${{ title }}'}}"
    case = case_text("a", how, "{expr: title, not: {equals: wrong}, within: 0ms}")
    project.write("plans/a.yaml", "app: {electron: ../app}\ncases:\n" + case)
    for name, title in {"a.diff": "other", "a.patch": "wrong", "b.patch": "fatal"}.items():
        project.write(f"faults/{name}", PATCH.format(header="", script=f"document.title = '{title}';"))
    _, proof = prove(project, "--faults", "faults", "--only-faults")
    assert [fault["outcome"] for fault in proof["faults"]] == ["survived", "caught", "blocked"], proof
