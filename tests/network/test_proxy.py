"""What a plan cannot show of itself: the user's own proxy, the evidence, and what is paid for."""

import base64
import json
import socketserver
import ssl
import threading
from unittest.mock import Mock

import psutil
import pytest
import trustme
from harness import TESTS, case_text, one_case

from e2eplan.network.addresses import Address
from e2eplan.network.callers import Caller
from e2eplan.network.rules import Rules
from e2eplan.network.upstream import Unreachable

FETCHER = "python3, '${{ plan_dir }}/../tools/fetcher.py'"
API = "fixtures: {api: {http: {hosts: api.example.test, routes: {/now: {body: sunny}}}}}\n"


@pytest.fixture
def own_proxy(tmp_path):
    """A proxy that is the whole outside world too, with an authority of its own."""
    authority, heads = trustme.CA(), []
    authority.issue_cert("other.test").configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    authority.cert_pem.write_to_path(tmp_path / "roots.pem")

    def read_head(connection):
        with connection.makefile("rb") as lines:
            return b"".join(iter(lambda: lines.readline().lstrip(b"\r\n"), b"")).decode()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            connection = self.request
            heads.append(read_head(connection))
            if heads[-1].startswith("CONNECT"):
                connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                read_head(connection := context.wrap_socket(connection, server_side=True))
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\noutside")
            connection.close()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://zoe:open%20sesame@127.0.0.1:{server.server_address[1]}"
        env = dict.fromkeys(("http_proxy", "https_proxy"), url) | {"no_proxy": ""}
        yield env | {"SSL_CERT_FILE": str(tmp_path / "roots.pem")}, heads
        server.shutdown()


def texts_of(result):
    return [path.read_text(errors="replace") for path in result.evidence.rglob("*") if path.is_file()]


@pytest.mark.fast
def test_other_hosts_go_unopened_through_the_users_proxy(project, own_proxy):
    env, heads = own_proxy
    urls = "'https://other.test/a', 'http://other.test/b', 'https://api.example.test/now'"
    how = f"{{run: [{FETCHER}, {urls}], pick: stdout, equals: outside outside sunny}}"
    seen = "{network: , process: all, some: {like: {method: CONNECT, url: 'other.test:443'}}}"
    denial = "{network: , process: all, not: {some: {like: {url: 'https://other.test/a'}}}}"
    dead = f"{{run: [{FETCHER}, 'http://127.0.0.1:1/'], pick: stdout, equals: failed}}"
    cases = case_text("finds", f"{how}, {dead}", seen) + case_text("denies", how, denial)
    result = project.run_plan(f"{API}cases:\n{cases}", env=env)
    assert result.verdicts == {"finds": "passed", "denies": "blocked"}, result
    assert "other.test:443 were passed on unopened" in result.case("denies")["reason"]
    assert "nothing listens at 127.0.0.1:1, but a `run` step" in str(result.case("finds")["warnings"])
    asked = [head.partition(" HTTP/")[0] for head in heads]
    assert asked == ["CONNECT other.test:443", "GET http://other.test/b"] * 2
    assert all(base64.b64encode(b"zoe:open sesame").decode() in head for head in heads)
    assert not any("sesame" in text or "PRIVATE KEY" in text for text in texts_of(result))


@pytest.mark.fast
def test_a_closed_network_lets_nothing_out_and_a_plan_can_open_it(project, own_proxy):
    env, heads = own_proxy
    project.write("e2e.yaml", f"network: closed\n{API}")
    app = f"app: {{stdio: [{FETCHER}]}}\n"
    fetch = "{{rpc: fetch, with: {{url: '{}'}}, equals: {}}}".format
    known = fetch("https://api.example.test/now", "sunny")
    closed = case_text("closed", f"{known}, {fetch('https://other.test/closed', 'failed')}")
    project.write("plans/closed.yaml", f"{app}cases:\n{closed}")
    opened = case_text("open", f"{known}, {fetch('http://other.test/open', 'outside')}")
    project.write("plans/open.yaml", f"network: open\n{app}cases:\n{opened}")
    result = project.run(env=env)
    assert result.verdicts == {"closed": "failed", "open": "passed"}, result
    assert "other.test:443: it came from a process of the app (python" in result.case("closed")["reason"]
    assert [head.split()[1] for head in heads] == ["http://other.test/open"]
    assert [entry["summary"] for entry in result.journal("closed", "proxy.jsonl")] == [
        "child: GET https://api.example.test/now 200",
        "child: CONNECT other.test:443 the network is closed",
    ]


@pytest.mark.fast
def test_a_model_is_recorded_and_replayed_by_its_host_and_keys_are_masked(project):
    secret, key = "s3cret-of-the-plan", "key-0f-the-app-123"
    ask = {
        "request": f"POST https://llm.example.test/v1/chat/completions?key={key}&s=${{{{ secrets.TOKEN }}}}",
        "headers": {"authorization": f"Bearer {key}"},
        "with": {"model": "m", "messages": [{"role": "user", "content": "Hi"}]},
        "pick": "json.choices[0].message.content",
        "equals": "Hello.",
    }
    head = "network: closed\nsecrets: TOKEN\nfixtures:\n"
    case = one_case(json.dumps(ask), "{fixture: llm, pick: requests, length: 1}")
    real = "  real: {model: {turns: [{say: Hello.}]}}\n"
    llm = "  llm: {model: {hosts: llm.example.test, cassette: tape.yaml%s}}\n"
    recording = head + real + llm % ", upstream: '${{ fixtures.real.url }}'" + case
    for plan, flags in ((recording, ["--record"]), (head + llm % "" + case, [])):
        result = project.run_plan(plan, *flags, env={"TOKEN": secret})
        assert result.status == 0, result
        (entry,) = result.journal("a", "proxy.jsonl")
        assert entry["url"] == "https://llm.example.test/v1/chat/completions?key=[redacted]&s=[redacted]"
        assert not any(secret in text for text in texts_of(result))


@pytest.mark.fast
def test_the_proxy_is_there_only_for_a_plan_that_needs_it_and_ends_with_its_session(project):
    project.write(
        "plans/look.py",
        """
        import sys

        import psutil

        def listening(context):
            found = psutil.Process().net_connections("tcp")
            return sorted(it.laddr.ip for it in found if it.status == "LISTEN")

        def imported(context):
            return [name for name in ("trustme", "e2eplan.network.gateway") if name in sys.modules]
        """,
    )
    has_proxy = "{run: [env], pick: stdout, matches: '(?m)^HTTPS_PROXY='}"
    lacks_proxy = "{run: [env], pick: stdout, not: {matches: '(?i)proxy'}}"
    listening = "{{python: 'look.py:listening', equals: {}}}".format
    cases = [
        case_text("plain", f"{lacks_proxy}, {{python: 'look.py:imported', equals: []}}"),
        case_text("proxied", f"{{offline: false}}, {has_proxy}, {listening('[127.0.0.1]')}"),
        case_text("after", f"{lacks_proxy}, {listening('[]')}"),
    ]
    result = project.run_plan("cases:\n" + "".join(cases))
    assert result.status == 0, result


@pytest.mark.slow(seconds=4)
def test_an_app_behind_the_proxy_is_launched_ahead(project):
    ask = "{eval: \"ask('https://api.example.test/now')\", equals: sunny}"
    started = "{state: Date.now() / 1000 - process.uptime(), process: main, save: started}"
    cases = case_text("first", ask, "{visible: text, stays: 1s}") + case_text("second", f"{started}, {ask}")
    result = project.run_plan(f"app: {{electron: '{TESTS / 'samples/networked'}'}}\n{API}cases:\n{cases}")
    assert result.status == 0, result
    created = float(next(entry["value"] for entry in result.journal("second", "steps.jsonl") if "value" in entry))
    first = result.case("first")
    assert created < first["started"] + first["seconds"]


def test_refusals_are_told_though_the_system_will_not_say_which_program_asked(monkeypatch):
    monkeypatch.setattr(psutil.Process, "children", Mock(side_effect=OSError("not supported")))
    rules = Rules(session := Mock(), Mock())
    for host in ("a.test", "b.test", "a.test"):
        with pytest.raises(Unreachable):
            rules.admit(Caller("child", Mock()), Address.of_url(f"https://{host}"), host, 1)
    assert session.fail.call_args_list[0].args[0].message == "the network is closed, and refused a.test"
    session.note.assert_called_once_with("the closed network refused b.test too")
