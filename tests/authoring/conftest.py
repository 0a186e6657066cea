import itertools
import json
import subprocess

import pytest
from harness import E2E


class Client:
    """Speaks MCP to `e2e mcp` over its pipes. Any line on stdout that is not the protocol fails the test."""

    def __init__(self, project, env=None, cwd=None):
        self.log = project.root.parent / "server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*E2E, "mcp"],
                cwd=cwd or project.root,
                env={**project.env, **(env or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        self.numbers = itertools.count(1)
        self.notifications = []
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self.hello = self.request("initialize", hello)
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def begin(self, method, params):
        self.send(id=(number := next(self.numbers)), method=method, params=params)
        return number

    def request(self, method, params):
        number = self.begin(method, params)
        while (message := json.loads(self.process.stdout.readline())).get("id") != number:
            assert message["jsonrpc"] == "2.0"
            self.notifications.append(message)
        return message["result"]

    def result(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments, "_meta": {"progressToken": "p"}})

    def _text(self, is_error, tool, arguments):
        result = self.result(tool, **arguments)
        assert result["isError"] == is_error, result["content"][0]["text"]
        return result["content"][0]["text"]

    def call(self, tool, /, **arguments):
        return self._text(False, tool, arguments)

    def refused(self, tool, /, **arguments):
        return self._text(True, tool, arguments)

    def end(self):
        self.process.stdin.close()
        status = self.process.wait(20)
        self.process.stdout.close()
        return status


@pytest.fixture
def connect(project):
    clients = []

    def connect(**options):
        clients.append(Client(project, **options))
        return clients[-1]

    yield connect
    for client in clients:
        if client.process.poll() is None:
            assert client.end() == 0
        assert "Traceback" not in client.log.read_text()
