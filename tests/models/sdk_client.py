"""Talks to a model fixture through the vendors' own SDKs, which check each reply against their types.

Usage: sdk_client.py URL. It holds the same conversation in each dialect, streamed and not, and prints what it got.
"""

import json
import sys
import time

import anthropic
import openai

STRICT = {"api_key": "sk-not-a-real-key", "max_retries": 1, "_strict_response_validation": True}
gpt = openai.OpenAI(base_url=f"{sys.argv[1]}/v1", **STRICT)
claude = anthropic.Anthropic(base_url=sys.argv[1], **STRICT)
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
ASK = {"role": "user", "content": "Weather?"}


def streamed(stream, wanted, field):
    return [getattr(event, field) for event in stream if event.type == wanted]


def responses(history, stream):
    tools = [{"type": "function", "name": "weather", "parameters": SCHEMA, "strict": False}]
    request, deltas = {"model": "m", "input": history, "tools": tools}, None
    if stream:
        with gpt.responses.stream(**request) as events:
            deltas, reply = streamed(events, "response.output_text.delta", "delta"), events.get_final_response()
    else:
        reply = gpt.responses.create(**request)
    calls = [item for item in reply.output if item.type == "function_call"]
    history += [item.to_dict(warnings=False) for item in reply.output]
    history += [{"type": "function_call_output", "call_id": call.call_id, "output": "sunny"} for call in calls]
    return {
        "text": reply.output_text,
        "deltas": deltas,
        "reasoning": "".join(item.summary[0].text for item in reply.output if item.type == "reasoning"),
        "calls": [[call.name, json.loads(call.arguments)] for call in calls],
        "usage": [reply.usage.input_tokens, reply.usage.input_tokens_details.cached_tokens, reply.usage.output_tokens],
    }


def chat(history, stream):
    tools = [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}]
    request, deltas = {"model": "m", "messages": history, "tools": tools}, None
    if stream:
        with gpt.chat.completions.stream(**request, stream_options={"include_usage": True}) as events:
            deltas, reply = [*filter(None, streamed(events, "content.delta", "delta"))], events.get_final_completion()
    else:
        reply = gpt.chat.completions.create(**request)
    message, usage = reply.choices[0].message, reply.usage
    calls = message.tool_calls or []
    history.append(message.to_dict(warnings=False))
    history += [{"role": "tool", "tool_call_id": call.id, "content": "sunny"} for call in calls]
    return {
        "text": message.content,
        "deltas": deltas,
        "reasoning": getattr(message, "reasoning_content", ""),
        "calls": [[call.function.name, json.loads(call.function.arguments)] for call in calls],
        "usage": [usage.prompt_tokens, usage.prompt_tokens_details.cached_tokens, usage.completion_tokens],
    }


def messages(history, stream):
    tools = [{"name": "weather", "input_schema": SCHEMA}]
    request, deltas = {"model": "m", "max_tokens": 99, "messages": history, "tools": tools}, None
    if stream:
        with claude.messages.stream(**request) as events:
            deltas, reply = streamed(events, "text", "text"), events.get_final_message()
    else:
        reply = claude.messages.create(**request)
    calls, usage = [block for block in reply.content if block.type == "tool_use"], reply.usage
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": "sunny"} for call in calls]
    history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return {
        "text": "".join(block.text for block in reply.content if block.type == "text"),
        "deltas": deltas,
        "reasoning": "".join(block.thinking for block in reply.content if block.type == "thinking"),
        "calls": [[call.name, call.input] for call in calls],
        "usage": [
            usage.input_tokens + usage.cache_read_input_tokens,
            usage.cache_read_input_tokens,
            usage.output_tokens,
        ],
    }


def conversation(ask, stream):
    history, began = [ASK], time.monotonic()
    first = ask(history, stream)
    waited = time.monotonic() - began
    second = ask(history, stream)
    try:
        ask([{"role": "user", "content": "Again"}], stream)
    except (openai.AuthenticationError, anthropic.AuthenticationError) as error:
        assert error.request_id.startswith("req_")
        assert error.body.get("request_id", error.request_id) == error.request_id
        return {"first": first, "second": second, "waited": waited, "error": error.message}
    raise SystemExit("the 401 raised nothing")


if __name__ == "__main__":
    talks = [conversation(ask, stream) for ask in (responses, chat, messages) for stream in (False, True)]
    models = [model.id for client in (gpt, claude) for model in client.models.list()]
    counted = [
        claude.messages.count_tokens(model="m", messages=[ASK]),
        gpt.responses.input_tokens.count(model="m", input=[ASK]),
    ]
    for reply in (*counted, gpt.models.retrieve("m"), claude.models.retrieve("m")):
        assert reply._request_id
        assert not reply.model_extra, reply
    counts = [reply.input_tokens for reply in counted]
    json.dump({"talks": talks, "models": models, "counts": counts}, sys.stdout)
