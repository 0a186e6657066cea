"""However an ordinary encoder spells a secret, it is masked, and the text around it is not."""

import html
import json
import shlex
import time
from base64 import b64encode, encodebytes, urlsafe_b64encode
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import escape

import pytest
from harness import case_text, one_case
from hypothesis import given
from hypothesis import strategies as st

from e2eplan.evidence.redact import MASK, Redactor

SECRET = 'Wombat~*\'s "é密😀" <a&b>/+=\\!(50%)x'


def in_json(text):
    return json.dumps(text)[1:-1]


def as_a_form(text):
    return quote_plus(text, safe="*").replace("~", "%7E")


def as_go_json(text):
    return json.dumps(text, ensure_ascii=False)[1:-1].translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&"})


ENCODERS = {
    "form": as_a_form,
    "encodeURIComponent": lambda text: quote(text, safe="!'()*"),
    "encodeURI": lambda text: quote(text, safe="!'()*;/?:@&=+$,#"),
    "every byte": lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    "twice": lambda text: quote(as_a_form(text)),
    "Go JSON": as_go_json,
    "PHP JSON": lambda text: in_json(text).replace("/", "\\/"),
    ".NET JSON": lambda text: in_json(text).replace('\\"', "\\u0022").replace("+", "\\u002B").replace("'", "\\u0027"),
    "JSON in a form": lambda text: as_a_form(in_json(text)),
    "JSON in HTML": lambda text: html.escape(in_json(text)),
    "JSON thrice": lambda text: in_json(in_json(in_json(text))),
    "JSON in a trace": lambda text: in_json(in_json(in_json(in_json(in_json(text))))),
    "HTML in Go JSON": lambda text: as_go_json(html.escape(text)),
    "HTML by number": lambda text: "".join(c if c.isalnum() and c.isascii() else f"&#{ord(c):03};" for c in text),
    "XML": lambda text: escape(text, {"'": "&apos;", '"': "&quot;", "é": "&eacute;", "/": "&#x2F;"}),
    "Python bytes": lambda text: repr(text.encode())[2:-1],
    "Python ascii": lambda text: ascii(text)[1:-1],
    "shell": lambda text: shlex.quote(text)[1:-1],
    "CSV": lambda text: text.replace('"', '""'),
    "hex": lambda text: text.encode().hex(),
    "UTF-16": lambda text: text.encode("utf-16-le").decode("latin-1"),
    "header bytes": lambda text: text.encode().decode("latin-1"),
}
secrets = st.text("XYZ019 ~*!%&+/\\\"'<é密😀", min_size=4, max_size=12).map(lambda text: f"X{text}Z")


@pytest.mark.parametrize("encoder", ENCODERS)
def test_each_encoder(encoder):
    encode = ENCODERS[encoder]
    redactor = Redactor([SECRET])
    assert redactor.text(f"a={encode(SECRET)}&b") == f"a={MASK}&b"
    assert redactor.text(other := encode(SECRET.replace("50", "51"))) == other
    assert redactor.text(f"a={encode(SECRET)[:20]}… b") == f"a={MASK}… b"


@given(secrets, st.data())
def test_each_character_may_be_escaped_in_its_own_way(secret, data):
    ways = st.sampled_from([str, as_a_form, ENCODERS["every byte"], in_json, html.escape, lambda c: f"&#x{ord(c):X};"])
    spelled = "".join(data.draw(ways)(character) for character in secret)
    assert Redactor([secret]).text(f"a {spelled} b") == f"a {MASK} b"


def test_line_ends_in_a_form_and_base64_in_a_url():
    assert Redactor(["one\ntwo"]).text("a=one%0D%0Atwo&b") == f"a={MASK}&b"
    assert Redactor(["ab>cd?ef>gh?"]).text(quote(b64encode(b"ab>cd?ef>gh?"), safe="")) == MASK


@pytest.mark.parametrize("secret", ["4071", "Wombat-2026", SECRET * 3])
def test_base64_at_any_offset_in_lines_or_in_a_token(secret):
    clean = Redactor([secret]).text
    for offset in range(60):
        lines = encodebytes(b"\0" * offset + secret.encode() + b"\0" * 9).decode()
        for text in (lines, lines.replace("\n", "\r\n"), in_json(lines)):
            before, after = clean(text).split(MASK)
            assert max(len(rest.strip("A=\r\n\\n")) for rest in (before, after)) <= 1  # it shares bits with a neighbour
        assert MASK in clean(urlsafe_b64encode(json.dumps({"k" * offset: secret}).encode()).decode())


def test_a_secret_inside_another_leaves_nothing_of_either():
    assert Redactor(["at~20", "Wombat~2026!"]).text("Wombat%7E2026%21") == MASK


@pytest.mark.parametrize(
    ("secret", "head", "tail"),
    [
        ("sk-live-Ab3dEf6hIj9kLm2nOp5q", 12, 8),
        ("Tr0ub4dor&3-horse", 8, 16),
        ("correct horse battery staple", 16, 28),
    ],
)
def test_a_long_enough_beginning_or_end_is_masked(secret, head, tail):
    clean = Redactor([secret]).text
    for size in range(1, len(secret) + 1):
        assert clean(f"<{secret[:size]}>") == f"<{MASK if size >= head else secret[:size]}>"
        assert clean(f"<{secret[-size:]}>") == f"<{MASK if size >= tail else secret[-size:]}>"


def test_a_part_or_an_escaped_secret_that_is_cut_short():
    clean = Redactor(["postgres://app:Wombat2026xyz@localhost/db", 'Tr0ub4dor"x<yz']).text
    assert clean("postgres://app:Wombat2026x") == f"postgres://app:{MASK}"
    assert clean(json.dumps('Tr0ub4dor"x<y')) == f'"{MASK}"'


@pytest.mark.parametrize(
    ("secret", "other"),
    [
        ("sk-ant-api03-Ab3dEf6hIj9kLm2n", "Keys begin with sk-ant-api03-, as sk-ant-api03-Zz9 does"),
        ("https://api2.example.test/v1/chat/completions", "https://api2.example.test/v1/models /v1/chat/completions"),
        ("/home/runner/work/keys/a.pem", "/home/runner/work/app"),
        ("qa@staging.example.test", "ada@staging.example.test"),
        ("session-0001", "session-0002 transaction-0001"),
        ("2026-01-15-Wombat-1767225600", "2026-01-15 1767225600"),
    ],
)
def test_what_other_texts_share_with_a_secret_stays(secret, other):
    assert Redactor([secret]).text(other) == other


@pytest.mark.parametrize("unit", ["a1", "a1a1a1a1 "])
def test_time_for_the_ends_of_a_secret_grows_with_the_text_alone(unit):
    began = time.process_time()
    assert "a1a1a1a1" not in Redactor(["a1" * 500 + "x"]).text(unit * (200_000 // len(unit)))
    assert time.process_time() - began < 2


def test_a_number_is_masked_only_if_it_is_the_secret():
    redactor = Redactor(["83920174", "007123", "12345678901234567890"])
    assert redactor.data([83920174, 83920174.0, 7123, 1.2345678901234567e19]) == [MASK] * 4
    assert redactor.data(others := [83920175, 1700007123.5, True, 10**400, {"line": 7123}]) == others


@pytest.mark.fast
def test_a_form_and_a_number_reach_no_golden_file_evidence_or_terminal(project):
    post = '{request: "POST ${{ fixtures.api.url }}/", body: "%s", headers: {content-type: %s}}'
    how = post % ("pw=${{ secrets.PW | replace('~', '%7E') | replace('!', '%21') }}", "text/plain")
    how += ", " + post % ("[${{ secrets.PIN }}]", "application/json")
    head = "secrets: [PW, PIN]\nfixtures: {api: {http: {routes: {POST /: {body: ok}}}}}\n"
    seen = '{fixture: api, pick: "[requests[0].body, requests[1].json]", within: 1ms, %s}'
    plan = head + one_case(how, seen % "equals: []") + case_text("b", how, seen % "golden: sent.json")
    result = project.run_plan(plan, "--update", env={"PW": "Wombat~2026!", "PIN": "83920174"})

    assert json.loads((project.root / "plans/sent.json").read_text()) == [f"pw={MASK}", [MASK]]
    assert result.case("a")["failure"]["actual"] == [f"pw={MASK}", [MASK]]
    written = result.output + "".join(path.read_text() for path in result.evidence.rglob("*") if path.is_file())
    assert "Wombat" not in written and "83920174" not in written


def test_a_secret_is_masked_as_the_name_of_a_header():
    masked = Redactor(["Zq7v-K9mW", "Word"]).data({"zq7v-k9mw": "Zq7v-K9mw", "word": 1})
    assert masked == {"[redacted]": "[redacted]", "word": 1}
