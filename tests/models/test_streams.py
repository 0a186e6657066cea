import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e2eplan.fixtures.event_stream import Event, EventReader, json_data
from e2eplan.fixtures.model.cassettes.cassette import Cassette, Take, read_cassette, write_cassette
from e2eplan.fixtures.model.conversation import CallPart, ModelReply, ModelRequest, Say, Think, Usage
from e2eplan.fixtures.model.dialects import DIALECTS

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
lines = st.text(st.characters(codec="utf-8", exclude_characters="\r\n"))
events = st.builds(Event, st.none() | st.sampled_from(["a", "b.c"]), st.lists(lines, min_size=1).map("\n".join))


def read(data, size):
    reader = EventReader()
    return [event for start in range(0, len(data), size) for event in reader.feed(data[start : start + size])]


@seeded
@given(st.lists(events, max_size=4), st.sampled_from([b"\n", b"\r\n", b"\r"]), st.integers(1, 9))
def test_events_arrive_whole_wherever_the_chunks_end(sent, line_end, size):
    data = b"\xef\xbb\xbf" + b": a comment\n".join(event.encoded() for event in sent)
    assert read(data.replace(b"\n", line_end), size) == sent


@seeded
@given(st.lists(st.sampled_from([b"data:", b"event", b"\r", b"\n", b"\xe4", b" "]) | st.binary(max_size=2)))
def test_any_bytes_give_the_same_events_in_any_chunks(pieces):
    data = b"".join(pieces)
    assert read(data, 1) == read(data, len(data) + 1)


def through(name, answer):
    dialect = DIALECTS[name]
    prompt = ModelRequest(
        name, {"model": "m", "messages": [], "stream": True, "stream_options": {"include_usage": True}}
    )
    arrived = read(b"".join(event.encoded() for event in dialect.write_events(answer, prompt)), 1)
    return dialect.read_events(json_data(arrived))


@pytest.mark.parametrize("name", ["responses", "chat", "messages"])
@pytest.mark.parametrize("stop", ["end", "length", "filtered"])
def test_a_reply_is_read_back_from_its_events(name, stop):
    parts = [Think("想"), Say(["你好\u2028🌦"]), CallPart("c1", "a", {"x": "é"}), CallPart("c2", "b", '{"broken')]
    answer = ModelReply(parts, Usage(100, 9, 60, 30, 4), stop, "m")
    assert through(name, answer) == answer


@pytest.mark.parametrize("name", ["gemini", "ollama"])
@pytest.mark.parametrize("stop", ["end", "length", "failed", "unfinished"])
def test_a_reply_whose_calls_come_whole_is_read_back(name, stop):
    parts = [Think("想"), Say(["你好\u2028🌦"]), CallPart("c1", "a", {"x": "é"}), CallPart("", "b", {})]
    error = DIALECTS[name].write_error(500, "Broken") if stop == "failed" else None
    answer = ModelReply(parts, Usage(100, 9), stop, "m", error=error)
    heard = through(name, answer)
    assert (heard.parts, heard.stop, heard.error, heard.model) == (parts, stop, error, "m")
    assert answer.is_broken_off or heard.usage == answer.usage


@pytest.mark.parametrize("name", DIALECTS)
def test_a_surrogate_pair_that_two_deltas_share_is_one_character(name):
    answer = through(name, ModelReply([Say(["a\ud83c", "\udf26b"])], stop="unfinished"))
    assert (answer.text, answer.stop) == ("a🌦b", "unfinished")


awkward = st.sampled_from(["1e3", "0o7", "no", "null", "<<", "${{ a }}", " #1", "\n", " ", "\r", "\x85", "\t", "!", ""])
texts = st.lists(awkward | st.text(max_size=3), max_size=4).map("".join)
values = st.recursive(
    texts | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(texts, values)
def test_a_cassette_gives_back_what_was_written(tmp_path_factory, text, value):
    path = tmp_path_factory.getbasetemp() / "round-trip.yaml"
    request = {"dialect": "chat", "system": [text], "tools": {"t": value}, "messages": [{"role": "user"}]}
    reply = {"parts": [{"say": text}, {"call": {"call_id": "c", "name": "t", "arguments": value}}]}
    write_cassette(path, Cassette([[Take(request, reply)]], {}))
    [[take]] = read_cassette(path).conversations
    assert (take.request, take.reply) == (request, reply)
