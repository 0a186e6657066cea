"""The studio's server, spoken to as its page does. These plans need no window."""

import json
import re
import signal
import sys

import httpx2
import psutil
import pytest
from harness import case_text, one_case
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

pytestmark = pytest.mark.fast

NOTES = """\
# Notes, with no app.
cases:
  - id: writes
    what: A note is written.
    why: It must last.
    how:
      - {write: note.txt, with: one} # the first
      - verify: first
      - {write: note.txt, with: two}
    oracle:
      - {name: first, that: It says one., expect: [{file: note.txt, equals: one}]}
      - {that: It says three., within: 100ms, soft: true, expect: [{file: note.txt, equals: three}]}

  - id: imported
    What: A list is kept.
    why: It must last too.
    how: [Write the list.]
    oracle:
      - {that: The list is there., requirements: [R-1]}
      - It is tidy.
"""


@pytest.fixture
def plan(shop):
    shop.write("e2e.yaml", "apps: {shop: {electron: app}}\nrequirements: spec.md\n")
    shop.write("spec.md", "# R-1 Lists\n")
    return shop.write("plans/notes.yaml", NOTES)


def test_only_the_printed_address_gets_in(studio):
    def status(address, **headers):
        return httpx2.get(address, headers=headers, trust_env=False).status_code

    port = int(studio.origin.rpartition(":")[2])
    listening = [it.laddr for it in psutil.Process(studio.process.pid).net_connections() if it.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)]
    assert status(studio.address) == status(studio.address, Host="localhost:8000") == 200
    assert status(f"{studio.origin}/") == status(f"{studio.address[:-2]}/") == 403
    assert status(studio.address, Host=f"elsewhere.example.test:{port}") == 403
    assert status(studio.address, Origin="http://elsewhere.example.test") == 403
    for address, origin in [
        (studio.socket, None),
        (studio.socket, "null"),
        (studio.socket, f"http://127.0.0.1:{port + 1}"),
        (f"ws://127.0.0.1:{port}/socket", studio.origin),
    ]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, proxy=None)

    page = httpx2.get(studio.address, trust_env=False).text
    evidence = studio.origin + json.loads(re.search(r'"given"[^>]*>([^<]*)', page)[1])["evidence"]
    studio.project.write("evidence/run/case/download.html", "<script>boo()</script>")
    served = httpx2.get(f"{evidence}run/case/download.html", trust_env=False)
    assert served.text == "<script>boo()</script>" and "sandbox" in served.headers["Content-Security-Policy"]
    assert status(f"{evidence}..%2Fe2e.yaml") == status(f"{evidence}socket") == status(f"{evidence}%00") == 404

    taken = studio.project.e2e("studio", "--no-open", "--port", port)
    assert taken.status == 2 and f"cannot listen on port {port}" in taken.stderr


def test_a_case_is_stepped_through_mended_saved_and_put_to_proof(plan, studio):
    with studio.tab() as tab:
        tab.ask("RunCases", plans=["plans/notes.yaml"], keys=["notes/writes"])
        assert tab.until("run", lambda run: run["state"] == "ended")["results"] == {"notes/writes": "failed"}
        assert any("write: note.txt" in entry["summary"] for _, _, entry in tab.board["feed/notes/writes/0"])
        tab.open(plan="plans/notes.yaml", case="writes", until=1)
        assert tab.ask("TryTyped", text="file: note.txt")["value"] == '"one"'
        assert "did you mean `file`" in tab.answer("TryTyped", text="filee: note.txt")["error"]
        tab.ask("RunOn")
        failure, script = tab.until("editor", lambda editor: editor["failure"])["failure"], tab.board["script"]
        last = script["rows"][3]
        assert script["done"] == 3 and failure["number"] == last["number"]
        tab.ask("ChangeEntry", number=last["number"], text=last["text"].replace("three", "two"), then_try=True)
        tab.until("editor", lambda editor: editor["finished"])

        # The process that holds the case dies, and another program changes a different part of the plan.
        (editor,) = [it for it in psutil.Process(studio.process.pid).children(True) if is_editor(it)]
        editor.kill()
        assert "the worker" in tab.until("editor", lambda editor: editor["state"] == "lost")["problem"]
        plan.write_text(mine := NOTES.replace("It is tidy.", "It is neat."))
    with studio.tab() as tab:
        assert tab.until("script")["rows"][3]["words"] == "It says two."
        tab.ask("RestartCase", until=None)
        tab.until("editor", lambda editor: editor.get("finished"))
        tab.ask("RemoveEntry", number=tab.board["script"]["rows"][2]["number"])
        tab.until("editor", lambda editor: not editor["finished"])
        assert [row["outdated"] for row in tab.until("script")["rows"]] == [False, False, True]
        tab.ask("Undo")
        saved = tab.ask("SaveCase", id="writes", what="A note is written.", why="It must last.")
        assert plan.read_text() == mine.replace("three", "two")
        tab.ask("RunCases", plans=[saved["plan"]], keys=[saved["key"]], prove=True)
        proof = tab.until("run", lambda run: "proof" in run)["proof"]
        assert proof["outcome"] == "proves nothing"  # it only reads back what it wrote
        assert [(it["outcome"], "note.txt" in it["probe"]) for it in proof["claims"]] == [("not the app", True)] * 2

        tab.ask("TryTyped", text="{write: other.txt, with: a}", keep=True)
        plan.write_text(theirs := plan.read_text().replace("with: two", "with: deux"))
        assert "has changed in plans/notes.yaml" in tab.answer("SaveCase", id="writes", what="a", why="b")["error"]
        assert plan.read_text() == theirs
        tab.ask("SaveCase", id="beside", what="a", why="b")
        assert plan.read_text().startswith(theirs) and "other.txt" in plan.read_text()
        tab.ask("TryTyped", text="{write: last.txt, with: a}", keep=True)
    assert "- write: last.txt" in studio.end()


def test_every_edit_is_undone_and_redone_across_a_new_start(plan, studio):
    with studio.tab() as tab:

        def texts():
            tab.ask("SetRecording", on=True)  # by its answer, all that was posted before has arrived
            return [row["text"] for row in tab.board["script"]["rows"]]

        tab.open(plan="plans/notes.yaml", case="writes", until=1)
        first, _, third, last = (row["number"] for row in tab.board["script"]["rows"])
        versions = [texts()]
        failing = "{file: note.txt, equals: none, within: 100ms}"
        assert not tab.ask("ChangeEntry", number=first, text=failing, then_try=True)["held"]
        assert texts() == versions[0]
        for kind, fields in [
            ("ChangeEntry", {"number": first, "text": "{write: note.txt, with: uno}"}),
            ("MoveEntry", {"number": third, "by": -1}),
            ("TryTyped", {"text": "{write: other.txt, with: a}", "keep": True}),
            ("RemoveEntry", {"number": last}),
        ]:
            tab.ask(kind, **fields)
            versions.append(texts())
            if kind == "TryTyped":  # a step that has run is still one that has run when it comes back
                for again, done in ((False, 1), (True, 2)):
                    tab.ask("Undo", again=again)
                    assert texts() and tab.board["script"]["done"] == done
        assert len(set(map(tuple, versions))) == 5
        tab.ask("RestartCase")
        assert tab.until("editor", lambda editor: editor["state"] == "ready")["recording"]
        for version in reversed(versions[:-1]):
            tab.ask("Undo")
            assert texts() == version
        assert tab.board["script"]["saved"] and "nothing to undo" in tab.answer("Undo")["error"]
        for version in versions[1:]:
            tab.ask("Undo", again=True)
            assert texts() == version


def test_what_is_mended_in_the_file_is_taken_up(plan, studio):
    flow = "flows: {note: {steps: [{write: a, with: one}, {file: a, equals: WORD, within: 100ms}]}}\ncases:\n"
    text = flow + case_text("a", "{use: note}", "{file: a, equals: LAST, within: 100ms}")
    plan.write_text(text)
    with studio.tab() as tab:
        assert tab.open(plan="plans/notes.yaml", case="a", until=None)["failure"]
        for word in ("WORD", "LAST"):
            plan.write_text(text := text.replace(word, "one"))
            tab.ask("RunOn")
        tab.until("editor", lambda editor: editor["finished"])
        assert tab.board["script"]["saved"]


def is_editor(process):
    return process.cmdline()[-1:] == ["e2eplan.authoring.studio.editor"] and "-P" in process.cmdline()[:2]


def test_a_case_from_an_import_is_filled_in_and_loses_nothing(plan, studio):
    with studio.tab() as tab:
        tab.open(plan="plans/notes.yaml", case="imported")
        listed, tidy = tab.board["script"]["rows"]
        assert tab.board["script"]["sentences"] == ["Write the list."]
        claim = {"that": "", "expect": "{file: list.txt, equals: tea, within: 100ms}", "fills": listed["number"]}
        assert not tab.ask("AddClaim", **claim)["held"]
        tab.ask("TryTyped", text="{write: list.txt, with: tea}", keep=True)
        assert tab.ask("AddClaim", **claim)["held"]
        words = {"id": "imported", "what": "A list is kept.", "why": "It must last too."}
        assert tab.ask("SaveCase", **words)["todo"]
        assert studio.project.run("--case", "imported").verdicts == {"imported": "todo"}
        tab.ask("ChangeEntry", number=tidy["number"], text="{that: It is tidy., manual: It is a matter of taste.}")
        tab.ask("SaveCase", **words)
    text = plan.read_text()
    assert text.startswith(NOTES[: NOTES.index("    how: [Write")]) and "# Write the list." in text
    case = studio.project.run("--case", "imported").case("imported")
    claims = [(claim["that"], claim["status"], claim["requirements"]) for claim in case["claims"]]
    assert claims == [("The list is there.", "held", ["R-1"]), ("It is tidy.", "manual", [])]


@pytest.mark.parametrize(
    ("head", "keys", "broken"), [("", {"matrix": "{word: [one, two]}"}, "a[word=two]"), ("session: shared\n", {}, "b")]
)
def test_a_case_is_not_proven_if_what_shares_its_text_or_its_session_fails(shop, studio, head, keys, broken):
    word = "'${{ word }}'" if keys else "one"
    cases = case_text("a", f"{{write: x, with: {word}}}", "{file: x, equals: one, within: 100ms}", **keys)
    shop.write("plans/p.yaml", f"{head}cases:\n{cases}{case_text('b', '', '{file: x, exists: false, within: 100ms}')}")
    with studio.tab() as tab:
        tab.ask("RunCases", plans=["plans/p.yaml"], keys=["p/a[word=one]" if keys else "p/a"], prove=True)
        assert (
            tab.until("run", lambda run: "proof" in run)["proof"].items() >= {"id": broken, "outcome": "failed"}.items()
        )


def test_a_saved_file_is_run_again_while_it_watches(plan, studio):
    with studio.tab() as tab:
        tab.ask("SetWatching", on=True)
        tab.until("watching")
        plan.write_text(NOTES.replace("equals: three", "equals: two"))
        run = tab.until("run", lambda run: run["state"] == "ended")
        assert (run["cause"], run["results"]) == ("plans/notes.yaml changed", {"notes/writes": "passed"})
        mended = plan.read_text()
        plan.write_text(f"{mended}  - {{")
        broken = tab.until("catalogue", lambda found: found["problem"])
        assert len(broken["plans"][0]["cases"]) == 2 and not tab.board["run"].get("problem")
        plan.write_text(mended)
        tab.until("catalogue", lambda found: not found["problem"])
        tab.ask("SetWatching", on=False)
        plan.write_text(NOTES)
        tab.ask("ListAgain")
        tab.until("catalogue", lambda found: found["plans"][0]["cases"][0]["stale"])


def test_it_watches_what_an_app_has_loaded_from_outside_the_project(shop, studio):
    loaded = shop.write("../outside/word.mjs", "console.log('first')")
    shop.write("tool/main.mjs", "import '../../outside/word.mjs'; process.stdin.resume();")
    with studio.tab() as tab:
        tab.ask("SetWatching", on=True)
        tab.until("watching")
        program = "{terminal: [node, '${{ project_dir }}/tool/main.mjs']}"
        shop.write("plans/tool.yaml", f"app: {program}\n" + one_case("", "{screen: , matches: first|second}"))
        tab.until("run", lambda run: run["state"] == "ended")
        loaded.write_text("console.log('second')")
        run = tab.until("run", lambda run: run["state"] == "ended" and "word.mjs" in run["cause"])
        assert run["results"] == {"tool/a": "passed"}


def test_a_wrong_request_is_refused_in_words(plan, studio):
    with studio.tab() as tab:
        assert tab.answer("DescribeCase")["error"] == "key: Missing required argument"
        assert "no app is open" in tab.answer("RunOn")["error"]
        tab.open(plan="plans/notes.yaml", case="writes")
        assert tab.answer("Dance")["error"] == "there is no request `Dance`"


def test_the_list_follows_what_is_written_and_run_elsewhere(shop, studio):
    def verdicts(found):
        return {case["key"]: case["verdict"] for plan in found["plans"] for case in plan["cases"]}

    with studio.tab() as tab:
        tab.until("catalogue")
        shop.write("plans/new.yaml", one_case("{write: x, with: a}", "{file: x, exists: true}"))
        tab.until("catalogue", lambda found: "new/a" in verdicts(found))
        shop.e2e("run", "plans/new.yaml")
        tab.until("catalogue", lambda found: verdicts(found)["new/a"] == "passed")


def test_a_stopped_run_says_so(shop, studio):
    waits = json.dumps([sys.executable, "-c", "import time; time.sleep(600)"])
    shop.write("plans/slow.yaml", one_case(f"{{run: {waits}, within: 10m}}", "{file: x, exists: false}"))
    with studio.tab() as tab:
        tab.send("RunCases", plans=["plans/slow.yaml"], keys=["slow/a"])
        tab.until("run", lambda run: "run:" in run["running"].get("slow/a", ""))
        tab.ask("StopRun")
        assert tab.until("run", lambda run: run["state"] == "ended")["tally"] == "Stopped: 1 not run"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_all_that_it_started_ends_with_it(shop, studio, how):
    waits = json.dumps([sys.executable, "-c", "import time; time.sleep(600)"])
    shop.write("plans/slow.yaml", one_case(f"{{run: {waits}, within: 10m}}", "{file: x, exists: false}"))
    with studio.tab() as tab:
        tab.send("RunCases", plans=["plans/slow.yaml"], keys=["slow/a"])
        tab.send("OpenCase", plan="plans/slow.yaml", case="a", until=None)
        tab.until("editor", lambda editor: editor.get("running"))
        tab.until("run", lambda run: "run:" in run["running"].get("slow/a", ""))
        studio.process.send_signal(how)
        assert studio.process.wait(60) == (0 if how == signal.SIGTERM else -how)
    shop.assert_nothing_left(patience=0 if how == signal.SIGTERM else 20)


def test_a_reused_plan_is_run_and_stepped_through(plan, studio):
    plan.write_text("session: reused\nsetup: [{write: a, with: x}]\ncases:\n" + "".join(map(case_text, "abcde")))
    with studio.tab() as tab:
        tab.ask("RunCases", plans=["plans/notes.yaml"], keys=[f"notes/{name}" for name in "abcde"])
        assert set(tab.until("run", lambda run: run["state"] == "ended")["results"].values()) == {"passed"}
        tab.open(plan="plans/notes.yaml", case="e", until=0)
        assert tab.ask("TryTyped", text="file: a")["value"] == '"x"'
