"""An MCP fixture loops for ever or is stopped. That costs one case, whose failure names it, and the next one passes."""

import pytest
from harness import case_text

pytestmark = pytest.mark.slow(seconds=15)

HANDLERS = """
    import threading

    def spin(context, arguments):
        threading.current_thread().spinning = True
        while True: pass

    def count_spinners(context, arguments):
        return str(sum(hasattr(thread, "spinning") for thread in threading.enumerate()))
"""
REAL_SERVER = """
    import json, os, signal, sys

    for request in map(json.loads, sys.stdin):
        tool = request["params"].get("name")
        if tool == "stop":
            os.kill(os.getpid(), signal.SIGSTOP)
        if tool == "spin":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            while True: pass
        result = {"content": [{"type": "text", "text": "0"}]} if tool else {}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
CLIENT = """
app: {stdio: "${{ [fixtures.s.command] + fixtures.s.args }}"}
setup:
  - rpc: initialize
    with: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: a, version: "1"}}
    within: 30s
cases:
"""
NEXT = case_text("next", "{rpc: tools/call, with: {name: count}}", "{fixture: s, pick: 'calls[].text', equals: ['0']}")


def calling(tool):
    return case_text(tool, f"{{rpc: tools/call, with: {{name: {tool}}}, within: 500ms}}")


def details(result, case_id):
    return "\n".join(result.case(case_id)["failure"]["details"])


def test_a_tool_whose_handler_loops_for_ever(start, project):
    project.write("plans/own.py", HANDLERS)
    tools = "{spin: {python: 'own.py:spin'}, count: {python: 'own.py:count_spinners'}}"
    result = start(f"fixtures: {{s: {{mcp: {{tools: {tools}}}}}}}" + CLIENT + calling("spin") + NEXT).finish()

    assert result.verdicts == {"spin": "failed", "next": "passed"}, result
    assert "fixture `s` has not answered tools/call spin" in details(result, "spin")
    assert "`spin` is still running, at own.py:5" in details(result, "spin")
    assert "→ tools/call spin" in [line["summary"] for line in result.journal("spin", "fixtures/s.jsonl")]


def test_a_real_server_that_is_stopped_or_loops_for_ever(start, project):
    project.write("plans/server.py", REAL_SERVER)
    fixtures = "fixtures: {s: {mcp: {command: [python3, '${{ plan_dir }}/server.py']}}}"
    result = start(fixtures + CLIENT + calling("stop") + calling("spin") + NEXT).finish()

    assert result.verdicts == {"stop": "failed", "spin": "failed", "next": "passed"}, result
    assert "is stopped by a signal" in details(result, "stop")
    for tool in ("stop", "spin"):
        assert f"fixture `s` has not answered tools/call {tool}" in details(result, tool)
        assert result.journal(tool, "fixtures/s.jsonl")[-1]["summary"] == f"→ tools/call {tool}"
