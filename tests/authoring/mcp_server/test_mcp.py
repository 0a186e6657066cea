"""`e2e mcp`, over real pipes, with real apps."""

import base64
import io
import json
import re

from PIL import Image

WORDS = {"what": "It works.", "why": "It might not."}
NO_APP = "cases:\n  - {id: first, what: a, why: b, how: [], oracle: [{that: c, expect: [{expr: 1, equals: 1}]}]}\n"
HELLO = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def answer(client, line):
    print(line, file=client.process.stdin, flush=True)
    return json.loads(client.process.stdout.readline())


def test_the_tools_and_wrong_calls(connect):
    client = connect()
    tools = client.request("tools/list", {})["tools"]

    names = ["open", "look", "do", "check", "save", "close", "run", "list", "lint", "evidence", "help"]
    assert [tool["name"] for tool in tools] == names
    assert all(key["description"] for tool in tools for key in tool["inputSchema"]["properties"].values())
    unknown = answer(client, '{"jsonrpc": "2.0", "id": 8, "method": "tools/call", "params": {"name": "opn"}}')["error"]
    assert unknown["code"] == -32602 and "did you mean `open`?" in unknown["message"]
    paging = answer(client, '{"jsonrpc": "2.0", "id": 9, "method": "tools/list", "params": {"cursor": "2"}}')
    assert paging["error"]["code"] == -32602
    assert answer(client, "{") == {"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "Parse error"}}
    batch = json.dumps([{"jsonrpc": "2.0", "id": name, "method": "ping"} for name in "ab"])
    assert answer(client, batch)["error"]["code"] == -32600
    client.request("initialize", {**HELLO, "protocolVersion": "2025-03-26"})
    assert sorted(reply["id"] for reply in answer(client, batch)) == ["a", "b"]
    assert "did you mean `steps`?" in client.refused("do", step="- click: a")
    assert "'screenshot'" in client.refused("look", at="picture")
    assert "call `open` first" in client.refused("look")
    assert "call `run` first" in client.refused("evidence")
    assert "there is nothing at" in client.refused("open", app="nowhere")
    assert "`with` (text; required)" in client.call("help", topic="fill")
    assert client.end() == 0


def test_from_open_to_a_case_that_passes_again(project, connect):
    project.write("e2e.yaml", "secrets: [TOKEN]\napps: {notes: {electron: app}}\n")
    client = connect(env={"TOKEN": "s3cret-of-the-user"})
    fixtures = "api: {http: {routes: {GET /a: {json: [1]}}}}"
    opened = client.call("open", fixtures=fixtures, env={"KEY": "${{ secrets.TOKEN }}"})
    workspace, url = re.search(r"workspace: (\S+)\nfixtures.api.url: (\S+)", opened).groups()
    assert 'button "Add" [testid=add]' in opened and "status [testid=count]: 0" in opened

    assert "a case with no check" in client.refused("save", id="adds", **WORDS)
    assert "did you mean `click`?" in client.refused("do", steps="- click: add\n- clik: add")
    assert "is used before it is saved" in client.refused("do", steps="[{expr: n, gt: 0}, {count: row, save: n}]")
    assert "did you mean `notes`?" in client.refused("open", app="notez")  # and the app stays open
    done = client.call("do", steps="- click: add\n- state: window.model\n- {fill: note, with: KEY}\n- click: env")
    assert 'read state: window.model -> {"count": 1}' in done
    assert "[redacted]" in client.call("look", target="status")
    shown = client.result("look", at="screenshot", target="status")["content"][1]
    assert max(Image.open(io.BytesIO(base64.b64decode(shown["data"]))).convert("RGB").getcolors())[1] == (64, 64, 64)
    failed = client.refused("do", steps=[{"click": "ad", "within": "100ms"}, {"click": "add"}])
    assert "did you mean `add`?" in failed
    assert "did not hold" in client.refused("check", that="Two.", expect="{text: count, equals: 2, within: 100ms}")
    assert "asserts nothing" in client.refused("check", that="Any.", expect="- text: count")
    client.call("check", that="One.", expect=[{"text": "count", "equals": 1}])
    steps = [{"reload": None}, {"request": f"GET {url}/a"}, {"write": f"{workspace}/a", "with": "s3cret-of-the-user"}]
    client.call("do", steps=steps)
    client.call("check", that="Asked.", expect="- {fixture: api, pick: requests, length: 1}")

    picture = client.result("look", at="screenshot")["content"][1]
    assert base64.b64decode(picture["data"]).startswith(b"\x89PNG")
    assert client.call("look", at="elements", target={"css": "li"}).count('data-testid="row"') == 2
    assert '"title": "Cases"' in client.call("look", at="windows")
    assert "index.html 200" in client.call("look", at="network")
    assert "fixture api: 1 requests" in client.call("look", at="health")

    assert "1 passed" in client.call("save", id="adds", omit=[2, 3], **WORDS)
    assert any(sent["method"] == "notifications/progress" for sent in client.notifications)
    how = (project.root / "plans/adds.yaml").read_text().partition("  how:\n")[2]
    assert how.replace("        at_rest: true\n", "") == (  # it is there only if the app happened to be busy
        "      - click: add\n"
        "      - verify: check-1\n"
        "      - reload:\n"
        "      - request: GET ${{ fixtures.api.url }}/a\n"
        "      - write: ${{ workspace }}/a\n"
        "        with: ${{ secrets.TOKEN }}\n"
        "    oracle:\n"
        "      - name: check-1\n"
        "        that: One.\n"
        "        expect:\n"
        "          - text: count\n"
        "            equals: 1\n"
        "      - that: Asked.\n"
        "        expect:\n"
        "          - fixture: api\n"
        "            pick: requests\n"
        "            length: 1\n"
    )
    assert "adds  It works." in client.call("list")
    assert "1 case: no problems" in client.call("lint")


def test_a_crashed_app_opens_again_and_dies_with_the_server(project, connect):
    client = connect()
    client.call("open", app="app")
    assert "killed by SIGKILL" in client.refused("do", steps="[{click: crash}, {visible: nothing}]")
    assert "call `open`" in client.refused("look")

    client.call("open", app="{electron: app, env: {QUIRK: grandchild}}")
    client.call("do", steps=[{"eval": "for (let n = 0; n < 300; n++) console.log(n, 'x'.repeat(50))"}])
    pages, cursor = [], 0
    while not pages or "more lines" in pages[-1]:
        pages.append(client.call("look", at="console", cursor=cursor))
        cursor = int(re.search(r"cursor (\d+)\]$", pages[-1])[1])
    assert len(pages) > 2 and re.findall(r"(\d+) x{50}", "".join(pages)) == [str(n) for n in range(300)]
    assert "nothing new" in client.call("look", at="console", cursor=cursor)

    assert any("987654" in command for command in project.leftovers())
    client.process.kill()
    client.process.wait()
    project.assert_nothing_left(patience=10)


def test_a_web_folder_and_a_missing_browser(project, connect):
    page = "<div data-testid=outer><h1>Hi</h1></div><p hidden data-testid=later></p>"
    project.write("site/index.html", page + '<iframe srcdoc="<button data-testid=inner>In</button>"></iframe>')
    client = connect()
    opened = client.call("open", app="site")

    assert 'button "In" [testid=inner]' in opened and "outer" in opened and "hidden or empty test ids: later" in opened
    went = client.call("do", steps=[{"goto": re.search(r"http://\S+", opened)[0] + "?a"}])
    assert went.startswith("1. goto: /?a") and "/?a 200" in went
    assert connect(env={"E2E_CHROMIUM": "/no/browser"}).refused("open", app="site").startswith("blocked: E2E_CHROMIUM")


def test_a_case_joins_a_shared_plan_and_a_failure_is_the_runners(project, connect):
    first = NO_APP.replace("how: []", "how: [{write: a.txt, with: one}]")
    head, tail = f"\ufeff# Mine.\nsession: shared\n{first}    # Inside.\n", "\n# At the end.\ntags: [a]  # too"
    plan = project.write("plans/host.yaml", "")
    plan.write_bytes((head + tail).replace("\n", "\r\n").encode())
    project.write("plans/own.py", "def shout(context):\n    print('not the protocol')\n    return 'loud'\n")
    client = connect()
    client.call("open", plan="plans/host.yaml")
    client.call("do", steps="- {python: 'own.py:shout', save: word}\n- {write: b.txt, with: '${{ word }}'}")
    client.call("check", that="Both.", expect="[{file: a.txt, equals: one}, {file: b.txt, equals: loud, within: 1s}]")

    assert "already on line 4" in client.refused("save", id="first", **WORDS)
    assert "1 failed" in client.refused("save", id="second", omit=[2], **WORDS)
    assert "failed host/second" in client.call("evidence")
    assert "failed: Both." in client.call("evidence", case="second")
    assert "FAILED Both." in client.call("evidence", case="second", file="steps.jsonl")
    assert "did you mean `steps.jsonl`?" in client.refused("evidence", case="second", file="steps.json")
    assert "2 passed" in client.call("save", id="second", **WORDS)
    text = plan.read_bytes().decode()
    assert text.startswith(head.replace("\n", "\r\n")) and text.endswith(tail.replace("\n", "\r\n"))
    assert text.count("id: second") == 1 and text.count("\n") == text.count("\r\n")


def test_a_cancelled_call_frees_the_app_and_teardown_runs_at_the_end(project, connect):
    started, ended = project.root / "started", project.root / "ended"
    project.write("plans/host.yaml", f"teardown: [{{run: [touch, {json.dumps(str(ended))}]}}]\ncases: []\n")
    client = connect()
    client.call("open", plan="plans/host.yaml")
    steps = [{"run": ["touch", str(started)]}, {"file": "never", "exists": True, "within": "1h"}]
    waiting = client.begin("tools/call", {"name": "do", "arguments": {"steps": steps}})
    while not started.exists():
        client.request("ping", {})
    client.send(method="notifications/cancelled", params={"requestId": waiting})

    assert client.call("do", steps="- expr: 1 + 1").endswith("-> 2")
    client.call("check", that="Two.", expect="{expr: 1 + 1, equals: 2}")
    assert "and it lints" in client.call("save", id="first", run=False, **WORDS)
    assert client.end() == 0 and ended.exists()


def test_a_reused_plan_is_run_and_added_to(project, connect):
    second = "  - {id: second, what: a, why: b, how: [], oracle: [{that: c, expect: [{file: a, exists: true}]}]}\n"
    project.write("e2e.yaml", "within: 50ms\nsetup: [{write: b, with: shared}]")
    project.write("plans/plan.yaml", f"session: reused\n{NO_APP}{second}")
    client = connect(env={"E2E_PATIENCE": "2"})
    client.call("open", plan="plans/plan.yaml")
    client.call("check", that="It is set up.", expect="{file: b, equals: shared}")
    assert "within 100ms" in client.refused("check", that="It is there.", expect="{file: a, exists: true}")
    client.call("close")
    assert "within 100ms" in client.refused("run")
