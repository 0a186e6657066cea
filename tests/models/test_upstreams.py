"""What a recording makes of an upstream's habits, and of requests that name earlier messages by id."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

KEY = "real-key-0123456789"
SAID = {"candidates": [{"content": {"parts": [{"text": "Hi"}]}, "finishReason": "STOP"}]}


@pytest.fixture
def compressing():
    """A Gemini that compresses its stream, though the request forbids that. Yields its address and its requests."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            heard.append((self.path, self.headers["x-goog-api-key"]))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.send_header("content-encoding", "br" if "/odd/" in self.path else "gzip")
            self.end_headers()
            self.wfile.write(gzip.compress(f"data: {json.dumps(SAID)}\r\n\r\n".encode(), mtime=0))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", heard
        server.shutdown()


def test_a_compressed_reply_is_recorded_or_refused(project, compressing):
    url, heard = compressing
    path = "/v1beta/models/m:streamGenerateContent?key=the-apps-own-key&alt=sse"
    how = f"{{request: 'POST ${{{{ fixtures.llm.url }}}}{path}', with: {{contents: [{{parts: [{{text: Hello}}]}}]}}}}"
    plan = "cases:\n"
    for name, base in (("gzip", f"{url}/v1beta"), ("unknown", f"{url}/odd")):
        model = {"cassette": f"{name}.yaml", "upstream": {"url": base, "key": KEY, "model": "pro"}}
        expect = "{fixture: llm, pick: 'requests[].reply.text', equals: [Hi]}"
        plan += case_text(name, how, expect, fixtures=json.dumps({"llm": {"model": model}}))
    result = project.run_plan(plan, "--record")
    assert result.verdicts == {"gzip": "passed", "unknown": "failed"}, result
    assert "the upstream's reply to request 1 is not in the form of" in result.case("unknown")["reason"]
    assert heard[0] == ("/v1beta/models/pro:streamGenerateContent?alt=sse", KEY)
    assert "say: Hi" in (project.root / "plans/gzip.yaml").read_text()
    assert "the-apps-own-key" not in (result.folder("gzip") / "fixtures/llm.jsonl").read_text()


def test_a_cassette_notices_an_app_that_forgets_the_previous_response(project):
    def talk(name, more, model):
        ask = "{request: 'POST ${{ fixtures.llm.url }}/v1/responses', save: reply, with: {model: m, %s}}"
        fixtures = f"{{real: {{model: {{side: [{{when: {{}}, say: Yes.}}]}}}}, llm: {{model: {model}}}}}"
        return case_text(name, f"{ask % 'input: One'}, {ask % ('input: Two' + more)}", fixtures=fixtures)

    linked, tape = ", previous_response_id: '${{ reply.json.id }}'", "{cassette: tape.yaml}"
    recorder = "{cassette: tape.yaml, upstream: '${{ fixtures.real.url }}'}"
    recorded = project.run_plan("cases:\n" + talk("a", linked, recorder), "--record")
    assert recorded.status == 0, recorded
    carried = [{"dialect": "responses", "messages": [{"role": "user", "text": text}]} for text in ("One", "Two")]
    older = [{"exchanges": [{"request": request, "reply": {"parts": [{"say": "Yes."}]}}]} for request in carried]
    project.write("plans/older.yaml", f"cassette: 1\nconversations: {json.dumps(older)}")
    cases = talk("same", linked, tape) + talk("forgets", "", tape) + talk("older", linked, "{cassette: older.yaml}")
    result = project.run_plan("cases:\n" + cases)
    assert result.verdicts == {"same": "passed", "forgets": "failed", "older": "passed"}, result
    assert "- assistant: Yes." in result.case("forgets")["failure"]["details"]


def test_a_tool_is_found_behind_a_single_underscore(project):
    def calls(name, use, offered):
        body = {"model": "m", "messages": [], "tools": [{"name": offered}]}
        how = f"{{request: 'POST ${{{{ fixtures.llm.url }}}}/v1/messages', with: {json.dumps(body)}}}"
        expect = f"{{fixture: llm, pick: 'requests[].reply.calls[].name', equals: [{offered}]}}"
        fixtures = f"{{glossary: {{http: {{}}}}, llm: {{model: {{turns: [{{use_tool: {use}}}]}}}}}}"
        return case_text(name, how, expect, fixtures=fixtures)

    cases = calls("bare", "translate", "glossary_translate") + calls("dotted", "words.find", "mcp_words_find")
    result = project.run_plan("cases:\n" + cases + calls("doubted", "write", "todo_write"))
    assert result.status == 0, result
    assert [len(case["warnings"]) for case in result.run["cases"]] == [0, 0, 1]
    assert "is taken for `todo_write`" in result.case("doubted")["warnings"][0]
