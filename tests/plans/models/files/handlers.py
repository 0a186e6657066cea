import json

import httpx2


async def listen(context, url, until=None):
    """The text of a streamed reply, and how it ended. It hangs up once it has heard `until`."""
    text, body = "", {"model": "m", "stream": True, "input": "go"}
    try:
        async with httpx2.AsyncClient(trust_env=False) as client, client.stream("POST", url, json=body) as reply:
            async for line in reply.aiter_lines():
                event = json.loads(line.removeprefix("data:")) if line.startswith("data:") else {}
                text += event.get("delta", "")
                if text == until:
                    return {"text": text, "end": "hung up"}
    except httpx2.RemoteProtocolError:
        return {"text": text, "end": "dropped"}
    return {"text": text, "end": "complete"}


def shout(context, request):
    return request["user"].upper()


def nothing(context, request):
    return None
