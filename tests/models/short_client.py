"""Holds a short conversation with a real model through the vendors' SDKs, in each dialect, streamed and not.

Usage: short_client.py URL FILE. It writes what it got to the file, and prints the texts.
"""

import json
import sys
from pathlib import Path

import anthropic
import openai

gpt = openai.OpenAI(base_url=f"{sys.argv[1]}/v1", api_key="not-a-real-key", max_retries=0)
claude = anthropic.Anthropic(base_url=sys.argv[1], api_key="not-a-real-key", max_retries=0)
QUESTIONS = ("What is the capital of France?", "Tell me a long story about it.")
TOKENS = 10


def responses(history, stream):
    reply = gpt.responses.create(model="m", input=history, max_output_tokens=TOKENS, stream=stream)
    reply = list(reply)[-1].response if stream else reply
    return {"text": reply.output_text, "end": reply.status, "tokens": reply.usage.total_tokens}


def chat(history, stream, **more):
    request = {"model": "m", "messages": history, "max_tokens": TOKENS, **more}
    if stream:
        chunks = list(gpt.chat.completions.create(**request, stream=True, stream_options={"include_usage": True}))
        choices = [choice for chunk in chunks for choice in chunk.choices]
        text, usage = "".join(choice.delta.content or "" for choice in choices), chunks[-1].usage
    else:
        reply = gpt.chat.completions.create(**request)
        text, usage, choices = reply.choices[0].message.content, reply.usage, reply.choices
    return {"text": text, "end": choices[-1].finish_reason, "tokens": usage.total_tokens}


def messages(history, stream):
    request = {"model": "m", "messages": history, "max_tokens": TOKENS}
    if stream:
        with claude.messages.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = claude.messages.create(**request)
    return {"text": reply.content[0].text, "end": reply.stop_reason, "tokens": reply.usage.output_tokens}


replies = []
for ask in (responses, chat, messages):
    for stream in (False, True):
        history = []
        for question in QUESTIONS:
            history.append({"type": "message", "role": "user", "content": question})
            replies.append(ask(history, stream))
            history.append({"type": "message", "role": "assistant", "content": replies[-1]["text"]})

shape = {"type": "object", "required": ["city"], "properties": {"city": {"enum": ["巴黎🗼"]}}}
form = {"type": "json_schema", "json_schema": {"name": "city", "schema": shape}}
# The model has no token for these characters, so it makes them byte by byte.
replies.append(chat([{"role": "user", "content": "Name a city."}], True, response_format=form, max_tokens=30))
assert json.loads(replies[-1]["text"]) == {"city": "巴黎🗼"}
print(*(reply["text"] for reply in replies), sep="|", end="")
try:
    chat([{"role": "user", "content": "too long " * 400}], True)
except openai.BadRequestError as error:
    replies.append({"error": error.body})
Path(sys.argv[2]).write_text(json.dumps(replies))
