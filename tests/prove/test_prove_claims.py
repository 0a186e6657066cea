"""A claim is proven if it depends on what the steps did to the app, and only then."""

import json
import sys

import pytest
from harness import case_text

# It keeps a list of notes in a file, and moves each file that turns up in `inbox` to `outbox`.
APP = """\
import json, pathlib, sys, threading, time

store = pathlib.Path("notes.json")

def deliver():
    while not time.sleep(0.02):
        for letter in pathlib.Path("inbox").glob("*"):
            letter.rename(f"outbox/{letter.name}")

pathlib.Path("outbox").mkdir(exist_ok=True)
threading.Thread(target=deliver, daemon=True).start()
for line in sys.stdin:
    asked = json.loads(line)
    notes = json.loads(store.read_text()) if store.exists() else []
    if asked["method"] in ("add", "clear"):
        store.write_text(json.dumps([*notes, "a"] if asked["method"] == "add" else []))
    elif asked["method"] == "purge":
        pathlib.Path("old.txt").unlink()
    result = "Notes" if asked["method"] == "name" else notes
    print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""
PYTHON = json.dumps(sys.executable)
NOTES = f"app: {{stdio: [{PYTHON}, '${{{{ plan_dir }}}}/notes.py']}}\n"
STUB = "fixtures: {api: {http: {routes: {POST /a: {json: {}}}}}}\n"
POST = "{request: 'POST ${{ fixtures.api.url }}/a'}"
ASKED = "{fixture: api, pick: requests, length: 1}"
WRITES = f"""{{run: [{PYTHON}, -c, "open('a.txt', 'w').write('x')"]}}"""
SHOWS = f"""{{run: [{PYTHON}, -c, "print(open('a.txt').read())"], pick: stdout, contains: x}}"""
WRITE, WRITTEN = "{write: a.txt, with: x}", "{file: a.txt, equals: x}"
ADD, CLEAR, NONE, ONE = "{rpc: add}", "{rpc: clear}", "{rpc: list, equals: []}", "{rpc: list, equals: [a]}"


def outcomes(project, head, cases):
    """`cases` has each one's How, its probes, and the outcome that its claim must get."""
    project.write("plans/notes.py", APP)
    texts = [case_text(name, how, expect) for name, (how, expect, _) in cases.items()]
    project.write("plans/plan.yaml", f"{head}cases:\n{''.join(texts)}")
    result = project.e2e("prove", "--json", "--workers", 2)
    proofs = {case["id"]: case for case in json.loads(result.stdout)["cases"]}
    got = {name: [claim["outcome"] for claim in proof["claims"]] for name, proof in proofs.items()}
    assert got == {name: [wanted] for name, (_, _, wanted) in cases.items()}, result
    for name, (_, _, wanted) in cases.items():
        assert proofs[name]["outcome"] == ("proven" if wanted == "proven" else "proves nothing")
    assert result.status == any(wanted != "proven" for _, _, wanted in cases.values())
    return {name: proof["claims"][0] for name, proof in proofs.items()}


@pytest.mark.slow(seconds=10)
def test_what_the_plan_did_by_itself_proves_nothing(project):
    rows = "{rows: SELECT n FROM t, db: a.db, equals: [{n: 1}]}"
    cases = {
        "written": (f"{WRITE}, {ADD}", f"{WRITTEN}, {{rpc: name, equals: Notes}}", "not the app"),
        "copied": (f"{ADD}, {{copy: notes.py, to: b.py}}", "{file: b.py, contains: inbox}", "not the app"),
        "inserted": (f"{{sql: CREATE TABLE t AS SELECT 1 AS n, db: a.db}}, {ADD}", rows, "not the app"),
        "requested": (f"{POST}, {ADD}", ASKED, "not the app"),
        "by-a-command": (f"{WRITES}, {ADD}", SHOWS, "not the app"),
        "saved": (f"{WRITE}, {ADD}, {{file: a.txt, save: v}}", "{expr: v, equals: x}", "not the app"),
        "removed": (f"{WRITE}, {ADD}, {{remove: a.txt}}", "{file: a.txt, exists: false}", "guard"),
        "also-the-apps": (f"{WRITE}, {ADD}", f"{WRITTEN}, {{file: notes.json, equals: [a]}}", "proven"),
        "delivered": ("{write: inbox/a.txt, with: x}", "{file: outbox/a.txt, equals: x}", "proven"),
        "purged": ("{write: old.txt, with: x}, {rpc: purge}", "{file: old.txt, exists: false}", "proven"),
        "shown": ("{write: notes.json, with: [a]}", ONE, "proven"),
    }
    claims = outcomes(project, NOTES + STUB, cases)
    assert "a.txt" in claims["written"]["probe"] and "notes.json" in claims["also-the-apps"]["probe"]


@pytest.mark.slow(seconds=5)
def test_a_claim_that_was_false_on_the_way_is_proven(project):
    flows = f"flows: {{round: {{steps: [{ADD}, {CLEAR}]}}}}\n"
    same = "{file: notes.json, save: before}, {use: round}, {file: notes.json, save: after}"
    cases = {
        "undone": (f"{ADD}, {CLEAR}", NONE, "proven"),
        "in-a-loop": ("{each: [1, 2], do: [{use: round}]}", NONE, "proven"),
        "saved-twice": (same, "{expr: after, equals: '${{ before }}'}", "proven"),
        "as-before": (f"{{rpc: name, save: old}}, {ADD}", "{rpc: name, equals: '${{ old }}'}", "guard"),
        "put-back": (f"{ADD}, {{write: notes.json, with: []}}", "{file: notes.json, equals: []}", "guard"),
        "untouched": (f"{ADD}, {CLEAR}", "{rpc: name, equals: Notes}", "guard"),
    }
    claims = outcomes(project, f"{NOTES}{flows}prepare: [{{write: notes.json, with: []}}]\n", cases)
    assert claims["undone"]["why"] == "was false before `rpc: clear`"


@pytest.mark.slow(seconds=5)
@pytest.mark.parametrize("shared", [False, True])
def test_a_restart_proves_what_the_app_carried_across_it(project, shared):
    cases = {"adds": (ADD, ONE, "proven")} if shared else {}
    cases |= {
        "kept": ("{restart: kill}", ONE, "proven"),
        "built-in": ("{stop: }, {start: }", "{rpc: name, equals: Notes}", "guard"),
        "not-restarted": ("{rpc: name}", ONE, "guard"),
    }
    outcomes(project, NOTES + ("session: shared\n" if shared else f"setup: [{ADD}]\n"), cases)


@pytest.mark.slow(seconds=5)
def test_with_no_app_the_commands_are_under_test(project):
    cases = {
        "writes": (WRITES, WRITTEN, "proven"),
        "reads": (WRITE, SHOWS, "proven"),
        "written": (f"{WRITE}, {{run: [{PYTHON}, -V]}}", WRITTEN, "not the app"),
        "requested": (POST, ASKED, "not the app"),
    }
    outcomes(project, STUB, cases)


def test_a_claim_that_was_verified_is_not_proven_by_what_comes_later(project):
    project.write("plans/notes.py", APP)
    oracle = f"[{{name: empty, that: It starts empty., expect: [{NONE}]}}, {{that: It grows., expect: [{ONE}]}}]"
    case = (
        f"{{id: a, what: W., why: W., how: [{{rpc: name}}, {{verify: empty}}, {ADD}, {{rpc: name}}], oracle: {oracle}}}"
    )
    project.write("plans/plan.yaml", f"{NOTES}cases: [{case}]\n")
    result = project.e2e("prove")
    said = " ".join(result.stdout.split())

    assert result.status == 0, result
    assert "guard It starts empty. holds whether or not the steps are taken proven It grows." in said
    assert "(plans/plan.yaml:2:" in said and "fails without the actions" in said


@pytest.mark.slow(seconds=6)
def test_what_the_app_does_by_itself_later_proves_nothing(project):
    late = "threading.Timer(2, lambda: store.write_text('[\"a\"]')).start()\n"
    project.write("plans/late.py", APP.replace("for line in sys.stdin", f"{late}for line in sys.stdin"))
    waits = "{file: notes.json, exists: true, within: 30s}"
    sleeps = f"{{run: [{PYTHON}, -c, 'import time; time.sleep(3)']}}"
    cases = {"waited-for": ("{rpc: name}", waits, "guard"), "asked-once": (sleeps, ONE, "guard")}
    outcomes(project, NOTES.replace("notes.py", "late.py"), cases)


@pytest.mark.slow(seconds=6)
def test_what_must_stay_is_proven_if_the_app_made_it_during_setup(project):
    cases = {
        "kept": ("{rpc: name}", "{file: notes.json, equals: [a], stays: 100ms}", "proven"),
        "own-file": ("{rpc: name}", "{file: a.txt, equals: x, stays: 100ms}, {file: notes.json, equals: [a]}", "guard"),
    }
    outcomes(project, f"{NOTES}setup: [{WRITE}, {ADD}]\n", cases)


@pytest.mark.slow(seconds=12)
def test_an_eval_counts_only_if_it_drives_the_app(project):
    project.write("app/index.html", "<title>A</title><script>var n = 0, api = {add: () => ++n};</script>")
    cases = {
        "reads": ("{eval: location.protocol, save: p}", "{expr: p, equals: 'file:'}", "guard"),
        "assigns": (
            "{eval: 'localStorage.a = 1'}",
            "{state: \"localStorage.getItem('a')\", equals: '1'}",
            "not the app",
        ),
        "calls": ("{eval: 'api.add()', save: p}", "{expr: p, equals: 1}", "proven"),
        "reads-the-effect": ("{eval: 'api.add()'}, {eval: n, save: p}", "{expr: p, equals: 1}", "proven"),
    }
    outcomes(project, "app: {electron: ../app}\n", cases)
