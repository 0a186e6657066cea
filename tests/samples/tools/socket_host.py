"""A host of JSON-RPC over a WebSocket. With TOKEN set, it turns away a client that lacks it."""

import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

clients, codes = set(), []


def admit(socket, request):
    if (token := os.environ.get("TOKEN")) and request.headers.get("Authorization") != f"Bearer {token}":
        return socket.respond(401, "who are you?")
    return None


async def result_of(socket, method, params):
    match method:
        case "say":
            Path("said.txt").write_text(params["text"])
            for other in clients - {socket}:
                await other.send(json.dumps({"method": "heard", "params": params}))
        case "ask":
            await socket.send(json.dumps({"id": "q", "method": "permission"}))
            return json.loads(await socket.recv())["result"]
        case "expel":
            await socket.close(1008, "not welcome")
        case "leave":
            await socket.close()
        case "babble":
            await socket.send("hello there")
        case "garble":
            await socket.send(b"\xff", text=True)
        case "deafen":
            socket.transport.pause_reading()
    return {"clients": len(clients), "codes": codes}


async def attend(socket):
    clients.add(socket)
    with suppress(ConnectionClosed):
        async for text in socket:
            message = json.loads(text)
            result = await result_of(socket, message["method"], message.get("params"))
            if "id" in message:
                await socket.send(json.dumps({"id": message["id"], "result": result}))
    clients.remove(socket)
    codes.append(socket.close_code)
    print("closed with", socket.close_code, flush=True)


async def main():
    async with serve(attend, "127.0.0.1", int(sys.argv[1]), process_request=admit) as server:
        print("listening", flush=True)
        await server.serve_forever()


asyncio.run(main())
