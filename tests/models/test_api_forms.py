"""Each dialect against its API: what it reads, what it writes, and what a cassette keeps of a real reply."""

import json

import pytest
from anthropic.types import ErrorResponse, Message, RawMessageStreamEvent
from anthropic.types.beta import BetaRawMessageStreamEvent
from openai.types import ErrorObject
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from e2eplan.base.errors import Failure
from e2eplan.evidence.redact import Redactor
from e2eplan.fixtures.event_stream import EventReader, json_data
from e2eplan.fixtures.model.cassettes.cassette import Cassette, Take, read_cassette, write_cassette
from e2eplan.fixtures.model.cassettes.stored import answer_of, stored_reply
from e2eplan.fixtures.model.conversation import CallPart, ModelReply, NativePart, Say, Think, Usage
from e2eplan.fixtures.model.dialects import DIALECTS

TYPES = {
    "responses": (TypeAdapter(Response), TypeAdapter(ResponseStreamEvent)),
    "chat": (TypeAdapter(ChatCompletion), TypeAdapter(ChatCompletionChunk)),
    "messages": (TypeAdapter(Message), TypeAdapter(RawMessageStreamEvent)),
}
CALL = CallPart("c", "f", {"a": 1})
PATCH = {"type": "delete_file", "path": "a"}
OWN_PARTS = [
    CallPart("c1", "f", "text", "custom", "space"),
    CallPart("c2", "tool_search", {"query": "q"}, "search"),
    CallPart("c3", "shell", {"commands": ["ls"]}, "built_in"),
    CallPart("c4", "local_shell", {"type": "exec", "command": ["ls"], "env": {}}, "built_in"),
    CallPart("c5", "apply_patch", PATCH, "built_in"),
    Say(["Looking."], phase="commentary"),
    Say(["No."], refusal=True),
]


def prompt_of(name, **body):
    return DIALECTS[name].read_request({"model": "m", "messages": [], **body})


def reply_of(name, answer, **body):
    return DIALECTS[name].write_reply(answer, prompt_of(name, **body))


def events_of(name, answer, **body):
    return json_data(list(DIALECTS[name].write_events(answer, prompt_of(name, stream=True, **body))))


def conforms(kind, data):
    """No field is missing, of another type, or unknown to the SDK."""
    if data.get("type") == "response.function_call_arguments.done":  # the OpenAPI file has a `name`; the SDK has none
        assert data.pop("name")
    kind.validate_json(json.dumps(data), strict=True, extra="forbid")


def stored(answer, tmp_path):
    request = {"dialect": "chat", "system": [], "tools": {}, "messages": []}
    write_cassette(tmp_path / "tape.yaml", Cassette([[Take(request, stored_reply(answer, Redactor()))]], {}))
    return answer_of(read_cassette(tmp_path / "tape.yaml").conversations[0][0].reply)


@pytest.mark.parametrize("name", TYPES)
@pytest.mark.parametrize("stop", ["end", "length", "filtered"])
def test_replies_and_events_have_the_types_of_the_sdks(name, stop):
    whole, event = TYPES[name]
    thought = [] if name == "chat" else [Think("t")]  # OpenAI's Chat has no field for it
    body = {"stream_options": {"include_usage": True}, "parallel_tool_calls": None}
    for parts in ([], [Say([])], [*thought, Say(["a", "b"]), CALL, CALL], OWN_PARTS if name == "responses" else [CALL]):
        answer = ModelReply(parts, Usage(9, 5, 3, 2, 1), stop)
        conforms(whole, reply_of(name, answer, **body))
        for data in events_of(name, answer, **body):
            conforms(event, data)


@pytest.mark.parametrize("status", [400, 401, 402, 403, 404, 422, 429, 500, 503, 504, 529])
def test_errors_have_the_types_of_the_sdks(status):
    conforms(TypeAdapter(ErrorResponse), DIALECTS["messages"].write_error(status, "x"))
    conforms(TypeAdapter(ErrorObject), DIALECTS["chat"].write_error(status, "x")["error"])


@pytest.mark.parametrize(("status", "kind"), [(409, "conflict_error"), (413, "request_too_large")])
def test_errors_that_only_anthropics_manual_lists(status, kind):
    assert DIALECTS["messages"].write_error(status, "x")["error"]["type"] == kind


def test_a_response_has_what_the_openapi_file_requires():
    body = {"instructions": "Be brief.", "temperature": 0, "tools": [{"type": "function", "name": "f"}]}
    reply = reply_of("responses", ModelReply([Say(["a"]), Say(["b"])], stop="length"), **body)
    assert [reply[key] for key in ("instructions", "temperature", "top_p", "metadata")] == ["Be brief.", 0, 1, {}]
    assert reply["tools"] == [{"type": "function", "name": "f", "parameters": None, "strict": None}]
    assert reply["output"][0]["content"][0]["logprobs"] == []
    assert [item["status"] for item in reply["output"]] == ["completed", "incomplete"]


def test_the_order_of_a_responses_events():
    begun = ["created", "in_progress", "output_item.added", "content_part.added", "output_text.delta"]
    said = ["output_text.done", "content_part.done", "output_item.done"]
    called = ["output_item.added", "function_call_arguments.delta", "function_call_arguments.done", "output_item.done"]
    events = events_of("responses", ModelReply([Say(["a"]), CALL]))
    assert [event["type"].removeprefix("response.") for event in events] == [*begun, *said, *called, "completed"]
    assert [event["sequence_number"] for event in events] == list(range(len(events)))
    ids = [item["id"] for item in events[-1]["response"]["output"]]
    assert all(ids[event["output_index"]] == (event.get("item_id") or event["item"]["id"]) for event in events[2:-1])
    cut = events_of("responses", ModelReply([Say(["a"])], stop="unfinished"))
    assert [event["type"].removeprefix("response.") for event in cut] == begun


def test_each_block_of_a_message_has_a_delta():
    search = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "q"}}
    summary = {"type": "compaction", "content": "So far.", "encrypted_content": "x"}
    answer = ModelReply([NativePart(summary), NativePart(search), Say([""])], model="m")
    events = events_of("messages", answer)
    for event in events:
        conforms(TypeAdapter(BetaRawMessageStreamEvent), event)
    block = ["content_block_start", "content_block_delta", "content_block_stop"]
    assert [event["type"] for event in events] == ["message_start", *block * 3, "message_delta", "message_stop"]
    assert (events[1]["content_block"]["content"], events[4]["content_block"]["input"]) == (None, {})
    assert DIALECTS["messages"].read_events(events) == answer
    assert [event["type"] for event in events_of("messages", ModelReply([Say([])]))[1:4]] == block


def test_a_whole_message_has_no_arguments_but_a_mapping():
    with pytest.raises(Failure, match="a mapping"):
        reply_of("messages", ModelReply([CallPart("c", "f", [1])]))


def test_chat_chunks_have_usage_only_if_it_is_asked_for():
    answer = ModelReply([Say(["a"])], Usage(2, 1))
    assert not any("usage" in chunk for chunk in events_of("chat", answer))
    *others, last = events_of("chat", answer, stream_options={"include_usage": True})
    assert [chunk["usage"] for chunk in others] == [None] * 3
    assert (last["choices"], last["usage"]["total_tokens"]) == ([], 3)


def test_chat_gives_as_many_choices_as_are_asked_for():
    answer = ModelReply([Say(["a"])])
    assert [choice["index"] for choice in reply_of("chat", answer, n=2)["choices"]] == [0, 1]
    assert [chunk["choices"][0]["index"] for chunk in events_of("chat", answer, n=2)] == [0, 1] * 3
    with pytest.raises(Failure, match="from 1 to 128"):
        prompt_of("chat", n=129)


def test_chats_older_form_of_tools(tmp_path):
    older, call = {"functions": [{"name": "f"}]}, {"name": "f", "arguments": '{"a": 1}'}
    [choice] = reply_of("chat", ModelReply([CALL]), **older)["choices"]
    assert (choice["finish_reason"], choice["message"]["function_call"]) == ("function_call", call)
    heard = stored(DIALECTS["chat"].read_events(events_of("chat", ModelReply([CALL]), **older)), tmp_path)
    assert reply_of("chat", heard, **older)["choices"] == [choice]
    messages = [choice["message"], {"role": "function", "name": "f", "content": "ok"}]
    view = prompt_of("chat", messages=messages, **older).view()
    assert (view["tools"], view["tool_output"], view["messages"][0]["calls"][0]["arguments"]) == (["f"], "ok", {"a": 1})
    with pytest.raises(Failure, match="one call"):
        reply_of("chat", ModelReply([CALL, CALL]), **older)


def test_every_kind_of_responses_input_is_read():
    screenshot = {"type": "computer_screenshot", "image_url": "data:,"}
    items = [
        {"id": "msg_1"},
        {"id": "msg_2", "type": None},
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "input_image", "image_url": "data:,"}, {"type": "input_file"}]},
        {"type": "apply_patch_call", "call_id": "a", "operation": PATCH},
        {"type": "apply_patch_call_output", "call_id": "a", "status": "completed"},
        {"type": "local_shell_call_output", "id": "b", "output": "ok"},
        {"type": "computer_call_output", "call_id": "c", "output": screenshot},
    ]
    prompt = prompt_of("responses", input=items, tools=[{"type": "apply_patch"}])
    assert (prompt.system, prompt.tools[0].kind) == (["Be brief."], "built_in")
    assert [(message["text"], message["call_id"], message["calls"]) for message in prompt.messages] == [
        ("[image]\n[file]", None, []),
        ("", None, [{"call_id": "a", "name": "apply_patch", "arguments": PATCH}]),
        ("", "a", []),
        ("ok", "b", []),
        ("[image]", "c", []),
    ]


def test_system_messages_change_the_tools_on_offer():
    def change(kind, **tool):
        return {"role": "system", "content": [{"type": kind, "tool": {"type": "tool_reference", **tool}}]}

    messages = [
        {"role": "system", "output_config": {"effort": "low"}},
        change("tool_addition", type="tool_definition", definition={"name": "new"}),
        *(change("tool_removal", name=name) for name in ("gone", "back")),
        change("tool_addition", name="back"),
    ]
    view = prompt_of("messages", messages=messages, tools=[{"name": "gone"}, {"name": "back"}]).view()
    assert (view["tools"], view["system"]) == (["back", "new"], None)


def test_a_refusal_is_replayed_as_one(tmp_path):
    answer = ModelReply([Say(["No."], refusal=True)], model="m")
    heard = stored(DIALECTS["chat"].read_events(events_of("chat", answer)), tmp_path)
    message = reply_of("chat", heard)["choices"][0]["message"]
    assert message == {"role": "assistant", "content": None, "refusal": "No."}
    assert prompt_of("chat", messages=[message]).latest("assistant") == "No."


def test_a_cassette_keeps_what_only_responses_has(tmp_path):
    answer = ModelReply(OWN_PARTS, model="m")
    assert stored(DIALECTS["responses"].read_events(events_of("responses", answer)), tmp_path) == answer


@pytest.mark.parametrize(
    ("name", "ending", "stop"),
    [
        ("messages", {"stop_reason": "pause_turn"}, "end"),
        ("messages", {"stop_reason": "stop_sequence", "stop_sequence": "END"}, "end"),
        ("messages", {"stop_reason": "model_context_window_exceeded"}, "length"),
        ("messages", {"stop_reason": "refusal", "stop_details": {"type": "refusal", "category": "cyber"}}, "filtered"),
        ("responses", {"status": "incomplete", "incomplete_details": {"reason": "max_messages"}}, "length"),
        ("responses", {"status": "failed", "error": {"code": "server_error", "message": "x"}}, "failed"),
        ("chat", {"finish_reason": "stop"}, "end"),
    ],
)
def test_a_reply_is_replayed_with_its_own_ending(name, ending, stop, tmp_path):
    def end_of(reply):
        return reply["choices"][0] if name == "chat" else reply

    real = reply_of(name, ModelReply([CALL]))
    end_of(real).update(ending)
    heard = stored(DIALECTS[name].read_reply(real), tmp_path)
    assert heard.stop == stop
    assert ending.items() <= end_of(reply_of(name, heard)).items()
    assert DIALECTS[name].read_events(events_of(name, heard)) == heard


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("messages", {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}),
        ("responses", {"type": "error", "code": None, "message": "Busy", "param": None, "sequence_number": 5}),
        ("chat", {"error": {"message": "Busy", "type": "server_error"}}),
    ],
)
def test_an_error_in_a_stream_is_replayed(name, error, tmp_path):
    events = [*events_of(name, ModelReply([Say(["half"])], stop="unfinished")), error]
    heard = stored(DIALECTS[name].read_events(events), tmp_path)
    assert (heard.text, heard.stop) == ("half", "failed")
    replayed = events_of(name, heard)
    assert (len(replayed), replayed[-1]) == (len(events), error)


def test_an_event_with_no_data_is_passed_over():
    assert json_data(EventReader().feed(b"data:\n\n: ping\n\ndata: {}\n\ndata: [DONE]\n\ndata: {")) == [{}]
