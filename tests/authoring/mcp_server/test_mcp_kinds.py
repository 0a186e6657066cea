"""`e2e mcp` with a terminal app and a WebSocket app."""

import pytest

pytestmark = pytest.mark.fast

WORDS = {"what": "It works.", "why": "It might not."}


def test_a_terminal_is_opened_used_and_saved(project, connect):
    client = connect()
    assert "│ ready" in client.call("open", app=f"{{terminal: [python3, {project.root}/tools/terminal_app.py]}}")
    client.call("do", steps="[{type: , with: flash}, {press: Enter}]")
    client.call("check", that="It calms down.", expect="{screen: , contains: calm}")
    assert client.call("look").endswith("│ flash\n│ calm")
    assert client.result("look", at="screenshot")["content"][1]["type"] == "image"
    assert "no windows or elements" in client.refused("look", at="windows")
    assert "with a target needs an Electron or web app" in client.refused("do", steps="[{type: name, with: x}]")
    assert "passed  calm / calm" in client.call("save", id="calm", **WORDS)


def test_a_websocket_is_opened_used_and_saved(project, connect):
    client = connect()
    host = f"host: {{process: {{command: [python3, {project.root}/tools/socket_host.py, '${{{{ port }}}}']}}}}"
    client.call("open", app="ws://127.0.0.1:${{ fixtures.host.port }}/", fixtures=host)
    client.call("do", steps="[{rpc: say, with: {text: hi}}]")
    assert "→ say" in client.call("look", at="messages")
    client.call("check", that="It is alone.", expect="{messages: , pick: '[].result.clients', equals: [1]}")
    assert "passed  alone / alone" in client.call("save", id="alone", **WORDS)
    client.call("do", steps="[{stop: host, how: kill}, {log: , contains: lost}]")
    assert client.call("look", at="health").startswith("app: lost its connection")
