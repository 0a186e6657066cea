"""Real children of the studio and the MCP server, which are called, are wrong, and are lost."""

import asyncio

import psutil

from e2eplan.authoring.children.calling import AuthoringChild
from e2eplan.authoring.children.messages import Request
from e2eplan.authoring.mcp_server.tools import HelpCall
from e2eplan.authoring.studio import messages


def test_a_call_is_answered_refused_or_lost_and_the_child_starts_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def talk():
        child = AuthoringChild("e2eplan.authoring.mcp_server.tool_process")
        try:
            answers = [await child.call(HelpCall(topic=topic)) for topic in ("click", "clack")]
            _kill("e2eplan.authoring.mcp_server.tool_process")
            return answers + [await child.call(HelpCall(topic="click")) for _ in range(2)]
        finally:
            await child.end()

    answered, refused, lost, again = asyncio.run(talk())
    assert answered.error is None and "click" in answered.value["text"] and again == answered
    assert (refused.outcome, refused.error) == ("error", "unknown topic `clack`; did you mean `click`?")
    assert lost.outcome == "failed" and "was killed by SIGKILL" in lost.error


def test_requests_to_a_held_order_are_answered_until_it_is_lost(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    heard, errors = [], []

    async def listener(event):
        heard.append(event.key)

    async def talk():
        child = AuthoringChild("e2eplan.authoring.studio.runs")
        child.hold(messages.ServeRuns(workers=None), listener, errors.append)
        try:
            answers = await asyncio.gather(
                child.ask(Request(kind="DescribeCase", arguments={"key": "a/b"})), child.ask(Request(kind="ListWords"))
            )
            _kill("e2eplan.authoring.studio.runs")
            return *answers, await child.ask(Request(kind="ListWords")), child.is_held
        finally:
            await child.end()

    refused, words, late, is_held = asyncio.run(talk())
    assert heard == ["catalogue"] and refused.error == "there is no case a/b" and "click" in words.value["verbs"]
    assert (late.error, is_held) == ("the process that was asked has ended", False)
    assert len(errors) == 1 and "was killed by SIGKILL" in errors[0]


def _kill(module):
    descendants = (it for it in psutil.Process().children(recursive=True) if it.status() != psutil.STATUS_ZOMBIE)
    [process] = [it for it in descendants if it.cmdline()[-1:] == [module]]
    process.kill()
