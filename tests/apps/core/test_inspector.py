"""The crash that this guards against is a rare race in Node, so a stand-in holds the replies back."""

import asyncio
import json

import pytest
from websockets.asyncio.server import serve

from e2eplan.apps.core.inspector import Gone, Inspector


def test_a_process_that_is_ending_is_asked_nothing_new_and_is_left_only_when_it_owes_no_reply():
    owed, told_of_its_end, may_reply = [], asyncio.Event(), asyncio.Event()

    async def ending_process(connection):
        owed.append(json.loads(await connection.recv()))
        await connection.send(json.dumps({"method": "NodeRuntime.waitingForDisconnect"}))
        owed.append(json.loads(await connection.recv()))
        told_of_its_end.set()
        await may_reply.wait()
        for request in owed:
            await connection.send(json.dumps({"id": request["id"], "result": "answered"}))
        await connection.wait_closed()

    async def talk():
        async with asyncio.timeout(10), serve(ending_process, "127.0.0.1", 0) as server:
            inspector = await Inspector.connect(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}")
            inspector.when_closed((closed := asyncio.Event()).set)
            asked = asyncio.create_task(inspector.send("Early"))
            await told_of_its_end.wait()
            with pytest.raises(Gone):
                await inspector.send("Late")
            may_reply.set()
            assert await asked == "answered"
            await closed.wait()

    asyncio.run(talk())
