"""Calls the tool `order` of a stdio MCP server, accepts its form, and prints the tool's text."""

import json
import subprocess
import sys

server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def call(method, **params):
    send(id=method, method=method, params=params)
    for message in map(json.loads, server.stdout):
        if message.get("method") == "elicitation/create":
            send(id=message["id"], result={"action": "accept", "content": {"cups": 2}})
        elif message.get("id") == method:
            return message["result"]
    sys.exit("the server closed its output")


client = {"name": "shopper", "version": "1"}
call("initialize", protocolVersion="2025-06-18", capabilities={"elicitation": {}}, clientInfo=client)
send(method="notifications/initialized")
print(call("tools/call", name="order", arguments={"drink": "tea"})["content"][0]["text"], end="")
server.stdin.close()
server.wait()
