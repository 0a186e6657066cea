"""Servers that the cases of a run share."""

import socket
import sys
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from harness import case_text, one_case

pytestmark = pytest.mark.fast


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def plan(project, port, script=None, more=""):
    serve = f"echo up >> starts.txt; exec {sys.executable} -m http.server {port} --bind 127.0.0.1"
    server = f'{{command: [sh, -c, "{script or serve}"], ready: "http://127.0.0.1:{port}"{more}}}'
    project.write("e2e.yaml", f"servers: {{page: {server}}}")
    asks = f"{{request: 'GET http://127.0.0.1:{port}/', pick: status, equals: 200}}"
    project.write("plans/plan.yaml", "cases:\n" + "".join(case_text(name, expect=asks) for name in "ab"))


def test_a_server_starts_once_and_ends_with_the_run(project, port):
    plan(project, port)
    assert project.run().verdicts == {"a": "passed", "b": "passed"}
    assert (project.root / "starts.txt").read_text() == "up\n"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize("port", ["$PORT", 99999])
def test_a_port_that_is_none_is_named_before_anything_starts(project, port):
    plan(project, port)
    result = project.e2e("lint")
    assert result.status == 2, result
    assert f"`http://127.0.0.1:{port}` is no URL" in result.output
    project.write("e2e.yaml", "")
    assert f"`http://127.0.0.1:{port}/` is no URL" in project.e2e("lint").output  # the plan's `request`


def test_a_request_has_one_body(project):
    project.write(
        "plans/plan.yaml",
        one_case("{request: 'POST http://127.0.0.1:1/', with: {a: 1}, body: b}", "{expr: '1', equals: 1}"),
    )
    assert "`with` and `body` do not go together" in project.e2e("lint").output


def test_a_server_that_ends_blocks_the_cases_with_its_output(project, port):
    plan(project, port, "echo no such module; exit 4")
    result = project.run()
    assert result.verdicts == {"a": "blocked", "b": "blocked"}
    assert "the server `page` exited with code 4" in result.output
    assert "no such module" in result.output


@pytest.mark.parametrize(("more", "verdict"), [("", "blocked"), (", reuse: true", "passed")])
def test_another_programs_server_is_used_only_with_reuse(project, more, verdict):
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        plan(project, other.server_port, more=more)
        result = project.run()
        other.shutdown()
    assert set(result.verdicts.values()) == {verdict}
    assert ("give the server `reuse: true`" in result.output) == (verdict == "blocked")
    assert not (project.root / "starts.txt").exists()
