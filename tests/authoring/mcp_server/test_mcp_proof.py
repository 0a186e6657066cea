"""`e2e mcp` as the judge of an agent's work, and what spares the agent calls and waiting."""

import json
import re

import pytest
from harness import commit, one_case

WORDS = {"what": "It works.", "why": "It might not."}
DIARY = "apps: {diary: {stdio: [python3, '${{ project_dir }}/tools/diary_server.py']}}\n"
PAGE = """<p data-testid=status>idle</p><input data-testid=note oninput="copy.value = value"><input id=copy>
<section id=editor><div contenteditable oninput="size.value = innerText.length + ' long'"></div></section>
<output id=size></output>
<button><i class="icon icon-go"></i></button><button onclick="later()"><i class="icon icon-stop"></i></button>
<script>
const say = (text) => { document.querySelector('p').textContent = text; };
function later() { setTimeout(() => { say('stopped'); console.log('it stopped'); fetch('/index.html?done'); }, 900); }
</script>"""


@pytest.mark.slow(seconds=20)
def test_what_changed_is_told_and_only_the_apps_work_is_proof(project, connect):
    project.write("site/index.html", PAGE)
    client = connect()
    stop = json.loads(re.search(r"icon=icon-stop\]  => (.*)", client.call("open", app="site"))[1])

    done = client.call("do", steps=[{"click": stop}])
    assert "+ paragraph [testid=status]: stopped" in done and "log: it stopped" in done and "?done 200" in done
    assert "at_rest: true" in client.call("do", steps=[{"fill": "note", "with": "Hi"}])
    client.call("check", that="It is saved.", expect=[{"value": {"css": "input", "nth": 0}, "equals": "Hi"}])
    client.call("check", that="It is copied.", expect=[{"value": {"css": "#copy"}, "equals": "Hi"}])
    client.call("check", that="It had stopped.", expect=[{"text": "status", "equals": "stopped", "within": "10ms"}])
    client.call("check", that="It invites typing.", expect=[{"focused": "note"}])
    client.call("do", steps=[{"fill": {"css": "#editor"}, "with": "six"}])
    client.call("check", that="It is shown.", expect=[{"visible": {"text": "six"}}])
    client.call("check", that="It is measured.", expect=[{"visible": {"text": "3 long"}}])
    saved = client.call("save", id="a", **WORDS)
    assert "“It is shown.” not the app" in saved and "“It is measured.” proven" in saved
    assert saved.startswith("proven") and "3 of its 6 claims would prove nothing" in saved.splitlines()[0]
    assert "“It is saved.” not the app" in saved and "“It is copied.” proven" in saved

    client.call("do", steps=[{"eval": "document.querySelector('p').append('!')"}])
    assert "the `eval` on line" in client.refused("save", id="a", **WORDS).splitlines()[0]


@pytest.mark.slow(seconds=8)
def test_what_a_key_or_a_click_does_to_its_own_control_is_no_proof(project, connect):
    fields = """<input id=keyed type=range value=4 oninput="copy.value = value"><input id=copy>
    <input id=clicked type=range value=0><input id=erased value=a><input id=sent value=a onkeydown="value = ''">"""
    project.write("site/index.html", fields)
    client = connect()
    client.call("open", app="site")
    keys = {"keyed": "ArrowLeft", "erased": "Delete", "sent": "Enter"}
    presses = [{"press": key, "at": {"css": f"#{name}"}} for name, key in keys.items()]
    client.call("do", steps=[*presses, {"click": {"css": "#clicked"}}])
    for name, value in {"keyed": "3", "copy": "3", "clicked": "50", "erased": "", "sent": ""}.items():
        client.call("check", that=f"It is {name}.", expect=[{"value": {"css": f"#{name}"}, "equals": value}])
    saved = client.call("save", id="a", **WORDS)
    assert re.findall(r"“It is (\w+).” not the app", saved) == ["keyed", "clicked", "erased"]
    assert re.findall(r"“It is (\w+).” proven", saved) == ["copy", "sent"]


@pytest.mark.fast
def test_a_state_is_saved_and_made_again_only_when_the_app_changes(project, connect):
    project.write("e2e.yaml", DIARY)
    client, made = connect(), project.root.parent / "made.txt"
    client.call("open", app="diary")
    client.call("do", steps=[{"rpc": "write", "with": {"text": "a"}}, {"run": ["sh", "-c", f"echo >> {made}"]}])
    client.call("save", id="begin", plan="plans/p.yaml", **{"as": "flow"})
    assert client.call("look", at="case") == "1. use: begin"
    client.call("save", id="begun", **{"as": "state"})
    made.unlink()

    def record():
        client.call("open", plan="plans/p.yaml", **{"from": "begun"})
        client.call("check", that="It has begun.", expect="{rpc: read, equals: a}")
        client.call("do", steps="[{rpc: write, with: {text: b}}]")

    record()
    assert client.refused("save", id="a", **WORDS).startswith("no proof: it passes, but no claim depends on")
    record()
    client.call("check", that="It is written.", expect="{rpc: read, equals: b}")
    assert client.call("save", id="a", **WORDS).startswith("proven")
    plan = project.root / "plans/p.yaml"
    assert made.read_text() == "\n" and plan.read_text().count("id: a") == 1

    plan.write_text(plan.read_text().replace("It works.", "A person's words."))
    assert "somebody else wrote or edited" in client.refused("save", id="a", **WORDS)
    assert "Replaced" in client.call("save", id="a", replace=True, run=False, **WORDS)
    with (project.root / "tools/diary_server.py").open("a") as source:
        source.write("# changed\n")
    record()
    assert made.read_text() == "\n\n"


@pytest.mark.fast
def test_unused_turns_are_replaced(project, connect):
    project.write("plans/p.yaml", "fixtures: {llm: {model: {turns: [{say: One}, {say: Wrong}]}}}\ncases: []\n")
    body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
    ask = {"request": "POST ${{ fixtures.llm.url }}/v1/chat/completions", "with": body}
    client = connect()
    client.call("open", plan="plans/p.yaml")
    assert "One" in client.call("do", steps=[ask])
    assert "did you mean `say`?" in client.refused("do", turns="llm: [{sya: Two}]", steps=[ask])
    assert "Two" in client.call("do", turns={"llm": [{"say": "Two"}]}, steps=[ask])
    client.call("check", that="Twice.", expect="{fixture: llm, pick: requests, length: 2}")

    saved = client.refused("save", id="a", **WORDS)  # the plan itself sent the requests
    assert "1 passed" in saved and "“Twice.” not the app" in saved


@pytest.mark.slow(seconds=10)
def test_run_lists_the_changed_functions_that_no_case_checks(project, connect):
    script = "function show() {\n  out.value = %d;\n}\nfunction log() {\n  console.log(%d);\n}\n"
    project.write("site/index.html", '<button onclick="show(); log()">Go</button><output id=out></output>')
    with (project.root / "site/index.html").open("a") as page:
        page.write("<script src=a.js></script>")
    project.write("site/a.js", script % (0, 0))
    case = one_case("{click: {text: Go}}", "{text: {css: output}, equals: '1', within: 500ms}")
    project.write("plans/p.yaml", "app: {web: ../site}\n" + case)
    commit(project.root)
    project.write("site/a.js", script % (1, 1) + "function idle() {\n  return 1;\n}\n")
    said = connect().call("run", changed="HEAD")

    assert "Cases check 1 of 3 changed functions." in said
    assert "unchecked site/a.js:4 log: with it emptied, these still pass: p/a" in said
    assert "unchecked site/a.js:7 idle: no case was seen to run it" in said
