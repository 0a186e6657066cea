"""What counts as a secret in text and data, and what must stay readable."""

import json
import time
import zipfile

import pytest
from harness import TESTS, case_text, one_case

from e2eplan.evidence.credentials import names_a_secret
from e2eplan.evidence.redact import Redactor

ACCOUNT = {
    "client_id": "client-0451",
    "token_uri": "https://auth.example.test/token",
    "privateKey": "LEAK-one",
    "auths": [{"url": "redis://:LEAK-two@db.example.test"}],
    "tokens": {"credentials": {"access": "LEAK-three-0123456789"}},
}


def everything_in(result):
    texts = [result.output]
    for file in (path for path in result.evidence.rglob("*") if path.is_file()):
        archive = zipfile.ZipFile(file) if file.suffix == ".zip" else None
        contents = map(archive.read, archive.namelist()) if archive else [file.read_bytes()]
        texts += [content.decode(errors="replace") for content in contents]
    return "\n".join(texts)


@pytest.mark.parametrize(
    ("secret", "parts", "rest"),
    [
        ("postgres://app:LEAK%40one@localhost/db", "LEAK%40one LEAK@one", "postgres app localhost"),
        ("https://LEAK0123456789abcdef@git.example.test/a", "LEAK0123456789abcdef", "git.example.test"),
        ("https://files.example.test/a?version=2024-01&sig=LEAKone", "LEAKone", "2024-01"),
        ("Server=db-0451;User Id=app;Password=LEAK!one;", "LEAK!one", "db-0451"),
        ("Bearer LEAK-0451-one", "LEAK-0451-one", "Bearer"),
        ("https://a.example.test/services/T01/LEAK0451x", "LEAK0451x", "/services/T01/other"),
        ("https://a.example.test/catch/204510/leak/", "catch/204510/leak", "https://a.example.test/catch/"),
        (json.dumps(ACCOUNT), "LEAK-one LEAK-two LEAK-three-0123456789", "client-0451 https://auth.example.test/token"),
    ],
)
def test_the_private_parts_of_a_secret_are_hidden_and_no_others(secret, parts, rest):
    clean = Redactor([secret]).text
    assert set(clean(parts).split()) == {"[redacted]"}
    assert clean(rest) == rest


def test_names():
    secret = "OPENAI_API_KEY PGPASSWORD GH_TOKEN SECRET_KEY_BASE DB_PASS STRIPE_KEY AWS_SECRET_ACCESS_KEY clientSecret"
    other = "PWD SSH_AUTH_SOCK MAX_TOKENS TOKEN_FILE PUBLIC_KEY KEYBOARD AUTHOR XDG_SESSION_TYPE progressToken PASSED"
    assert [name for name in f"{secret} {other}".split() if names_a_secret(name, any_key=True)] == secret.split()


@pytest.mark.parametrize(
    "text",
    [
        "GET /me?a=1&access_token=<LEAK>&b=2",
        "GET /me?key=<LEAK0451x>#top",
        "GET /me?sort_key=created_at&key=<the-apps-own-key>",
        "Cookie: theme=dark; sid=<LEAK>; lang=en-US; x=<LEAK0451x>",
        '{"set-cookie": "session=<LEAK>; Path=/v1/long/path; Expires=Thu, 01 Jan 2026 00:00:00 GMT"}',
        "{ 'x-auth-token': '<LEAK>', 'x-request-id': 'abc12345' }",
        '{"name":"Private-Token","value":"<LEAK>"}',
        "Authorization: <Bearer undefined>, and Hello, undefined",
        '{"access_token": "<LEAK-0451>", "token_type": "Bearer", "user": {"refreshToken":"<LEAK-0452>"}}',
        "{ token: '<LEAK0451x>', id: 'abc12345' }",
        '{"body": "access_token=<LEAK0451x>&scope=repo"}',
        "Sec-WebSocket-Protocol: realtime, insecure-api-key.<LEAK-0451>, <LEAK0123456789abc>, beta.realtime-v1",
        "Sec-WebSocket-Protocol: graphql-transport-ws, v12.stomp, mqttv311, v4.channel.k8s.io",
        "amqp://guest:<guest>@localhost",
        "GET /me?key=theme&code=404&page_token=abc12345&max_tokens=100",
        'Cookie: none was sent. Authorization: failed. {"data-key": "row-12345", "Idempotency-Key": "abc12345"}',
    ],
)
def test_what_stands_as_a_credential_is_hidden_there(text):
    parts = text.replace(">", "<").split("<")
    clean = Redactor().data("".join(parts))
    assert clean == "".join("[redacted]" if index % 2 else part for index, part in enumerate(parts))
    assert Redactor().data(clean) == clean


@pytest.mark.parametrize("word", ["undefined", "password", "anonymous", "Something"])
def test_a_word_in_a_header_is_hidden_only_there(word):
    said = {"summary": f"Hello, {word}", "headers": {"authorization": f"Bearer {word}", "apikey": word}}
    assert Redactor().data(said) == said | {"headers": {"authorization": "[redacted]", "apikey": "[redacted]"}}


def test_a_token_in_a_header_is_hidden_everywhere():
    said = {"summary": "LEAK-0451 LEAK-0452", "headers": {"x-token": "LEAK-0451"}, "query": {"key": ["LEAK-0452"]}}
    assert "LEAK" not in json.dumps(Redactor().data(said))


def test_a_token_in_a_field_is_hidden_everywhere_and_other_fields_stay():
    headers = {"sec-websocket-protocol": "chat, api-key.LEAK-0452"}
    said = {"summary": "LEAK-0451 LEAK-0452", "json": {"refresh_token": "LEAK-0451"}, "headers": headers}
    assert "LEAK" not in json.dumps(Redactor().data(said))
    plain = {"token": "blue-500", "access_token": "undefined", "id_token": "${{ a1 }}"}
    plain |= dict.fromkeys(["next_page_token", "session_id", "signature", "key", "token_id"], "abc12345xyz")
    assert Redactor().data([plain, json.dumps(plain)]) == [plain, json.dumps(plain)]


@pytest.mark.parametrize("secret", ["password", "postgres://app:password@localhost/db"])
def test_a_secret_that_is_a_plain_word_is_hidden_only_as_a_credential(secret):
    clean = Redactor([secret]).text
    assert clean("Wrong password; type=password") == "Wrong password; type=password"
    assert clean('{"password": "password"} --pass password') == '{"password": "[redacted]"} --pass [redacted]'


@pytest.mark.parametrize(
    "unit", ["cookie:", "x-", "a-", "?a", "://a:", "password", 'cookie: ="', "x-token:  ", "token=", "a:'"]
)
def test_time_grows_with_the_text_alone(unit):
    began = time.process_time()
    Redactor(["password"]).data(unit * (200_000 // len(unit)) + "=@:")
    assert time.process_time() - began < 2


@pytest.mark.fast
def test_a_program_leaks_no_part_and_no_credential(project):
    project.write(
        "plans/app.js",
        """
        const { DATABASE_URL, OPENAI_API_KEY, PROXY_URL, REGION } = process.env;
        console.log(new URL(DATABASE_URL).password, OPENAI_API_KEY, new URL(PROXY_URL).password, REGION);
        console.log('before it is sent:', 'LEAKcookie0451');
        setTimeout(() => fetch(`${process.argv[2]}/me?key=LEAKquery0451`, { headers: { cookie: 'sid=LEAKcookie0451' } }), 100);
        """,  # noqa: E501
    )
    head = """secrets: [DATABASE_URL]
pass_env: [OPENAI_API_KEY, PROXY_URL, REGION]
env: {DATABASE_URL: "${{ secrets.DATABASE_URL }}"}
fixtures: {api: {http: {routes: {GET /me: {headers: {set-cookie: sid=LEAKgiven0451}, json: {}}}}}}
"""
    how = """{run: [node, "${{ plan_dir }}/app.js", "${{ fixtures.api.url }}"], within: 30s},
      {request: "GET ${{ fixtures.api.url }}/me", headers: {X-Auth-Token: LEAKheader0451, Authorization: Bearer undefined}},
      {write: a, with: "Hello, undefined"}"""  # noqa: E501
    env = {"DATABASE_URL": "postgres://app:LEAKpassword@localhost/db", "OPENAI_API_KEY": "sk-LEAKpassed"}
    env |= {"PROXY_URL": "http://me:LEAKproxy@localhost", "REGION": "north-0451"}
    result = project.run_plan(head + one_case(how, "{file: a, equals: Hello, within: 0ms}"), env=env)
    assert 'got "Hello, undefined"' in result.output
    assert "north-0451" in (everything := everything_in(result))
    assert [line for line in everything.splitlines() if "LEAK" in line] == []


def test_a_trace_holds_no_cookie_and_no_token_of_the_page(project):
    routes = "{GET /in: {headers: {set-cookie: sid=LEAKone}, body: x}, GET /me: {body: x}}"
    head = f"app: {{electron: '{TESTS / 'samples/app'}'}}\nfixtures: {{api: {{http: {{routes: {routes}}}}}}}\n"
    how = """{goto: "${{ fixtures.api.url }}/in"},
      {eval: "fetch('/me?token=LE' + 'AKtwo', {headers: {apikey: 'LE' + 'AKthree'}}).then((it) => it.status)"}"""
    result = project.run_plan(head + one_case(how, "{fixture: api, pick: requests, length: 2}"), "--keep-trace")
    with zipfile.ZipFile(result.folder("a") / "trace.zip") as trace:
        assert b'"name":"sid","value":"[redacted]"' in trace.read("trace.network")
    assert [line for line in everything_in(result).splitlines() if "LEAK" in line] == []


@pytest.mark.fast
def test_a_token_from_the_making_of_a_state_is_hidden_in_each_case_that_comes_of_it(project):
    head = """fixtures: {api: {http: {routes: {GET /me: {body: ok}}}}}
states:
  in:
    steps:
      - {write: token, with: "${{ 'LE' ~ 'AK0451x' }}"}
      - {request: "GET ${{ fixtures.api.url }}/me", headers: {Authorization: "Bearer ${{ 'LE' ~ 'AK0451x' }}"}}
  further: {from: in, steps: [{write: other, with: x}]}
cases:
"""
    shows = "{file: token, equals: nope, within: 0ms}"
    cases = [case_text(name, "{write: a, with: x}", shows, **{"from": name}) for name in ("in", "further")]
    result = project.run_plan(head + "".join(cases), "--workers", "2")
    assert [result.case(name)["failure"]["actual"] for name in ("in", "further")] == ["[redacted]"] * 2
    assert "LEAK" not in everything_in(result)


@pytest.mark.fast
def test_a_case_that_never_runs_quotes_no_credential_of_a_fixture(project):
    project.write("e2e.yaml", "requirements: {documents: spec.md}")
    project.write("spec.md", "# REQ-1 Signing in\n")
    case = case_text("a", skip="not today", requirements="[REQ-1]").replace("It ", "LEAK-bearer ")
    result = project.run_plan("fixtures: {b: {mcp: {bearer: LEAK-bearer}}}\ncases:\n" + case)
    assert result.case("a")["claims"][0]["that"] == "[redacted] holds."
    assert result.run["requirements"]["defined"][0]["links"][0]["text"] == "[redacted] is done."
    assert "LEAK" not in everything_in(result)


@pytest.mark.fast
def test_a_step_does_not_show_a_secret_that_is_a_plain_word(project):
    holds = "{file: admin.txt, equals: admin}"
    plan = "secrets: [PASSWORD]\n" + one_case('{write: admin.txt, with: "${{ secrets.PASSWORD }}"}', holds)
    result = project.run_plan(plan, env={"PASSWORD": "admin"})
    assert result.journal("a", "steps.jsonl")[0]["summary"] == "write: admin.txt, with: [redacted]"
