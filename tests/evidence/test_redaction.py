"""Wherever the pipe, a long line or the cap cuts output, no part of a secret reaches the log."""

import json
import tempfile
from base64 import b64encode
from itertools import pairwise
from pathlib import Path
from unittest import mock
from urllib.parse import quote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from e2eplan.evidence import writer
from e2eplan.evidence.redact import MASK, Redactor

pytestmark = pytest.mark.slow

# The text around a secret shares no character with it, but for line ends.
secrets = st.text('XYZ/"密\n', min_size=6, max_size=24).filter(lambda text: len("".join(text.split())) >= 4)
fillers = st.text("ab \n", max_size=12)
spellings = st.sampled_from([str, quote, lambda text: json.dumps(text)[1:-1], lambda text: repr(text)[1:-1]])


def logged(secret, data, cuts):
    with tempfile.TemporaryDirectory() as folder:
        evidence = writer.CaseEvidence(Path(folder), Redactor([secret]))
        for start, end in pairwise([0, *sorted(cuts), len(data)]):
            evidence.log("app.log", data[start:end])
        evidence.close()
        return (Path(folder) / "app.log").read_bytes().decode(errors="replace")


def assert_clean(log):
    assert not set(log.replace("bytes left out", "")) & set('XYZ/"密%\\\ufffd')


@given(secrets, spellings, fillers, fillers)
@example("XY\nZX\nYZ", str, "a", "b")
def test_a_secret_cut_at_any_byte(secret, spell, before, after):
    data = (before + spell(secret) + after).encode()
    for cuts in ([], range(len(data)), *([cut] for cut in range(len(data)))):
        log = logged(secret, data, cuts)
        assert_clean(log)
        assert log.count("a") == (before + after).count("a") + MASK.count("a") * log.count(MASK)


@settings(max_examples=12)  # each is 130 kB of secrets
@given(secrets, st.integers(0, 30), st.integers(5000, 30000))
def test_secrets_all_along_a_line_too_long_to_hold(secret, gap, chunk):
    secret = secret.replace("\n", "X")
    unit = (secret + "b" * (gap + 1)).encode()
    data = unit * (times := 130_000 // len(unit))
    assert logged(secret, data, range(0, len(data), chunk)) == (MASK + "b" * (gap + 1)) * times


@settings(max_examples=12)
@given(st.integers(5000, 30000))
def test_headers_all_along_a_line_too_long_to_hold(chunk):
    data = b"Authorization: Bearer XYZXYZXYZXYZ, " * 3000
    assert_clean(logged("", data, range(0, len(data), chunk)))


@given(secrets, fillers, st.integers(1, 40))
def test_secrets_at_both_edges_of_what_the_cap_leaves_out(secret, filler, chunk):
    data = f"{filler}b{secret}b\n".encode() * 60
    with mock.patch.multiple(writer, HEAD_BYTES=50, TAIL_BYTES=50):
        log = logged(secret, data, range(0, len(data), chunk))
    assert "left out" in log
    assert_clean(log)


@given(st.text("XYZ/密", min_size=8, max_size=24), st.binary(max_size=5))
def test_a_secret_inside_base64_at_any_offset(secret, before):
    assert MASK in Redactor([secret]).text(b64encode(before + secret.encode() + b"end").decode())


def chat_delta(piece, index=0, escaped=True):
    return f"data: {json.dumps({'choices': [{'index': index, 'delta': {'content': piece}}]}, ensure_ascii=escaped)}\n\n"


def said_in(stream):
    events = [json.loads(event.removeprefix("data:")) for event in stream.split("\n\n") if event]
    return "".join(event["choices"][0]["delta"]["content"] for event in events)


@given(secrets, st.lists(st.integers(0, 26)), st.booleans())
def test_a_secret_spread_over_the_events_of_a_stream(secret, cuts, escaped):
    text = f"a{secret}b"
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]
    redactor = Redactor([secret])
    assert "".join(redactor.pieces(pieces)) == f"a{MASK}b"
    assert said_in(redactor.text("".join(chat_delta(piece, escaped=escaped) for piece in pieces))) == f"a{MASK}b"


def test_streams_that_are_interleaved_plain_or_cut_short():
    clean = Redactor(["XYZ-XYZ-XYZ-XYZ"]).text
    pieces = ["XYZ-XYZ", "-XY", "Z-XYZ"]
    assert said_in(clean("".join(chat_delta(piece) + chat_delta("b", 1) for piece in pieces))) == f"{MASK}bbb"
    assert said_in(clean("".join(chat_delta(piece, index) for index, piece in enumerate(pieces)))) == MASK
    assert clean("".join(f"data:{piece}\r\r" for piece in pieces)) == f"data:{MASK}\r\rdata:\r\rdata:\r\r"
    assert said_in(clean(chat_delta("a XYZ-") + chat_delta("XYZ"))) == f"a {MASK}"
    assert "XY" not in clean(chat_delta("a XYZ-") + chat_delta("XYZ").partition('Z"')[0] + "…")
    assert "XY" not in clean("".join(map(chat_delta, ["Authorization", ": Bearer", " XY", "1XY"])))
    assert clean(other := chat_delta("XYZ-") + chat_delta("other…")) == other


@given(secrets.filter(lambda text: len(text) > 8), st.integers(6, 8))
def test_a_secret_in_json_that_a_message_cuts_short(secret, length):
    spelled = json.dumps(secret, ensure_ascii=False)[1:-1]
    redactor = Redactor([secret])
    redactor.add_cut(f"a {secret[:6]}")
    assert redactor.text(f"a {spelled[:length]}… b") == f"a {MASK}… b"
